"""car's component-plus-residual plots: what one term adds to the fit, with the residuals, against that term."""

from typing import Any

import numpy as np

from rlm.errors import RError
from rlm.linear.fit import as_fit
from rlm.linear.term_effects import term_effects
from rlm.plots.device import next_plots, style_from
from rlm.plots.display import invisible, panels
from rlm.plots.extremes import noteworthy
from rlm.plots.marks import draw_sloped
from rlm.plots.style import Style
from rlm.plots.term_panels import draw_boxes, draw_cloud, draw_smooth, label_rows, term_numbers, title_pages
from rlm.printing.containers import frame
from rlm.printing.printable import RList
from rlm.vectors.values import Factor, Value, as_floats, class_of


def crPlots(
    model: Any,
    terms: Any = "~ .",
    *,
    main: Any = None,
    id: bool = False,
    line: bool = True,
    smooth: bool = True,
    col_lines: Any = ("blue", "magenta"),
    grid: bool = True,
    ax: Any = None,
    **parameters: Any,
) -> RList:
    """Plot the partial residuals of each term, with its line and a loess smooth. R: `crPlots` (car).

    `terms` is a formula such as "~ . - x". The result has the points of each plot but the box plots, and `.ax`.

    >>> drawn = crPlots(lm("mpg ~ wt + log(hp)", data("mtcars")))
    >>> [ax.get_xlabel() for ax in drawn.ax]
    ['wt', 'log(hp)']
    """
    fit = as_fit(model, "crPlots")
    if any(len(term) > 1 for term in fit.design.terms.terms):
        raise RError("C+R plots not available for models with interactions. Use avPlots")
    if not (numbers := term_numbers(fit, terms)):
        raise RError("No plots specified: choose a term of the model")
    variables = [fit.design.terms.terms[number - 1][0] for number in numbers]
    if fit.solution.aliased.any() and not all(_has_groups(fit.frame.columns[variable]) for variable in variables):
        raise RError("Model has aliased term(s); df ambiguous. alias(model) shows which")
    style, response = style_from(parameters), fit.frame.names[0]
    dashed, solid = Style().updated({"col": col_lines, "lwd": parameters.get("lwd", 2), "lty": (2, 1)}).each(2)
    effects, drawn, axes = term_effects(fit, fit.x, numbers).values.T, {}, []
    for variable, effect, cell in zip(variables, effects, next_plots(len(numbers), ax), strict=True):
        name, column, y = fit.frame.names[variable], fit.frame.columns[variable], effect + fit.raw_residuals
        look = style.titled(name, f"Component+Residual({response})")
        axes.append(cell)
        if _has_groups(column):
            draw_boxes(cell, column, y, look)
            continue
        # A term of several columns is drawn against its share of the fit.
        x = values if len(values := as_floats(column).ravel()) == len(y) else effect
        draw_cloud(cell, x, y, look, grid)
        if line:
            draw_sloped(cell, *_least_squares_line(x, y), dashed)
        if smooth:
            draw_smooth(cell, x, y, solid)
        if id:
            label_rows(cell, fit, x, y, noteworthy(fit.weighted_residuals, x - x.mean()))
        drawn[name] = frame({name: x.copy(), response: y}, fit.frame.rows.index, fit.frame.rows.shift)
    title_pages(axes, main, f"Component + Residual Plot{'s' * (len(axes) > 1)}", ax)
    return invisible(RList(drawn), ax=panels(axes))


def _has_groups(column: Value) -> bool:
    return isinstance(column, Factor) or class_of(column) == "logical"


def _least_squares_line(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    centred = x - x.mean()
    slope = centred @ y / (centred @ centred)
    return y.mean() - slope * x.mean(), slope
