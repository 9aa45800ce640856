"""Names that a person gives to clusters."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from graphclust.model.clustering import Clustering
from graphclust.model.errors import InputError, brief
from graphclust.model.hierarchy import Hierarchy

LONGEST_NAME = 500


def checked_name(name: Any) -> str:
    """The name on one line."""
    if not isinstance(name, str) or not name.strip() or len(name) > LONGEST_NAME:
        raise InputError(f"A cluster's name must be text of 1 to {LONGEST_NAME} characters, not {brief(name)}.")
    return " ".join(name.encode(errors="replace").decode().split())


def renamed(hierarchy: Hierarchy, cluster: Any, name: str, level: int | None) -> Hierarchy:
    """The name also goes to every level at which the same documents are a cluster."""
    at = hierarchy.choose(hierarchy.chosen if level is None else level)
    numbers, name = dict(at.recurrences(at.chosen, at.clustering.number_of(cluster))), checked_name(name)

    def change(level: int, clustering: Clustering) -> Clustering:
        if level not in numbers:
            return clustering
        return _named(clustering, [name if at == numbers[level] else old for at, old in enumerate(clustering.names)])

    return hierarchy.map(change)


def with_names(hierarchy: Hierarchy, names: Sequence[Sequence[str]]) -> Hierarchy:
    """With `names[level][cluster]` as the names."""
    return hierarchy.map(lambda level, each: _named(each, names[level]))


def _named(clustering: Clustering, names: Sequence[str]) -> Clustering:
    pairs = zip(clustering.descriptions or (), names, strict=True)
    return replace(clustering, descriptions=tuple(replace(about, name=name) for about, name in pairs))
