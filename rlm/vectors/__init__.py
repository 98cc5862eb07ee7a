"""R's vectors and factors, and the functions on them that formulas and users share."""

from rlm.vectors.cutting import cut
from rlm.vectors.factors import addNA, droplevels, factor, gl, interaction, levels, ordered, relevel, reorder
from rlm.vectors.frames import data_frame
from rlm.vectors.moments import IQR, mean, median, quantile, scale, sd
from rlm.vectors.sequences import rep, seq
from rlm.vectors.transforms import bcPower, logit, yjPower

__all__ = [
    "IQR",
    "addNA",
    "bcPower",
    "cut",
    "data_frame",
    "droplevels",
    "factor",
    "gl",
    "interaction",
    "levels",
    "logit",
    "mean",
    "median",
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
