"""Work that several measures of one clustering have in common, and a limit on what they may cost unasked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

from graphclust.model.errors import UndefinedMeasure

Function = TypeVar("Function", bound=Callable[..., Any])

TOO_COSTLY = "With so many clusters this takes far more than linear time, so it is computed only on request."
# In steps of about a nanosecond: what any measure may take, and what it may add for each number of its input.
_FREE_STEPS, _STEPS_PER_NUMBER = 500_000_000, 500

_memo: ContextVar[dict[Any, Any] | None] = ContextVar("memo", default=None)
_thrifty: ContextVar[bool] = ContextVar("thrifty", default=False)


@contextmanager
def sharing(memo: dict[Any, Any], thrifty: bool = False) -> Iterator[None]:
    """Keep the outcomes of shared functions in `memo`. Outside such a block, inputs may change between calls."""
    with_memo, with_thrift = _memo.set(memo), _thrifty.set(thrifty)
    try:
        yield
    finally:
        _memo.reset(with_memo)
        _thrifty.reset(with_thrift)


def shared(function: Function) -> Function:
    """Inside `sharing`, the function runs once for the same objects, which must be hashable."""

    @wraps(function)
    def remembering(*arguments: Any) -> Any:
        memo, key = _memo.get(), (function, *arguments)
        if memo is None:
            return function(*arguments)
        if key not in memo:
            memo[key] = function(*arguments)
        return memo[key]

    return cast(Function, remembering)


def afford(steps: float, input_size: int) -> None:
    """Give up before work that is far from linear, unless the user asked for this very measure."""
    if _thrifty.get() and steps > _FREE_STEPS + _STEPS_PER_NUMBER * input_size:
        raise UndefinedMeasure(TOO_COSTLY)
