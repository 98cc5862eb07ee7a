"""The non-central chi-squared, beta and t distributions, as Poisson mixtures of central ones.

The beta and t follow Lenth's algorithms AS 226 (with Frick's remark R84) and AS 243. They sum the lower tail and
stop at a set absolute error, which shows in R's printed upper tails; so the same errors are allowed here.
"""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from rlm.errors import RError, warn
from rlm.probability.continuous import normal_tail
from rlm.probability.elementwise import step
from rlm.probability.incomplete import beta_tail, gamma_tail
from rlm.probability.saddle_point import log_beta_kernel, log_gamma_density, log_poisson_term

_LARGEST_NCP = 1e8


def _for_each(function: Callable[..., float]) -> Callable[..., Any]:
    """Each value has a sum of its own."""

    @functools.wraps(function)
    def mapped(*columns: Any, **flags: bool) -> Any:
        def one(*values: float) -> float:
            return math.nan if any(map(math.isnan, values)) else function(*map(np.float64, values), **flags)

        return np.vectorize(one, otypes=[float])(*columns)[()]

    return mapped


def _counts(mean: float, peak: float) -> np.ndarray:
    """The Poisson counts whose terms matter, when the largest of them lies between `mean` and `peak`."""
    if mean > _LARGEST_NCP:
        raise RError(f"the non-centrality is too large: at most {2 * _LARGEST_NCP:g} is implemented")
    low, high = sorted((mean, min(peak, mean + 1e5)))
    return np.arange(max(math.floor(max(low, high - 1e5) - 9 * math.sqrt(low) - 9), 0), high + 9 * math.sqrt(high) + 40)


def _log_sum(logs: np.ndarray) -> float:
    return float(np.logaddexp.reduce(logs))


def _chisq_terms(x: float, df: float, ncp: float) -> tuple[np.ndarray, np.ndarray]:
    """The log weights and the gamma shapes of the mixture. Invalid parameters give one term, of NaN."""
    if not (0 <= df < math.inf and 0 <= ncp < math.inf):
        return np.array([np.nan]), np.array([np.nan])
    counts = _counts(ncp / 2, math.sqrt(ncp * max(x, 0)) / 2 if x < 1e8 * (1 + df + ncp) else 0)
    return log_poisson_term(counts, ncp / 2), df / 2 + counts


@_for_each
def log_chisq_density(x: float, df: float, ncp: float) -> float:
    log_weights, shapes = _chisq_terms(x, df, ncp)
    return _log_sum(log_weights + log_gamma_density(x / 2, shapes)) - math.log(2)


@_for_each
def chisq_tail(x: float, df: float, ncp: float, *, lower: bool, log: bool) -> float:
    log_weights, shapes = _chisq_terms(x, df, ncp)

    def tails(lower: bool, log: bool) -> np.ndarray:
        # Without degrees of freedom the first term is a point mass at zero.
        return np.where(shapes == 0, step(x >= 0, lower, log), gamma_tail(x / 2, shapes, lower, log))

    p = np.exp(log_weights) @ tails(lower, False)
    if p > 0.9:
        return _from_lower_sum(np.exp(log_weights) @ tails(not lower, False), False, log) + 0.0
    return _log_sum(log_weights + tails(lower, True)) if log else p


@_for_each
def log_beta_mixture_kernel(x: float, y: float, a: float, b: float, ncp: float) -> float:
    """The log of the density times x y, where `y` is 1 - x."""
    if not (0 <= ncp < math.inf and 0 < a < math.inf and 0 < b < math.inf):
        return math.nan
    counts = _counts(ncp / 2, x * ncp / 2 + math.sqrt(x * b * ncp / 2) if 0 <= x <= 1 else 0)
    return _log_sum(log_poisson_term(counts, ncp / 2) + log_beta_kernel(x, y, a + counts, b))


def _from_lower_sum(p: float, lower: bool, log: bool) -> float:
    p = min(p, 1)
    if lower:
        return np.log(p) if log else p
    return np.log1p(-p) if log else 1 - p


@_for_each
def beta_mixture_tail(
    x: float, y: float, a: float, b: float, ncp: float, *, lower: bool, log: bool, quiet: bool = False
) -> float:
    if not (0 <= ncp < math.inf and 0 < a < math.inf and 0 < b < math.inf):
        return math.nan
    if x <= 0 or y <= 0:
        return _from_lower_sum(float(x > 0), lower, log)
    mean = ncp / 2
    counts = _counts(mean, mean)
    counts = counts[counts >= math.floor(mean - 7 * math.sqrt(mean))]
    weights, tails = np.exp(log_poisson_term(counts, mean)), beta_tail(x, y, a + counts, b, True, False)
    # After each term from the second on, what is left is at most the next tail times the weight not yet used.
    bounds = tails[2:] * (1 - weights.cumsum()[1:-1])
    used = int(np.argmax(bounds <= 1e-9)) + 2
    p = float(weights[:used] @ tails[:used])
    if not lower and p > 1 - 1e-10 and not quiet:
        warn("full precision may not have been achieved in 'pnbeta'")
    return _from_lower_sum(p, lower, log)


@_for_each
def t_tail(t: float, df: float, ncp: float, *, lower: bool, log: bool, quiet: bool = False) -> float:
    if df <= 0:
        return math.nan
    if math.isinf(t):
        return _from_lower_sum(float(t > 0), lower, log)
    if t < 0:
        t, ncp, lower = -t, -ncp, not lower
    if df > 4e5 or ncp * ncp > 2 * math.log(2) * 1021:
        # Abramowitz and Stegun 26.7.10: here the series would be too long, or underflow.
        z = (t * (1 - 1 / (4 * df)) - ncp) / math.hypot(1, t / math.sqrt(2 * df))
        return normal_tail(z, lower, log)
    p = special.ndtr(-ncp) + (_t_series(t, df, ncp) if t * t > 0 else 0)
    if lower and p > 1 - 1e-10 and not quiet:
        warn("full precision may not have been achieved in 'pnt{final}'")
    return _from_lower_sum(p, lower, log)


def _t_series(t: float, df: float, ncp: float) -> float:
    x, y, mean = 1 / (1 + df / (t * t)), df / (df + t * t), ncp * ncp / 2
    counts = np.arange(_counts(mean, mean)[-1])
    odd, even = (beta_tail(x, y, counts + start, df / 2, True, False) for start in (0.5, 1))
    odd_weights, even_weights = (np.exp(log_poisson_term(counts + start, mean)) / 2 for start in (0, 0.5))
    bounds = 2 * (0.5 - odd_weights.cumsum()[1:-1]) * odd[2:]
    used = int(np.argmax(bounds < 1e-12)) + 2
    return float(odd_weights[:used] @ odd[:used] + np.sign(ncp) * (even_weights[:used] @ even[:used]))
