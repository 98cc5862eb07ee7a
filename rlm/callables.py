"""The public functions of the upper layers that a formula may call: random draws, distributions and model accessors."""

from rlm import diagnostics, linear, probability
from rlm.language.registry import allow_in_formulas

allow_in_formulas(*(getattr(probability, name) for name in probability.__all__ if name != "set_seed"))
allow_in_formulas(linear.coef, linear.fitted, linear.predict, linear.residuals, linear.sigma, linear.weights)
allow_in_formulas(resid=linear.residuals, coefficients=linear.coef, fitted_values=linear.fitted)
allow_in_formulas(diagnostics.hatvalues, diagnostics.rstandard, diagnostics.rstudent, diagnostics.cooks_distance)
