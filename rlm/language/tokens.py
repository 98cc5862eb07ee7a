"""R source text into tokens."""

import re
from typing import NamedTuple

from rlm.errors import RError
from rlm.printing.layout import display_width

# A letter of any script, with its combining marks; \w alone would leave out the vowel signs of Indic scripts.
_MARKS = r"\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0de3\u0e31-\u0e3a\u0e47-\u0e4e\u3099\u309a"
NAME = rf"(?:[^\W\d_]|\.(?![0-9]))[\w.{_MARKS}]*"
_TOKEN = re.compile(
    rf"""(?P<space>(?:\s|\#[^\n]*)+)
    |(?P<number>(?:0[xX][0-9a-fA-F]{{1,200}}|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)L?)
    |(?P<name>{NAME})
    |(?P<quoted>`(?:[^`\\]|\\.)+`)
    |(?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    |(?P<symbol>%[^%\n]*%|\*\*|<-|->|<=|>=|==|!=|&&|\|\||::|\[\[|[-+*/^:~!&|<>=$,()\[\]])
    |(?P<input>.)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}|[uU]\{[0-9a-fA-F]{1,8}\}|.)", re.DOTALL)
ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", "\\": "\\"}
_SHOWN_AROUND = 60


class Token(NamedTuple):
    kind: str
    text: str
    position: int


def tokenize(source: str) -> list[Token]:
    """The tokens of `source`, the last of kind "end"."""
    found = (Token(str(match.lastgroup), match[0], match.start()) for match in _TOKEN.finditer(source))
    return [*(token for token in found if token.kind != "space"), Token("end", "", len(source.rstrip()))]


def unquoted(token: Token, source: str) -> str:
    """What a string or a name in backticks stands for."""

    def character(match: re.Match[str]) -> str:
        escape = match[1]
        if len(escape) > 1 and 0 < (code := int(escape[1:].strip("{}"), 16)) <= 0x10FFFF and code >> 11 != 0x1B:
            return chr(code)
        if escape in ESCAPES or escape in "\"'` ":
            return ESCAPES.get(escape, escape)
        raise syntax_error(f"'\\{escape}' is an unrecognized escape in character string", source, token.position)

    return _ESCAPE.sub(character, token.text[1:-1])


def syntax_error(problem: str, source: str, position: int, advice: str = "") -> RError:
    """An error with a caret under the place."""
    line = re.sub(r"\s", " ", source)
    before, after = line[max(position - _SHOWN_AROUND, 0) : position], line[position : position + _SHOWN_AROUND]
    return RError(f"{problem}\n  {before}{after}\n  {' ' * display_width(before)}^{advice and chr(10) + advice}")
