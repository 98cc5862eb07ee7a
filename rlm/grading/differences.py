"""Where two printouts differ, in a student's terms."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest

from rlm.grading.agreement import Judge
from rlm.grading.places import Layout, Place, shortened
from rlm.grading.printout import Number

_MOST_DIFFERENCES = 100
_MOST_ALIGNED_LINES = 500


@dataclass(frozen=True)
class Difference:
    """What R has and what the student has in one place. An empty side has nothing there."""

    where: str
    expected: str
    actual: str

    def __str__(self) -> str:
        if not self.actual:
            what = f"R has {self.expected}, which yours lacks"
        elif not self.expected:
            what = f"yours has {self.actual}, which R does not have"
        else:
            what = f"R has {self.expected}, yours is {self.actual}"
        return f"{self.where}, {what}" if self.where else what


def find_differences(judge: Judge) -> list[Difference]:
    """The first differences between two printouts that are not the same."""
    actual, expected = judge.actual.printout, judge.expected.printout
    if actual.skeleton == expected.skeleton:
        found = _in_numbers(judge, actual.numbers, expected.numbers)
    else:
        found = _in_lines(judge)
    return list(islice(found, _MOST_DIFFERENCES))


def byte_differences(actual: str, expected: str) -> list[Difference]:
    pairs = enumerate(zip_longest(actual.split("\n"), expected.split("\n")), 1)
    found = (
        Difference(f"line {line}", "" if rs is None else repr(rs), "" if yours is None else repr(yours))
        for line, (yours, rs) in pairs
        if yours != rs
    )
    return list(islice(found, _MOST_DIFFERENCES))


def _in_numbers(
    judge: Judge, actual: list[tuple[int, Number]], expected: list[tuple[int, Number]]
) -> Iterator[Difference]:
    for yours, rs in zip(actual, expected, strict=True):
        if not judge.agree(yours, rs):
            # The student's text has kept its lines, which text from a PDF may not have.
            places = judge.actual.place(*yours), judge.expected.place(*rs)
            yield Difference(str(places[bool(places[1].column) or not places[0].column]), rs[1].text, yours[1].text)


def _in_lines(judge: Judge) -> Iterator[Difference]:
    yours, rs = _filled_lines(judge.actual), _filled_lines(judge.expected)
    labels = [judge.actual.rows[i].label for i in yours], [judge.expected.rows[i].label for i in rs]
    if labels[0] != labels[1] and sorted(labels[0]) == sorted(labels[1]):
        i, j = next((i, j) for i, j, mine, theirs in zip(yours, rs, *labels, strict=True) if mine != theirs)
        yield Difference("the rows are in another order", _quoted(judge.expected, j), _quoted(judge.actual, i))
        return
    if max(len(yours), len(rs)) <= _MOST_ALIGNED_LINES:
        stretches = [step[1:] for step in difflib.SequenceMatcher(None, *labels).get_opcodes()]
    else:
        stretches = [(0, len(yours), 0, len(rs))]
    for start, end, r_start, r_end in stretches:
        for mine, theirs in zip_longest(yours[start:end], rs[r_start:r_end]):
            if mine is None or theirs is None:
                yield Difference("", _quoted(judge.expected, theirs), _quoted(judge.actual, mine))
            else:
                yield from _in_line(judge, mine, theirs)


def _filled_lines(layout: Layout) -> list[int]:
    return [position for position, line in enumerate(layout.printout.lines) if line.skeleton]


def _quoted(layout: Layout, position: int | None) -> str:
    return "" if position is None else f"'{shortened(layout.printout.lines[position].text)}'"


def _in_line(judge: Judge, mine: int, theirs: int) -> Iterator[Difference]:
    yours, rs = judge.actual.printout.lines[mine], judge.expected.printout.lines[theirs]
    row, r_row = judge.actual.rows[mine], judge.expected.rows[theirs]
    found: list[Difference] = []
    alike = row.label == r_row.label and len(yours.numbers) == len(rs.numbers)
    if alike or yours.skeleton == rs.skeleton:
        found += _in_numbers(judge, [(mine, n) for n in yours.numbers], [(theirs, n) for n in rs.numbers])
    if alike and row.stars != r_row.stars:
        where = f"{Place(judge.expected.table_row(theirs).label)}, significance".removeprefix(", ")
        found.append(Difference(where, *(f"'{stars}'" if stars else "" for stars in (r_row.stars, row.stars))))
    if not found and yours.skeleton != rs.skeleton:
        found.append(Difference("", _quoted(judge.expected, theirs), _quoted(judge.actual, mine)))
    yield from found
