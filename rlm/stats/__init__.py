"""Hypothesis tests and time-series statistics on plain data."""

__all__: list[str] = []
