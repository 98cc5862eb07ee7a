"""Wald statistics, and the covariance matrix that car's tests take them from."""

from typing import Any

import numpy as np
from scipy import linalg

from rlm.diagnostics.deletion import leverages
from rlm.diagnostics.sandwich import vcovHC
from rlm.errors import RError, choose, list_some
from rlm.linear.fit import Fit
from rlm.printing.missing import NAN
from rlm.printing.numbers import EPSILON
from rlm.solver.householder import triangularize
from rlm.vectors.coerce import as_value
from rlm.vectors.values import Columns, Floats

_ROUNDING = np.sqrt(EPSILON)
_SINGULAR_BELOW = 1e-14


def check_residuals(fit: Fit) -> None:
    if not fit.df_residual:
        raise RError("residual df = 0: the model has as many coefficients as rows, so nothing can be tested")
    if fit.rss < _ROUNDING:
        raise RError("residual sum of squares is 0 (within rounding error): if the response is tiny, rescale it")


def supplied_covariance(fit: Fit, vcov_: Any, white_adjust: Any) -> Floats | None:
    """Of the coefficients that are not aliased. None if the model's own is to be used."""
    if isinstance(white_adjust, bool | np.bool_):
        white_adjust = "hc3" if white_adjust else None
    if white_adjust is not None:
        kind = choose(white_adjust, ("hc3", "hc0", "hc1", "hc2", "hc4"), "white_adjust")
        _check_leverages(fit)
        vcov_ = vcovHC(fit, kind.upper())
    if vcov_ is None:
        return None
    given = as_value(vcov_(fit) if callable(vcov_) else vcov_, "vcov.")
    values = np.asarray(given.values, dtype=float) if isinstance(given, Columns) else np.empty(0)
    if values.shape != (fit.rank, fit.rank):
        raise RError(f"non-conformable arguments: vcov_ must be a {fit.rank} by {fit.rank} matrix, or make one")
    return values


def _check_leverages(fit: Fit) -> None:
    if (exact := leverages(fit) > 1 - _ROUNDING).any():
        raise RError(
            "hatvalues (leverages) equal to or very close to 1 for the following cases:\n"
            f"{list_some(fit.frame.rows[exact].names(), 50)}\n"
            "For type = 'hc1', 'hc2', or 'hc3' the hccm is undefined.\n"
            "For type = 'hc0' or 'hc4' the hccm is singular and therefore\n"
            "not a consistent estimator of the coefficient covariance matrix."
        )


def solved(covariance: Floats, right: Floats) -> Floats:
    """V^-1 right, for any scales of the coefficients."""
    if np.isnan(covariance).any():
        return np.full(right.shape, NAN)
    spread = np.sqrt(np.abs(covariance.diagonal()))[:, None]
    scaled = covariance / spread / spread.T
    if not np.isfinite(scaled).all() or np.linalg.cond(scaled) > 1 / _SINGULAR_BELOW:
        raise _singular()
    return np.linalg.solve(scaled, right / spread) / spread


def wald_statistic(departures: Floats, covariance: Floats) -> float:
    return float(departures @ solved(covariance, departures[:, None])[:, 0]) if len(departures) else 0.0


def restriction_cost(departures: Floats, root: Floats) -> float:
    """d' (root root')^-1 d, without forming the product: what holding d at zero adds to the residual sum of squares."""
    triangle = triangularize(root.T.copy())
    least = np.sqrt(_SINGULAR_BELOW) / 100 * np.hypot.reduce(root, axis=1)
    if len(triangle) < len(departures) or not (np.abs(triangle.diagonal()) > least).all():
        raise _singular()
    return float(np.square(linalg.solve_triangular(triangle, departures, trans="T", check_finite=False)).sum())


def _singular() -> RError:
    return RError(
        "system is computationally singular: a restriction is empty or follows from the others, "
        "or the covariance matrix is singular"
    )
