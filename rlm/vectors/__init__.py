"""R's vectors and factors, and the functions on them that formulas and users share."""

from rlm.vectors.cutting import cut
from rlm.vectors.factors import addNA, droplevels, factor, gl, interaction, levels, nlevels, ordered, relevel, reorder
from rlm.vectors.moments import IQR, fivenum, mad, mean, median, quantile, scale, sd
from rlm.vectors.sequences import rep, seq
from rlm.vectors.transforms import bcPower, logit, yjPower

__all__ = [
    "IQR",
    "addNA",
    "bcPower",
    "cut",
    "droplevels",
    "factor",
    "fivenum",
    "gl",
    "interaction",
    "levels",
    "logit",
    "mad",
    "mean",
    "median",
    "nlevels",
    "ordered",
    "quantile",
    "relevel",
    "reorder",
    "rep",
    "scale",
    "sd",
    "seq",
    "yjPower",
]
