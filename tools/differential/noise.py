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

from tools.cases import Outcome, differences
from tools.differential.scene import Check

UNWRAPPED = Check.alike("unwrapped", "saved = options(width = 10000)")
_DISTURB = Path(__file__).with_name("disturb.R").read_text(encoding="utf-8")
_NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]\d+)?")
_VALUE = re.compile(rf"-?\d+/\d+|{_NUMBER.pattern}|-?Inf\b|NaN\b|NA\b")
_WORD = re.compile(rf"{_VALUE.pattern}|[^\s\d,<-]+|[<-]")
_TIMES_THE_SCATTER = 30
# A number with no steady digit may be the square or the reciprocal of a rounding error, which range far more widely.
_TIMES_IF_ALL_NOISE = 1000

# For a line and a word in R's text: what stands there instead, if one word does.
_Changes: TypeAlias = dict[tuple[int, int], str]


def disturbed(data: str, seed: int) -> str:
    """R code that builds the frame `d`, and then disturbs it and every fit."""
    return f"{data}\n{_DISTURB}\n.disturb({seed})"


def unexplained(expected: Outcome, got: Outcome, reruns: Sequence[Outcome]) -> list[str]:
    """What rlm has otherwise than R, where R's `reruns` do not show that to be noise."""
    runs = [expected, *reruns]
    # A run that ends otherwise than rlm's says nothing about the words.
    alike = [run for run in runs if _ends_alike(run, got)]
    if not alike:
        return ["the error"]
    if not differences(expected, got):
        return ["the wrapping"]
    return _unexplained_warnings(got, alike) + _unexplained_words(alike[0], got, alike[1:])


def _ends_alike(run: Outcome, got: Outcome) -> bool:
    """Both come to the end, or both stop in the same words."""
    return run.error in got.error and got.error.startswith("RError") if run.error else not got.error


def _unexplained_warnings(got: Outcome, runs: list[Outcome]) -> list[str]:
    """rlm must give the warnings that R gives every time, and no other than R gives at times."""
    always = set.intersection(*(set(run.warnings) for run in runs))
    ever = {warning for run in runs for warning in run.warnings}
    missing = [warning for warning in always if not any(warning in given for given in got.warnings)]
    others = [given for given in got.warnings if not any(warning in given for warning in ever)]
    return [f"the warning {warning!r}" for warning in missing + others * (not got.error)]


def _unexplained_words(expected: Outcome, got: Outcome, reruns: list[Outcome]) -> list[str]:
    ours, words = _changes(expected, got), _words(expected)
    if not ours:
        return ["the layout"] * (got.out != expected.out and all(rerun.out == expected.out for rerun in reruns))
    theirs, found = [_changes(expected, rerun) for rerun in reruns], []
    # Where words come and go in R too, which of them stands for which is a guess.
    shifting = _uneven_lines(ours) & set().union(*map(_uneven_lines, theirs))
    for (line, place), word in ours.items():
        if line in shifting:
            continue
        others = [changes[line, place] for changes in theirs if (line, place) in changes]
        if not _within_scatter(original := words[line][place], word, others):
            found.append(f"line {line + 1}: {word!r} for {original!r}, where R also has {sorted(set(others))[:4]}")
    return found


def _uneven_lines(changes: _Changes) -> set[int]:
    return {line for (line, _), word in changes.items() if not word}


def _within_scatter(original: str, word: str, others: list[str]) -> bool:
    if not all(map(_NUMBER.fullmatch, (original, word, *others))):
        return bool(others)
    centre = float(original)
    # Under 1e-308, doubles have so few digits that the last bit prints.
    scatter = max([math.ulp(centre), *(abs(float(other) - centre) for other in others)])
    has_a_digit = scatter < abs(centre) / 2
    return abs(float(word) - centre) <= scatter * (_TIMES_THE_SCATTER if has_a_digit else _TIMES_IF_ALL_NOISE)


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
    return changes


def _pairs(theirs: list[str], ours: list[str]) -> Iterator[tuple[int, int | None]]:
    """Each of R's items with its counterpart, if it has one. What is inserted counts against the next item."""
    # What both end with alike is paired first, since numbers are all the same to the matcher.
    last, gap = len(theirs), len(ours) - len(theirs)
    while gap and min(last, last + gap) > 0 and theirs[last - 1] == ours[last + gap - 1]:
        yield (last := last - 1), last + gap
    outlines = ([_VALUE.sub("0", item) for item in items] for items in (theirs[:last], ours[: last + gap]))
    whole = [("", 0, last, 0, last)]
    for _, start, stop, first, end in difflib.SequenceMatcher(None, *outlines, False).get_opcodes() if gap else whole:
        if stop - start == end - first:
            yield from zip(range(start, stop), range(first, end), strict=True)
        else:
            yield from ((min(i, len(theirs) - 1), None) for i in range(start, max(stop, start + 1)))


def _same_digits(a: str, b: str) -> bool:
    """Whether two words are equal, or numbers of which one is the other with fewer digits."""
    if a == b or not (_NUMBER.fullmatch(a) and _NUMBER.fullmatch(b)):
        return a == b
    x, y = Decimal(a), Decimal(b)
    unit = Decimal(10) ** max(int(x.as_tuple().exponent), int(y.as_tuple().exponent))
    return abs(x - y) <= min(unit, abs(x) / 10, abs(y) / 10) / 2
