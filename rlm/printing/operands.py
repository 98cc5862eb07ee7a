"""Which elements meet when an operator has one of rlm's vectors or matrices on one side.

pandas pairs elements by label and fills the rest with NaN. R pairs them by position, and recycles. These functions
turn the other operand into one that pandas treats as R would, wherever labels cannot be what the user meant.
"""

from typing import Any

import numpy as np
import pandas as pd

from rlm.printing.foreign import from_other_library, is_scalar
from rlm.printing.printable import Printable

_ARRAYS = (np.ndarray, pd.Series, pd.DataFrame, list, tuple)


def _unlabelled(other: Any) -> Any:
    """A polars or Arrow column as an array, and a vector or matrix of one element as that element."""
    if (converted := from_other_library(other)) is not other:
        other = converted.to_numpy()
    is_single = isinstance(other, np.ndarray | Printable) and getattr(other, "size", 0) == 1
    return np.asarray(other).flat[0] if is_single else other


def _same_labels(one: pd.Index, other: pd.Index) -> bool:
    return one.equals(other) or bool(one.isin(other).all() and other.isin(one).all())


def beside_vector(vector: pd.Series, other: Any) -> tuple[Any, Any]:
    """The two operands. Those of one length go by position, but for a plain Series that has the same labels.

    Between two of rlm's vectors, going by label would undo a shuffle or a lag.
    """
    if is_scalar(other):
        return vector, other
    other = _unlabelled(other)
    if len(vector) == 1 and isinstance(other, _ARRAYS) and np.size(other) > 1:
        return vector.iloc[0], np.asarray(other) if isinstance(other, list | tuple) else other
    is_alike = isinstance(other, pd.Series) and len(other) == len(vector) and not other.index.equals(vector.index)
    if is_alike and (isinstance(other, Printable) or not _same_labels(vector.index, other.index)):
        return vector, other.array
    return vector, other


def beside_table(table: pd.DataFrame, other: Any) -> tuple[Any, Any]:
    """The two operands. A vector with an element for each row goes down the columns, as in R.

    One that has the columns' labels, or no labels and their number, goes along the rows as it does in pandas.
    """
    other = _unlabelled(other)
    if not isinstance(other, _ARRAYS):
        return table, other
    if table.size == 1 and isinstance(other, np.ndarray | pd.Series | pd.DataFrame) and other.size > 1:
        return table.iloc[0, 0], other
    if isinstance(other, pd.DataFrame):
        is_alike = isinstance(other, Printable) and other.shape == table.shape
        return table, other.to_numpy() if is_alike and not all(map(pd.Index.equals, other.axes, table.axes)) else other
    if np.ndim(other) != 1:
        return table, other
    rows, columns = table.shape
    is_across = len(other) == columns and (not isinstance(other, pd.Series) or _same_labels(other.index, table.columns))
    if not is_across and len(other) == rows:
        return table, np.broadcast_to(np.asarray(other)[:, None], table.shape)
    return table, np.asarray(other) if not is_across and len(other) == columns else other
