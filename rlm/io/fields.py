"""From text to columns of cells.

`tidy` rewrites R's comments, blanks and second kind of quote into plain CSV, line for line. pandas' parser splits a
long and regular table. The csv module splits the others, since it starts faster and can name the line that is wrong.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rlm.errors import RError

_LONG_TEXT = 100_000
_SAMPLE_ROWS = 1000


class Cells(NamedTuple):
    """A column as text. If there are `codes`, they pick each row's cell from the distinct `texts`."""

    texts: Sequence[str]
    codes: np.ndarray | None = None

    @property
    def length(self) -> int:
        return len(self.texts if self.codes is None else self.codes)

    def by_row(self, values: Any) -> Any:
        """A value for each row, from one for each text."""
        return values if self.codes is None else values.take(self.codes)


@dataclass(frozen=True)
class Dialect:
    """R's arguments of these names. An empty `sep` is any run of blanks."""

    sep: str
    quote: str
    comment_char: str
    strip_white: bool

    @property
    def delimiter(self) -> str:
        return self.sep or " "

    @property
    def quoting(self) -> dict[str, Any]:
        """The arguments with which both parsers read a tidy text."""
        return {"quotechar": self.quote[0]} if self.quote else {"quoting": csv.QUOTE_NONE, "quotechar": None}


@dataclass(frozen=True)
class Shape:
    """How many columns and rows to read, and what to do with lines that do not fit."""

    width: int
    nrows: int | None
    fill: bool
    flush: bool
    blank_lines_skip: bool


def tidy(text: str, dialect: Dialect) -> str:
    """The same lines without comments and padding, and with the first quote character alone."""
    blanks = " \t".replace(dialect.sep, "") if dialect.strip_white or not dialect.sep else ""
    has_comments = bool(dialect.comment_char) and dialect.comment_char in text
    needs_requoting = any(mark in text for mark in dialect.quote[1:] + "\\" * (not dialect.sep))
    if not (has_comments or needs_requoting or _has_padding(text, blanks, dialect)):
        return text
    pieces = re.split(_quoted_or_comment(dialect), text)
    # NUL stands in for each quoted cell, so that the rest is tidied by a few passes over one string.
    plain = "\0".join(pieces[::2])
    special = pieces[1::2]
    if has_comments:
        plain = "".join(
            outside + ("" if inside[0] == dialect.comment_char else "\0")
            for outside, inside in zip(pieces[:-1:2], special, strict=True)
        )
        plain += pieces[-1]
        special = [inside for inside in special if inside[0] != dialect.comment_char]
    if needs_requoting:
        special = [_requoted(cell, dialect) for cell in special]
    joined = [""] * (2 * len(special) + 1)
    joined[::2], joined[1::2] = _unpadded(plain, blanks, dialect).split("\0"), special
    return "".join(joined)


def _has_padding(text: str, blanks: str, dialect: Dialect) -> bool:
    if not dialect.sep and "\t" in text:
        return True
    edge = f"[{re.escape(dialect.delimiter)}\n]"
    present = (blank for blank in blanks if blank in text)
    return any(text[0] == blank or re.search(f"{blank}(?:{edge}|$|(?<={edge}.))", text) for blank in present)


def _quoted_or_comment(dialect: Dialect) -> str:
    """A pattern for comments and for quoted cells. A quote opens a cell only at its start."""
    choices = []
    for quote in map(re.escape, dialect.quote):
        inside = rf"[^{quote}]*+(?:{quote}{quote}[^{quote}]*+)*+" if dialect.sep else rf"(?:[^{quote}\\]++|\\.)*+"
        choices.append(rf"{quote}(?<![^{re.escape(dialect.sep)} \t\n]{quote}){inside}{quote}")
    if dialect.comment_char:
        choices.append(re.escape(dialect.comment_char) + ".*")
    return f"({'|'.join(choices) or '(?!)'})"


def _requoted(cell: str, dialect: Dialect) -> str:
    own, first = cell[0], dialect.quote[0]
    inside = cell[1:-1].replace(own * 2 if dialect.sep else "\\" + own, own)
    return first + inside.replace(first, first * 2) + first


