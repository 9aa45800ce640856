"""Nested clusterings of the same documents."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from graphclust.model.clustering import Cluster, Clustering
from graphclust.model.deferred import Deferred, HasDeferred
from graphclust.model.errors import InputError
from graphclust.model.ragged import best_in_each

# When a random 80% of the documents are clustered afresh, solid clusters nearly all come back, and fragile ones seldom.
SOLID, FRAGILE = 0.8, 0.6


def grade_of(stability: float) -> str:
    return "solid" if stability >= SOLID else "fair" if stability >= FRAGILE else "fragile"


@dataclass(frozen=True, eq=False)
class Stability(HasDeferred):
    values: Deferred[np.ndarray | None] = Deferred(None)  # noqa: RUF009  for each cluster of a level, if known


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Levels from coarse to fine, one of which is the answer. A flat clustering is a hierarchy of one level."""

    levels: tuple[Clustering, ...]
    chosen: int = 0
    themes: int = None  # type: ignore[assignment]  # the two levels that are shown; by default the chosen one is both
    topics: int = None  # type: ignore[assignment]
    stabilities: tuple[Stability, ...] = ()  # for each level, once they are assessed

    def __post_init__(self) -> None:
        for shown in ("themes", "topics"):
            if getattr(self, shown) is None:
                object.__setattr__(self, shown, self.chosen)

    @property
    def clustering(self) -> Clustering:
        return self.levels[self.chosen]

    @cached_property
    def parents(self) -> tuple[np.ndarray, ...]:
        """For each level, each cluster's parent: the cluster one level up that holds most of it, or -1."""
        roots = np.full(self.levels[0].cluster_count, -1)
        return (roots, *(_parents(coarse, fine) for coarse, fine in pairwise(self.levels)))

    def stability(self, level: int) -> np.ndarray | None:
        """NaN for a cluster that has none, and None if no cluster has one."""
        known = self.stabilities[level].values if self.stabilities else None
        return None if known is None or np.isnan(known).all() else known

    def stability_of(self, level: int, cluster: int) -> float | None:
        known = self.stabilities[level].values if self.stabilities else None
        return None if known is None or np.isnan(known[cluster]) else float(known[cluster])

    def children(self, level: int) -> list[list[int]]:
        """For each cluster of a level, those of the next finer one inside it, the largest first."""
        children: list[list[int]] = [[] for _ in range(self.levels[level].cluster_count + 1)]
        for child, parent in enumerate(self.parents[level + 1].tolist() if level + 1 < len(self.levels) else ()):
            children[parent].append(child)
        return children[:-1]

    def recurrences(self, level: int, cluster: int) -> list[tuple[int, int]]:
        """The (level, number) of each cluster that has the very same documents as this one, itself included."""
        own = self.levels[level]
        rows = own.row[own.cluster == cluster]
        candidates = ((at, int(each.labels[rows[0]])) for at, each in enumerate(self.levels) if at != level)
        same = [
            (at, number)
            for at, number in candidates
            if np.array_equal(self.levels[at].row[self.levels[at].cluster == number], rows)
        ]
        return [(level, cluster), *same]

    @cached_property
    def clusters(self) -> list[Cluster]:
        """Those of the chosen level."""
        copy = replace(self)  # So that the clusters and this object hold no cycle.
        children = cache(partial(copy.children, self.chosen))

        def relations(number: int) -> dict[str, Any]:
            return {
                "level": copy.chosen,
                "parent": lambda: None if (parent := int(copy.parents[copy.chosen][number])) < 0 else parent,
                "children": lambda: children()[number],
                "stability": partial(copy.stability_of, copy.chosen, number),
            }

        return self.clustering.clusters_with(relations)

    def evaluate(self) -> None:
        """Work out every deferred stability now, which frees the ensemble behind them."""
        for each in self.stabilities:
            each.evaluate()

    def choose_for(self, cluster: Any, level: int | None = None) -> "Hierarchy":
        """At the level that a `Cluster` is of. A mere number is of this `level`, or else of the chosen one."""
        own = getattr(cluster, "level", None)
        if own is not None and level not in (None, own):
            raise InputError(f"Cluster {cluster.id} is of level {own}, not of level {level}.")
        return self.choose(next(each for each in (own, level, self.chosen) if each is not None))

    def choose(self, level: int) -> "Hierarchy":
        if level not in range(len(self.levels)):
            raise InputError(f"There is no level {level}; the levels run from 0 to {len(self.levels) - 1}.")
        return replace(self, chosen=int(level))

    def map(self, change: Callable[[int, Clustering], Clustering]) -> "Hierarchy":
        """With `change(level, clustering)` in the place of each level."""
        return replace(self, levels=tuple(change(level, each) for level, each in enumerate(self.levels)))


def _parents(coarse: Clustering, fine: Clustering) -> np.ndarray:
    shared = (fine.matrix @ coarse.matrix.T).sorted_indices().tocoo()
    return np.append(shared.col, -1)[best_in_each(shared.row, shared.data, fine.cluster_count)]
