"""R's text: numbers, vectors, matrices and tables, and the pandas objects that print it."""

from rlm.printing.ends import head, tail
from rlm.printing.formatting import format_, format_pval, printCoefmat
from rlm.printing.printable import show
from rlm.printing.rounding import round_, signif, zapsmall

__all__ = ["format_", "format_pval", "head", "printCoefmat", "round_", "show", "signif", "tail", "zapsmall"]
