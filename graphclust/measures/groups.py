"""Memberships as the measures see them: whatever is unassigned stands alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from graphclust.model.clustering import Clustering
from graphclust.model.errors import UndefinedMeasure
from graphclust.model.ragged import offsets_of


@dataclass(frozen=True, eq=False)
class Groups:
    """Memberships sorted by group. Group i is cluster i, which may be empty here; the singletons come last."""

    group: np.ndarray
    member: np.ndarray
    labels: np.ndarray  # each member's primary group
    sizes: np.ndarray
    cluster_count: int

    @classmethod
    def of(cls, cluster: np.ndarray, member: np.ndarray, labels: np.ndarray, cluster_count: int) -> "Groups":
        """From sorted memberships, and primary labels with -1 for the unassigned."""
        labels, alone = labels.astype(np.int64), np.flatnonzero(labels < 0)
        labels[alone] = cluster_count + np.arange(len(alone))
        group = np.concatenate([cluster, labels[alone]])
        sizes = np.bincount(group, minlength=cluster_count)
        return cls(group, np.concatenate([member, alone]), labels, sizes, cluster_count)

    @property
    def count(self) -> int:
        return len(self.sizes)

    @property
    def overlap(self) -> bool:
        return len(self.member) > len(self.labels)

    @cached_property
    def starts(self) -> np.ndarray:
        return offsets_of(self.sizes)

    @cached_property
    def is_primary(self) -> np.ndarray:
        return self.labels[self.member] == self.group

    @cached_property
    def _primaries(self) -> "Groups":
        sizes = np.bincount(self.labels, minlength=self.count)
        return Groups(self.group[self.is_primary], self.member[self.is_primary], self.labels, sizes, self.cluster_count)

    @property
    def partition(self) -> "Groups":
        """Each member in its primary group alone."""
        return self._primaries if self.overlap else self

    @cached_property
    def matrix(self) -> sparse.csr_array:
        return sparse.csr_array((np.ones(len(self.member)), self.member, self.starts), (self.count, len(self.labels)))

    def totals(self, values: np.ndarray) -> np.ndarray:
        """From a value for each membership, their sum in each group."""
        return np.bincount(self.group, values, self.count)

    def mean(self, values: np.ndarray) -> float:
        """From a value for each group, their mean weighted by size. A group whose value is NaN is left out."""
        defined = ~np.isnan(values)
        return float((values * self.sizes)[defined].sum() / self.sizes[defined].sum())

    def cluster_means(self, values: np.ndarray) -> np.ndarray:
        """From a value for each member, their mean in each cluster."""
        return ratio(self.totals(values[self.member]), self.sizes)[: self.cluster_count]

    def by_member(self, values: np.ndarray) -> np.ndarray:
        """From a value for each membership, that of each member's primary one."""
        ordered = np.empty(len(self.labels))
        ordered[self.member[self.is_primary]] = values[self.is_primary]
        return ordered

    def need_two(self) -> None:
        if np.count_nonzero(self.sizes) < 2:
            raise UndefinedMeasure("It takes at least two clusters.")


def vertex_groups(clustering: Clustering) -> Groups:
    if not clustering.items.vertex_count:
        raise UndefinedMeasure("The graph has no vertices.")
    members, count = clustering.vertex_matrix, clustering.cluster_count
    cluster = np.repeat(np.arange(count), np.diff(members.indptr))
    return Groups.of(cluster, members.indices, clustering.vertex_labels, count)


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """NaN where there is nothing to divide by."""
    return above / np.where(below > 0, below, np.nan)
