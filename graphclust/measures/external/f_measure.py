"""The F-measure of a clustering against reference classes."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from graphclust.measures import contextual_measure
from graphclust.measures.context import ScoringContext
from graphclust.measures.external.contingency import Contingency, contingency
from graphclust.model.clustering import Clustering
from graphclust.model.coerce import ClusteringLike, as_pair, cluster_numbers
from graphclust.model.ragged import best_in_each


@dataclass(frozen=True)
class ClassMatch:
    """A reference class, and the cluster that matches it best."""

    label: Hashable
    size: int
    cluster: Hashable | None  # None: the best match is a document that is in no cluster
    precision: float
    recall: float
    f: float


@contextual_measure("f_measure", needs="classes", baseline="f_measure_baseline, the score of one cluster")
def f_measure(classes: Clustering, context: ScoringContext) -> float:
    """How well each class is matched by its best cluster, from 0 to 1, weighted by class size.

    Only the documents that have a class are scored. `class_matches` gives the figures for each class.
    """
    table = contingency(classes, context)
    f, best = _best_cells(table)
    return table.classes.mean(f[best])


@contextual_measure("f_measure_baseline", needs="classes", better=None)
def f_measure_baseline(classes: Clustering, context: ScoringContext) -> float:
    """The F-measure of putting everything in one cluster. It is high when one class dominates."""
    groups = contingency(classes, context).classes
    return groups.mean(2 * groups.sizes / (groups.sizes + len(groups.labels)))


def class_matches(classes: ClusteringLike, clustering: ClusteringLike) -> list[ClassMatch]:
    """Precision, recall and F of each class's best cluster, the largest class first."""
    reference, found = as_pair(classes, clustering)
    table = contingency(reference, ScoringContext(found))
    f, best = _best_cells(table)
    cluster_label = {number: label for label, number in cluster_numbers(clustering, found).items()}
    class_numbers = cluster_numbers(classes, reference)
    matches = []
    for label, number in sorted(class_numbers.items(), key=lambda pair: pair[1]):
        cell, size = best[number], int(table.classes.sizes[number])
        cluster, common = table.cluster[cell], float(table.count[cell])
        precision = common / int(table.clusters.sizes[cluster])
        matches.append(ClassMatch(label, size, cluster_label.get(cluster), precision, common / size, float(f[cell])))
    return matches


def _best_cells(table: Contingency) -> tuple[np.ndarray, np.ndarray]:
    """The F of each cell, and each class's best cell."""
    f = 2 * table.count / (table.classes.sizes[table.of_class] + table.clusters.sizes[table.cluster])
    return f, best_in_each(table.of_class, f, table.classes.count)
