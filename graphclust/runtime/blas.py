"""Keep linear algebra on one thread.

On small matrices BLAS's threads gain nothing, and on a busy machine their waiting for each other turns a
millisecond into a hundred. One thread also gives the same last bits on any number of cores.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

# The limit holds for the whole process, so the first thread in sets it and the last one out lifts it.
_lock = threading.Lock()
_limit = ExitStack()
_inside: set[int] = set()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    with _lock:
        if not _inside:
            _limit.enter_context(_libraries().limit(limits=1))
        _inside.add(threading.get_ident())
    try:
        yield
    finally:
        with _lock:
            _inside.discard(threading.get_ident())
            if not _inside:
                _limit.close()


@cache
def _libraries() -> ThreadpoolController:
    # SciPy has a BLAS of its own, which must be loaded to be found. Loading it takes 50 ms, so it waits until here.
    import scipy.linalg  # noqa: F401

    return ThreadpoolController().select(user_api="blas")
