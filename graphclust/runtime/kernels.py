"""Compiled loops, and the threads that run them.

Kernels release the GIL and run on a plain thread pool, because Numba's own `parallel=True` can abort the
process when two threads enter it at once. A kernel may call only kernels of its own file: Numba's cache
does not notice changes in another.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar

import numba
from numba.core import event

from graphclust.model.errors import InputError, brief
from graphclust.runtime import progress

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

kernel: Callable[[Callable[..., Any]], Any] = numba.njit(cache=True, nogil=True)
# For a small function in a hot loop, where passing arrays to a real call would cost more than its body.
inlined_kernel: Callable[[Callable[..., Any]], Any] = numba.njit(cache=True, nogil=True, inline="always")


def thread_count() -> int:
    """GRAPHCLUST_THREADS, else the cores that this process may use."""
    asked = os.environ.get("GRAPHCLUST_THREADS") or str(numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]
    if not asked.isdecimal() or int(asked) < 1:
        raise InputError(f"GRAPHCLUST_THREADS must be a whole number from 1 up, not {brief(asked)}.")
    return int(asked)


def in_parallel(
    work: Callable[[Task], Outcome],
    tasks: Sequence[Task],
    advance: Callable[[float], None] = lambda done: None,
    most_threads: int = 64,
) -> list[Outcome]:
    """Do each task on a pool of threads, and return the outcomes in the order of the tasks."""
    if len(tasks) <= 1:
        return [work(task) for task in tasks]
    pool = ThreadPoolExecutor(min(thread_count(), most_threads))
    try:
        outcomes = []
        for future in [pool.submit(copy_context().run, work, task) for task in tasks]:
            outcomes.append(future.result())
            advance(len(outcomes) / len(tasks))
        return outcomes
    finally:
        pool.shutdown(cancel_futures=True)  # Ctrl-C waits only for the tasks under way.


class _CompileNotice(event.Listener):
    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and started.data["dispatcher"].py_func.__module__.startswith("graphclust."):
            self.said = True
            progress.remark("Compiling the numeric kernels. This happens once; later runs start at once.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
