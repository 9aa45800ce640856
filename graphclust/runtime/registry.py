"""Declarations by name. Each file of a package declares its own, so adding one is one new file."""

import pkgutil
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import TypeVar

from graphclust.model.errors import InputError, brief

Declared = TypeVar("Declared")


@cache
def _import_all_of(package: str) -> None:
    for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
        import_module(module.name)


class Registry(Mapping[str, Declared]):
    def __init__(self, package: str, noun: str):
        self._package, self._noun = package, noun
        self._declared: dict[str, Declared] = {}
        self._built_in: set[str] = set()

    def add(self, name: str, declared: Declared, module: str | None = None) -> None:
        """A user's `module` may declare a name again, but not one of ours, which stored runs go by."""
        if module is None or module.startswith(f"{self._package}."):
            self._built_in.add(name)
        elif name in self and name in self._built_in:
            raise InputError(f"There is a built-in {self._noun} {brief(name)}; give yours another name.")
        self._declared[name] = declared

    def remove(self, name: str) -> None:
        del self._declared[name]
        self._built_in.discard(name)

    def named(self, name: str) -> Declared:
        """As `[name]`, but a wrong name is the user's mistake."""
        if not isinstance(name, str) or name not in self:
            raise InputError(f"There is no {self._noun} {brief(name)}; choose from {', '.join(self)}.")
        return self[name]

    def __getitem__(self, name: str) -> Declared:
        _import_all_of(self._package)
        return self._declared[name]

    def __iter__(self) -> Iterator[str]:
        _import_all_of(self._package)
        return iter(sorted(self._declared))

    def __len__(self) -> int:
        return sum(1 for _ in self)
