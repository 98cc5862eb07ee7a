"""Counting and summarising by groups."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rlm.arguments import listed
from rlm.describe.arrays import Counts, folded, unfolded
from rlm.describe.inputs import as_array, as_pandas, atomic, columns_of, dimensions, numbers, with_labels
from rlm.errors import RError, choose
from rlm.language.callsite import argument_text
from rlm.printing.cells import as_label
from rlm.printing.foreign import is_scalar
from rlm.printing.missing import mark_nan
from rlm.printing.printable import RList
from rlm.vectors.factors import as_factor
from rlm.vectors.limits import check_cells

_NOT_GIVEN: Any = object()


def _groups(x: Any) -> tuple[np.ndarray, list[str]]:
    """The codes from 0, with -1 for NA, and the levels of a vector as a factor."""
    factor = as_factor(x)
    return np.asarray(factor.codes, dtype=np.int64), list(factor.levels)


def cell_numbers(codes: Sequence[np.ndarray], shape: Sequence[int]) -> np.ndarray:
    """The cell of each observation, counted along the last dimension first; -1 if it has none."""
    check_cells(math.prod(shape), "the table")
    cells, outside = codes[0], codes[0] < 0
    for column, extent in zip(codes[1:], shape[1:], strict=True):
        cells, outside = cells * extent + column, outside | (column < 0)
    return np.where(outside, -1, cells)


def own_name(position: int) -> str:
    """The name of the variable passed at a position. Any other expression gives no name."""
    text = argument_text(position, None, "")
    return text if text.isidentifier() else ""


def table(*factors: Any, exclude: Any = _NOT_GIVEN, useNA: str | None = None, dnn: Any = None, **named: Any) -> Any:
    """Count each combination of the values of vectors, or of a frame's columns. R: `table`.

    The labels are strings, as in R. More than two dimensions give a Series with a level of its index for each.

    >>> mtcars = data("mtcars")
    >>> table(am=mtcars["am"], cyl=mtcars["cyl"])
       cyl
    am   4  6  8
      0  3  4 12
      1  8  3  2
    """
    vectors = [*map(as_pandas, factors), *named.values()]
    if len(vectors) == 1 and type(vectors[0]) is not np.ndarray and dimensions(vectors[0]) == 2:
        titles, vectors = list(map(as_label, vectors[0].columns)), columns_of(vectors[0])
    else:
        titles = [*map(own_name, range(len(factors))), *named]
    if not vectors:
        raise RError("nothing to tabulate: give one or more vectors, or a frame")
    if dnn is not None:
        titles = listed(dnn, "dnn")
        if len(titles) > len(vectors):
            raise RError(f"'names' attribute [{len(titles)}] must be the same length as the vector [{len(vectors)}]")
        titles += ["NA"] * (len(vectors) - len(titles))
    excluded = [] if exclude is None or exclude is _NOT_GIVEN else _excluded_values(exclude)
    if useNA is None:
        useNA = "no" if exclude is _NOT_GIVEN or any(pd.isna(value) is True for value in excluded) else "ifany"
    useNA = choose(useNA, ["no", "ifany", "always"], "useNA")
    codes, levels = zip(*(_counted_groups(x, set(map(as_label, excluded)), useNA) for x in vectors), strict=True)
    if len(lengths := {len(column) for column in codes}) > 1:
        raise RError(f"all arguments must have the same length: they have {' and '.join(map(str, sorted(lengths)))}")
    shape = [len(labels) for labels in levels]
    counts = np.bincount(cell_numbers(codes, shape) + 1, minlength=math.prod(shape) + 1)[1:]
    axes = [pd.Index(labels, dtype=object, name=title) for labels, title in zip(levels, titles, strict=True)]
    return folded(counts.reshape(shape), axes)


def _excluded_values(exclude: Any) -> list[Any]:
    if not (is_scalar(exclude) or np.iterable(exclude)):
        raise RError(f"invalid 'exclude' argument: give values, not a {type(exclude).__name__}")
    return np.ravel(np.array(list(exclude) if isinstance(exclude, set) else exclude, dtype=object)).tolist()


def _counted_groups(x: Any, excluded: set[str], useNA: str) -> tuple[np.ndarray, list[str]]:
    codes, levels = _groups(x)
    if useNA == "always" or (useNA == "ifany" and (codes < 0).any()):
        codes, levels = np.where(codes < 0, len(levels), codes), [*levels, "<NA>"]
    if not excluded:
        return codes, levels
    kept = np.array([level not in excluded for level in levels] + [False])
    return np.where(kept, np.cumsum(kept) - 1, -1)[codes], [level for level in levels if level not in excluded]


def _margin_axes(margin: Any, titles: Sequence[Any]) -> list[int]:
    axes = []
    for one in listed(margin, "margin"):
        if isinstance(one, str) and one in titles:
            axes.append(titles.index(one))
        elif one in range(1, len(titles) + 1):
            axes.append(int(one) - 1)
        else:
            raise RError(f"'margin' does not match dim(x): give a dimension's name, or its number from 1, not {one!r}")
    return axes


def prop_table(x: Any, margin: Any = None) -> Any:
    """Cells as fractions of their total; with `margin=1` of their row's, with 2 of their column's. R: `prop.table`.

    >>> prop_table(table(cyl=data("mtcars")["cyl"]))
    cyl
          4       6       8
    0.34375 0.21875 0.43750
    """
    if isinstance(x, Counts):
        values, axes = unfolded(x)
        return folded(_fractions(values, margin, [axis.name for axis in axes]), axes)
    cells = numbers(x, "invalid 'type' of argument")
    if cells.is_vector:
        return with_labels(_fractions(cells.values[:, 0], margin, [None]), cells.rows)
    return with_labels(_fractions(cells.values, margin, [None, None]), cells.rows, cells.columns)


def _fractions(values: np.ndarray, margin: Any, titles: Sequence[Any]) -> np.ndarray:
    kept = [] if margin is None else _margin_axes(margin, titles)
    totals = values.sum(axis=tuple(axis for axis in range(values.ndim) if axis not in kept), keepdims=True)
    return mark_nan(values / totals, ~np.isnan(totals))


def addmargins(A: Any, margin: Any = None) -> Any:
    """A table with a `Sum` at the end of each dimension, or of those in `margin`. R: `addmargins`.

    >>> addmargins(table(cyl=data("mtcars")["cyl"]))
    cyl
      4   6   8 Sum
     11   7  14  32
    """
    if not isinstance(A, pd.Series | pd.DataFrame):
        raise RError("'A' must be an array or table: give the result of table() or tapply()")
    values, axes = unfolded(A)
    values = numbers(values.ravel(), "invalid 'type' of argument").values.reshape(values.shape)
    for axis in range(values.ndim) if margin is None else _margin_axes(margin, [axis.name for axis in axes]):
        values = np.concatenate([values, values.sum(axis=axis, keepdims=True)], axis=axis)
        axes[axis] = pd.Index([*axes[axis], "Sum"], dtype=object, name=axes[axis].name)
    return folded(values, axes, isinstance(A, Counts))


def tapply(X: Any, INDEX: Any, FUN: Callable[..., Any], *args: Any, default: Any = np.nan, **kwargs: Any) -> Any:
    """Apply a function to the values of `X` in each group. R: `tapply`.

    `INDEX` is a vector, or a list, dict or frame of vectors. A function that gives several values gives a list.

    >>> mtcars = data("mtcars")
    >>> tapply(mtcars["mpg"], mtcars["cyl"], mean)
           4        6        8
    26.66364 19.74286 15.10000
    """
    if not callable(FUN):
        raise RError(f"'{FUN}' is not a function, character or symbol: pass the function itself, such as mean")
    X, INDEX = as_array(X), as_pandas(INDEX)
    if isinstance(INDEX, pd.DataFrame):
        titles: list[Any] = list(INDEX.columns)
        vectors = columns_of(INDEX)
    else:
        several = isinstance(INDEX, list | tuple) and INDEX and not (is_scalar(INDEX[0]) or INDEX[0] is None)
        vectors = list(INDEX) if several else [INDEX]
        titles = [None] * len(vectors)
    if not vectors:
        raise RError("'INDEX' is of length zero: give the group of each value")
    codes, levels = zip(*map(_groups, vectors), strict=True)
    if dimensions(X) > 1:
        X = np.asarray(X).ravel(order="F")
    vector = atomic(X, "X")
    if any(len(column) != len(vector) for column in codes):
        raise RError(f"arguments must have same length: X has {len(vector)} values, and INDEX must too")
    shape = [len(labels) for labels in levels]
    values = vector.values if vector.kind in ("double", "integer", "character") else pd.Series(X).array
    results = {cell: FUN(values[rows], *args, **kwargs) for cell, rows in members(cell_numbers(codes, shape))}
    axes = [pd.Index(labels, dtype=object, name=title) for labels, title in zip(levels, titles, strict=True)]
    if all(map(is_scalar, results.values())):
        cells = pd.Series([results.get(cell, default) for cell in range(math.prod(shape))]).to_numpy()
        return folded(cells.reshape(shape), axes, is_table=False)
    return RList({".".join(labels): results.get(cell) for cell, labels in enumerate(itertools.product(*levels))})


def members(cells: np.ndarray) -> list[tuple[int, np.ndarray]]:
    """Each cell that is not empty, with the positions of its observations."""
    # NumPy sorts small integers in linear time.
    order = np.argsort((cells + 1).astype(np.min_scalar_type(cells.max(initial=0) + 1)), kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(cells[order])) + 1)
    return [(int(cells[rows[0]]), rows) for rows in groups if len(rows) and cells[rows[0]] >= 0]
