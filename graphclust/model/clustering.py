"""Clusters as memberships, so that they may overlap and may leave items out."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from graphclust.model.deferred import Deferred, HasDeferred
from graphclust.model.errors import InputError, brief
from graphclust.model.items import Items
from graphclust.model.ragged import best_in_each, offsets_of, spans

if TYPE_CHECKING:
    from graphclust.model.graph import Graph
    from graphclust.model.hierarchy import Hierarchy


@dataclass(frozen=True)
class Description(HasDeferred):
    """What a cluster is about. The parts that are deferred are worked out when they are first read."""

    name: Deferred[str] = Deferred("")  # noqa: RUF009
    keywords: Deferred[tuple[str, ...]] = Deferred(())  # noqa: RUF009
    representatives: Deferred[tuple[int, ...]] = Deferred(())  # noqa: RUF009  rows, the most typical first
    score: float | None = None  # the algorithm's own rating of the cluster, if it has one
    summary: str | None = None  # a sentence from a namer
    named_by: str | None = None  # None if the name is built in; see model/names.py


@dataclass(frozen=True)
class Cluster(HasDeferred):
    """One cluster, in the user's ids. It iterates over its members, so `set(cluster)` works."""

    id: int
    name: str
    members: list[Hashable]
    score: float | None
    keywords: Deferred[list[str]] = Deferred(())  # type: ignore[arg-type]  # noqa: RUF009
    representatives: Deferred[list[Hashable]] = Deferred(())  # type: ignore[arg-type]  # noqa: RUF009
    parent: Deferred[int | None] = Deferred(None)  # noqa: RUF009  its id at the next coarser level
    children: Deferred[list[int]] = Deferred(list)  # type: ignore[arg-type]  # noqa: RUF009  at the next finer one
    stability: Deferred[float | None] = Deferred(None)  # noqa: RUF009  from 0 to 1
    level: int | None = None  # among those of its result
    summary: str | None = None  # a sentence from a namer
    named_by: str | None = None  # such as "user"; None if the name is built in

    def __repr__(self) -> str:
        return f"Cluster(id={self.id}, name={self.name!r}, keywords={self.keywords})"

    @property
    def size(self) -> int:
        return len(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.members)


def _keywords(about: Description) -> list[str]:
    return list(about.keywords)


