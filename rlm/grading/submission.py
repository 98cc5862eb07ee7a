"""A student's saved outputs, and the search for each of R's outputs among them."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

from rlm.errors import RError
from rlm.grading.agreement import Judge, Tolerance
from rlm.grading.comparison import Comparison, compare_printouts
from rlm.grading.printout import Printout, read_printout
from rlm.grading.wrapping import is_value

_COLOUR = re.compile(r"\x1b\[[0-9;]*+m")
_WORD = re.compile(r"[^\W\d]++")
_LATER_INDEX = re.compile(r" *+\[(?!1\])\d++,?\]")
_LEAST_LIKENESS = 0.4
_DISTANCE_PER_CELL = 0.01

_read_output = lru_cache(maxsize=512)(read_printout)


@dataclass(frozen=True)
class Mark:
    """The cell that has an output, or the nearest one; None if no output is anything like it."""

    cell: int | None
    comparison: Comparison | None

    def __bool__(self) -> bool:
        return bool(self.comparison)


class _Outputs:
    """All of a notebook's outputs as one printout. One cell may print several of R's blocks, or part of one."""

    def __init__(self, outputs: list[tuple[int, Printout]]) -> None:
        self.whole = Printout(tuple(line for _, printout in outputs for line in printout.lines))
        self.cells = [cell for cell, printout in outputs for _ in printout.lines]
        self.breaks = set(accumulate((len(printout.lines) for _, printout in outputs), initial=0))
        lines = self.whole.lines
        offsets = list(accumulate((len(line.skeleton) for line in lines), initial=0))
        self.starts = {offsets[i]: i for i, line in enumerate(lines) if line.skeleton}
        self.ends = {offsets[i + 1]: i + 1 for i, line in enumerate(lines) if line.skeleton}

    def shaped_like(self, expected: Printout) -> Iterator[tuple[int, Printout]]:
        """The runs of whole lines that have the words of `expected`, and are not part of a longer table."""
        offset = -1
        while (offset := self.whole.skeleton.find(expected.skeleton, offset + 1)) >= 0:
            start, end = self.starts.get(offset), self.ends.get(offset + len(expected.skeleton))
            if start is not None and end is not None and not self._runs_on(start) and not self._runs_on(end):
                yield self.cells[start], Printout(self.whole.lines[start:end])

    def _runs_on(self, position: int) -> bool:
        """Whether this line is one more row of the table above it."""
        if position in self.breaks:
            return False
        above, line = (self.whole.lines[i].text for i in (position - 1, position))
        if _LATER_INDEX.match(line):
            return True
        values = [sum(map(is_value, text.split())) for text in (above, line)]
        return values[0] == values[1] > 1 and "[1]" not in above + line


class Submission:
    """An executed notebook. Its code is never run."""

    def __init__(self, path: Path) -> None:
        cells = _code_cells(path)
        try:
            texts = [(number, text) for number, cell in cells for text in _printed(cell)]
            self.errors = [
                f"cell {number} stopped with {output['ename']}"
                for number, cell in cells
                for output in cell["outputs"]
                if output["output_type"] == "error"
            ]
        except (KeyError, TypeError, AttributeError):
            raise RError("not a Jupyter notebook: its outputs are malformed") from None
        self.outputs = [(number, _read_output(_COLOUR.sub("", text))) for number, text in texts if text.strip()]

    @cached_property
    def _as_printed(self) -> _Outputs:
        return _Outputs(self.outputs)

    @cached_property
    def _unwrapped(self) -> _Outputs:
        return _Outputs([(cell, printout.unwrapped) for cell, printout in self.outputs])

    def _shaped_like(self, expected: Printout) -> Iterator[tuple[int, Printout, Printout]]:
        yield from ((cell, part, expected) for cell, part in self._as_printed.shaped_like(expected))
        yield from ((cell, part, expected.unwrapped) for cell, part in self._unwrapped.shaped_like(expected.unwrapped))

    def mark(self, expected: Printout, tolerance: Tolerance, after: int = 0) -> Mark:
        """Look for one of R's outputs. Of outputs that look alike, one soon `after` that cell is the nearest."""
        alike = []
        for cell, part, rs in self._shaped_like(expected):
            if Judge(part, rs, tolerance).same():
                return Mark(cell, Comparison())
            alike.append((_distance(part, rs) + _DISTANCE_PER_CELL * abs(cell - after), cell, part))
        if alike:
            _, cell, nearest = min(alike, key=lambda found: found[0])
        else:
            parts, rs_features = (
                [(cell, _part_like(whole, expected)) for cell, whole in self.outputs],
                _features(expected),
            )
            likeness = [_likeness(_features(part), rs_features) for _, part in parts]
            if max(likeness, default=0) < _LEAST_LIKENESS:
                return Mark(None, None)
            cell, nearest = parts[likeness.index(max(likeness))]
        return Mark(cell, compare_printouts(nearest, expected, tolerance))


def _code_cells(path: Path) -> list[tuple[int, Any]]:
    """The code cells, numbered among all cells from 1."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return [(number, cell) for number, cell in enumerate(cells, 1) if cell["cell_type"] == "code"]
    except OSError as error:
        raise RError(f"cannot open the file: {error.strerror}") from None
    except (ValueError, RecursionError):
        raise RError("not a Jupyter notebook: it is not valid JSON") from None
    except (KeyError, TypeError):
        raise RError("not a Jupyter notebook of format 4: it has no cells") from None


def _printed(cell: Any) -> list[str]:
    """The texts of a cell. Later minor versions of the format may add types of output, which are passed over."""
    texts: list[str] = []
    streaming = False
    for output in cell["outputs"]:
        kind = output["output_type"]
        if kind == "stream" and output["name"] == "stdout":
            # The kernel cuts one printed text into pieces wherever it flushes.
            texts.append((texts.pop() if streaming else "") + "".join(output["text"]))
            streaming = True
        elif kind in ("execute_result", "display_data"):
            shown = output["data"]
            if not any(mime_type.startswith("image/") for mime_type in shown):
                texts.append("".join(shown.get("text/plain", "")))
            streaming = False
    return texts


def _distance(actual: Printout, expected: Printout) -> float:
    pairs = ((float(a.text), float(b.text)) for (_, a), (_, b) in zip(actual.numbers, expected.numbers, strict=True))
    return sum(abs(a - b) / (abs(a) + abs(b)) for a, b in pairs if a != b)


def _features(printout: Printout) -> Counter[str]:
    words = _WORD.findall(" ".join(line.text for line in printout.lines))
    return Counter(words + [number.text for _, number in printout.numbers] * (len(words) < 2))


def _likeness(yours: Counter[str], rs: Counter[str]) -> float:
    return 2 * (yours & rs).total() / max(1, yours.total() + rs.total())


def _part_like(actual: Printout, expected: Printout) -> Printout:
    """Of a cell that prints much else, as many lines as R has, from the one that R starts with."""
    filled = [line.skeleton for line in expected.lines if line.skeleton]
    lines = [line for line in actual.lines if line.skeleton]
    start = next((i for i, line in enumerate(lines) if line.skeleton == filled[0]), None)
    if start is None or len(lines) <= len(filled) + 3:
        return actual
    return Printout(tuple(lines[start : start + len(filled)]))
