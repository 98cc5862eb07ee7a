"""Where a number stands in a printout: in a row and column of a table, or after its name in a sentence."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from rlm.grading.printout import Number, Printout
from rlm.grading.wrapping import STARS, is_value

# R's column names that have blanks in them, then a bound such as "< 2e-16", then any other word.
_WORD = re.compile(
    r"Std\. Error|(?<!\S)[tzF] value|(?:Sum|Mean) Sq|Sum of Sq|[\d.]++ %|\d(?:st|rd) Qu\.|mean of [xy]|mean difference"
    r"|mean in group \S++|p adj|< [\d.e-]++|[^\s(]*+\([^()]{0,60}\)\S*+|\S++"
)
_SENTENCE = re.compile(r"[a-zA-Z]: | = |p-value < ")
_NAME_BEFORE = re.compile(r"([^\W\d][\w. -]*+) ?[:=<][ <]*+$")


@dataclass(frozen=True)
class Row:
    """A line as words, without its significance stars."""

    words: list[re.Match[str]]
    stars: str

    @classmethod
    def read(cls, text: str) -> "Row":
        words = list(_WORD.finditer(text))
        stars = words.pop()[0] if len(words) > 1 and words[-1][0] in STARS else ""
        return cls(words, stars)

    @cached_property
    def texts(self) -> list[str]:
        return [word[0] for word in self.words]

    @cached_property
    def has_values(self) -> bool:
        line = self.words[0].string if self.words else ""
        return any(map(is_value, self.texts)) and self.texts[0] != "[1]" and not _SENTENCE.search(line)

    @cached_property
    def label(self) -> str:
        """What tells this line from the others whatever its values are."""
        named = [
            text for i, text in enumerate(self.texts) if not is_value(text.rstrip(",")) or (i == 0 and text.isdigit())
        ]
        return "".join(named).replace("<", "").replace("=", "").replace(" ", "")


@dataclass(frozen=True)
class Place:
    """A cell has a column and perhaps a row; a number in a sentence has a name."""

    row: str = ""
    column: str = ""
    name: str = ""

    def __str__(self) -> str:
        if self.row and self.column:
            return f"row {self.row}, column {self.column}"
        return f"row {self.row}" if self.row else f"under {self.column}" if self.column else self.name


@dataclass
class TableRow:
    label: str = ""
    cells: list[tuple[str, re.Match[str]]] = field(default_factory=list)

    def text_under(self, column: str) -> str:
        return next((word[0] for name, word in self.cells if name == column), "")


class Layout:
    """The tables of a printout. It is read only when two numbers differ."""

    def __init__(self, printout: Printout) -> None:
        self.printout = printout
        self._table_rows: dict[int, TableRow] = {}

    @cached_property
    def rows(self) -> list[Row]:
        return [Row.read(line.text) for line in self.printout.lines]

    @cached_property
    def headers(self) -> dict[int, int]:
        """For each line of values, the line that names its columns."""
        headers: dict[int, int] = {}
        for position, row in enumerate(self.rows[1:], 1):
            above = self.rows[position - 1]
            if not row.has_values or not above.words or above.texts[0] == "[1]" or above.texts[-1].endswith(":"):
                continue
            if position - 1 in headers:
                headers[position] = headers[position - 1]
            elif 2 * len(above.words) + 1 >= sum(map(is_value, row.texts)) and not _SENTENCE.search(
                above.words[0].string
            ):
                headers[position] = position - 1
        return headers

    def table_row(self, position: int) -> TableRow:
        if position not in self._table_rows:
            header = self.rows[self.headers[position]].words if position in self.headers else []
            self._table_rows[position] = _under(header, self.rows[position].words) if header else TableRow()
        return self._table_rows[position]

    def place(self, position: int, number: Number) -> Place:
        row = self.table_row(position)
        for column, word in row.cells:
            if word.start() <= number.start < word.end():
                return Place(row.label, column)
        if row.cells:
            return Place(name="a row's label")
        before = number.line[max(0, number.start - 60) : number.start]
        if named := _NAME_BEFORE.search(before):
            return Place(name=named[1].strip())
        numbers = self.printout.lines[position].numbers
        if number.line.lstrip().startswith("[1]") or self.rows[position].has_values:
            return Place(name=self._name_in_vector(position, numbers.index(number) + 1, len(numbers)))
        return Place(name=f"in '{shortened(number.line)}'")

    def _name_in_vector(self, position: int, element: int, length: int) -> str:
        above = self.printout.lines[position - 1].text.strip() if position else ""
        title = above.rstrip(":") if above.startswith("$") or above.endswith(":") else ""
        return ", ".join(filter(None, [title, f"value {element}" * (length > 1)]))


def _under(header: list[re.Match[str]], words: list[re.Match[str]]) -> TableRow:
    """Give each cell its column: by alignment if the spacing is R's, else by counting."""
    by_end = {name.end(): name[0] for name in header}
    values = next((i for i, word in enumerate(reversed(words)) if not is_value(word[0])), len(words))
    count = len(header) if len(words) >= len(header) and values != len(words) - 2 else min(values, len(header))
    count = count or min(len(words), len(header))
    cells = words[len(words) - count :]
    if count < len(header) and all(cell.end() in by_end for cell in cells):
        names = [by_end[cell.end()] for cell in cells]
    else:
        names = [name[0] for name in header]
    label = " ".join(word[0] for word in words[: len(words) - count])
    return TableRow(label, list(zip(names, cells, strict=False)))


def shortened(line: str, limit: int = 90) -> str:
    text = " ".join(line.split())
    return text if len(text) <= limit else text[: limit - 3] + "..."
