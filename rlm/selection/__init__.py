"""Choosing a model: single terms in and out, stepwise search, and best subsets."""

from rlm.selection.single_terms import add1, drop1, extractAIC
from rlm.selection.stepwise import step, stepAIC
from rlm.selection.subsets import regsubsets

__all__ = ["add1", "drop1", "extractAIC", "regsubsets", "step", "stepAIC"]
