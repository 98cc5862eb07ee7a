"""R's vectors and factors, and the functions on them that formulas and users share."""

from rlm.vectors.cutting import cut
from rlm.vectors.factors import droplevels, factor, gl, interaction, levels, ordered, relevel, reorder
from rlm.vectors.frames import data_frame
from rlm.vectors.moments import IQR, mean, median, quantile, scale, sd
from rlm.vectors.sequences import rep, seq

__all__ = [
    "IQR",
    "cut",
    "data_frame",
    "droplevels",
    "factor",
    "gl",
    "interaction",
    "levels",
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
]
