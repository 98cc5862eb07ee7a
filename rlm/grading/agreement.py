"""Whether a student's number agrees with R's."""

import math
import numbers
import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from rlm.errors import RError
from rlm.grading.noise import VANISHING, yardstick
from rlm.grading.places import Layout
from rlm.grading.printout import Number, Printout

# R prints its smallest p-value, the machine's precision, to as many digits as there is room for.
_SMALLEST_P = frozenset({"2e-16", "2.2e-16", "2.22e-16", "2.220e-16", "2.2204e-16", "2.220446e-16"})
_BEFORE_DF = re.compile(r"(?:\b[Dd]f\d? ?= ?|\bon )$")
_AFTER_DF = re.compile(r" (?:DF|degrees|observations?)\b")


@dataclass(frozen=True)
class Tolerance:
    """How much further than R's last digit a number may be off."""

    rtol: float = 0.0
    atol: float = 0.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not isinstance(value, numbers.Real) or not 0 <= float(value) < math.inf:
                raise RError(f"'{name}' must be a number that is not negative, such as 0.001; not {value!r}")


_NO_TOLERANCE = Tolerance()


class Judge:
    """Decides on the numbers of two printouts."""

    def __init__(self, actual: Printout, expected: Printout, tolerance: Tolerance) -> None:
        self.actual, self.expected, self.tolerance = Layout(actual), Layout(expected), tolerance

    def same(self) -> bool:
        actual, expected = self.actual.printout, self.expected.printout
        return actual.skeleton == expected.skeleton and all(map(self.agree, actual.numbers, expected.numbers))

    def agree(self, actual: tuple[int, Number], expected: tuple[int, Number]) -> bool:
        yours, rs = actual[1], expected[1]
        if yours.text == rs.text:
            return True
        if _is_in_label(yours) and _is_in_label(rs):
            return False
        if {yours.text, rs.text} <= _SMALLEST_P and _is_bound(yours) and _is_bound(rs):
            return True
        if _within(yours.text, rs.text, _NO_TOLERANCE):
            return True
        if _within(yours.text, rs.text, self.tolerance):
            in_df_column = self.expected.place(*expected).column.lower().endswith("df")
            return not (yours.text.isdigit() and rs.text.isdigit() and (in_df_column or _is_count(rs)))
        size = max(abs(float(yours.text)), abs(float(rs.text)))
        # Only a number that R would print with an exponent is worth the search for a yardstick.
        if size > 1e-4:
            return False
        return size < VANISHING * (yardstick(self.expected, *expected) or yardstick(self.actual, *actual))


@lru_cache(maxsize=4096)
def _within(yours: str, rs: str, tolerance: Tolerance) -> bool:
    printed = Decimal(rs)
    unit = Decimal(1).scaleb(int(printed.as_tuple().exponent))
    # R drops trailing zeros, so a bare 1 or 2e-04 stands for at least three digits, and a bare 0 for itself.
    if "." not in rs:
        unit = min(unit, Decimal(1).scaleb(printed.adjusted() - 2)) if printed else Decimal(0)
    elif not printed and "e" in rs.lower():
        unit = Decimal(0)
    slack = Decimal(float(tolerance.rtol)) * abs(printed) + Decimal(float(tolerance.atol))
    return abs(Decimal(yours) - printed) <= unit / 2 + slack


def _is_in_label(number: Number) -> bool:
    before, after = number.line[number.start - 1 : number.start], number.line[number.end : number.end + 2]
    glued = before.isalpha() and not number.text.startswith("-")
    return glued or before in ("_", ")", "[", ".") or after[:1].isalpha() or after.strip().startswith(("%", "]"))


def _is_bound(number: Number) -> bool:
    return "<" in number.line[max(0, number.start - 2) : number.start]


def _is_count(number: Number) -> bool:
    """Row numbers and degrees of freedom, which no tolerance loosens."""
    before = number.line[max(0, number.start - 20) : number.start]
    starts_row = number.start < 20 and not before.strip() and bool(number.line[number.end : number.end + 40].strip())
    named = _BEFORE_DF.search(before) or _AFTER_DF.match(number.line, number.end)
    return starts_row or bool(named)
