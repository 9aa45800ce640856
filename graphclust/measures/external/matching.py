"""Purity and accuracy: how many documents are right once each cluster stands for a class."""

import numpy as np
from scipy import sparse

from graphclust.measures import contextual_measure
from graphclust.measures.context import ScoringContext
from graphclust.measures.external.contingency import Contingency, contingency, primary_contingency
from graphclust.measures.groups import ratio
from graphclust.model.clustering import Clustering
from graphclust.model.ragged import best_in_each

_LARGEST_CLASS = "the share of the largest class, for one cluster"


def _purities(table: Contingency) -> np.ndarray:
    largest = np.zeros(table.clusters.count)
    np.maximum.at(largest, table.cluster, table.count.astype(np.float64))
    return ratio(largest, table.clusters.sizes)


@contextual_measure(
    "purity",
    needs="classes",
    baseline=f"{_LARGEST_CLASS}; 1 for all singletons",
    per_cluster=lambda classes, context: _purities(contingency(classes, context))[: context.clustering.cluster_count],
)
def purity(classes: Clustering, context: ScoringContext) -> float:
    """The share of a cluster's documents that are of its commonest class, averaged over the clusters by size."""
    table = contingency(classes, context)
    return table.clusters.mean(_purities(table))


@contextual_measure("accuracy", needs="classes", baseline=_LARGEST_CLASS)
def accuracy(classes: Clustering, context: ScoringContext) -> float:
    """The share of the documents that are right under the best one-to-one matching of clusters to classes."""
    table = primary_contingency(classes, context)
    best = best_in_each(table.of_class, table.count, table.classes.count)
    best = best[best >= 0]
    uncontested = np.bincount(table.cluster[best]).max() == 1
    return (table.count[best].sum() if uncontested else _most_matched(table)) / len(table.labelled)


def _most_matched(table: Contingency) -> float:
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # Each class may also take a spare cluster of its own, so a full matching exists. No weight may be 0.
    spare, width = np.arange(table.classes.count), table.clusters.count
    cells = (np.concatenate([table.of_class, spare]), np.concatenate([table.cluster, width + spare]))
    weights = sparse.csr_array((np.concatenate([table.count + 1.0, np.ones(len(spare))]), cells))
    return weights[min_weight_full_bipartite_matching(weights, maximize=True)].sum() - len(spare)
