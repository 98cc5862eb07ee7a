"""Comparing groups and testing hypotheses about a model's coefficients."""

__all__: list[str] = []
