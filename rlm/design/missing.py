"""What a model does with rows that have an NA."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rlm.errors import RError, choose
from rlm.printing.foreign import from_other_library, is_table
from rlm.settings import r_name, settings
from rlm.vectors.coerce import as_value
from rlm.vectors.tables import RowLabels, Table, as_pandas_frame
from rlm.vectors.values import Floats, is_missing


@dataclass(frozen=True, eq=False)
class Omitted:
    """Which of `rows` were complete, and whether results per row get the others back as NA."""

    rows: RowLabels
    complete: NDArray[np.bool_]
    excluded: bool

    @property
    def message(self) -> str:
        count = len(self.complete) - int(np.count_nonzero(self.complete))
        return f"{count} observation{'s' * (count != 1)} deleted due to missingness"

    def padded(self, values: Floats, fill: float = np.nan) -> Floats:
        result = np.full((len(self.complete), *values.shape[1:]), fill)
        result[self.complete] = values
        return result


def action_name(na_action: Any) -> str:
    """R's name of an `na_action`, given as a function, by name, or not at all."""
    if na_action is None:
        return settings.na_action
    return choose(r_name(na_action), ("na.omit", "na.exclude", "na.fail", "na.pass"), "na_action")


def _complete_rows(x: Any) -> NDArray[np.bool_]:
    columns = map((table := Table(x)).__getitem__, table.names) if is_table(x) else [x]
    return ~np.logical_or.reduce([is_missing(as_value(column)) for column in columns])


def na_exclude(object: Any) -> Any:
    """As `na_action`: drop incomplete rows from the fit, but keep them as NA in results per row. R: `na.exclude`.

    >>> len(residuals(lm("Ozone ~ Wind", data("airquality"), na_action=na_exclude)))
    153
    """
    complete = _complete_rows(object)
    object = as_pandas_frame(object) if is_table(object) or isinstance(object, dict) else from_other_library(object)
    is_pandas = isinstance(object, pd.Series | pd.DataFrame | pd.Categorical)
    return object if complete.all() else (object if is_pandas else np.atleast_1d(object))[complete]


def na_fail(object: Any) -> Any:
    """As `na_action`: stop if any row is incomplete. R: `na.fail`.

    >>> nobs(lm("dist ~ speed", data("cars"), na_action=na_fail))
    50
    """
    if not _complete_rows(object).all():
        raise RError("missing values in object")
    return object


def na_pass(object: Any) -> Any:
    """As `na_action`: keep incomplete rows. R: `na.pass`.

    >>> len(model_frame("Ozone ~ Wind", data("airquality"), na_action=na_pass))
    153
    """
    return object
