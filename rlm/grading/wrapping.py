"""Undo the three ways in which R wraps output at the console's width: vectors, named vectors and tables."""

import re
from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

NUMBER = r"-?[0-9]{1,400}(?:\.[0-9]{1,400})?(?:[eE][-+]?[0-9]{1,3}(?![0-9]))?"
STARS = ("***", "**", "*", ".")

_VALUE = re.compile(rf"(?:< ?)?{NUMBER}|NA|NaN|-?Inf|TRUE|FALSE")
_INDEXED = re.compile(r" *+\[([0-9]{1,9})\] (.*)")
_ELEMENT = re.compile(r"'[^']*+'|\S++")
_MOST_NAMESAKES = 30


def is_value(word: str) -> bool:
    return _VALUE.fullmatch(word) is not None


def join_vectors(lines: list[str]) -> list[str]:
    """Put each vector on the line of its `[1]`. A line whose index does not follow on stays as it is."""
    joined: list[list[str]] = []
    count = 0
    for line in lines:
        indexed = _INDEXED.match(line)
        # Only a long element has a line to itself.
        if indexed and count and int(indexed[1]) == count + 1 and (count > 1 or len(indexed[2]) > 25):
            joined[-1].append(indexed[2])
        else:
            joined.append([line])
            count = 0
        if indexed and (count or indexed[1] == "1"):
            count += len(_ELEMENT.findall(indexed[2]))
    return [" ".join(parts) for parts in joined]


def unwrap_tables(lines: list[str]) -> list[str]:
    """Put the parts of each named vector, matrix and frame side by side."""
    labels = [_label(line.split()) for line in lines]
    places: defaultdict[str, list[int]] = defaultdict(list)
    for position, label in enumerate(labels):
        places[label.word].append(position)
    unwrapped: list[str] = []
    top = 0
    while top < len(lines):
        height, count = _measure_table(labels, places, top)
        if height <= 2 and (pairs := _count_vector_parts(lines, top)) > 1:
            height, count = 2, pairs
            unwrapped += [" ".join(lines[top + i : top + 2 * count : 2]) for i in (0, 1)]
        else:
            parts = [lines[start : start + height] for start in range(top, top + count * height, height)]
            unwrapped += _side_by_side(parts) if count > 1 else parts[0]
        top += height * count
    return unwrapped


def _count_vector_parts(lines: list[str], top: int) -> int:
    """How many pairs of a line of names and a line of values follow. All but the last are equally long."""
    parts: list[_VectorPart] = []
    for position in range(top, len(lines) - 1, 2):
        part = _vector_part(*lines[position : position + 2])
        if part is None or (parts and not part.continues(parts[0])):
            break
        parts.append(part)
        if part.length < parts[0].length:
            break
    return len(parts)


class _VectorPart(NamedTuple):
    length: int
    numbered: bool
    cell_width: int | None

    def continues(self, first: "_VectorPart") -> bool:
        widths = {self.cell_width, first.cell_width} - {None}
        return self.length <= first.length and self.numbered == first.numbered and len(widths) < 2


def _vector_part(name_line: str, value_line: str) -> _VectorPart | None:
    names, values = name_line.split(), value_line.split()
    if not 0 < len(values) <= len(names) or not all(map(is_value, values)):
        return None
    # Names that are numbers are row numbers; other numbers belong to a row of a table.
    numbered = all(map(is_value, names))
    if numbered and not (len(set(names)) == len(names) == len(values) and all(map(str.isdigit, names))):
        return None
    aligned = len(value_line.rstrip()) == len(name_line.rstrip()) and ("  " in name_line or "  " in value_line)
    return _VectorPart(len(values), numbered, value_line.index(values[0]) + len(values[0]) if aligned else None)


class _Label(NamedTuple):
    word: str
    may_be_header: bool
    starred: bool


def _label(words: list[str]) -> _Label:
    if not words:
        return _Label("", may_be_header=False, starred=False)
    is_row = any(map(is_value, words[-2:])) and words[-1] != "%" and not all(map(str.isdigit, words))
    return _Label(words[0], not is_row and not words[0].endswith(":"), words[-1] in STARS)


def _measure_table(labels: list[_Label], places: dict[str, list[int]], top: int) -> tuple[int, int]:
    """The height and number of the parts that start here: each a header, then rows with the same labels."""
    if top + 1 < len(labels) and labels[top].may_be_header and labels[top + 1].word:
        same = places[labels[top + 1].word]
        later = bisect_right(same, top + 2)
        # Labels may share their first word, as Mazda RX4 and Mazda RX4 Wag do.
        for height in (position - top - 1 for position in same[later : later + _MOST_NAMESAKES]):
            count = 1
            while _repeats(labels, top, top + count * height, height):
                count += 1
            if count > 1:
                return height, count
    return 1, 1


def _repeats(labels: list[_Label], first: int, other: int, height: int) -> bool:
    rows = range(height - 1, 0, -1)
    if other + height > len(labels) or not all("" != labels[first + i].word == labels[other + i].word for i in rows):
        return False
    # Stars that wrap by themselves stand under a blank header.
    return labels[other].may_be_header if labels[other].word else any(labels[other + i].starred for i in rows)


def _side_by_side(parts: list[list[str]]) -> list[str]:
    rows = [[line.split() for line in same_row] for same_row in zip(*(part[1:] for part in parts), strict=True)]
    shared = [_count_shared_words(row) for row in rows]
    # Equal values look like part of the label: the first part's fullest row tells how many cells there are.
    while all(count > 1 and is_value(row[0][count - 1]) for row, count in zip(rows, shared, strict=True)):
        shared = [count - 1 for count in shared]
    cells = max(len(row[0]) - count for row, count in zip(rows, shared, strict=True))
    lines = [" ".join(part[0] for part in parts)]
    for row, count in zip(rows, shared, strict=True):
        while count > max(1, len(row[0]) - cells) and is_value(row[0][count - 1]):
            count -= 1
        lines.append(" ".join(row[0] + [word for later in row[1:] for word in later[count:]]))
    return lines


def _count_shared_words(rows: list[list[str]]) -> int:
    differing = (i for i, words in enumerate(zip(*rows, strict=False)) if len(set(words)) > 1)
    return next(differing, min(map(len, rows)))