def _representatives(about: Description, names: Sequence[Hashable]) -> list[Hashable]:
    return [names[row] for row in about.representatives]


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    """Memberships as three parallel arrays, sorted by cluster and then row. Cluster 0 is the largest.

    Make one with `from_labels`, `from_vertices` or `from_rows`, which number the clusters.
    """

    items: Items
    row: np.ndarray
    cluster: np.ndarray
    strength: np.ndarray
    descriptions: tuple[Description, ...] | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)  # the values that the algorithm derived
    graph: "Graph | None" = None  # the graph that was clustered
    hierarchy: "Hierarchy | None" = None  # from an algorithm that finds nested levels, of which this is the chosen one

    @classmethod
    def from_labels(
        cls, items: Items, labels: np.ndarray, strength: np.ndarray | None = None, **details: Any
    ) -> "Clustering":
        """From one label for each vertex; a negative label leaves it unassigned."""
        vertex = np.flatnonzero(labels >= 0)
        strength = None if strength is None else strength[vertex]
        return cls.from_vertices(items, vertex, labels[vertex], strength, **details)

    @classmethod
    def from_vertices(
        cls,
        items: Items,
        vertex: np.ndarray,
        cluster: np.ndarray,
        strength: np.ndarray | None = None,
        **details: Any,
    ) -> "Clustering":
        """From (vertex, cluster) pairs. Each copy of a vertex gets its memberships."""
        copies = items.copies[vertex]
        row = items.rows_by_vertex[spans(offsets_of(items.copies)[vertex], copies)]
        strength = None if strength is None else np.repeat(strength, copies)
        return cls.from_rows(items, row, np.repeat(cluster, copies), strength, **details)

    @classmethod
    def from_rows(
        cls,
        items: Items,
        row: np.ndarray,
        cluster: np.ndarray,
        strength: np.ndarray | None = None,
        descriptions: Sequence[Description] | None = None,
        **details: Any,
    ) -> "Clustering":
        """From distinct (row, cluster) pairs. `descriptions` is indexed by the cluster numbers as given."""
        row, cluster = np.asarray(row, np.int64), np.asarray(cluster, np.int64)
        sizes = np.bincount(cluster)
        first_vertex = np.full(len(sizes), items.vertex_count, np.int32)
        np.minimum.at(first_vertex, cluster, items.vertex[row])
        ranked = np.lexsort((first_vertex, -sizes))
        number = np.argsort(ranked)[cluster]
        order = np.argsort(number * len(items) + row)
        return cls(
            items,
            row[order].astype(np.int32),
            number[order].astype(np.int32),
            np.ones(len(row), np.float32) if strength is None else strength[order].astype(np.float32),
            None if descriptions is None else tuple(descriptions[c] for c in ranked[: np.count_nonzero(sizes)]),
            **details,
        )

    def __repr__(self) -> str:
        return f"Clustering({self.cluster_count} clusters of {len(self.items)} items)"

    @cached_property
    def sizes(self) -> np.ndarray:
        """Documents in each cluster."""
        return np.bincount(self.cluster)

    @property
    def cluster_count(self) -> int:
        return len(self.sizes)

    @property
    def names(self) -> list[str]:
        """Of the clusters, by number. Empty until they are described."""
        return [about.name for about in self.descriptions or ()]

    @cached_property
    def primary(self) -> np.ndarray:
        """For each row, the position of its strongest membership, or -1."""
        return best_in_each(self.row, self.strength, len(self.items))

    @cached_property
    def labels(self) -> np.ndarray:
        """Each row's primary cluster, in input order; -1 if it is unassigned."""
        return np.append(self.cluster, -1)[self.primary]

    @cached_property
    def vertex_labels(self) -> np.ndarray:
        """Each vertex's primary cluster. Where copies are split, the majority's."""
        labels, width = self.labels, self.cluster_count + 1
        if self.items.vertex_count == len(self.items):
            return labels[self.items.first_row]
        pairs, votes = np.unique(self.items.vertex * np.int64(width) + labels % width, return_counts=True)
        winner = pairs[best_in_each(pairs // width, votes, self.items.vertex_count)] % width
        return np.where(winner == self.cluster_count, -1, winner)

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """Clusters by rows, with a 1 for each membership."""
        shape = (self.cluster_count, len(self.items))
        return sparse.csr_array((np.ones(len(self.row)), self.row, offsets_of(self.sizes)), shape=shape)

    @cached_property
    def vertex_matrix(self) -> sparse.csr_array:
        """Clusters by vertices: a vertex is in its primary cluster, and in any that holds most of its copies."""
        vertex_count = self.items.vertex_count
        if vertex_count == len(self.items):
            vertex = np.sort(self.cluster * np.int64(vertex_count) + self.items.vertex[self.row]) % max(vertex_count, 1)
            shape = (self.cluster_count, vertex_count)
            return sparse.csr_array((np.ones(len(vertex)), vertex, offsets_of(self.sizes)), shape)
        pairs, votes = np.unique(
            self.cluster * np.int64(vertex_count) + self.items.vertex[self.row], return_counts=True
        )
        cluster, vertex = np.divmod(pairs, max(vertex_count, 1))
        kept = (2 * votes > self.items.copies[vertex]) | (self.vertex_labels[vertex] == cluster)
        offsets = offsets_of(np.bincount(cluster[kept], minlength=self.cluster_count))
        return sparse.csr_array((np.ones(offsets[-1]), vertex[kept], offsets), (self.cluster_count, vertex_count))

    @cached_property
    def clusters(self) -> list[Cluster]:
        return self.hierarchy.clusters if self.hierarchy else self.clusters_with(lambda number: {})

    def clusters_with(self, more: Callable[[int], Mapping[str, Any]]) -> list[Cluster]:
        names, rows, offsets = self.items.names, self.row.tolist(), offsets_of(self.sizes).tolist()
        descriptions = self.descriptions or [Description(f"Cluster {c}") for c in range(self.cluster_count)]
        return [
            Cluster(
                id=number,
                name=about.name,
                keywords=partial(_keywords, about),
                members=[names[row] for row in rows[offsets[number] : offsets[number + 1]]],
                representatives=partial(_representatives, about, names),
                score=about.score,
                summary=about.summary,
                named_by=about.named_by,
                **more(number),
            )
            for number, about in enumerate(descriptions)
        ]

    @property
    def unassigned(self) -> list[Hashable]:
        return [self.items.names[row] for row in np.flatnonzero(self.labels < 0).tolist()]

    def without(self, vertices: np.ndarray) -> "Clustering":
        """The same, with the vertices of a boolean mask unassigned."""
        kept = ~vertices[self.items.vertex[self.row]]
        return Clustering.from_rows(
            self.items, self.row[kept], self.cluster[kept], self.strength[kept], self.descriptions
        )

    def evaluate(self) -> None:
        """Work out every deferred description now, which frees what they would be made from."""
        for description in self.descriptions or ():
            description.evaluate()

    def number_of(self, cluster: Any) -> int:
        """A cluster's number, checked, from that or from the Cluster itself."""
        number = getattr(cluster, "id", cluster)
        if isinstance(number, bool) or not isinstance(number, Integral) or not 0 <= int(number) < self.cluster_count:
            raise InputError(f"There is no cluster {brief(cluster)}; they run from 0 to {self.cluster_count - 1}.")
        return int(number)
