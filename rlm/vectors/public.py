"""One implementation serves formulas and users: `public` gives a function of R's values a pandas face."""

import functools
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, Protocol, TypeVar, cast

import numpy as np
import pandas as pd

from rlm.printing.containers import Look, element_naming, labelled, matrix
from rlm.printing.values import Style, value_text
from rlm.vectors.tables import to_pandas_array
from rlm.vectors.values import Columns, Factor, Text, as_floats

P = ParamSpec("P")
R_co = TypeVar("R_co", covariant=True)


class Public(Protocol, Generic[P, R_co]):
    __name__: str

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> Any: ...

    def on_values(self, *args: P.args, **kwargs: P.kwargs) -> R_co:
        """The same function, returning rlm's own value."""


class PrintedCategorical(pd.Categorical):
    """A Categorical that prints as R's factor. Having no index, it joins any frame by position."""

    def __repr__(self) -> str:
        return value_text(self, Style()).removesuffix("\n")


def public(function: Callable[P, R_co]) -> Public[P, R_co]:
    @functools.wraps(function)
    def for_users(*args: P.args, **kwargs: P.kwargs) -> Any:
        return _for_users(function(*args, **kwargs), args[0] if args else kwargs.get("x"))

    vars(for_users)["on_values"] = function
    return cast(Public[P, R_co], for_users)


def _for_users(result: Any, source: Any) -> Any:
    """A result with a row for each row of a pandas `source` carries its index."""
    if isinstance(result, np.ma.MaskedArray):
        return as_floats(result)
    if not isinstance(result, Factor | Columns) or isinstance(result, Text):
        return to_pandas_array(result) if isinstance(result, np.ndarray | Text) else result
    rows = (
        element_naming(source, len(source))
        if isinstance(source, pd.Series | pd.DataFrame) and len(source) == len(result)
        else None
    )
    if isinstance(result, Factor):
        categories = to_pandas_array(result)
        return PrintedCategorical(categories) if rows is None else labelled(categories, rows)
    plain = matrix(result.values, None, result.names, attributes=result.attributes)
    if rows is not None:
        plain.index = rows.origin
        plain.with_look(Look(rows, plain.look.columns, result.attributes))
    return plain
