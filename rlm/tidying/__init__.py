"""Results as plain DataFrames, with the columns of R's broom."""

from rlm.tidying.components import tidy
from rlm.tidying.overall import glance
from rlm.tidying.rows import augment

__all__ = ["augment", "glance", "tidy"]
