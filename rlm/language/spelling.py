"""A Python expression in R's spelling: `d["x"]` is `d$x`, and `m.residuals()` is `residuals(m)`."""

import ast
import contextlib
from collections.abc import Callable
from types import ModuleType
from typing import Any

from rlm.errors import RError
from rlm.language.parse import parse
from rlm.language.syntax import BLANK, Call, Chain, Expr, Name, Number, String, Unary, Word, call
from rlm.settings import r_name

_OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "^",
    ast.Mod: "%%",
    ast.FloorDiv: "%/%",
    ast.MatMult: "%*%",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.USub: "-",
    ast.UAdd: "+",
    ast.Invert: "!",
    ast.Not: "!",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_MODEL_METHODS = ("summary", "residuals", "fitted", "predict", "coef", "confint", "vcov", "anova")
_METHODS = {"dropna": "na.omit", "std": "sd"} | {name: name for name in ("head", "tail", "mean", "sum", "abs")}
_NUMPY_NAMES = {"arcsin": "asin", "arccos": "acos", "arctan": "atan", "arctanh": "atanh", "ceil": "ceiling"}
_OF_TEXT = ("paste", "paste0", "as.formula")
_CONSTANTS = {"nan": Word("NA"), "inf": Word("Inf")}


class Speller:
    """`lookup` gives the value of one of the caller's names, or None."""

    def __init__(self, lookup: Callable[[str], Any]) -> None:
        self.lookup = lookup

    def spell(self, node: ast.expr) -> Expr:
        match node:
            case ast.Name(id=name):
                return Name(self._own_name(self.lookup(name)) or name)
            case ast.Constant(value=value) if isinstance(value, bool | None):
                return Word({True: "TRUE", False: "FALSE", None: "NULL"}[value])
            case ast.Constant(value=int(value) | float(value)) if value < 1e308:
                return Number(float(value))
            case ast.Constant(value=str(value)):
                return String(value)
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return call("c", *(Word("NA") if item == Word("NULL") else item for item in map(self.spell, items)))
            case ast.Dict():
                return self._with_named("list", node)
            case ast.UnaryOp(op=op, operand=operand):
                return Unary(_OPERATORS[type(op)], self.spell(operand))
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in _OPERATORS:
                return Chain((self.spell(left), self.spell(right)), (_OPERATORS[type(op)],))
            case ast.Attribute(value=owner, attr=name) if self._is_module(owner):
                return _CONSTANTS.get(name) or Name(self._own_name(self.resolve(node)) or _NUMPY_NAMES.get(name, name))
            case ast.Attribute(value=owner, attr="values"):
                return self.spell(owner)
            case ast.Attribute(value=owner, attr=name):
                return call("$", self.spell(owner), String(name))
            case ast.Subscript():
                return self._subscript(node)
            case ast.Call():
                return self._call(node)
        return Word(ast.unparse(node))

    def resolve(self, node: ast.expr) -> Any:
        """What a name, or a module's attribute, refers to; None for any other expression."""
        if isinstance(node, ast.Attribute) and self._is_module(node.value):
            return vars(self.resolve(node.value)).get(node.attr)
        return self.lookup(node.id) if isinstance(node, ast.Name) else None

    def _is_module(self, node: ast.expr) -> bool:
        return isinstance(self.resolve(node), ModuleType)

    @staticmethod
    def _own_name(value: Any) -> str | None:
        """R's name for one of rlm's functions."""
        if type(value).__name__ == "function" and value.__module__.partition(".")[0] == "rlm":
            return r_name(value)
        return None

    def _with_named(self, function: str, node: ast.Dict) -> Expr:
        keys = [key.value if isinstance(key, ast.Constant) else None for key in node.keys]
        if None in keys:
            return Word(ast.unparse(node))
        return Call(function, tuple(map(self.spell, node.values)), tuple(map(str, keys)))

    def _subscript(self, node: ast.Subscript) -> Expr:
        match node.value, node.slice:
            case ast.Attribute(value=frame, attr="loc"), ast.Tuple(elts=[rows, columns]):
                return call("[", self.spell(frame), self._position(rows), self._position(columns))
            case ast.Attribute(value=frame, attr="loc"), rows:
                return self._rows(frame, self._position(rows))
            case (ast.Attribute(attr="iloc"), _) | (_, ast.Slice() | ast.Tuple() | ast.Constant(value=int())):
                # Python counts from 0, so R's brackets would say something else.
                return Word(ast.unparse(node))
            case frame, ast.Constant(value=str(name)):
                return call("$", self.spell(frame), String(name))
            case frame, ast.List(elts=[ast.Constant(value=str()), *_]) as columns:
                return call("[", self.spell(frame), BLANK, self.spell(columns))
            case frame, ast.Name(id=name) if isinstance(self.lookup(name), str):
                return call("[[", self.spell(frame), Name(name))
        return self._rows(node.value, self.spell(node.slice))

    def _position(self, node: ast.expr) -> Expr:
        return BLANK if isinstance(node, ast.Slice) and not (node.lower or node.upper) else self.spell(node)

    def _rows(self, owner: ast.expr, rows: Expr) -> Expr:
        is_frame = getattr(self.resolve(owner), "ndim", 1) == 2
        return call("[", self.spell(owner), rows, *[BLANK] * is_frame)

    def _call(self, node: ast.Call) -> Expr:
        arguments = [*map(self.spell, node.args), *(self.spell(keyword.value) for keyword in node.keywords)]
        keywords = [*[None] * len(node.args), *(keyword.arg for keyword in node.keywords)]
        if isinstance(node.func, ast.Attribute) and not self._is_module(node.func.value):
            owner, method = node.func.value, node.func.attr
            if method == "to_numpy":
                return self.spell(owner)
            if method == "drop" and keywords in ([None], ["index"]) and not _has_text(arguments[0]):
                return self._rows(owner, Unary("-", arguments[0]))
            if method in _MODEL_METHODS:
                return Call(method, (self.spell(owner), *arguments), (None, *(key and r_name(key) for key in keywords)))
            if method in _METHODS and not node.keywords:
                return call(_METHODS[method], self.spell(owner), *arguments)
            return Word(ast.unparse(node))
        function = self.spell(node.func)
        if not isinstance(function, Name):
            return Word(ast.unparse(node))
        match function.name, node.args:
            case "data", [ast.Constant(value=str(name))]:
                return Name(name)
            case "DataFrame", [ast.Dict() as columns]:
                return self._with_named("data.frame", columns)
            case "array" | "asarray" | "Series", [_]:
                return arguments[0]
        if self._own_name(self.resolve(node.func)) and function.name != "data.frame":
            keywords = [keyword and r_name(keyword) for keyword in keywords]
            if function.name not in _OF_TEXT:
                arguments = list(map(_unquoted, arguments, keywords))
        return Call(function.name, tuple(arguments), tuple(keywords))


def _unquoted(argument: Expr, keyword: str | None) -> Expr:
    """What R writes bare and rlm takes in a string: a formula, or an expression in the data."""
    if isinstance(argument, String) and ("~" in argument.value or keyword in ("subset", "weights", "offset")):
        with contextlib.suppress(RError):
            return parse(argument.value)
    return argument


def _has_text(expr: Expr) -> bool:
    """R's minus drops rows by position only, never by name."""
    return isinstance(expr, String) or (
        isinstance(expr, Call) and expr.function == "c" and any(map(_has_text, expr.arguments))
    )
