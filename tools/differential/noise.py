"""Tell rounding noise from a real difference, by running R again with its numbers disturbed in their last bits.

A difference is noise if every word that rlm has otherwise is one that R does not reproduce either, and no number of
rlm's is far outside the scatter of R's own. One number that is pure noise can change the notation and the wrapping
of all the others. So both sides print without wrapping, and the others must agree in the digits that both show.
"""

import difflib
import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import TypeAlias

from tools.cases import Outcome
from tools.differential.scene import Check

UNWRAPPED = Check.alike("unwrapped", "saved = options(width = 10000)")
_DISTURB = Path(__file__).with_name("disturb.R").read_text(encoding="utf-8")
_NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]\d+)?")
_VALUE = re.compile(rf"{_NUMBER.pattern}|-?Inf\b|NaN\b|NA\b")
_WORD = re.compile(rf"{_VALUE.pattern}|[^\s\d,<-]+|[<-]")
_TIMES_THE_SCATTER = 30

# A line and a word in R's text, or "error" or "warnings"; and what stands there instead, if one word does.
_Changes: TypeAlias = dict[tuple[int, int] | str, str]


def disturbed(data: str, seed: int) -> str:
    """R code that builds the frame `d`, and then disturbs it and every fit."""
    return f"{data}\n{_DISTURB}\n.disturb({seed})"


def unexplained(expected: Outcome, got: Outcome, reruns: Sequence[Outcome]) -> list[str]:
    """What rlm has otherwise than R, where R's `reruns` do not show that to be noise."""
    ours, words = _changes(expected, got), _words(expected)
    if not ours:
        is_unsteady = got.out != expected.out and any(rerun.out != expected.out for rerun in reruns)
        return [] if is_unsteady else ["the layout"]
    # A rerun that fails says nothing about the words that it did not reach.
    theirs = [_changes(expected, rerun) if got.error or not rerun.error else {"error": ""} for rerun in reruns]
    found = []
    for place, word in ours.items():
        others = [changes[place] for changes in theirs if place in changes]
        if isinstance(place, str):
            found += [] if others else [f"the {place}"]
        elif not _within_scatter(original := words[place[0]][place[1]], word, others):
            seen = sorted(set(others))[:4]
            found.append(f"line {place[0] + 1}: {word!r} for {original!r}, where R's reruns have {seen}")
    return found


def _within_scatter(original: str, word: str, others: list[str]) -> bool:
    if not all(map(_NUMBER.fullmatch, (original, word, *others))):
        return bool(others)
    centre = float(original)
    # Under 1e-308, doubles have so few digits that the last bit prints.
    scatter = max([math.ulp(centre), *(abs(float(other) - centre) for other in others)])
    return abs(float(word) - centre) <= _TIMES_THE_SCATTER * scatter


def _words(outcome: Outcome) -> list[list[str]]:
    return [[*_WORD.findall(line), "\n"] for line in outcome.out.split("\n")]


def _changes(expected: Outcome, other: Outcome) -> _Changes:
    changes: _Changes = {}
    theirs, ours = _words(expected), _words(other)
    for i, j in _pairs(list(map(" ".join, theirs)), list(map(" ".join, ours))):
        line = [] if j is None else ours[j]
        if line != theirs[i]:
            for k, place in _pairs(theirs[i], line):
                if place is None or not _same_digits(theirs[i][k], line[place]):
                    changes[i, k] = "" if place is None else line[place]
    if bool(expected.error) != bool(other.error) or expected.error not in other.error:
        changes["error"] = ""
    matched = [[warning in given for given in other.warnings] for warning in expected.warnings]
    unexpected = sum(map(any, zip(*matched, strict=True))) < len(other.warnings)
    if not all(map(any, matched)) or (unexpected and not expected.error):
        changes["warnings"] = ""
    return changes


def _pairs(theirs: list[str], ours: list[str]) -> Iterator[tuple[int, int | None]]:
    """Each of R's items with its counterpart, if it has one. What is inserted counts against the next item."""
    if len(theirs) == len(ours):
        yield from enumerate(range(len(ours)))
        return
    outlines = ([_VALUE.sub("0", item) for item in items] for items in (theirs, ours))
    for _, start, stop, first, last in difflib.SequenceMatcher(None, *outlines, autojunk=False).get_opcodes():
        if stop - start == last - first:
            yield from zip(range(start, stop), range(first, last), strict=True)
        else:
            yield from ((min(i, len(theirs) - 1), None) for i in range(start, max(stop, start + 1)))


def _same_digits(a: str, b: str) -> bool:
    """Whether two words are equal, or numbers of which one is the other with fewer digits."""
    if a == b or not (_NUMBER.fullmatch(a) and _NUMBER.fullmatch(b)):
        return a == b
    x, y = Decimal(a), Decimal(b)
    unit = Decimal(10) ** max(int(x.as_tuple().exponent), int(y.as_tuple().exponent))
    return abs(x - y) <= min(unit, abs(x) / 10, abs(y) / 10) / 2
