"""Cohesion and coupling: mean similarities inside clusters, and across their borders.

Between vectors the similarity is the cosine. On a graph it is the weight, and 0 where there is no edge.
"""

import numpy as np

from graphclust.measures import Breakdown, contextual_measure
from graphclust.measures.context import ScoringContext
from graphclust.measures.groups import ratio
from graphclust.measures.points import Points
from graphclust.measures.sums import similarities
from graphclust.model.errors import UndefinedMeasure
from graphclust.model.graph import Graph


def _mean_similarities(evidence: Graph | Points, outward: bool, context: ScoringContext) -> np.ndarray:
    """For each membership, the mean with the rest of its group, or with everything outside it."""
    groups = context.groups
    summed, size = similarities(evidence, groups, context), groups.sizes[groups.group]
    if outward:
        return ratio(summed.degree[groups.member] - summed.inside, len(groups.labels) - size)
    return ratio(summed.inside, size - 1)


def _of_groups(evidence: Graph | Points, outward: bool, context: ScoringContext) -> np.ndarray:
    return ratio(context.groups.totals(_mean_similarities(evidence, outward, context)), context.groups.sizes)


def _breakdowns(outward: bool) -> tuple[Breakdown, Breakdown]:
    def per_cluster(evidence: Graph | Points, context: ScoringContext) -> np.ndarray:
        return _of_groups(evidence, outward, context)[: context.clustering.cluster_count]

    def per_document(evidence: Graph | Points, context: ScoringContext) -> np.ndarray:
        groups = context.groups
        return groups.by_member(_mean_similarities(evidence, outward, context))[context.clustering.items.vertex]

    return per_cluster, per_document


_INWARD, _OUTWARD = _breakdowns(False), _breakdowns(True)


@contextual_measure(
    "cohesion",
    needs="similarity",
    baseline="the mean similarity of all pairs, for one cluster",
    per_cluster=_INWARD[0],
    per_document=_INWARD[1],
)
def cohesion(vectors_or_graph: Graph | Points, context: ScoringContext) -> float:
    """The mean similarity of the pairs inside a cluster, averaged over the clusters by size.

    A cluster of one has no pair, and is left out.
    """
    groups = context.groups
    if groups.sizes.max() < 2:
        raise UndefinedMeasure("No cluster has two members.")
    return groups.mean(_of_groups(vectors_or_graph, False, context))


@contextual_measure(
    "coupling",
    needs="similarity",
    better="lower",
    baseline="the mean similarity of all pairs, for all singletons",
    per_cluster=_OUTWARD[0],
    per_document=_OUTWARD[1],
)
def coupling(vectors_or_graph: Graph | Points, context: ScoringContext) -> float:
    """The mean similarity of the pairs with one end in a cluster, averaged over the clusters by size."""
    groups = context.groups
    if np.isin(groups.sizes, (0, len(groups.labels))).all():
        raise UndefinedMeasure("Nothing lies outside any cluster.")
    return groups.mean(_of_groups(vectors_or_graph, True, context))
