"""The studentized range, by the quadrature and the secant search of Copenhaver and Holland (1988).

Their method is good to about eight decimals, and its quantiles to four. Those errors show in R's printed digits, so
a more exact integral would print differently.
"""

import functools
import math
from typing import Any

import numpy as np
from scipy import special

from rlm.errors import warn
from rlm.probability.elementwise import both_tails, elementwise
from rlm.probability.polynomial import horner

_RANGE_ENDS = 8.0
_KNOWN_VARIANCE_ABOVE = 25000
_legendre = functools.cache(special.roots_legendre)


def _range_cdf(w: np.ndarray, means: float, ranges: float) -> np.ndarray:
    """The probability that the largest of `ranges` ranges of `means` standard normals is under each `w`."""
    nodes, weights = _legendre(12)
    half = w[:, None, None] / 2
    # Hartley's form of the integral, from w / 2 to 8 in two pieces, or in three for a small w.
    pieces, piece = np.where(half > 1.5, 2, 3), np.arange(3)[:, None]
    radius = (_RANGE_ENDS - half) / pieces / 2
    x = half + radius * (2 * piece + 1 + nodes)
    inside = special.ndtr(x) - special.ndtr(x - 2 * half)
    counted = (piece < pieces) & (x * x <= 60) & (inside >= np.exp(-30 / (means - 1)))
    terms = np.where(counted, radius * weights * np.exp(-x * x / 2) * inside ** (means - 1), 0)
    central = 2 * special.ndtr(w / 2) - 1
    p = np.where(central >= math.exp(-50 / means), central**means, 0)
    p += terms.sum(axis=(1, 2)) * 2 * means / math.sqrt(2 * math.pi)
    return np.where(w / 2 >= _RANGE_ENDS, 1, np.where(p <= math.exp(-30 / ranges), 0, np.minimum(p**ranges, 1)))


@functools.lru_cache(maxsize=64)
def _variance_grid(df: float) -> tuple[np.ndarray, np.ndarray]:
    """Values of the estimated standard deviation and their weights: sixteen in each interval of twice its square."""
    nodes, weights = _legendre(16)
    radius = 1 if df <= 100 else 0.5 if df <= 800 else 0.25 if df <= 5000 else 0.125
    u = radius * (np.arange(1, 100, 2)[:, None] + nodes)
    logs = df / 2 * math.log(df / 4) - math.lgamma(df / 2) + math.log(radius) + (df / 2 - 1) * np.log(u) - u * df / 4
    counted = logs >= -30
    return np.sqrt(u[counted] / 2), (weights * np.exp(logs))[counted]


def _cdf(q: float, means: float, df: float, ranges: float) -> float:
    if q <= 0 or q == math.inf:
        return float(q > 0)
    if df > _KNOWN_VARIANCE_ABOVE:
        return float(_range_cdf(np.array([q]), means, ranges)[0])
    deviations, weights = _variance_grid(df)
    return min(float(weights @ _range_cdf(q * deviations, means, ranges)), 1.0)


def _first_guess(p: float, means: float, df: float) -> float:
    """From Odeh and Evans's (1974) normal quantile, algorithm AS 70."""
    y = math.sqrt(-2 * math.log(0.5 - 0.5 * p))
    above = horner([-0.453642210148e-4, -0.204231210125, -0.342242088547, -1, 0.322232421088], y)
    below = horner([0.38560700634e-2, 0.103537752850, 0.531103462366, 0.588581570495, 0.993484626060e-1], y)
    t = y + above / below
    few = 1 / df if df < 120 else 0
    t += (t + t**3) * few / 4
    return float(t * ((0.8832 - 0.2368 * t + (1.208 * t - 1.214) * few) * math.log(means - 1) + 1.4142))


def _quantile(p: float, means: float, df: float, ranges: float) -> float:
    if not 0 < p < 1:
        return 0 if p == 0 else math.inf if p == 1 else math.nan
    before = _first_guess(p, means, df)
    miss_before = np.float64(_cdf(before, means, df, ranges) - p)
    q = max(before - 1, 0) if miss_before > 0 else before + 1
    for _ in range(49):
        miss = _cdf(q, means, df, ranges) - p
        before, miss_before, q = q, np.float64(miss), max(q - miss * (q - before) / (miss - miss_before), 0)
        if abs(q - before) < 1e-4:
            return q
        if math.isnan(q):
            break
    warn("convergence failed in 'qtukey'")
    return q


def _each(function: Any, *columns: Any) -> Any:
    def one(x: float, means: float, df: float, ranges: float) -> float:
        return function(x, means, df, ranges) if df >= 2 and means >= 2 and ranges >= 1 else math.nan

    return np.vectorize(one, otypes=[float])(*columns)[()]


def ptukey(q: Any, nmeans: Any, df: Any, nranges: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """The distribution function of the studentized range. R: `ptukey`.

    >>> show(ptukey(3.5, nmeans=3, df=27))
    [1] 0.9495093
    """

    def cdf(*columns: Any) -> Any:
        below = _each(_cdf, *columns)
        if log_p:
            return np.log(below) if lower_tail else np.log1p(-below)
        return below if lower_tail else 1 - below

    return elementwise(cdf, q, nmeans, df, nranges)


def qtukey(p: Any, nmeans: Any, df: Any, nranges: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Quantiles of the studentized range. R: `qtukey`.

    >>> show(qtukey(0.95, nmeans=3, df=27))
    [1] 3.506426
    """

    def quantile(p: Any, *parameters: Any) -> Any:
        return _each(_quantile, both_tails(p, lower_tail, log_p)[0], *parameters)

    return elementwise(quantile, p, nmeans, df, nranges)
