"""Building a data frame."""

from typing import Any

import pandas as pd

from rlm.errors import RError
from rlm.printing.foreign import is_table
from rlm.printing.labels import row_naming
from rlm.printing.names import make_unique
from rlm.vectors.coerce import as_strings, as_value
from rlm.vectors.factors import as_factor
from rlm.vectors.tables import Table, frame_of
from rlm.vectors.values import Text


def data_frame(*frames: Any, row_names: Any = None, stringsAsFactors: bool = False, **columns: Any) -> pd.DataFrame:
    """A DataFrame of vectors that combine by position, the shorter ones recycled. R: `data.frame`.

    Frames and dicts give their columns, and named Series give one each. Rows are labelled from 1, unless an
    argument has row names.

    >>> show(data_frame(x=[1.5, 2], g="a"))
        x g
    1 1.5 a
    2 2.0 a
    """
    named: list[tuple[str, Any]] = []
    for part in frames:
        if isinstance(part, pd.Series) and part.name is not None:
            named.append((str(part.name), part))
        elif isinstance(part, dict) or is_table(part):
            table = Table(part)
            named += [(name, table[name]) for name in table.names]
        else:
            raise RError("each column needs a name: write data_frame(x=x, y=y)")
    named += columns.items()
    values: dict[str, Any] = {}
    for name, (_, column) in zip(make_unique([name for name, _ in named]), named, strict=True):
        value = as_value(column, name)
        values[name] = as_factor(value) if stringsAsFactors and isinstance(value, Text) else value
    frame = frame_of(values)
    if row_names is not None:
        labels = pd.Index(as_strings(row_names, "row.names"))
        if len(labels) != len(frame) or labels.has_duplicates:
            raise RError("row names supplied are of the wrong length, or have duplicates")
        frame.index = labels
    elif (inherited := _row_names([*frames, *columns.values()], len(frame))) is not None:
        frame.index = inherited
    return frame


def _row_names(arguments: list[Any], length: int) -> pd.Index | None:
    """The labels, as they print, of the first argument that has any."""
    for argument in arguments:
        if isinstance(argument, pd.Series | pd.DataFrame) and len(argument) == length:
            rows = row_naming(argument)
            if not rows.hidden and rows.origin.is_unique:
                return rows.origin + rows.shift if rows.shift else rows.origin
    return None
