"""Poisson draws: Ahrens and Dieter (1982), Computer generation of Poisson deviates, ACM TOMS 8, algorithm PD."""

import math

import numpy as np

from rlm.probability.gamma_draws import next_exponential
from rlm.probability.normal_draws import next_normal
from rlm.probability.polynomial import horner
from rlm.probability.stream import Uniform

TABLE_BELOW = 10
_TABLE_END = 35
_A = (0.125006, -0.1384794, 0.1421878, -0.1661269, 0.2000118, -0.2500068, 0.3333333, -0.5)
_NORMAL_HEIGHT = 1 / math.sqrt(2 * math.pi)


def next_poisson(uniform: Uniform, mean: float) -> float:
    if mean >= TABLE_BELOW:
        return _near_normal(uniform, mean)
    while mean > 0:
        u = uniform()
        total = term = math.exp(-mean)
        for count in range(_TABLE_END + 1):
            if u <= total:
                return count
            term *= mean / (count + 1)
            total += term
    return 0


def by_table(uniforms: np.ndarray, mean: float) -> np.ndarray | None:
    """The draws for one small positive mean; None if a number lies beyond the table, and must be drawn again."""
    totals = np.cumprod([math.exp(-mean), *mean / np.arange(1, _TABLE_END + 1)]).cumsum()
    counts = totals.searchsorted(uniforms)
    return counts if counts.max() <= _TABLE_END else None


def _near_normal(uniform: Uniform, mean: float) -> float:
    s = math.sqrt(mean)
    normal = mean + s * next_normal(uniform)
    if normal >= 0:
        count = math.floor(normal)
        if count >= math.floor(mean - 1.1484):
            return count
        u, gap = uniform(), mean - count
        if 6 * mean * mean * u >= gap * gap * gap:
            return count
        px, py, fx, fy = _densities(count, mean, s)
        if fy - u * fy <= py * math.exp(px - fx):
            return count
    while True:
        e, u = next_exponential(uniform), 2 * uniform() - 1
        t = 1.8 + math.copysign(e, u)
        if t > -0.6744:
            count = math.floor(mean + s * t)
            px, py, fx, fy = _densities(count, mean, s)
            if 0.1069 / mean * abs(u) <= py * math.exp(px + e) - fy * math.exp(fx + e):
                return count


def _densities(count: int, mean: float, s: float) -> tuple[float, float, float, float]:
    """The paper's procedure F: the Poisson probability is py exp(px), and the discrete normal one fy exp(fx)."""
    gap = mean - count
    if count < 10:
        px, py = -mean, mean**count / math.factorial(count)
    else:
        stirling, v = 1 / (12 * count), gap / count
        stirling -= 4.8 * stirling**3
        px = (count * v * v * horner(_A, v) if abs(v) <= 0.25 else count * math.log(1 + v) - gap) - stirling
        py = _NORMAL_HEIGHT / math.sqrt(count)
    b1 = 1 / (24 * mean)
    b2 = 0.3 * b1 * b1
    c3 = b1 * b2 / 7
    hermite = (c3, b2 - 15 * c3, b1 - 6 * b2 + 45 * c3, 1 - b1 + 3 * b2 - 15 * c3)
    square = ((0.5 - gap) / s) ** 2
    return px, py, -0.5 * square, _NORMAL_HEIGHT / s * horner(hermite, square)
