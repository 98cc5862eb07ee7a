"""Checking a fitted model: influence, tests of its assumptions, and robust errors."""

from rlm.diagnostics.aliasing import alias
from rlm.diagnostics.clusters import vcovCL
from rlm.diagnostics.coefficients import coefci, coeftest
from rlm.diagnostics.durbin_watson import dwtest
from rlm.diagnostics.inflation import vif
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
from rlm.diagnostics.nested import lrtest, waldtest
from rlm.diagnostics.newey_west import NeweyWest
from rlm.diagnostics.outliers import outlierTest
from rlm.diagnostics.resampled_dw import durbinWatsonTest
from rlm.diagnostics.sandwich import vcovHC
from rlm.diagnostics.specification import bgtest, resettest
from rlm.diagnostics.variance import bptest, ncvTest

__all__ = [
    "NeweyWest",
    "alias",
    "bgtest",
    "bptest",
    "coefci",
    "coeftest",
    "cooks_distance",
    "covratio",
    "dfbeta",
    "dfbetas",
    "dffits",
    "durbinWatsonTest",
    "dwtest",
    "hatvalues",
    "influence",
    "influence_measures",
    "lm_influence",
    "lrtest",
    "ncvTest",
    "outlierTest",
    "resettest",
    "rstandard",
    "rstudent",
    "vcovCL",
    "vcovHC",
    "vif",
    "waldtest",
]
