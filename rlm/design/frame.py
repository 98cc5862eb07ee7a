"""The model frame: a formula's variables evaluated on data, for the rows that the model uses.

The frame owns its columns, so nothing that the user changes later can reach a fitted model.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

import numpy as np
import pandas as pd

from rlm.design.missing import Omitted, action_name
from rlm.design.terms import Terms, terms_of
from rlm.errors import RError, list_some, warn
from rlm.language.evaluate import Evaluator, without_package
from rlm.language.indexing import Positions, positions_of, take
from rlm.language.parse import parse
from rlm.language.scope import Scope
from rlm.language.syntax import Call, Expr, Name, Unary
from rlm.vectors.coerce import as_value
from rlm.vectors.stray import refuse_stray_cells
from rlm.vectors.tables import RowLabels, Table
from rlm.vectors.values import Columns, Factor, Floats, Text, Value, as_floats, is_missing

# As in R, polym is not among them: it is computed afresh on new data.
_BASES = frozenset(["poly", "bs", "ns", "scale"])


@dataclass(eq=False)
class ModelFrame:
    """`columns` follow `terms.variables`. `extras` are the weights and offset arguments, as "(weights)" and "(offset)".

    `positions` are the rows' places in the data, or None if they are all of them. New data must be evaluated
    with `bases`, each as it was fitted, and with the `constants` and `functions` that were taken from the caller.
    """

    terms: Terms
    columns: list[Value]
    extras: dict[str, Value]
    rows: RowLabels
    positions: Positions | None = None
    omitted: Omitted | None = None
    may_have_na: bool = True
    bases: dict[int, dict[str, Any]] = field(default_factory=dict)
    constants: dict[Expr, Any] = field(default_factory=dict)
    functions: dict[str, FunctionType] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def names(self) -> list[str]:
        return self.terms.names

    @property
    def offset(self) -> Floats | None:
        """The sum of the offset terms and the offset argument."""
        if not self.terms.offsets and "(offset)" not in self.extras:
            return None
        parts = [self.columns[i] for i in self.terms.offsets] + [self.extras.get("(offset)", np.zeros(len(self)))]
        if any(isinstance(part, Factor) or as_floats(part).size != len(self) for part in parts):
            raise RError("'offset' must be numeric, with one number for each row")
        return np.sum([as_floats(part).ravel() for part in parts], axis=0)

    def labelled(self, values: Floats, fill: float = np.nan) -> tuple[Floats, RowLabels]:
        """A result per row and its labels; under na.exclude, with the dropped rows back in."""
        if self.omitted and self.omitted.excluded:
            return self.omitted.padded(values, fill), self.omitted.rows
        return values, self.rows


def build_frame(
    formula: Any,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    env: Mapping[str, Any] | Scope | None = None,
    weights: Any = None,
    offset: Any = None,
    drop_unused_levels: bool = True,
) -> ModelFrame:
    """Evaluate a formula's variables. `subset`, `weights` and `offset` are R expressions in strings, or vectors."""
    table = Table(data)
    terms = formula if isinstance(formula, Terms) else terms_of(formula, table)
    for advice in terms.advice:
        warn(advice)
    evaluator = Evaluator(table, env if isinstance(env, Scope) else Scope.of_caller(env))
    with np.errstate(all="ignore"):
        columns = [evaluator.value(variable) for variable in terms.variables]
        given = {"(weights)": weights, "(offset)": offset}
        extras = {name: in_data(argument, evaluator, name) for name, argument in given.items() if argument is not None}
        frame = ModelFrame(terms, columns, extras, row_labels(evaluator, terms.names, columns, extras))
        frame.constants = _constants(evaluator.borrowed, len(frame))
        frame.functions = {name: used for name, used in evaluator.scope.used.items() if callable(used)}
        chosen = (
            None if subset is None else positions_of(in_data(subset, evaluator, "subset"), len(frame), frame.rows.names)
        )
        for i, (variable, column) in enumerate(zip(terms.variables, columns, strict=True)):
            _inspect(frame, i, variable, column)
        select_rows(frame, chosen, action_name(na_action))
    if drop_unused_levels:
        frame.columns = [_with_used_levels(*pair) for pair in zip(terms.names, frame.columns, strict=True)]
    return frame


def in_data(argument: Any, evaluator: Evaluator, name: str) -> Value:
    """An argument that R evaluates in the data: an expression in a string, or a vector."""
    if not isinstance(argument, str):
        return as_value(argument, name)
    expr = expression_of(argument, evaluator.table)
    return evaluator.value(expr.operand if isinstance(expr, Unary) and expr.operator == "~" else expr)


def expression_of(source: str, table: Table) -> Expr:
    """A column's name stands for the column, even if it would need backticks."""
    return Name(source) if source in table else parse(source)


