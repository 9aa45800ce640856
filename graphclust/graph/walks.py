"""A graph on which label propagation neither shatters nor collapses, derived from a neighbour graph.

A neighbour graph fails MajorClust in two ways. Its edges are all local, so a tight knot of texts holds itself
together and never joins its topic. And its edges between topics weigh nearly as much as those inside, so one label
can flood it. Here edges reach as far as a short random walk, which opens the knots, and they weigh by how alike
longer walks from their two ends spread out (a diffusion similarity), which closes the borders.
"""

import numpy as np
from scipy import sparse

from graphclust.model.graph import Graph
from graphclust.runtime.kernels import kernel

WALKS_EACH = 20
_PROFILE_WIDTH = 32
_ROUNDING = 1e-5  # Profiles that deviate by less than this are all the same: the walks have mixed completely.


def walk_graph(graph: Graph, steps: int) -> Graph:
    """Link each vertex to where its walks end, by the squared correlation of their profiles at twice the steps.

    The graph must have an edge.
    """
    count = graph.vertex_count
    random = np.random.default_rng(0)
    pendant = _pendant(graph)
    transitions, degree = _transitions(graph.adjacency, pendant)

    start = np.repeat(np.arange(count, dtype=np.int32), WALKS_EACH)
    end, running = start.copy(), np.cumsum(transitions.data)
    for _ in range(steps):
        _step(transitions.indptr, transitions.indices, running, random.random(len(end)), end)
    profiles = _profiles(transitions.astype(np.float32), degree, 2 * steps, random)
    correlation = _dot_products(profiles, start, end)

    kept = (start != end) & (correlation > 0)
    ends = np.minimum(start, end)[kept], np.maximum(start, end)[kept]
    carried = (np.where(pendant, 1 / count**2, 1) / WALKS_EACH).astype(np.float32)[start[kept]]
    summed = sparse.csr_array((carried * correlation[kept] ** 2, ends), shape=(count, count)).tocoo()
    return Graph.from_edges(
        graph.items, summed.row, summed.col, summed.data, parameters={"walk_steps": steps}, complete_from=0.0
    )


def _pendant(graph: Graph) -> np.ndarray:
    """Pendant vertices, with one edge to a better linked one, as near-duplicates have to their representative.

    No walk enters them and their own weigh next to nothing, so that a group of them cannot outweigh its topic.
    """
    indptr, neighbors, _ = graph.arrays
    edge_counts = np.diff(indptr)
    pendant = edge_counts == 1
    pendant[pendant] = edge_counts[neighbors[indptr[:-1][pendant]]] > 1
    return pendant


def _transitions(adjacency: sparse.csr_array, pendant: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    """The transition matrix of a lazy random walk, and its stationary distribution up to a factor."""
    linked = np.diff(adjacency.indptr) > 0
    if pendant.any():
        adjacency = adjacency @ sparse.diags_array(1.0 - pendant)
    # Without self-loops the walk on a lone edge is periodic, and its two ends would never look alike.
    heaviest = adjacency.max(axis=1).toarray()
    transitions = (adjacency + sparse.diags_array(np.where(heaviest > 0, heaviest, 1) * ~pendant)).tocsr()
    degree = transitions.sum(axis=1)
    transitions.data /= np.repeat(degree, np.diff(transitions.indptr))
    return transitions, degree * (linked & ~pendant)


def _profiles(transitions: sparse.csr_array, degree: np.ndarray, steps: int, random: np.random.Generator) -> np.ndarray:
    """A random projection of each vertex's walk distribution less the stationary one, at unit length."""
    profiles = random.standard_normal((len(degree), _PROFILE_WIDTH), np.float32)
    profiles -= np.einsum("v,vc->c", degree / degree.sum(), profiles)
    for _ in range(steps):
        profiles = transitions @ profiles
    profiles[:, 0] = _ROUNDING
    return profiles / np.linalg.norm(profiles, axis=1, keepdims=True)


@kernel
def _step(indptr: np.ndarray, neighbors: np.ndarray, running: np.ndarray, draws: np.ndarray, at: np.ndarray) -> None:
    for walk in range(len(at)):
        # Inverse transform sampling. Each row adds up to 1, so the running total enters row v at v.
        edge, last, wanted = indptr[at[walk]], indptr[at[walk] + 1] - 1, at[walk] + draws[walk]
        while edge < last:
            middle = (edge + last) >> 1
            below = running[middle] < wanted
            edge, last = middle + 1 if below else edge, last if below else middle
        at[walk] = neighbors[edge]


@kernel
def _dot_products(rows: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    products = np.zeros(len(first), np.float32)
    for pair in range(len(first)):
        one, other, total = rows[first[pair]], rows[second[pair]], np.float32(0)
        for column in range(len(one)):
            total += one[column] * other[column]
        products[pair] = total
    return products
