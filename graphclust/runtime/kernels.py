"""Compiled loops, and the threads that run them.

Kernels release the GIL and run on a plain thread pool, because Numba's own `parallel=True` can abort the
process when two threads enter it at once. A kernel may use kernels and numbers of another file if they are imported
by name, not as attributes of a module: see `_fingerprint`.
"""

import hashlib
import inspect
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.compiler import Compiler
from numba.extending import is_jitted

from graphclust.model.errors import InputError, brief
from graphclust.runtime import progress

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


def kernel(function: Callable[..., Any], inline: str = "never") -> Any:
    """Compile on first use, and cache the machine code on disk if Numba finds a folder that it can write."""
    function.__qualname__ += f"_{_fingerprint(function)}"
    options: dict[str, Any] = {"nogil": True, "inline": inline}
    try:
        return numba.njit(cache=True, pipeline_class=_AnnouncingCompiler, **options)(function)
    except RuntimeError:
        # The shared temporary folder is no substitute: whoever can write a cache can run code in its readers.
        return numba.njit(pipeline_class=_UncachedCompiler, **options)(function)


def inlined_kernel(function: Callable[..., Any]) -> Any:
    """For a small function in a hot loop, where passing arrays to a real call would cost more than its body."""
    return kernel(function, inline="always")


def _fingerprint(function: Callable[..., Any]) -> str:
    """A hash of the kernels and numbers that the function's module imports, which are compiled into its code.

    Numba invalidates a cache only when the function's own file changes. But it files the cache under the qualified
    name, so a name that ends in this hash never finds stale code.
    """
    digest = hashlib.sha256()
    for value in function.__globals__.values():
        if isinstance(value, int | float):
            digest.update(f"{value!r},".encode())
        elif is_jitted(value) and value.__module__ != function.__module__:
            digest.update(value.py_func.__qualname__.encode() + Path(inspect.getfile(value.py_func)).read_bytes())
    return digest.hexdigest()[:12]


class _AnnouncingCompiler(Compiler):
    """Numba's own compiler, which runs only on a cache miss, with one remark for the whole process."""

    outlook = "This happens once; later runs start at once."
    announced = False

    def define_pipelines(self) -> Any:
        if not _AnnouncingCompiler.announced:
            _AnnouncingCompiler.announced = True
            progress.remark(f"Compiling the numeric kernels. {self.outlook}")
        return super().define_pipelines()


class _UncachedCompiler(_AnnouncingCompiler):
    outlook = "To keep them for later runs, set NUMBA_CACHE_DIR to a folder that only you can write."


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
    max_threads: int = 64,
) -> list[Outcome]:
    """Do each task on a pool of threads, and return the outcomes in the order of the tasks."""
    if len(tasks) <= 1:
        return [work(task) for task in tasks]
    pool = ThreadPoolExecutor(min(thread_count(), max_threads))
    try:
        outcomes = []
        for future in [pool.submit(copy_context().run, work, task) for task in tasks]:
            outcomes.append(future.result())
            advance(len(outcomes) / len(tasks))
        return outcomes
    finally:
        pool.shutdown(cancel_futures=True)  # Ctrl-C waits only for the tasks under way.
