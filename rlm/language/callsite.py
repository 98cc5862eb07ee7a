"""The expressions that the user wrote in a call to rlm, for `Call:` and `data:` lines and axis labels.

The interpreter records where each instruction is in the source, so the running call can be cut out of its file or
notebook cell and parsed. Without source, the name of a variable that holds the argument stands in.
"""

import ast
import itertools
import linecache
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

from rlm.errors import user_frame
from rlm.language.deparse import deparse
from rlm.language.spelling import Speller
from rlm.language.syntax import Expr, Name

_MAX_REMEMBERED = 1024


@dataclass(frozen=True)
class WrittenCall:
    """The arguments as written, by position and by keyword. Those after a `*` cannot be told apart."""

    callee: str
    arguments: dict[int | str, Expr]


# Keyed by identity, since hashing a code object is slow. Each entry keeps its code alive, and so its id unique.
_remembered: dict[tuple[int, int], tuple[CodeType, WrittenCall | None]] = {}


class CallSite:
    """The user's call that is running now."""

    def __init__(self) -> None:
        self.frame, running = user_frame()
        written = _written_call(self.frame)
        # In `map(t_test, samples)` the running call is not ours, and its arguments are another function's.
        self.arguments = written.arguments if written and written.callee in running else {}

    def names(self, keyword: str) -> bool:
        """Whether the user wrote this keyword."""
        return keyword in self.arguments

    def argument(self, position: int | None, keyword: str | None, default: str, value: Any = None) -> Expr:
        """The expression given for an argument; else a variable that holds `value`; else the default name."""
        for key in (keyword, position):
            if key is not None and key in self.arguments:
                return self.arguments[key]
        if value is not None:
            for variables in (self.frame.f_locals, self.frame.f_globals):
                for name, held in list(variables.items()):
                    if held is value and not name.startswith("_"):
                        return Name(name)
        return Name(default)


def argument_text(position: int | None, keyword: str | None, default: str, value: Any = None) -> str:
    """The user's own expression for an argument of the rlm function that they called, in R's spelling."""
    expr = CallSite().argument(position, keyword, default, value)
    return expr.name if isinstance(expr, Name) else deparse(expr)


def _written_call(frame: FrameType) -> WrittenCall | None:
    key = id(frame.f_code), frame.f_lasti
    if (entry := _remembered.get(key)) is None:
        if len(_remembered) >= _MAX_REMEMBERED:
            _remembered.clear()
        try:
            entry = frame.f_code, _read_call(frame)
        except (SyntaxError, ValueError, RecursionError):  # The file has changed since it was compiled.
            entry = frame.f_code, None
        _remembered[key] = entry
    return entry[1]


def _read_call(frame: FrameType) -> WrittenCall | None:
    first, last, start, stop = next(itertools.islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
    if first is None or last is None or start is None:
        return None
    lines = [line.encode() for line in linecache.getlines(frame.f_code.co_filename, frame.f_globals)[first - 1 : last]]
    if not lines:
        return None
    lines[-1] = lines[-1][:stop]
    node = ast.parse(b"(" + b"".join(lines)[start:] + b")", mode="eval").body
    if not isinstance(node, ast.Call):
        return None
    variables = {**frame.f_globals, **frame.f_locals}
    speller = Speller(variables.get)
    positional = itertools.takewhile(lambda argument: not isinstance(argument, ast.Starred), node.args)
    arguments: dict[int | str, Expr] = dict(enumerate(map(speller.spell, positional)))
    arguments |= {keyword.arg: speller.spell(keyword.value) for keyword in node.keywords if keyword.arg}
    callee = getattr(speller.resolve(node.func), "__name__", None) or getattr(node.func, "attr", "")
    return WrittenCall(callee, arguments)
