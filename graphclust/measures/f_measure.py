"""The F-measure of a clustering against reference classes."""

import numpy as np

from graphclust.core.coerce import ClusteringLike
from graphclust.measures import measure
from graphclust.measures.groups import Comparison, sizes_of


@measure("f_measure", needs="classes", baseline="f_measure_baseline, the score of one cluster")
def f_measure(classes: ClusteringLike, clustering: ClusteringLike) -> float:
    """How well each class is matched by its best cluster, from 0 to 1, weighted by class size.

    Only the documents that have a class are scored.
    """
    compared = Comparison.of(classes, clustering)
    class_sizes, shared = sizes_of(compared.classes), compared.shared
    best = np.zeros(len(class_sizes))
    np.maximum.at(
        best,
        shared.row,
        2 * shared.data / (class_sizes[shared.row] + sizes_of(compared.clusters)[shared.col]),
    )
    return float(np.average(best, weights=class_sizes))


@measure("f_measure_baseline", needs="classes", better=None)
def f_measure_baseline(classes: ClusteringLike, clustering: ClusteringLike) -> float:
    """The F-measure of putting everything in one cluster. It is high when one class dominates."""
    members = Comparison.of(classes, clustering).classes
    sizes = sizes_of(members)
    return float(np.average(2 * sizes / (sizes + members.shape[1]), weights=sizes))
