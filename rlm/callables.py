"""The public functions of other layers that a formula may call. Each is pure, but for the random draws."""

from rlm import describe, diagnostics, linear, printing, probability, stats
from rlm.language.registry import allow_in_formulas

allow_in_formulas(*(getattr(probability, name) for name in probability.__all__ if name != "set_seed"))
allow_in_formulas(linear.coef, linear.fitted, linear.predict, linear.residuals, linear.sigma, linear.weights)
allow_in_formulas(resid=linear.residuals, coefficients=linear.coef, fitted_values=linear.fitted)
allow_in_formulas(diagnostics.hatvalues, diagnostics.rstandard, diagnostics.rstudent, diagnostics.cooks_distance)
allow_in_formulas(printing.head, printing.tail, stats.zlag, describe.var, describe.sort, describe.nrow, describe.ncol)
allow_in_formulas(describe.which, describe.which_min, describe.which_max, describe.rowSums, describe.rowMeans)
allow_in_formulas(describe.rownames, describe.complete_cases, describe.cor, describe.cov, row_names=describe.rownames)
allow_in_formulas(describe.paste, describe.paste0, describe.outer)
