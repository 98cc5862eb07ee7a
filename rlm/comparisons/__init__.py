"""Comparing groups and testing hypotheses about a model's coefficients."""

from rlm.comparisons.cell_tables import model_tables
from rlm.comparisons.hypothesis import linearHypothesis
from rlm.comparisons.marginal import Anova
from rlm.comparisons.tukey import TukeyHSD

__all__ = ["Anova", "TukeyHSD", "linearHypothesis", "model_tables"]
