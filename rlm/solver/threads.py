"""BLAS is kept to one thread while it works on narrow blocks.

Each call there takes microseconds. A second thread gains nothing, and on a busy machine, such as a class's server,
waiting for it costs milliseconds a call.
"""

import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

# OpenBLAS uses no threads of its own below this many cells, and they pay from this many columns.
_LEAST_CELLS = 8000
_WIDE = 1000


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


class _OneThread:
    """The limit is the whole process's, so the first Python thread to come sets it and the last to leave lifts it."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._users = 0
        self._limit: Any = None

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit = _blas().limit(limits=1)
            self._users += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


_one_thread, _as_it_is = _OneThread(), nullcontext()


def threads_for(rows: int, columns: int) -> AbstractContextManager[None]:
    """The context in which to work on a matrix of this size."""
    return _one_thread if rows * columns > _LEAST_CELLS and columns < _WIDE else _as_it_is
