"""Modularity (Newman and Girvan, 2004), with the resolution of Reichardt and Bornholdt (2006)."""

import numpy as np

from graphclust.measures import measure
from graphclust.measures.groups import vertex_groups
from graphclust.measures.sums import similarities
from graphclust.model.clustering import Clustering
from graphclust.model.errors import UndefinedMeasure
from graphclust.model.graph import Graph
from graphclust.model.parameters import Parameter

_RESOLUTION = Parameter("resolution", float, "The weight of the chance term.", default=1.0, minimum=0)


def _contributions(graph: Graph, clustering: Clustering, resolution: float) -> np.ndarray:
    if not graph.edge_count:
        raise UndefinedMeasure("The graph has no edges.")
    groups = vertex_groups(clustering).partition
    summed = similarities(graph, groups)
    whole = summed.degree.sum()
    chance = (groups.totals(summed.degree[groups.member]) / whole) ** 2
    return groups.totals(summed.inside) / whole - _RESOLUTION.check(resolution) * chance


def _per_cluster(graph: Graph, clustering: Clustering, resolution: float = 1.0) -> np.ndarray:
    return _contributions(graph, clustering, resolution)[: clustering.cluster_count]


@measure("modularity", baseline="0 for one cluster", per_cluster=_per_cluster)
def modularity(graph: Graph, clustering: Clustering, resolution: float = 1.0) -> float:
    """The share of the edge weight that lies inside clusters, less the share that chance would put there."""
    return _contributions(graph, clustering, resolution).sum()
