"""Stages say what they are doing; an interface decides whether and how to show it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Called with a step's name and the fraction done: 0 at its start, 1 at its end, None for a remark.
Reporter = Callable[[str, float | None], None]

_reporter: ContextVar[Reporter] = ContextVar("reporter", default=lambda name, done: None)


@contextmanager
def reporting_to(reporter: Reporter) -> Iterator[None]:
    """Send the progress of everything inside the block, in this thread, to `reporter`."""
    token = _reporter.set(reporter)
    try:
        yield
    finally:
        _reporter.reset(token)


def remark(message: str) -> None:
    _reporter.get()(message, None)


@contextmanager
def step(name: str) -> Iterator[Callable[[float], None]]:
    """Mark a long step. Yields a function to call with the fraction done."""
    report = _reporter.get()
    report(name, 0.0)
    yield lambda done: report(name, min(done, 0.999))
    report(name, 1.0)
