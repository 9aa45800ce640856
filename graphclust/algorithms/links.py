"""What Stars, Cliques, FullStar and BestStar share: the pairs that reach a threshold, and the order of the centres."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphclust.graph.rules import GraphRule
from graphclust.graph.thresholds import threshold_of
from graphclust.model.clustering import Clustering
from graphclust.model.errors import InputError
from graphclust.model.graph import Graph
from graphclust.model.parameters import Parameter
from graphclust.runtime.kernels import kernel

ORDER = Parameter(
    "order", str, "Take centres by falling weighted degree, or in the order of the input.", choices=("degree", "input")
)


ALL_LINKS = GraphRule(derives_threshold=True)


@dataclass(frozen=True, eq=False)
class Links:
    graph: Graph  # holds every pair that reaches the threshold, and perhaps more
    threshold: float
    adjacency: sparse.csr_array  # just those pairs
    order: np.ndarray  # the vertices, as they are offered to be centres

    @classmethod
    def of(cls, graph: Graph, threshold: float | None, order: str) -> "Links":
        graph, threshold = _complete(graph, threshold)
        adjacency = graph.adjacency
        if (adjacency.data < threshold).any():
            adjacency = adjacency.copy()
            adjacency.data *= adjacency.data >= threshold
            adjacency.eliminate_zeros()
        by_degree = np.argsort(-adjacency.sum(axis=1), kind="stable")
        return cls(graph, threshold, adjacency, by_degree if order == "degree" else graph.items.input_order)

    def full_stars(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(vertex, star, strength) for each centre and all its links. Earlier stars come first in the arrays.

        The strength is the similarity to the centre, on a scale where the centre has 1.
        """
        centres = self.order[_is_centre(self.adjacency.indptr, self.adjacency.indices, self.order)]
        rays = self.adjacency[centres].tocoo()
        return (
            np.concatenate([centres, rays.col]),
            np.concatenate([np.arange(len(centres)), rays.row]),
            np.concatenate([np.ones(len(centres)), rays.data / rays.data.max(initial=1)]),
        )

    def clustering(self, vertex: np.ndarray, cluster: np.ndarray, strength: np.ndarray | None = None) -> Clustering:
        return Clustering.from_vertices(
            self.graph.items, vertex, cluster, strength, graph=self.graph, parameters={"threshold": self.threshold}
        )


def _complete(graph: Graph, threshold: float | None) -> tuple[Graph, float]:
    """A threshold, and a graph that lacks no pair which reaches it."""
    known = graph.complete_from
    if threshold is None and known is not None:
        if known > 0 and graph.parameters.get("threshold") == known:
            threshold = known
        elif known == 0 or graph.at_threshold is None:
            threshold = max(known, threshold_of(graph.adjacency))
    if threshold is not None and known is not None and threshold >= known:
        return graph, threshold
    if graph.at_threshold is not None:
        graph = graph.at_threshold(threshold)
        return graph, graph.parameters["threshold"]
    below = "" if known is None else f" below a similarity of {known:.3g}"
    raise InputError(
        f"This method needs every pair that reaches its threshold, and the graph may lack some{below}; "
        "run it on the texts, or on graph.to_scipy() to take the edges as they are."
    )


@kernel
def _is_centre(indptr: np.ndarray, neighbors: np.ndarray, order: np.ndarray) -> np.ndarray:
    """For each position in the order, whether no earlier centre is linked to its vertex."""
    taken, is_centre = np.zeros(len(order), np.bool_), np.zeros(len(order), np.bool_)
    for position, vertex in enumerate(order):
        if not taken[vertex]:
            is_centre[position] = True
            for edge in range(indptr[vertex], indptr[vertex + 1]):
                taken[neighbors[edge]] = True
    return is_centre
