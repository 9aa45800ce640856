"""Expected density (Stein, Meyer zu Eissen and Wissbrock, 2003).

w(G)  = |V| + the sum of the edge weights
theta = ln w(G) / ln |V|
rho   = the mean, weighted by |V_i|, of w(G_i) / |V_i|^theta over the subgraphs G_i that the clusters induce
"""

import numpy as np

from graphclust.measures import contextual_measure
from graphclust.measures.context import ScoringContext, memoized
from graphclust.measures.groups import ratio
from graphclust.measures.points import Points
from graphclust.measures.sums import similarities
from graphclust.model.errors import UndefinedMeasure
from graphclust.model.graph import Graph

_BASELINE = "1 for one cluster, and for all singletons"


@memoized
def _densities(evidence: Graph | Points, context: ScoringContext) -> np.ndarray:
    """For each group, its weight over that which a subgraph of its size is expected to have."""
    groups, count = context.groups, context.clustering.items.vertex_count
    if isinstance(evidence, Points) and evidence.has_negatives:
        raise UndefinedMeasure("The vectors have negative entries, so their cosines are not the weights of a graph.")
    summed = similarities(evidence, groups, context)
    theta = np.log(count + summed.degree.sum() / 2) / np.log(count) if count > 1 else 1.0
    return ratio(groups.sizes + groups.totals(summed.inside) / 2, groups.sizes**theta)


def _per_cluster(evidence: Graph | Points, context: ScoringContext) -> np.ndarray:
    return _densities(evidence, context)[: context.clustering.cluster_count]


@contextual_measure("expected_density", baseline=_BASELINE, per_cluster=_per_cluster)
def expected_density(graph: Graph, context: ScoringContext) -> float:
    """How much denser the clusters are than the graph as a whole leads one to expect.

    Values from different graphs do not compare, and the true classes can score below 1.
    """
    return context.groups.mean(_densities(graph, context))


@contextual_measure("expected_density_complete", needs="vectors", baseline=_BASELINE, per_cluster=_per_cluster)
def expected_density_complete(vectors: Points, context: ScoringContext) -> float:
    """Expected density on the complete graph of all cosines, which is never built."""
    return context.groups.mean(_densities(vectors, context))
