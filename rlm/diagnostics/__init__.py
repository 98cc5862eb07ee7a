"""Checking a fitted model: influence, tests of its assumptions, and robust errors."""

from rlm.diagnostics.clusters import vcovCL
from rlm.diagnostics.coefficients import coefci, coeftest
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
from rlm.diagnostics.newey_west import NeweyWest
from rlm.diagnostics.sandwich import vcovHC

__all__ = [
    "NeweyWest",
    "coefci",
    "coeftest",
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
    "vcovCL",
    "vcovHC",
]
