"""The threshold that the star and clique methods use when they are given none."""

from decimal import ROUND_FLOOR, Context

import numpy as np
from scipy import sparse

from graphclust.graph.build import sampled_similarities

_MOST_EDGES = 5_000_000
_SAMPLED_SCORES = 4_000_000


def threshold_of_vectors(vectors: sparse.csr_array) -> float:
    similarities, edges_each = sampled_similarities(vectors, _SAMPLED_SCORES)
    return threshold_of(np.minimum(similarities, 1), vectors.shape[0], edges_each)


def threshold_of(similarities: np.ndarray, vertex_count: int, edges_each: float = 0.5) -> float:
    """The level at which a vertex has 2 sqrt(n) links on average, and at most n / 4. It is 0 if there are fewer.

    A star is one vertex's links, so this gives about sqrt(n) / 2 stars' worth of vertices.
    """
    degree = max(min(2 * np.sqrt(vertex_count), vertex_count / 4), 2)
    rank = max(int(min(degree * vertex_count / 2, _MOST_EDGES) / edges_each), 1) if len(similarities) else 1
    if rank > len(similarities):
        return 0.0
    exact = float(np.partition(similarities, -rank)[-rank])
    rounded = float(Context(prec=3, rounding=ROUND_FLOOR).create_decimal(repr(exact)))
    # Three digits read better, unless a crowd of similarities lies in between.
    if np.count_nonzero(similarities >= rounded) <= 1.1 * rank:
        return rounded
    # A crowd of ties that would not fit is left out whole.
    too_many = np.count_nonzero(similarities >= exact) * edges_each > 4 * _MOST_EDGES and edges_each > 0.5
    return min(exact + 1e-6, 1.0) if too_many else exact
