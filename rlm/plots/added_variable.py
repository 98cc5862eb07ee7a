"""Added-variable plots: the response against one regressor, with the other regressors taken out of both."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from rlm.design.formula import Formula
from rlm.design.terms import terms_of, updated_formula
from rlm.errors import RError, did_you_mean
from rlm.linear.fit import Fit, as_fit
from rlm.plots.additions import grid as draw_grid
from rlm.plots.device import device, next_plots, style_from
from rlm.plots.diagnostic_panels import most_extreme
from rlm.plots.display import invisible, panels
from rlm.plots.marks import draw_label, draw_points, draw_sloped
from rlm.plots.style import Style
from rlm.plots.thinning import distinct_points
from rlm.plots.window import draw_page_title, open_plot
from rlm.printing.printable import RList

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LABELLED = 2


def avPlots(
    model: Any,
    terms: Any = "~ .",
    intercept: bool = False,
    *,
    main: Any = None,
    id: bool = True,
    col_lines: Any = "blue",
    grid: bool = True,
    ax: Any = None,
    **parameters: Any,
) -> RList:
    """An added-variable plot for each coefficient, whose slope it is. R: `avPlots` (car).

    `terms` is a formula such as "~ . - x". The two largest residuals and the two furthest values of x are labelled.
    The result has the points of each plot, and `.ax`.

    >>> drawn = avPlots(lm("mpg ~ wt + hp", data("mtcars")))
    >>> [ax.get_xlabel() for ax in drawn.ax]
    ['wt | others', 'hp | others']
    """
    fit = as_fit(model, "avPlots")
    columns, response = _chosen_columns(fit, terms, intercept), fit.frame.names[0]
    style, pen = style_from(parameters), Style().updated({"col": col_lines, "lwd": parameters.get("lwd", 2)})
    drawn, axes = {}, []
    for column, cell in zip(columns, next_plots(len(columns), ax), strict=True):
        name, covariances = fit.names[column], fit.unscaled_covariance[column]
        # This combination of the columns is the part of one that is orthogonal to all the others.
        x = fit.x.times(covariances / covariances[column])
        y = fit.raw_residuals + fit.beta[column] * x
        open_plot(
            x, y, style.but(xlab=style.xlab or f"{name} | others", ylab=style.ylab or f"{response}  | others"), cell
        )
        if grid:
            draw_grid(lty=1, ax=cell)
        shown = distinct_points(cell, x, y, style)
        draw_points(cell, x[shown], y[shown], style.but(lwd=1))
        draw_sloped(cell, 0, fit.beta[column], pen)
        if id:
            _label_extremes(cell, fit, x, y)
        drawn[name] = fit.per_row(np.column_stack([x, y]), [name, response], padded=False)
        axes.append(cell)
    default = "Added-Variable Plots" if len(columns) > 1 else f"Added-Variable Plot: {name}"
    if main is not None or (ax is None and device().layout.cells == 1):
        for cell in {cell.figure: cell for cell in axes}.values():
            draw_page_title(cell, default if main is None else main)
    return invisible(RList(drawn), ax=panels(axes))


def _chosen_columns(fit: Fit, terms: Any, intercept: bool) -> list[int]:
    own = fit.design.terms
    change = terms if isinstance(terms, Formula) or "~" in str(terms) else f"~ {terms}"
    wanted = terms_of(updated_formula(own.formula, change)).term_labels
    numbers = {frozenset(label.split(":")): number for number, label in enumerate(own.term_labels, 1)}
    for label in wanted:
        if frozenset(label.split(":")) not in numbers:
            raise RError(
                f"Only predictors in the formula can be plotted, not '{label}'{did_you_mean(label, own.term_labels)}"
            )
    chosen = [0] * intercept + [numbers[frozenset(label.split(":"))] for label in wanted]
    columns = np.flatnonzero(np.isin(fit.design.layout.assign, chosen) & ~fit.solution.aliased).tolist()
    if not columns:
        raise RError("No plots specified: the model has no such coefficient")
    return list(columns)


def _label_extremes(ax: Axes, fit: Fit, x: np.ndarray, y: np.ndarray) -> None:
    extremes = [most_extreme(np.abs(sizes), _LABELLED) for sizes in (fit.raw_residuals, x - x.mean())]
    rows, middle = list(dict.fromkeys(np.concatenate(extremes))), np.mean(ax.get_xlim())
    for row, label in zip(rows, fit.frame.rows[rows].names(), strict=True):
        draw_label(ax, x[row], y[row], label, Style(), pos=2 if x[row] > middle else 4, offset=0.35)
