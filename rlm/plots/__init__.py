"""R's base graphics on matplotlib, which is imported when the first plot is drawn."""

from rlm.plots.added_variable import avPlots
from rlm.plots.additions import abline, arrows, grid, polygon, rect, rug, segments
from rlm.plots.bars import barplot
from rlm.plots.boxes import boxplot, boxplot_stats
from rlm.plots.breaks import pretty
from rlm.plots.bubbles import influencePlot
from rlm.plots.colors import adjustcolor, gray, rgb
from rlm.plots.correlograms import acf, pacf
from rlm.plots.densities import density
from rlm.plots.effects import termplot
from rlm.plots.envelopes import qqPlot
from rlm.plots.files import dev_off, pdf, png, svg
from rlm.plots.generic import plot
from rlm.plots.groups import interaction_plot
from rlm.plots.histograms import hist
from rlm.plots.intervals import boxcox
from rlm.plots.jittering import jitter
from rlm.plots.labels import axis, box, mtext, text, title
from rlm.plots.legends import legend
from rlm.plots.matrices import pairs
from rlm.plots.normal import ppoints, qqline, qqnorm, qqplot
from rlm.plots.parameters import par
from rlm.plots.residual_plots import residualPlots
from rlm.plots.scatter import curve, lines, matlines, matplot, panel_smooth, points
from rlm.plots.smoother import lowess

__all__ = [
    "abline",
    "acf",
    "adjustcolor",
    "arrows",
    "avPlots",
    "axis",
    "barplot",
    "box",
    "boxcox",
    "boxplot",
    "boxplot_stats",
    "curve",
    "density",
    "dev_off",
    "gray",
    "grid",
    "hist",
    "influencePlot",
    "interaction_plot",
    "jitter",
    "legend",
    "lines",
    "lowess",
    "matlines",
    "matplot",
    "mtext",
    "pacf",
    "pairs",
    "panel_smooth",
    "par",
    "pdf",
    "plot",
    "png",
    "points",
    "polygon",
    "ppoints",
    "pretty",
    "qqPlot",
    "qqline",
    "qqnorm",
    "qqplot",
    "rect",
    "residualPlots",
    "rgb",
    "rug",
    "segments",
    "svg",
    "termplot",
    "text",
    "title",
]
