"""The model that a diagnostic is given: one that is already fitted, or a formula with its data."""

from collections.abc import Mapping
from typing import Any

from rlm.design.formula import Formula, as_formula
from rlm.errors import RError
from rlm.language.scope import Scope
from rlm.linear.call import ModelCall
from rlm.linear.fit import Fit, as_fit
from rlm.linear.fitting import fit_model


def fit_or_formula(model: Any, function: str, env: Mapping[str, Any] | None = None, **arguments: Any) -> Fit:
    """A fit of one response. `arguments` are those of `lm`, for a formula."""
    if isinstance(model, str | Formula):
        given = {name: value for name, value in arguments.items() if value is not None}
        model = fit_model(Fit, ModelCall("lm", as_formula(model), given, {}), Scope.of_caller(env))
    return as_fit(model, function)


def with_coefficients(fit: Fit) -> Fit:
    if not fit.rank:
        raise RError("lm object does not have a proper 'qr' component: the model has no coefficient to estimate")
    return fit


def kept_names(fit: Fit) -> list[str]:
    """The names of the coefficients that are not aliased."""
    return [fit.names[j] for j in fit.solution.kept]
