"""Classes against clusters, on the documents that have a class."""

from dataclasses import dataclass

import numpy as np

from graphclust.measures.context import ScoringContext, memoized
from graphclust.measures.groups import Groups
from graphclust.model.clustering import Clustering
from graphclust.model.errors import UndefinedMeasure


@dataclass(frozen=True, eq=False)
class Contingency:
    """The cells that are not empty, sorted: class `of_class[i]` shares `count[i]` documents with `cluster[i]`."""

    labelled: np.ndarray  # the rows that the groups' members stand for
    classes: Groups
    clusters: Groups
    of_class: np.ndarray
    cluster: np.ndarray
    count: np.ndarray

    @property
    def overlap(self) -> bool:
        return self.classes.overlap or self.clusters.overlap

    @property
    def identical(self) -> bool:
        """Whether two partitions differ in nothing but their labels."""
        return len(self.count) == np.count_nonzero(self.classes.sizes) == np.count_nonzero(self.clusters.sizes)

    def by_row(self, values: np.ndarray, row_count: int) -> np.ndarray:
        """From a value for each labelled document, one for each row; NaN where it has no class."""
        by_row = np.full(row_count, np.nan)
        by_row[self.labelled] = values
        return by_row


@memoized
def contingency(classes: Clustering, context: ScoringContext) -> Contingency:
    """With every membership."""
    has_class = classes.labels >= 0
    if not has_class.any():
        raise UndefinedMeasure("No document has a reference class.")
    return _crossed(np.flatnonzero(has_class), _among(classes, has_class), _among(context.clustering, has_class))


@memoized
def primary_contingency(classes: Clustering, context: ScoringContext) -> Contingency:
    """With each document in one class and one cluster."""
    whole = contingency(classes, context)
    return _crossed(whole.labelled, whole.classes.partition, whole.clusters.partition) if whole.overlap else whole


def _among(clustering: Clustering, rows: np.ndarray) -> Groups:
    kept, index = rows[clustering.row], np.cumsum(rows) - 1
    members = index[clustering.row[kept]]
    return Groups.of(clustering.cluster[kept], members, clustering.labels[rows], clustering.cluster_count)


def _crossed(labelled: np.ndarray, classes: Groups, clusters: Groups) -> Contingency:
    if classes.overlap or clusters.overlap:
        cells = (classes.matrix @ clusters.matrix.T).sorted_indices().tocoo()
        return Contingency(labelled, classes, clusters, cells.row, cells.col, cells.data)
    pairs, count = np.unique(classes.labels * clusters.count + clusters.labels, return_counts=True)
    return Contingency(labelled, classes, clusters, pairs // clusters.count, pairs % clusters.count, count)
