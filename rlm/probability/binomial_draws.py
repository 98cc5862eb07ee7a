"""Binomial draws: Kachitvichyanukul and Schmeiser (1988), Binomial random variate generation, CACM 31."""

import functools
import math

import numpy as np

from rlm.probability.polynomial import horner
from rlm.probability.stream import Uniform

INVERSION_BELOW = 30
_LONGEST_SEARCH = 110
_STIRLING = (140, -99, 132, -462, 13860)


def next_binomial(uniform: Uniform, size: float, prob: float) -> float:
    if size == 0 or prob in (0, 1):
        return size * prob
    p = min(prob, 1 - prob)
    count = _inverted(uniform, size, p) if size * p < INVERSION_BELOW else _envelope(size, p).draw(uniform)
    return size - count if prob > 0.5 else count


def _inverted(uniform: Uniform, size: float, p: float) -> int:
    odds = p / (1 - p)
    while True:
        u, term = uniform(), (1 - p) ** size
        for count in range(_LONGEST_SEARCH + 2):
            if u < term:
                return count
            u -= term
            term *= odds * (size + 1) / (count + 1) - odds


def by_inversion(uniforms: np.ndarray, size: np.ndarray | float, prob: np.ndarray | float) -> np.ndarray | None:
    """`_inverted` for many draws at once; None if a search runs too long, and must be made again."""
    p = np.minimum(prob, 1 - prob)
    odds, term = p / (1 - p), (1 - p) ** size
    left, counts, searching = uniforms.copy(), np.zeros(len(uniforms), np.int8), np.ones(len(uniforms), bool)
    for count in range(_LONGEST_SEARCH + 2):
        searching &= left >= term
        if not searching.any():
            return np.where(prob > 0.5, size - counts, counts)
        counts += searching
        left -= term
        term = term * (odds * (size + 1) / (count + 1) - odds)
    return None


class _Envelope:
    """Algorithm BTPE: a triangle, two parallelograms and two exponential tails cover the probabilities."""

    def __init__(self, size: float, p: float) -> None:
        q, peak = 1 - p, size * p + p
        self.size, self.p, self.mode, self.variance = size, p, int(peak), size * p * q
        self.triangle = int(2.195 * math.sqrt(self.variance) - 4.6 * q) + 0.5
        self.middle = self.mode + 0.5
        self.left, self.right = self.middle - self.triangle, self.middle + self.triangle
        self.height = 0.134 + 20.5 / (15.3 + self.mode)
        left, right = (peak - self.left) / (peak - self.left * p), (self.right - peak) / (self.right * q)
        self.left_rate, self.right_rate = left * (1 + 0.5 * left), right * (1 + 0.5 * right)
        self.body = self.triangle * (1 + self.height + self.height)
        self.with_left_tail = self.body + self.height / self.left_rate
        self.area = self.with_left_tail + self.height / self.right_rate

    def draw(self, uniform: Uniform) -> int:
        while True:
            u, v = uniform() * self.area, uniform()
            if u <= self.triangle:
                return int(self.middle - self.triangle * v + u)
            if u <= self.body:
                x = self.left + (u - self.triangle) / self.height
                count, v = int(x), v * self.height + 1 - abs(self.middle - x) / self.triangle
            elif u <= self.with_left_tail:
                count, v = int(self.left + math.log(v) / self.left_rate), v * (u - self.body) * self.left_rate
            else:
                count = int(self.right - math.log(v) / self.right_rate)
                v *= (u - self.with_left_tail) * self.right_rate
            if 0 <= count <= self.size and 0 < v <= 1 and self._accepts(count, v):
                return count

    def _accepts(self, count: int, v: float) -> bool:
        """Whether `v` is under the probability of `count`, relative to that of the mode."""
        size, mode, variance, odds = self.size, self.mode, self.variance, self.p / (1 - self.p)
        gap = abs(count - mode)
        if gap <= 20 or gap >= variance / 2 - 1:
            steps = range(min(count, mode) + 1, max(count, mode) + 1)
            ratio = math.prod([odds * (size + 1) / step - odds for step in steps])
            return v <= ratio if count > mode else v * ratio <= 1
        margin = gap / variance * ((gap * (gap / 3 + 0.625) + 1 / 6) / variance + 0.5)
        normal, log_v = -gap * gap / (2 * variance), math.log(v)
        if abs(log_v - normal) > margin:
            return log_v < normal
        x, f, z, w = count + 1, mode + 1, size + 1 - mode, size + 1 - count
        logs = self.middle * math.log(f / x) + (size - mode + 0.5) * math.log(z / w)
        corrections = sum(horner(_STIRLING, 1 / (k * k)) / k / 166320 for k in (f, z, x, w))
        return log_v <= logs + (count - mode) * math.log(w * odds / x) + corrections


_envelope = functools.lru_cache(maxsize=64)(_Envelope)
