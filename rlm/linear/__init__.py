"""The fit, and what is read off it."""

from rlm.linear.accessors import (
    case_names,
    coef,
    deviance,
    df_residual,
    effects,
    fitted,
    nobs,
    residuals,
    sigma,
    variable_names,
    weighted_residuals,
    weights,
)
from rlm.linear.aliases import coefficients, fitted_values, resid
from rlm.linear.anovas import anova
from rlm.linear.dummies import dummy_coef
from rlm.linear.inference import confint, vcov
from rlm.linear.likelihood import AIC, BIC, logLik
from rlm.linear.prediction import predict
from rlm.linear.simulation import simulate

__all__ = [
    "AIC",
    "BIC",
    "anova",
    "case_names",
    "coef",
    "coefficients",
    "confint",
    "deviance",
    "df_residual",
    "dummy_coef",
    "effects",
    "fitted",
    "fitted_values",
    "logLik",
    "nobs",
    "predict",
    "resid",
    "residuals",
    "sigma",
    "simulate",
    "variable_names",
    "vcov",
    "weighted_residuals",
    "weights",
]
