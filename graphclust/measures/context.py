"""The scoring of one clustering: the work that its measures share, and a limit on what they may cost unasked."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

from graphclust.measures.groups import Groups, vertex_groups
from graphclust.model.clustering import Clustering
from graphclust.model.errors import UndefinedMeasure

Function = TypeVar("Function", bound=Callable[..., Any])

TOO_COSTLY = "With so many clusters this takes far more than linear time, so it is computed only on request."
# In steps of about a nanosecond: what any measure may take, and what it may add for each number of its input.
_FREE_STEPS, _STEPS_PER_NUMBER = 500_000_000, 500


@dataclass(frozen=True, eq=False)
class ScoringContext:
    clustering: Clustering
    has_budget: bool = False  # False for a measure that the user asked for by name
    memo: dict[Any, Any] = field(default_factory=dict)

    @cached_property
    def groups(self) -> Groups:
        """What the internal measures work on."""
        return vertex_groups(self.clustering)

    def afford(self, steps: float, input_size: int) -> None:
        """Under a budget, give up before work that is far from linear."""
        if self.has_budget and steps > _FREE_STEPS + _STEPS_PER_NUMBER * input_size:
            raise UndefinedMeasure(TOO_COSTLY)


def memoized(function: Function) -> Function:
    """For a function whose last argument is a context: it runs once there for the same, hashable, other arguments."""

    @wraps(function)
    def remembering(*arguments: Any) -> Any:
        memo, key = arguments[-1].memo, (function, *arguments[:-1])
        if key not in memo:
            memo[key] = function(*arguments)
        return memo[key]

    return cast(Function, remembering)
