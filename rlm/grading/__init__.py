"""Check results against R's printed output."""

from rlm.grading.comparison import Comparison, assert_matches, compare

__all__ = ["Comparison", "assert_matches", "compare"]
