"""From a formula and data to the columns of a model: formula, terms, frame, layout, and the frozen design."""

from rlm.design.coding import contr_helmert, contr_poly, contr_SAS, contr_sum, contr_treatment, contrasts
from rlm.design.polynomials import poly, polym
from rlm.design.splines import bs, ns

__all__ = [
    "bs",
    "contr_SAS",
    "contr_helmert",
    "contr_poly",
    "contr_sum",
    "contr_treatment",
    "contrasts",
    "ns",
    "poly",
    "polym",
]
