"""The p-values of t and F statistics in a table, at SciPy's speed."""

from typing import Any

import numpy as np
from scipy import special

from rlm.probability.ratios import pf, pt

# SciPy flushes smaller tails to zero, where R goes on among the subnormal doubles.
_UNDERFLOW = 1e-300


def t_pvalues(t: Any, df: float) -> Any:
    """Two-sided."""
    tails = special.stdtr(df, -np.abs(t))
    if np.count_nonzero(tiny := tails < _UNDERFLOW):
        tails[tiny] = pt(-np.abs(t[tiny]), df)
    return 2 * tails


def f_pvalues(f: Any, numdf: Any, dendf: float) -> Any:
    """The upper tails of an array of statistics. A missing statistic gives its own NA or NaN."""
    tails = special.fdtrc(numdf, dendf, f)
    if np.count_nonzero(tiny := tails < _UNDERFLOW):
        tails[tiny] = pf(f[tiny], np.broadcast_to(numdf, tiny.shape)[tiny], dendf, lower_tail=False)
    return np.where(np.isnan(f), f, tails)
