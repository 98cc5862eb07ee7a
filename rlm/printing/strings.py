"""Strings as R writes them: escapes, quotes and backticks."""

import re
import unicodedata

from rlm.settings import settings

_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r", "\a": "\\a", "\b": "\\b", "\f": "\\f", "\v": "\\v"}
_SYNTACTIC = re.compile(r"(?:[^\W\d_]|\.(?![0-9]))[\w.]*")
_RESERVED = re.compile(
    r"if|else|repeat|while|function|for|next|break|in|TRUE|FALSE|NULL|Inf|NaN|NA(_(integer|real|character|complex)_)?"
)


def _escape_character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if unicodedata.category(character) not in ("Cc", "Cs", "Cn", "Zl", "Zp"):
        return character
    code = ord(character)
    return f"\\{code:03o}" if code < 0x80 else f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def escape(text: str, quote: str = "") -> str:
    """R's `encodeString`: backslashes and unprintable characters escaped, between quotes if there are any."""
    if "\\" in text or not text.isprintable():
        text = "".join(map(_escape_character, text))
    return quote + text.replace(quote, "\\" + quote) + quote if quote else text


def escape_all(texts: list[str]) -> list[str]:
    """`escape` for many strings, which seldom need it."""
    joined = "".join(texts)
    return texts if joined.isprintable() and "\\" not in joined else [escape(text) for text in texts]


def backticked(name: str) -> str:
    """A name as R code must spell it."""
    return name if _SYNTACTIC.fullmatch(name) and not _RESERVED.fullmatch(name) else escape(name, "`")


def single_quoted(text: str) -> str:
    """R's `sQuote`."""
    return f"‘{text}’" if settings.useFancyQuotes else f"'{text}'"
