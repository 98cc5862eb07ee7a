"""Checking a fitted model: influence, tests of its assumptions, and robust errors."""

from rlm.diagnostics.influence import (
    cooks_distance,
    covratio,
    dfbeta,
    dfbetas,
    dffits,
    hatvalues,
    influence,
    lm_influence,
    rstandard,
    rstudent,
)
from rlm.diagnostics.measures import influence_measures

__all__ = [
    "cooks_distance",
    "covratio",
    "dfbeta",
    "dfbetas",
    "dffits",
    "hatvalues",
    "influence",
    "influence_measures",
    "lm_influence",
    "rstandard",
    "rstudent",
]
