"""Independent tasks, done on this machine's threads or, inside `on_cluster`, by the workers of a Dask cluster.

The same function does a task in both cases. It must be importable, and get all it needs as arguments: workers
see neither the input nor the database.
"""

import uuid
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from graphclust.model.errors import GraphclustError, InputError
from graphclust.model.version import VERSION
from graphclust.runtime.kernels import in_parallel

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

# A distributed.Client, or the address of a scheduler.
Scheduler = Any

_SECONDS_TO_CONNECT = 10
_SECONDS_WITHOUT_WORKERS = 60

_client: ContextVar[Any] = ContextVar("client", default=None)


@contextmanager
def on_cluster(scheduler: Scheduler | None) -> Iterator[None]:
    """Within the block, run neighbour searches, embedding and studies on a Dask cluster. None changes nothing."""
    with ExitStack() as stack:
        if scheduler is not None:
            client = stack.enter_context(_connect(scheduler)) if isinstance(scheduler, str) else scheduler
            _check_workers(client)
            stack.callback(_client.reset, _client.set(client))
        yield


def worker_count() -> int:
    """The workers of the cluster in use, or 0."""
    client = _client.get()
    return 0 if client is None else max(len(client.nthreads()), 1)


def broadcast(value: Any) -> Any:
    """Stands for `value` among the arguments of `distributed_map`, and travels to each worker only once."""
    client = _client.get()
    if client is None:
        return value
    # As the argument of a task, it stays with the scheduler. Scattered, it would be lost with a worker.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(_Opaque.open, _Opaque(value), key=f"graphclust-broadcast-{uuid.uuid4().hex}")


def distributed_map(
    work: Callable[..., Outcome],
    tasks: Sequence[Task],
    *arguments: Any,
    advance: Callable[[float], None] = lambda done: None,
) -> Iterator[Outcome]:
    """`work(task, *arguments)` for each task, in order. A task whose worker dies is done again by another."""
    client = _client.get()
    if client is None:
        yield from in_parallel(lambda task: work(task, *arguments), tasks, advance)
        return
    futures = [client.submit(_do, work, _Opaque(task), *arguments, pure=False) for task in tasks][::-1]
    try:
        while futures:
            outcome = _outcome_of(futures[-1], client)
            futures.pop()
            advance(1 - len(futures) / len(tasks))
            yield outcome
    finally:
        if futures and client.status == "running":
            client.cancel(futures)


class _Opaque:
    """Keeps Dask from searching a value for futures, or taking it for a task."""

    def __init__(self, value: Any):
        self._value = value

    def open(self) -> Any:
        return self._value


def _do(work: Callable[..., Outcome], task: _Opaque, *arguments: Any) -> Outcome:
    return work(task.open(), *arguments)


def _outcome_of(future: Any, client: Any) -> Any:
    from distributed import KilledWorker

    while True:
        try:
            return future.result(timeout=_SECONDS_WITHOUT_WORKERS)
        except TimeoutError:
            if future.status == "error":
                raise
            if not client.nthreads():
                raise GraphclustError("The Dask cluster has lost all of its workers.") from None
        except KilledWorker:
            raise GraphclustError("Several Dask workers died on one task; they may be short of memory.") from None
        except CancelledError:
            raise GraphclustError("The Dask scheduler went away or cancelled the work.") from None


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('A scheduler needs the dask extra: in the checkout, run pip install ".[dask]".') from None
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {str(error).splitlines()[0]}") from None


def _check_workers(client: Any) -> None:
    if not hasattr(client, "nthreads"):
        raise InputError(f"A scheduler is an address or a distributed.Client, not a {type(client).__name__}.")

    def installed() -> str:  # Nested, so that it travels whole to a worker that lacks graphclust.
        from importlib.util import find_spec

        return __import__("graphclust").__version__ if find_spec("graphclust") else "none"

    versions = client.run(installed)
    if not versions:
        raise InputError("The Dask cluster has no workers; start one with: dask worker ADDRESS")
    for worker, version in versions.items():
        if version != VERSION:
            raise InputError(f"The worker {worker} needs graphclust {VERSION}, and has {version}.")
