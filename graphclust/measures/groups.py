"""Membership matrices as the measures see them: whatever is unassigned stands alone."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphclust.core.clustering import Clustering
from graphclust.core.coerce import ClusteringLike, as_pair
from graphclust.core.errors import UndefinedMeasure


def with_singletons(members: sparse.csr_array) -> sparse.csr_array:
    """The clusters' rows, then one more for each column that is in no cluster."""
    alone = np.flatnonzero(np.bincount(members.indices, minlength=members.shape[1]) == 0)
    indptr = np.concatenate([members.indptr, members.nnz + 1 + np.arange(len(alone))])
    indices = np.concatenate([members.indices, alone])
    return sparse.csr_array((np.ones(len(indices)), indices, indptr), shape=(len(indptr) - 1, members.shape[1]))


def sizes_of(members: sparse.csr_array) -> np.ndarray:
    return np.diff(members.indptr).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Classes and clusters, each by the documents that have a class."""

    reference: Clustering
    found: Clustering
    classes: sparse.csr_array
    clusters: sparse.csr_array  # row i is cluster i, perhaps empty; then the singletons

    @classmethod
    def of(cls, classes: ClusteringLike, clustering: ClusteringLike) -> "Comparison":
        reference, found = as_pair(classes, clustering)
        labelled = np.flatnonzero(reference.labels >= 0)
        if not len(labelled):
            raise UndefinedMeasure("No document has a reference class.")
        return cls(reference, found, reference.matrix[:, labelled], with_singletons(found.matrix[:, labelled]))

    @property
    def shared(self) -> sparse.coo_array:
        """How many documents each class shares with each cluster."""
        return (self.classes @ self.clusters.T).tocoo()
