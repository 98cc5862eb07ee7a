"""car's smooth: robust local lines, fitted at the vertices of a k-d tree and joined by cubics.

Cleveland and Grosse (1991), Computational methods for local regression, Statistics and Computing 1.
"""

import math
from collections.abc import Iterator

import numpy as np

from rlm.errors import warn
from rlm.plots.smoother import bisquare
from rlm.printing.numbers import EPSILON
from rlm.vectors.values import Floats

_SPAN, _CELL, _MARGIN = 2 / 3, 0.2, 0.005
_PASSES = 4
_NEGLIGIBLE = 100 * EPSILON
_CURVE_POINTS = 50
# The cubics' coefficients must not overflow.
_LARGEST = 1e70


def loess_curve(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Equally spaced places over the range of `x`, and the smooth at each; or nothing, with a warning."""
    from scipy.interpolate import CubicHermiteSpline

    order = np.argsort(x, kind="stable")
    x, y = x[order], y[order]
    if not 1 / _LARGEST < x[-1] - x[0] < _LARGEST or np.abs(y).max() > _LARGEST:
        warn("could not fit smooth: x is constant, or the values need rescaling")
        return x[:0], y[:0]
    vertices, weights = _vertices(x), np.ones(len(x))
    troubles: list[str] = []
    for _ in range(_PASSES):
        fits = [_LocalLine(x, y, weights, vertex) for vertex in vertices]
        troubles += _troubles(fits)
        smooth = CubicHermiteSpline(*np.transpose(sorted((fit.vertex, *fit.coefficients) for fit in fits)))
        misses = np.abs(y - smooth(x))
        is_exact = np.median(misses) <= _NEGLIGIBLE * np.abs(y).max()
        weights = np.ones(len(x)) if is_exact else bisquare(misses / (6 * np.median(misses)))
    if troubles:
        warn(f"{'; '.join(dict.fromkeys(troubles))}: x has too few distinct values for a smooth. Give smooth=False")
    if is_exact and fits[0].neighbours <= 2:
        warn("could not fit smooth: it would only join the points")
        return x[:0], y[:0]
    at = np.linspace(x[0], x[-1], _CURVE_POINTS)
    return at, smooth(at)


def _vertices(x: Floats) -> list[float]:
    """The two ends, then the cuts that halve the sorted values again and again, at a change of value if one is near."""
    margin = _MARGIN * max(x[-1] - x[0], 1e-10 * np.abs(x).max())
    vertices, most_in_a_cell = [x[0] - margin, x[-1] + margin], math.floor(len(x) * _SPAN * _CELL)
    cells = [(x, *vertices)]
    for values, low, high in cells:
        if len(values) > most_in_a_cell:
            middle = (len(values) - 1) // 2
            steps = np.flatnonzero(np.diff(values)) - middle
            steps = steps[np.abs(steps) < len(values) - 1 - middle]
            last = middle + (steps[np.abs(steps - 0.25).argmin()] if len(steps) else 0)
            if low < (cut := values[last]) < high:
                vertices.append(cut)
                cells += [(values[: last + 1], low, cut), (values[last + 1 :], cut, high)]
    return vertices


class _LocalLine:
    """The height and slope at a vertex. Where the neighbours do not fix a line, it is the one of least norm."""

    def __init__(self, x: Floats, y: Floats, weights: Floats, vertex: float) -> None:
        self.vertex, self.neighbours = vertex, max(math.floor(len(x) * _SPAN + 1e-5), 1)
        distances = np.abs(x - vertex)
        self.radius = np.partition(distances, self.neighbours - 1)[self.neighbours - 1]
        near = distances < self.radius
        roots = np.sqrt(weights[near] * (1 - (distances[near] / self.radius) ** 3) ** 3)
        columns = np.array([roots, roots * (x[near] - vertex)])
        norms = np.linalg.norm(columns, axis=1)
        norms[norms == 0] = 1
        scaled, _, self.rank, sizes = np.linalg.lstsq(columns.T / norms, roots * y[near], rcond=_NEGLIGIBLE)
        self.coefficients = scaled / norms
        self.reciprocal_condition = sizes[1] / sizes[0] if self.rank == 2 else 1 - self.rank


def _troubles(fits: list[_LocalLine]) -> Iterator[str]:
    """R's warnings for one pass."""
    if fits[0].neighbours <= 2:
        yield "span too small.   fewer data values than degrees of freedom."
    singular = 0
    for done, fit in enumerate(fits, 1):
        if not fit.radius:
            yield "zero-width neighborhood. make span bigger"
        elif fit.rank < 2:
            singular += 1
            if not fit.rank:
                yield f"at  {fit.vertex:.5g}, radius  {fit.radius**2:.5g}"
                yield "all data on boundary of neighborhood. make span bigger"
            if singular == 1:
                yield f"pseudoinverse used at {fit.vertex:.5g}, neighborhood radius {fit.radius:.5g}"
                yield f"reciprocal condition number  {min(each.reciprocal_condition for each in fits[:done]):.5g}"
            elif singular == 2:
                yield f"There are other near singularities as well. {fit.radius**2:.5g}"
