"""Cohesion and coupling: mean similarities inside clusters, and across their borders.

Between vectors the similarity is the cosine. On a graph it is the weight, and 0 where there is no edge.
"""

import numpy as np

from graphclust.measures import Breakdown, measure
from graphclust.measures.groups import Groups, ratio, vertex_groups
from graphclust.measures.points import Points
from graphclust.measures.sums import similarities
from graphclust.model.clustering import Clustering
from graphclust.model.errors import UndefinedMeasure
from graphclust.model.graph import Graph


def _mean_similarities(evidence: Graph | Points, groups: Groups, outward: bool) -> np.ndarray:
    """For each membership, the mean with the rest of its group, or with everything outside it."""
    summed, size = similarities(evidence, groups), groups.sizes[groups.group]
    if outward:
        return ratio(summed.degree[groups.member] - summed.inside, len(groups.labels) - size)
    return ratio(summed.inside, size - 1)


def _of_groups(evidence: Graph | Points, groups: Groups, outward: bool) -> np.ndarray:
    return ratio(groups.totals(_mean_similarities(evidence, groups, outward)), groups.sizes)


def _breakdowns(outward: bool) -> tuple[Breakdown, Breakdown]:
    def per_cluster(evidence: Graph | Points, clustering: Clustering) -> np.ndarray:
        return _of_groups(evidence, vertex_groups(clustering), outward)[: clustering.cluster_count]

    def per_document(evidence: Graph | Points, clustering: Clustering) -> np.ndarray:
        groups = vertex_groups(clustering)
        return groups.by_member(_mean_similarities(evidence, groups, outward))[clustering.items.vertex]

    return per_cluster, per_document


_INWARD, _OUTWARD = _breakdowns(False), _breakdowns(True)


@measure(
    "cohesion",
    needs="similarity",
    baseline="the mean similarity of all pairs, for one cluster",
    per_cluster=_INWARD[0],
    per_document=_INWARD[1],
)
def cohesion(vectors_or_graph: Graph | Points, clustering: Clustering) -> float:
    """The mean similarity of the pairs inside a cluster, averaged over the clusters by size.

    A cluster of one has no pair, and is left out.
    """
    groups = vertex_groups(clustering)
    if groups.sizes.max() < 2:
        raise UndefinedMeasure("No cluster has two members.")
    return groups.mean(_of_groups(vectors_or_graph, groups, False))


@measure(
    "coupling",
    needs="similarity",
    better="lower",
    baseline="the mean similarity of all pairs, for all singletons",
    per_cluster=_OUTWARD[0],
    per_document=_OUTWARD[1],
)
def coupling(vectors_or_graph: Graph | Points, clustering: Clustering) -> float:
    """The mean similarity of the pairs with one end in a cluster, averaged over the clusters by size."""
    groups = vertex_groups(clustering)
    if np.isin(groups.sizes, (0, len(groups.labels))).all():
        raise UndefinedMeasure("Nothing lies outside any cluster.")
    return groups.mean(_of_groups(vectors_or_graph, groups, True))
