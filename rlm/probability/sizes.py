"""The number of draws that a call asks for."""

import numbers

from rlm.errors import RError

MOST_DRAWS = 2**31 - 1


def whole_count(value: object, invalid: str) -> int:
    """A count, truncated as R does. `invalid` is R's message for one that is negative or no number."""
    if not isinstance(value, int | float | numbers.Real) or not 0 <= value < float("inf"):
        raise RError(f"{invalid}: the number of draws must be one number, zero or more, not {value!r:.60}")
    if value > MOST_DRAWS:
        raise RError(f"cannot allocate vector of size {float(value) / 2**27:.1f} Gb: draw at most {MOST_DRAWS} at once")
    return int(float(value))
