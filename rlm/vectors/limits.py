"""The sizes beyond which a vector or a matrix is refused, before any memory is asked for."""

from rlm.errors import RError
from rlm.printing.numbers import number_as_text

MAX_LENGTH = 100_000_000
_MAX_CELLS = 1_000_000_000


def checked_length(length: float) -> int:
    if not length <= MAX_LENGTH:
        raise RError(f"result would be too long a vector: {number_as_text(length)} elements, limit {MAX_LENGTH:,}")
    return int(length)


def check_cells(cells: int, what: str) -> None:
    if cells > _MAX_CELLS:
        size = min(cells, 1e300)
        raise RError(
            f"cannot allocate vector of size {size * 8 / 2**30:.1f} Gb: {what} would have {size:.3g} cells, "
            f"and the limit is {_MAX_CELLS:,}"
        )
