"""Python's positions, which count from 0, as R's."""

import ast

from rlm.language.syntax import BLANK, Chain, Expr, Name, Number, Unary, call


def whole_number(node: ast.expr | None) -> int | None:
    """The value of an integer that is written out."""
    match node:
        case ast.Constant(value=int(value)) if type(value) is int and value < 2**53:
            return value
        case ast.UnaryOp(ast.USub(), operand) if (size := whole_number(operand)) is not None:
            return -size
    return None


def span(first: Expr, last: Expr) -> Expr:
    return Chain((first, last), (":",))


def position_from_one(node: ast.expr, size: Expr) -> Expr | None:
    """R's index for the same elements, of which there are `size`; None where no plain one is sure to be."""
    match node:
        case ast.Slice(lower, upper, None):
            return _slice(lower, upper, size)
        case ast.List(elts=items) if items:
            numbers = [
                Number(number + 1) for item in items if (number := whole_number(item)) is not None and number >= 0
            ]
            return None if len(numbers) < len(items) else call("c", *numbers) if numbers[1:] else numbers[0]
    number = whole_number(node)
    return None if number is None or number < -1 else size if number == -1 else Number(number + 1)


def _slice(lower: ast.expr | None, upper: ast.expr | None, size: Expr) -> Expr | None:
    start, stop = 0 if lower is None else whole_number(lower), whole_number(upper)
    if start is None or start < 0:
        return None
    if upper is None:
        return Unary("-", Number(1) if start == 1 else span(Number(1), Number(start))) if start else BLANK
    if stop is None:
        return span(Number(start + 1), Name(upper.id)) if isinstance(upper, ast.Name) else None
    if stop > start:
        return span(Number(start + 1), Number(stop))
    return Unary("-", size) if (start, stop) == (0, -1) else None
