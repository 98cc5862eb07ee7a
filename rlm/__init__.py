"""R's `lm()` for Python: the same formulas and the same printout, byte for byte.

Each subpackage lists its public names in its own `__all__`.
"""

from rlm import callables as _callables  # noqa: F401
from rlm import (
    comparisons,
    describe,
    design,
    diagnostics,
    io,
    linear,
    plots,
    printing,
    probability,
    selection,
    stats,
    tidying,
    vectors,
)
from rlm.aov_model import aov, summary_aov, summary_lm
from rlm.arguments import checked as _checked
from rlm.comparisons import *
from rlm.describe import *
from rlm.design import *
from rlm.diagnostics import *
from rlm.errors import RError, RWarning
from rlm.generics import all_vars, as_formula, formula, model_frame, model_matrix, reformulate, summary, terms, update
from rlm.grading import assert_matches, compare
from rlm.io import *
from rlm.linear import *
from rlm.model import Model, lm
from rlm.plots import *
from rlm.printing import *
from rlm.probability import *
from rlm.selection import *
from rlm.settings import options
from rlm.stats import *
from rlm.tidying import *
from rlm.vectors import *

__all__ = ["Model", "RError", "RWarning", "assert_matches", "compare", "lm", "options"]
__all__ += ["formula", "model_frame", "model_matrix", "summary", "terms", "update"]
__all__ += ["all_vars", "as_formula", "reformulate"]
__all__ += ["aov", "summary_aov", "summary_lm"]
__all__ += printing.__all__
__all__ += vectors.__all__
__all__ += probability.__all__
__all__ += design.__all__
__all__ += linear.__all__
__all__ += describe.__all__
__all__ += stats.__all__
__all__ += diagnostics.__all__
__all__ += selection.__all__
__all__ += comparisons.__all__
__all__ += tidying.__all__
__all__ += plots.__all__
__all__ += io.__all__
globals().update({name: _checked(globals()[name]) for name in __all__ if not isinstance(globals()[name], type)})
# Users bind these two names themselves, so they stay `rlm.df` and `rlm.dt`.
__all__ = [name for name in __all__ if name not in ("df", "dt")]
