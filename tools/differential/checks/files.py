"""Writing the scene's frame, and reading a random file."""

import json
from collections.abc import Iterator

from tools.differential.scene import Check, Scene

_NAMES = ["y", "net sales", "2nd", "x", "x", "größe", "年龄", "if", "a-b", "50%", "_id", "x.1"]
_WORDS = ["None", "null", "N/A", "true", "a b", "北", "it's", 'say "hi"', "x,y", "p;q", "#1", "NA", ""]


def checks(scene: Scene) -> Iterator[Check]:
    writer = scene.pick(["write.csv", "write.csv2", "write.table"])
    option = scene.pick(["", ", row.names = FALSE", ", quote = FALSE", ', na = ""'])
    yield Check.alike("write", f"{writer}(d{option})")
    reader, sep, dec = scene.pick(
        [("read.csv", ",", "."), ("read.csv2", ";", ","), ("read.delim", "\t", "."), ("read.table", " ", ".")]
    )
    names = scene.some(_NAMES, int(scene.rng.integers(2, 6)))
    rows = zip(*(_cells(scene, dec) for _ in names), strict=True)
    text = "\n".join(sep.join(_quoted(cell, sep) for cell in row) for row in [names, *rows])
    option = scene.pick(["", ", stringsAsFactors = TRUE", ", check.names = FALSE", ", nrows = 3", ', na.strings = "2"'])
    call = f"{reader}(text = TEXT, header = TRUE{option})"
    check = Check.alike("read", f"print({call})\nwrite.csv({call})")
    literal = json.dumps(text, ensure_ascii=False)
    yield Check("read", check.r.replace("TEXT", literal), check.py.replace("print", "show").replace("TEXT", literal))


def _cells(scene: Scene, dec: str) -> list[str]:
    rng, count = scene.rng, min(scene.n, 12)
    doubles = rng.normal(size=count) * 10 ** rng.uniform(-6, 9)
    cells = scene.pick(
        [
            [f"{value:{scene.pick(['.3g', '.15g', '.2f', '.5E'])}}".replace(".", dec) for value in doubles],
            [str(value) for value in rng.integers(-5, 50, count) * scene.pick([1, 10**5, 10**9])],
            [scene.pick(["T", "F", "TRUE", "FALSE"]) for _ in range(count)],
            [scene.pick(_WORDS) for _ in range(count)],
        ]
    )
    return [scene.pick(["", "NA"]) if scene.has_missing and scene.chance(0.1) else cell for cell in cells]


def _quoted(cell: str, sep: str) -> str:
    if cell and not set(cell) & {sep, '"', "'", "#"}:
        return cell
    return '"' + cell.replace('"', '\\"' if sep == " " else '""') + '"'
