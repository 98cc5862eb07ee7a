"""Looking at data: summaries, tables, correlations, and matrix algebra that keeps labels."""

from rlm.describe.algebra import colMeans, colSums, crossprod, det, diag, rowMeans, rowSums, solve, tcrossprod
from rlm.describe.covariance import cor, cov, cov2cor, var
from rlm.describe.selecting import complete_cases, na_omit, sort, which, which_max, which_min
from rlm.describe.shape import colnames, dim, expand_grid, names, ncol, nrow, rownames
from rlm.describe.structure import str_
from rlm.describe.tables import addmargins, prop_table, table, tapply

__all__ = [
    "addmargins",
    "colMeans",
    "colSums",
    "colnames",
    "complete_cases",
    "cor",
    "cov",
    "cov2cor",
    "crossprod",
    "det",
    "diag",
    "dim",
    "expand_grid",
    "na_omit",
    "names",
    "ncol",
    "nrow",
    "prop_table",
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
]
