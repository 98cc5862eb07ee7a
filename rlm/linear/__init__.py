"""The fit, and what is read off it."""

from rlm.linear.accessors import (
    coef,
    deviance,
    df_residual,
    fitted,
    nobs,
    residuals,
    sigma,
    weighted_residuals,
    weights,
)
from rlm.linear.anovas import anova
from rlm.linear.inference import confint, vcov
from rlm.linear.likelihood import AIC, BIC, logLik
from rlm.linear.prediction import predict
from rlm.linear.simulation import simulate

coefficients, resid, fitted_values = coef, residuals, fitted

__all__ = [
    "AIC",
    "BIC",
    "anova",
    "coef",
    "coefficients",
    "confint",
    "deviance",
    "df_residual",
    "fitted",
    "fitted_values",
    "logLik",
    "nobs",
    "predict",
    "resid",
    "residuals",
    "sigma",
    "simulate",
    "vcov",
    "weighted_residuals",
    "weights",
]
