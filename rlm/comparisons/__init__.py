"""Comparing groups and testing hypotheses about a model's coefficients."""

from rlm.comparisons.tukey import TukeyHSD

__all__ = ["TukeyHSD"]
