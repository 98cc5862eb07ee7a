"""Exponential and gamma draws, by the methods of Ahrens and Dieter.

SA: Computer methods for sampling from the exponential and normal distributions, CACM 15 (1972).
GS: Computer methods for sampling from gamma, beta, Poisson and binomial distributions, Computing 12 (1974).
GD: Generating gamma variates by a modified rejection technique, CACM 25 (1982).
"""

import itertools
import math

import numpy as np

from rlm.probability.normal_draws import next_normal
from rlm.probability.polynomial import horner
from rlm.probability.stream import Stream, Uniform, draw_starts

_BLOCK = 2**15
_LOG2 = math.log(2)
# The partial sums of log(2)^k / k!, which tend to one.
_SA_SUMS = (*itertools.accumulate(_LOG2**k / math.factorial(k) for k in range(1, 16)), 1.0)
_GD_Q = (2.424e-4, 2.4511e-4, -7.388e-5, 0.00144121, 0.00801191, 0.02083148, 0.04166669)
_GD_A = (0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333)


def next_exponential(uniform: Uniform) -> float:
    """Algorithm SA: the leading zero bits of a uniform number give the multiples of log 2."""
    whole, u = 0.0, 2 * uniform()
    while u <= 1:
        whole, u = whole + _LOG2, 2 * u
    u -= 1
    if u <= _LOG2:
        return whole + u
    least = uniform()
    for partial_sum in _SA_SUMS[1:]:
        least = min(least, uniform())
        if u <= partial_sum:
            break
    return whole + least * _LOG2


def exponentials(stream: Stream, count: int) -> np.ndarray:
    """`next_exponential` for many draws at once."""
    drawn, done, sums = np.empty(count), 0, np.array(_SA_SUMS)
    wholes = np.array([0.0, *itertools.accumulate([_LOG2] * 33)])
    while done < count:
        uniforms = stream.peek(min(2 * (count - done), _BLOCK) + len(sums))
        halves, exponents = np.frexp(uniforms[: -len(sums)])
        # A power of two is doubled once more than the numbers just above it.
        exact = halves == 0.5
        u = 2 * halves - 1 + exact
        used = 1 + 2 * (u > sums[0]) + (u > sums[1])
        far = (u > sums[2]).nonzero()[0]
        used[far] = 2 + sums.searchsorted(u[far])
        starts = draw_starts(used)[: count - done]
        fractions, lengths = u[starts], used[starts]
        waiting, step = (lengths > 1).nonzero()[0], 1
        while len(waiting):
            candidates = uniforms[starts[waiting] + step] * _LOG2
            fractions[waiting] = np.minimum(fractions[waiting], candidates)
            step += 1
            waiting = waiting[lengths[waiting] > step]
        drawn[done : done + len(starts)] = wholes[exact[starts] - exponents[starts]] + fractions
        done += len(starts)
        stream.advance(starts[-1] + lengths[-1])
    return drawn


def next_gamma(uniform: Uniform, shape: float, scale: float) -> float:
    if shape == 0 or scale == 0:
        return 0.0
    if shape == math.inf or scale == math.inf:
        return math.inf
    if shape < 1:
        return scale * _small_shape(uniform, shape)
    return _large_shape(uniform, shape, scale)


def _small_shape(uniform: Uniform, shape: float) -> float:
    """Algorithm GS."""
    bound = 1 + 0.36787944117144233 * shape
    while True:
        p = bound * uniform()
        if p >= 1:
            x = -math.log((bound - p) / shape)
            if next_exponential(uniform) >= (1 - shape) * math.log(x):
                return x
        else:
            x = math.exp(math.log(p) / shape)
            if next_exponential(uniform) >= x:
                return x


def _large_shape(uniform: Uniform, shape: float, scale: float) -> float:
    """Algorithm GD: the square root of the draw is nearly normal, and a double exponential makes up the rest."""
    s = math.sqrt(shape - 0.5)
    t = next_normal(uniform)
    x = s + 0.5 * t
    if t >= 0:
        return scale * (x * x)
    u = uniform()
    if (5.656854 - 12 * s) * u <= t * t * t or (x > 0 and math.log(1 - u) <= _log_quotient(shape, s, t)):
        return scale * (x * x)
    centre, spread, height = _hat(shape, s)
    while True:
        e, u = next_exponential(uniform), 2 * uniform() - 1
        t = centre + math.copysign(spread * e, u)
        if t < -0.71874483771719:
            continue
        q = _log_quotient(shape, s, t)
        if q > 0 and height * abs(u) <= math.expm1(q) * math.exp(e - 0.5 * t * t):
            x = s + 0.5 * t
            return scale * x * x


def _log_quotient(shape: float, s: float, t: float) -> float:
    q0, v = horner(_GD_Q, 1 / shape) / shape, t / (2 * s)
    if abs(v) <= 0.25:
        return q0 + 0.5 * t * t * horner(_GD_A, v) * v
    return q0 - s * t + 0.25 * t * t + (2 * shape - 1) * math.log(1 + v)


def _hat(shape: float, s: float) -> tuple[float, float, float]:
    if shape <= 3.686:
        return 0.463 + s + 0.178 * (shape - 0.5), 1.235, 0.195 / s - 0.079 + 0.16 * s
    if shape <= 13.022:
        return 1.654 + 0.0076 * (shape - 0.5), 1.68 / s + 0.275, 0.062 / s + 0.024
    return 1.77, 0.75, 0.1515 / s
