"""What a notebook shows of a plot function's result: like R's invisible values, nothing."""

from functools import partial
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


def _show_nothing() -> None:
    """IPython calls this in place of printing `<Axes: >` above the figure."""


def quiet(axes: T) -> T:
    """The same axes, which no longer print at the end of a cell."""
    vars(axes)["_ipython_display_"] = _show_nothing
    return axes


class AxesArray(np.ndarray):
    """The panels of one figure."""

    _ipython_display_ = staticmethod(_show_nothing)


def panels(axes: list[Any]) -> Any:
    """One panel as itself, and several as an array, as matplotlib's `subplots` returns them."""
    return axes[0] if len(axes) == 1 else np.array(axes, dtype=object).view(AxesArray)


def _show_if_named(result: object) -> None:
    from IPython.core.getipython import get_ipython
    from IPython.display import display

    variables = getattr(get_ipython(), "user_ns", {})
    if any(value is result for name, value in variables.items() if not name.startswith("_")):
        display({"text/plain": repr(result)}, raw=True)


def invisible(result: T, **attributes: Any) -> T:
    """The same result, which a notebook prints only once it has a name: `hist(x)` is silent, and `h` is not."""
    vars(result).update(attributes, _ipython_display_=partial(_show_if_named, result))
    return result