def row_labels(evaluator: Evaluator, names: list[str], columns: list[Value], extras: dict[str, Value]) -> RowLabels:
    """The data's labels, or those of a Series among the variables. The variables must be equally long."""
    known = [rows for rows in (evaluator.table.rows, *evaluator.labels) if rows is not None]
    lengths = [len(value) for value in (*columns, *extras.values())] or [len(known[0]) if known else 0]
    for name, length in zip((*names, *extras), lengths, strict=False):
        if length != lengths[0]:
            raise RError(f"variable lengths differ (found for '{name}'): it has {length} values, not {lengths[0]}")
    return next((rows for rows in known if len(rows) == lengths[0]), None) or RowLabels.default(lengths[0])


def _constants(borrowed: dict[Expr, Any], length: int) -> dict[Expr, Any]:
    """Copies of the caller's values that are not one per row, such as the degree in `poly(x, k)`."""
    constants = {}
    for expr, found in borrowed.items():
        try:
            value = as_value(found)
        except RError:  # A model or a dict: only the vectors read from it are kept.
            continue
        if len(value) != length:
            constants[expr] = value[np.arange(len(value))]
    return constants


def _inspect(frame: ModelFrame, position: int, variable: Expr, column: Value) -> None:
    function = without_package(variable.function) if isinstance(variable, Call) else None
    if isinstance(column, Columns) and column.fitted and function in _BASES:
        frame.bases[position] = column.fitted
    elif isinstance(column, Text) and function in (None, "$", "[", "[[") and position in frame.terms.predictors:
        refuse_stray_cells(frame.terms.labels[position], column)


def select_rows(frame: ModelFrame, chosen: Positions | None, action: str) -> None:
    """Replace the frame's columns by its own copies of the chosen rows, less those that `action` drops."""
    values = [*frame.columns, *frame.extras.values()]
    incomplete = (
        {} if action == "na.pass" else {i: gaps for i, value in enumerate(values) if (gaps := _gaps(value)) is not None}
    )
    if incomplete or (chosen is not None and action != "na.pass"):
        complete = ~np.logical_or.reduce([np.zeros(len(frame), dtype=bool), *incomplete.values()])
        complete = complete if chosen is None else np.append(complete, False)[chosen]
        if not complete.all():
            if action == "na.fail":
                names = [*frame.names, *frame.extras]
                raise RError(f"missing values in object: see {list_some(names[i] for i in incomplete) or 'subset'}")
            frame.omitted = Omitted(_labels_at(frame.rows, chosen), complete, action == "na.exclude")
            chosen = np.flatnonzero(complete) if chosen is None else chosen[complete]
    copies = _copies(values, chosen, len(frame))
    frame.columns, extras = copies[: len(frame.columns)], copies[len(frame.columns) :]
    frame.extras = dict(zip(frame.extras, extras, strict=True))
    frame.rows, frame.positions, frame.may_have_na = _labels_at(frame.rows, chosen), chosen, action == "na.pass"


def _gaps(value: Value) -> np.ndarray | None:
    """Where a value is NA; None if nowhere. A minimum rules NaN out faster than a search does."""
    if type(value) is np.ndarray and (
        value.dtype.kind in "biu" or (value.dtype.kind == "f" and np.minimum.reduce(value, initial=0) <= 0)
    ):
        return None
    missing = is_missing(value)
    return missing if missing.any() else None


def _copies(values: list[Value], chosen: Positions | None, length: int) -> list[Value]:
    if chosen is not None and (chosen < 0).any():
        return [take(value, chosen) for value in values]
    # Doubles share one allocation, which the system can back with large pages.
    doubles = sum(type(value) is np.ndarray and value.dtype.kind == "f" for value in values)
    storage = iter(np.empty((doubles, length if chosen is None else len(chosen))))
    copies: list[Value] = []
    for value in values:
        if type(value) is not np.ndarray or value.dtype.kind != "f":
            copies.append(value.copy() if chosen is None else value[chosen])
        elif chosen is None:
            np.copyto(copy := next(storage), value)
            copies.append(copy)
        else:
            copies.append(value.take(chosen, out=next(storage), mode="clip"))
    return copies


def _labels_at(rows: RowLabels, positions: Positions | None) -> RowLabels:
    """As in R, a row taken again is "7.1", "7.2" and so on, and one that does not exist is "NA"."""
    if positions is None:
        return rows
    if not len(positions) or (positions.min() >= 0 and np.bincount(positions).max() == 1):
        return rows[positions]
    names = pd.Series(np.array([*rows.names(), "NA"], dtype=object)[positions])
    repeats = names.groupby(positions).cumcount()
    return RowLabels(pd.Index(names.where(repeats == 0, names + "." + repeats.astype(str))))


def _with_used_levels(name: str, column: Value) -> Value:
    if not isinstance(column, Factor):
        return column
    used = column.without_unused_levels()
    if used is not column and column.contrasts is not None:
        warn(f"contrasts dropped from factor {name} due to missing levels")
    return used
