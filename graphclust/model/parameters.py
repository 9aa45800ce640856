"""An option, declared once. Validation, `--help`, forms and the reference page all read this."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from graphclust.model.errors import InputError, brief


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: type  # int, float, bool, str, or tuple for several strings
    help: str
    default: Any = None  # None: derived from the data, or not in use
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[str, ...] = ()

    @property
    def allowed(self) -> str:
        """The values that pass, in words."""
        if self.choices:
            return f"one of {', '.join(self.choices)}"
        noun = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}
        lower = "" if self.minimum is None else f" from {self.minimum}"
        upper = (" up" if lower else "") if self.maximum is None else f" to {self.maximum}"
        return noun.get(self.kind, "a list of texts") + lower + upper

    def check(self, value: Any) -> Any:
        """The value as a plain Python one, or the default for None."""
        if value is None:
            return self.default
        if self.kind is tuple and isinstance(value, str):
            value = [value]
        if not self._allows(value):
            raise InputError(f"{self.name} must be {self.allowed}, not {brief(value)}.")
        return tuple(sorted(set(value))) if self.kind is tuple else self.kind(value)

    def _allows(self, value: Any) -> bool:
        if self.kind is tuple:
            return isinstance(value, list | tuple | set | frozenset) and all(isinstance(v, str) for v in value)
        if self.kind is str:
            return isinstance(value, str) and (not self.choices or value in self.choices)
        if self.kind is bool or isinstance(value, bool):
            return self.kind is bool and isinstance(value, bool | np.bool_)
        return (
            isinstance(value, Integral if self.kind is int else Real)
            and math.isfinite(value)
            and (self.minimum is None or float(value) >= self.minimum)
            and (self.maximum is None or float(value) <= self.maximum)
        )


def resolve(parameters: Iterable[Parameter], options: Mapping[str, Any]) -> dict[str, Any]:
    """A checked value for each of the parameters. Other options are passed over."""
    return {parameter.name: parameter.check(options.get(parameter.name)) for parameter in parameters}


def refuse_unknown(given: Iterable[str], known: Collection[str], taker: str) -> None:
    for name in sorted(set(given).difference(known)):
        raise InputError(f"{taker} takes no option {name!r}; it takes {', '.join(dict.fromkeys(known)) or 'none'}.")


SEED = Parameter("seed", int, "Seed of the random choices.", default=0, minimum=0, maximum=2**31 - 1)
K = Parameter("k", int, "The number of clusters; derived from the data if not given.", minimum=1)
