"""When a printed number is zero but for rounding.

Being small is not enough: p-values and coefficients can be as small as they like. The output itself must hold a
yardstick in the number's own unit, beside which the number vanishes. A p-value never has one.
"""

import math
import re

from rlm.grading.places import Layout, Place
from rlm.grading.printout import Number
from rlm.grading.wrapping import NUMBER

# Doubles keep 16 digits, and sums over the rows and the conditioning of a fit can cost six of them.
VANISHING = 1e-10

_WITHOUT_UNIT = frozenset(
    {"t", "z", "F", "t value", "z value", "F value", "statistic", "F-statistic", "cor", "Multiple R-squared"}
)
_COEFFICIENT_COLUMNS = {"Estimate": ("Std. Error", "t value"), "estimate": ("std.error", "statistic")}
_QUANTILES = frozenset({"Min", "1Q", "Median", "3Q", "Max", "Min.", "1st Qu.", "Mean", "3rd Qu.", "Max."})
_INTERVAL = re.compile(rf"confidence interval:\s*+({NUMBER}|-Inf)\s++({NUMBER}|Inf)\s++sample estimates:")
_RESIDUALS = r"(?:resid(?:uals)?\([\w.]++\)|[\w.]++\$res\w*+|(?:resid\w*+|res|err|e)(?![\w.(]))"
_OTHER = rf"(?!{_RESIDUALS})[\w.$]++(?:\([\w.]++\))?"
# Least squares makes the residuals sum to zero, alone and against each predictor and the fitted values.
_ZERO_BY_THEORY = re.compile(
    rf"(?:sum|mean|cor|cov|crossprod)\((?:{_RESIDUALS}(?:[*,]{_OTHER})?|{_OTHER}[*,]{_RESIDUALS})\)"
)


def prints_zero_by_theory(code: str) -> bool:
    """Whether R code ends with a sum of residuals, whose output has no yardstick but needs none."""
    statements = re.split(r"[;\n]", re.sub(r"#.*", "", code).strip())
    return _ZERO_BY_THEORY.fullmatch(statements[-1].replace(" ", "")) is not None


def yardstick(layout: Layout, position: int, number: Number) -> float:
    """The size that a real value would be measured against here; zero if the output does not tell."""
    place = layout.place(position, number)
    if (place.column or place.name) in _WITHOUT_UNIT and (place.name or _is_statistic(layout, position, place)):
        return 1.0
    if place.column in _COEFFICIENT_COLUMNS:
        error, statistic = (
            _size(layout.table_row(position).text_under(name)) for name in _COEFFICIENT_COLUMNS[place.column]
        )
        return error if statistic < 1e-3 else 0.0
    if place.row:
        return _beside_diagonal(layout, position, place)
    return _within_interval(layout, position, number) or _among_observations(layout, position)


def _is_statistic(layout: Layout, position: int, place: Place) -> bool:
    """A variable may be called t or z too, so a column of that name needs a p-value beside it."""
    columns = [name for name, _ in layout.table_row(position).cells]
    return place.column == "cor" == columns[-1] == columns[0] or any(
        name.startswith(("Pr(", "p.v")) for name in columns
    )


def _size(text: str) -> float:
    return abs(float(text)) if re.fullmatch(NUMBER, text) and math.isfinite(float(text)) else 0.0


def _beside_diagonal(layout: Layout, position: int, place: Place) -> float:
    """A covariance or correlation is measured against the two variances."""
    top = layout.headers[position]
    names = layout.rows[top].texts
    if place.row == place.column or place.row not in names or names.index(place.row) != position - top - 1:
        return 0.0
    other = top + 1 + names.index(place.column)
    if layout.headers.get(other) != top or layout.table_row(other).label != place.column:
        return 0.0
    own, others = layout.table_row(position).text_under(place.row), layout.table_row(other).text_under(place.column)
    return math.sqrt(_size(own)) * math.sqrt(_size(others))


def _within_interval(layout: Layout, position: int, number: Number) -> float:
    """A test's estimate is measured against its confidence interval."""
    lines = [line.text for line in layout.printout.lines[max(0, position - 4) : position]]
    before = "\n".join([*lines, number.line[: number.start]])
    interval = _INTERVAL.search(before[-300:])
    return max(_size(interval[1]), _size(interval[2])) if interval else 0.0


def _among_observations(layout: Layout, position: int) -> float:
    """One of a vector of residuals is measured against the others. A negative one shows that they are no p-values."""
    cells = layout.table_row(position).cells
    by_row = all(name.isdigit() or name in _QUANTILES for name, _ in cells)
    if by_row and any(word[0].startswith("-") for _, word in cells):
        return max(_size(word[0]) for _, word in cells)
    return 0.0
