"""The powers that bring variables nearest to normal, by maximum likelihood (Box and Cox 1964, Velilla 1993).

The printed digits show where R's search stops, so this is the same search: Brent's method for each variable alone,
then L-BFGS-B for all at once, with derivatives from central differences.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rlm.design.formula import as_formula, is_formula
from rlm.diagnostics.models import Env
from rlm.errors import RError, choose, warn
from rlm.language.callsite import argument_text
from rlm.language.scope import Scope
from rlm.linear.call import ModelCall
from rlm.linear.fit import Fit
from rlm.linear.fitting import fit_model
from rlm.printing.containers import Frame, Matrix, NamedVector, frame, matrix, named_vector
from rlm.printing.missing import NAN
from rlm.printing.numbers import EPSILON, checked_digits, format_pvalues, number_as_text
from rlm.printing.printable import Result, attribute_fields
from rlm.printing.rounding import round_
from rlm.probability.ratios import pchisq
from rlm.settings import settings
from rlm.vectors.coerce import as_flag, as_numeric, as_value
from rlm.vectors.transforms import bcPower, yjPower
from rlm.vectors.values import Columns, Floats

_FAMILIES = {"bcPower": bcPower.on_values, "yjPower": yjPower.on_values}
_CONVENIENT = (1, 0, -1, 0.5, 0.33, -0.5, -0.33, 2, -2)
_WALD, _STEP = 1.96, 1e-3
_SEARCH: Any = {"maxcor": 5, "ftol": 1e7 * EPSILON, "gtol": 0, "maxiter": 101}
_MOST_VARIABLES = 50


@dataclass(frozen=True, eq=False)
class _Likelihood:
    """`y` has a column for each variable. `basis` spans the predictors, with the `roots` of the weights in its rows."""

    family: str
    y: Floats
    roots: Floats
    basis: Floats

    def loss(self, powers: Any, columns: Sequence[int] | None = None) -> float:
        """Minus the log-likelihood, but for a constant, of all the variables or of some."""
        transform, n = _FAMILIES[self.family], len(self.y)
        pairs = zip(columns or range(self.y.shape[1]), np.atleast_1d(powers), strict=True)
        z = np.array([transform(self.y[:, j], power, True) for j, power in pairs]) * self.roots
        if not np.isfinite(z).all():
            raise RError("NA/NaN/Inf in foreign function call (arg 5): the values are too large for these powers")
        residuals = z - z @ self.basis @ self.basis.T
        return float(n / 2 * np.log((n - 1) / n * np.linalg.det(np.atleast_2d(np.cov(residuals)))))


@dataclass(frozen=True, eq=False, repr=False)
class PowerSummary(Result):
    """The powers with their Wald intervals, and the likelihood ratio tests of logs and of no transformation."""

    result: Matrix
    tests: Frame
    family: str

    @property
    def label(self) -> str:
        return f"{self.family} Transformation{'s to Multinormality' if len(self.result) > 1 else ' to Normality'} \n"

    def _fields(self) -> dict[str, Any]:
        return attribute_fields("label", "result", "tests", "family")

    def _text(self, digits: int = 4) -> str:
        table = matrix(round_(self.result.to_numpy(), checked_digits(digits)), self.result.index, self.result.columns)
        tests = (f"\n{heading}\n{self.tests.iloc[[i]]._text()}" for i, heading in enumerate(self._headings()))
        return self.label + table._text() + "".join(tests)

    def _headings(self) -> list[str]:
        that, several = "Likelihood ratio test that", len(self.result) > 1
        zero = f"transformation parameter{'s are' if several else ' is'} equal to 0"
        if self.family == "yjPower":
            return [f" {that} {'all ' * several}{zero}"]
        logs = "all log transformations" if several else "log transformation"
        return [f"{that} {zero}\n ({logs})", f"{that} no transformation{'s are' if several else ' is'} needed"]


@dataclass(frozen=True, eq=False, repr=False)
class PowerTransform(Result):
    """The powers `lambda_`, the convenient ones near them, `roundlam`, and minus the log-likelihood, `llik`."""

    lambda_: NamedVector
    start: Floats
    hessian: Matrix
    invHess: Matrix
    llik: float
    _likelihood: _Likelihood

    @property
    def family(self) -> str:
        return self._likelihood.family

    @property
    def roundlam(self) -> NamedVector:
        """The simplest power within each interval, or else the estimate."""
        powers = [
            next((simple for simple in _CONVENIENT if abs(power - simple) <= reach), power)
            for power, reach in zip(self.lambda_, self._reach(), strict=True)
        ]
        return named_vector(np.array(powers, float), self.lambda_.index)

    def _reach(self) -> Floats:
        variances = self.invHess.to_numpy().diagonal()
        return np.where(variances < 0, NAN, _WALD * np.sqrt(np.abs(variances)))

    def _fields(self) -> dict[str, Any]:
        others = attribute_fields("roundlam", "invHess", "llik", "family")
        return {"value": "llik", "hessian": "hessian", "start": "start", "lambda": "lambda_", **others}

    def _text(self, digits: int | None = None) -> str:
        return f"Estimated transformation parameter{'s' * (len(self.lambda_) > 1)} \n{self.lambda_._text(digits)}"

    def coef(self, complete: Any = None, round: bool = False) -> NamedVector:
        """The powers, or with `round` the convenient ones."""
        return self.roundlam if as_flag(round if complete is None else complete, "round") else self.lambda_.copy()

    def vcov(self, complete: Any = None) -> Matrix:
        """The covariance matrix of the powers."""
        return matrix(self.invHess.to_numpy(copy=True), self.lambda_.index, self.lambda_.index)

    def summary(self) -> PowerSummary:
        """The powers with their intervals and tests."""
        powers, reach = self.lambda_.to_numpy(), self._reach()
        values = np.column_stack([powers, round_(self.roundlam.to_numpy(), 2), powers - reach, powers + reach])
        result = matrix(values, self.lambda_.index, ["Est Power", "Rounded Pwr", "Wald Lwr Bnd", "Wald Upr Bnd"])
        return PowerSummary(result, self._tests([np.zeros(len(powers)), np.ones(len(powers))]), self.family)

    def _tests(self, hypotheses: list[Floats]) -> Frame:
        ratios, df = 2 * (np.array(list(map(self._likelihood.loss, hypotheses))) - self.llik), len(self.lambda_)
        pvalues = [format_pvalues([1 - pchisq(ratio, df)], max(1, settings.digits - 2))[0] for ratio in ratios]
        names = [f"LR test, lambda = ({' '.join(map(number_as_text, round_(powers, 2)))})" for powers in hypotheses]
        return frame({"LRT": ratios, "df": np.full(len(ratios), df), "pval": pvalues}, names)


def powerTransform(
    object: Any,
    data: Any = None,
    subset: Any = None,
    weights: Any = None,
    na_action: Any = None,
    family: str = "bcPower",
    *,
    env: Env = None,
) -> PowerTransform:
    """Estimate the powers that make a model's response, or some variables, most normal. R: `car::powerTransform`.

    `object` is a model, a formula with its `data`, a vector or a frame. `family` is "bcPower" or "yjPower".
    `summary` of the result has intervals and tests, and `coef(..., round=True)` convenient powers.

    >>> powerTransform(lm("dist ~ speed", data("cars")))
    Estimated transformation parameter
           Y1
    0.4306005
    """
    family = choose(family, list(_FAMILIES), "family")
    arguments = {"data": data, "subset": subset, "weights": weights, "na_action": na_action}
    given = {name: value for name, value in arguments.items() if value is not None}
    if is_formula(object):
        object = fit_model(Fit, ModelCall("lm", as_formula(object), given, {}), Scope.of_caller(env))
    elif given:
        raise RError(f"unused argument ({next(iter(given))} =): it goes with a formula. Give family= by name")
    names, y, x, roots = _of_model(object) if isinstance(object, Fit) else _of_variables(object)
    if not 0 < len(names) <= _MOST_VARIABLES:
        raise RError(f"there are {len(names)} variables, and powerTransform takes from 1 to {_MOST_VARIABLES}")
    if np.count_nonzero(roots) < x.shape[1] + len(names) or not np.ptp(y, axis=0).all():
        raise RError("L-BFGS-B needs finite values of 'fn': there are too few rows, or a variable is constant")
    return _maximum(_Likelihood(family, y, roots, np.linalg.qr(x * roots[:, None])[0]), names)


def testTransform(object: Any, lambda_: Any = 1) -> Frame:
    """The likelihood ratio test of some powers, against those that `powerTransform` found. R: `car::testTransform`.

    >>> testTransform(powerTransform(lm("dist ~ speed", data("cars"))), 0.5)
                                  LRT df   pval
    LR test, lambda = (0.5) 0.3598287  1 0.5486
    """
    if not isinstance(object, PowerTransform):
        raise RError("no applicable method for 'testTransform': give the result of powerTransform()")
    powers, count = as_numeric(lambda_, "lambda"), len(object.lambda_)
    if len(powers) not in (1, count) or np.isnan(powers).any():
        raise RError(f"missing value where TRUE/FALSE needed: give one power, or one for each of the {count} variables")
    return object._tests([np.resize(powers, count)])


# pytest would run it in any test file that imports it.
vars(testTransform)["__test__"] = False


def _of_model(fit: Fit) -> tuple[list[str], Floats, Floats, Floats]:
    """The names, the variables, the predictors and the roots of the weights. As in car, an offset is ignored."""
    y = fit.response.reshape(len(fit.frame), -1).copy()
    roots = np.ones(len(y)) if fit.weights is None else np.sqrt(fit.weights)
    names = fit.response_names if fit.has_several_responses else None
    return names or _numbered(y), y, fit.x.dense()[:, fit.solution.kept], roots


def _of_variables(x: Any) -> tuple[list[str], Floats, Floats, Floats]:
    """The same for the complete rows of a vector or a frame, with an intercept alone."""
    if isinstance(value := as_value(x, "object"), Columns):
        y, names = value.values, value.names or _numbered(value.values)
    else:
        y, names = as_numeric(value, "object")[:, None], [argument_text(0, "object", "Y1", x)]
    y = y[~np.isnan(y).any(axis=1)]
    return names, y, np.ones((len(y), 1)), np.ones(len(y))


def _numbered(y: Floats) -> list[str]:
    return [f"Y{j + 1}" for j in range(y.shape[1])]


def _maximum(likelihood: _Likelihood, names: list[str]) -> PowerTransform:
    from scipy import optimize

    def loss(powers: Any) -> float:
        if not np.isfinite(value := likelihood.loss(powers)):
            raise RError("L-BFGS-B needs finite values of 'fn': a variable is an exact function of the others")
        return value

    def gradient(powers: Any) -> Floats:
        return _central_differences(loss, powers)

    start = np.array(
        [optimize.fminbound(likelihood.loss, -3, 3, ([j],), xtol=EPSILON**0.25, disp=0) for j in range(len(names))]
    )
    found = optimize.minimize(loss, start, jac=gradient, method="L-BFGS-B", options=_SEARCH)
    # A line search also fails on the rounding errors at the maximum, which does no harm.
    if found.status and np.abs(found.jac).max() > _STEP:
        warn(f"Convergence failure: return code = {1 if found.status == 1 else 52}")
    slopes = _central_differences(gradient, found.x)
    hessian = (slopes + slopes.T) / 2
    if (flat := np.flatnonzero(~hessian.any(axis=0)) + 1).size:
        raise RError(
            f"Lapack routine dgesv: system is exactly singular: U[{flat[0]},{flat[0]}] = 0. "
            "The power makes no difference: rescale the variable"
        )
    inverse = matrix(np.linalg.inv(hessian))
    if (inverse.to_numpy().diagonal() < 0).any():
        warn("NaNs produced: the likelihood is too flat for an interval. Rescale the variables")
    return PowerTransform(named_vector(found.x, names), start, matrix(hessian), inverse, float(found.fun), likelihood)


def _central_differences(function: Callable[[Floats], Any], at: Floats) -> Floats:
    return np.array([(function(at + step) - function(at - step)) / (2 * _STEP) for step in _STEP * np.eye(len(at))])