def _unpadded(text: str, blanks: str, dialect: Dialect) -> str:
    text = f"\n{text}\n"
    if not dialect.sep:
        text = text.replace("\t", " ")
    edges = dialect.delimiter + "\n"
    padded = [(pair, edge) for blank in blanks for edge in edges for pair in (blank + edge, edge + blank)]
    for _ in range(3):
        length = len(text)
        for pair, edge in padded:
            text = text.replace(pair, edge)
        if len(text) == length:
            return text[1:-1]
    # The pattern is slower than a few passes, but linear however long the padding is.
    text = re.sub(f"(?<=[{re.escape(edges)}])[{blanks}]+", "", text)
    return re.sub(f"(?<=[{re.escape(edges)}])[{blanks}]+", "", text[::-1])[-2:0:-1]


def numbered_rows(text: str, dialect: Dialect, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Each row of a tidy text, with the number of the line on which it ends."""
    reader = csv.reader(io.StringIO(text), delimiter=dialect.delimiter, strict=strict, **dialect.quoting)
    line = 0
    try:
        for row in reader:
            line = reader.line_num
            yield line, row
    except csv.Error:
        raise RError(
            f"EOF within quoted string: a quote on line {line + 1} of the data is not closed, and would swallow the "
            'rows after it. If quotes are ordinary characters in this file, give quote=""'
        ) from None


def split_columns(text: str, dialect: Dialect, shape: Shape) -> list[Cells]:
    if len(text) > _LONG_TEXT and shape.width > 1 and shape.nrows is None and (columns := _split_long(text, dialect)):
        filled = shape.fill or all(columns[-1].texts)
        if filled and len(columns) == shape.width and _has_a_row_per_line(text, columns[0].length, shape):
            return columns
    rows = _read_rows(text, dialect, shape)
    if set(map(len, rows)) - {shape.width}:
        rows = [_fitted(row, line, dialect, shape) for line, row in enumerate(rows, 1)]
    return list(map(Cells, zip(*rows, strict=True))) if rows else [Cells(())] * shape.width


def _has_a_row_per_line(text: str, rows: int, shape: Shape) -> bool:
    return rows == text.count("\n") or (shape.blank_lines_skip and rows == sum(map(bool, text.split("\n"))))


def _split_long(text: str, dialect: Dialect) -> list[Cells] | None:
    """The columns, unless the table is too irregular for pandas."""
    if not (dialect.delimiter + dialect.quote).isascii():
        return None
    try:
        # After a blank line, pandas takes nothing for a byte-order mark.
        content = io.BytesIO(b"\n" + text.encode())
        table = pd.read_csv(
            content, sep=dialect.delimiter, header=None, dtype=object, na_filter=False, **dialect.quoting
        )
    except ValueError:
        return None
    return [_as_cells(column.to_numpy()) for _, column in table.items()]


def _as_cells(column: np.ndarray) -> Cells:
    """Where cells repeat, each distinct one needs converting only once."""
    sample = column[:_SAMPLE_ROWS]
    if len(set(sample)) > 0.97 * len(sample):
        return Cells(column.tolist())
    codes, distinct = pd.factorize(column)
    return Cells(distinct.tolist(), codes)


def _read_rows(text: str, dialect: Dialect, shape: Shape, strict: bool = False) -> list[list[str]]:
    rows = map(itemgetter(1), numbered_rows(text, dialect, strict))
    kept = list(islice(filter(None, rows) if shape.blank_lines_skip else rows, shape.nrows))
    # A cell of several lines must be quoted by the book, or it is a stray quote that has swallowed rows.
    if not strict and dialect.quote and dialect.quote[0] in text and "\n" in "".join(map("".join, kept)):
        return _read_rows(text, dialect, shape, strict=True)
    return kept


def _fitted(row: list[str], line: int, dialect: Dialect, shape: Shape) -> list[str]:
    too_long = not shape.flush and any(row[shape.width :])
    if not too_long and (shape.fill or len(row) >= shape.width):
        return (row + [""] * (shape.width - len(row)))[: shape.width]
    cure = "Quote cells that hold the separator" if too_long else "fill=True pads short lines"
    shown = dialect.delimiter.join(row)
    raise RError(
        f"line {line} did not have {shape.width} elements: it has {len(row)}, {shown[:80]!r}. {cure}; "
        "sep= names the separator, and skip= passes over a title."
    )
