"""Nested clusterings of the same documents."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from graphclust.model.clustering import Clustering
from graphclust.model.errors import InputError
from graphclust.model.ragged import best_in_each


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Levels from coarse to fine, one of which is the answer. A flat clustering is a hierarchy of one level."""

    levels: tuple[Clustering, ...]
    chosen: int = 0

    @property
    def clustering(self) -> Clustering:
        return self.levels[self.chosen]

    @cached_property
    def parents(self) -> tuple[np.ndarray, ...]:
        """For each level, each cluster's parent: the cluster one level up that holds most of it, or -1."""
        roots = np.full(self.levels[0].cluster_count, -1)
        return (roots, *(_parents(coarse, fine) for coarse, fine in pairwise(self.levels)))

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
