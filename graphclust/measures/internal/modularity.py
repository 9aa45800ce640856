"""Modularity (Newman and Girvan, 2004), with the resolution of Reichardt and Bornholdt (2006)."""

import numpy as np

from graphclust.measures import contextual_measure
from graphclust.measures.context import ScoringContext
from graphclust.measures.sums import similarities
from graphclust.model.errors import UndefinedMeasure
from graphclust.model.graph import Graph
from graphclust.model.parameters import Parameter

_RESOLUTION = Parameter("resolution", float, "The weight of the chance term.", default=1.0, minimum=0)


def _contributions(graph: Graph, context: ScoringContext, resolution: float) -> np.ndarray:
    if not graph.edge_count:
        raise UndefinedMeasure("The graph has no edges.")
    groups = context.groups.partition
    summed = similarities(graph, groups, context)
    whole = summed.degree.sum()
    chance = (groups.totals(summed.degree[groups.member]) / whole) ** 2
    return groups.totals(summed.inside) / whole - _RESOLUTION.check(resolution) * chance


def _per_cluster(graph: Graph, context: ScoringContext, resolution: float = 1.0) -> np.ndarray:
    return _contributions(graph, context, resolution)[: context.clustering.cluster_count]


@contextual_measure("modularity", baseline="0 for one cluster", per_cluster=_per_cluster)
def modularity(graph: Graph, context: ScoringContext, resolution: float = 1.0) -> float:
    """The share of the edge weight that lies inside clusters, less the share that chance would put there."""
    return _contributions(graph, context, resolution).sum()
