"""R's `abbreviate`, which shortens the coefficients' names in a table of influence measures."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

from rlm.errors import warn


def _is_vowel(character: str) -> bool:
    return unicodedata.normalize("NFD", character)[0] in "aeiouø"


# What goes in each round, and whether only from the ends of words. The first character of a word always stays.
_ROUNDS: tuple[tuple[Callable[[str], bool], bool], ...] = (
    (_is_vowel, True),
    (_is_vowel, False),
    (str.islower, True),
    (str.islower, False),
    (lambda character: not character.isspace(), False),
)


def abbreviate(names: Sequence[str], length: int = 4) -> list[str]:
    """Each name cut to `length` characters, or to as many more as tell it from the others."""
    if any(len(name) > length and not name.isascii() for name in names):
        warn("abbreviate used with non-ASCII chars")
    short, clashing = {}, set(names)
    while clashing and length <= max(4, *map(len, clashing)):
        short.update({name: _shortened(name, length) for name in clashing})
        counts = Counter(short.values())
        clashing, length = {name for name in short if counts[short[name]] > 1}, length + 1
    return [short[name] for name in names]


def _shortened(name: str, length: int) -> str:
    text = name.strip()
    spaces = len(re.findall(r"\s", text))
    for drops, only_last in _ROUNDS:
        for i in range(len(text) - 1, 0, -1):
            if len(text) - spaces <= length:
                break
            is_last = i == len(text) - 1 or text[i + 1].isspace()
            if drops(text[i]) and not text[i - 1].isspace() and (is_last or not only_last):
                text = text[:i] + text[i + 1 :]
    return re.sub(r"\s", "", text[::-1], count=len(text) - length)[::-1] if len(text) > length else text
