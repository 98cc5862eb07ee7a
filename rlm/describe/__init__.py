"""Looking at data: summaries, tables, correlations, and matrix algebra that keeps labels."""

from rlm.describe.algebra import (
    colMeans,
    colSums,
    crossprod,
    det,
    diag,
    mahalanobis,
    outer,
    rowMeans,
    rowSums,
    solve,
    tcrossprod,
)
from rlm.describe.binding import cbind, rbind
from rlm.describe.covariance import cor, cov, cov2cor, var
from rlm.describe.frames import data_frame
from rlm.describe.grouping import aggregate, tapply, xtabs
from rlm.describe.incomplete import complete_cases, na_exclude, na_fail, na_omit, na_pass
from rlm.describe.selecting import sort, which, which_max, which_min
from rlm.describe.shape import colnames, dim, expand_grid, names, ncol, nrow, rownames
from rlm.describe.spectra import eigen, kappa
from rlm.describe.strings import cat, paste, paste0
from rlm.describe.structure import str_
from rlm.describe.tables import addmargins, prop_table, table

__all__ = [
    "addmargins",
    "aggregate",
    "cat",
    "cbind",
    "colMeans",
    "colSums",
    "colnames",
    "complete_cases",
    "cor",
    "cov",
    "cov2cor",
    "crossprod",
    "data_frame",
    "det",
    "diag",
    "dim",
    "eigen",
    "expand_grid",
    "kappa",
    "mahalanobis",
    "na_exclude",
    "na_fail",
    "na_omit",
    "na_pass",
    "names",
    "ncol",
    "nrow",
    "outer",
    "paste",
    "paste0",
    "prop_table",
    "rbind",
    "rowMeans",
    "rowSums",
    "rownames",
    "solve",
    "sort",
    "str_",
    "table",
    "tapply",
    "tcrossprod",
    "var",
    "which",
    "which_max",
    "which_min",
    "xtabs",
]
