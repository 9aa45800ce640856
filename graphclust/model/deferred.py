"""A dataclass field whose value may be left until somebody reads it."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class Deferred(Generic[Value]):
    """Takes a value, or a function that gives it. The first read calls the function and keeps the outcome."""

    def __init__(self, default: Value):
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: Any, owner: type) -> Value:
        if instance is None:
            return self._default
        held = vars(instance)[self._name]
        if callable(held):
            held = vars(instance)[self._name] = held()
        return held

    def __set__(self, instance: Any, value: Value | Callable[[], Value]) -> None:
        vars(instance)[self._name] = value


class HasDeferred:
    """A copy or a pickle holds the values, and not all that they would be made from."""

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in vars(self)}

    def evaluate(self) -> None:
        """Work out every value now."""
        self.__getstate__()
