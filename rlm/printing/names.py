"""R's `make.names`, which turns a file's header or a matrix's column names into names that a formula can use."""

import re
import unicodedata
from collections.abc import Sequence

from rlm.printing.strings import backticked

_VALID_START = re.compile(r"\.(?![0-9])")


def make_names(names: Sequence[str]) -> list[str]:
    """Syntactic and unique names. Those that were already valid keep their spelling, the others get numbers."""
    valid = list(map(_syntactic, names))
    taken, given, counts = set(valid), set(), dict.fromkeys(valid, 0)
    for position in sorted(range(len(valid)), key=lambda position: valid[position] != names[position]):
        name = unique = valid[position]
        if name in given:
            while unique in taken:
                counts[name] += 1
                unique = f"{name}.{counts[name]}"
            taken.add(unique)
        given.add(name)
        valid[position] = unique
    return valid


def _syntactic(name: str) -> str:
    if not (name and (_is_letter(name[0]) or _VALID_START.match(name))):
        name = "X" + name
    if not name.isalpha():
        name = "".join(c if c in "._0123456789" or _is_letter(c) else "." for c in name)
    # Of the names that start with an ASCII letter, only reserved words are still not valid.
    return name + "." if name.isascii() and name[0] != "." and backticked(name) != name else name


def _is_letter(character: str) -> bool:
    """As the C library has it: with other scripts' digits and vowel signs, but without combining accents."""
    if character.isascii():
        return character.isalpha()
    kind = unicodedata.category(character)
    return kind[0] == "L" or kind in ("Nl", "Nd", "Mc") or (kind == "Mn" and not unicodedata.combining(character))
