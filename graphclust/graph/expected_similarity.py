"""Sparsification by expected similarity (after Gollub and Stein, 2010).

A virtual document holds every term, at the harmonic mean of the term's mean and largest weight. A text's similarity
to it is what that text would share with any other by chance. An edge stays if it beats this at both of its ends.
"""

import numpy as np
from scipy import sparse

from graphclust.graph import build
from graphclust.model.errors import InputError
from graphclust.model.graph import Graph
from graphclust.model.items import Items
from graphclust.neighbors.exact import pairs_at_least


def expected_similarities(vectors: sparse.csr_array) -> np.ndarray:
    mean = np.bincount(vectors.indices, vectors.data, vectors.shape[1]) / max(vectors.shape[0], 1)
    largest = np.zeros(vectors.shape[1], vectors.dtype)
    np.maximum.at(largest, vectors.indices, vectors.data)
    return vectors @ np.divide(2 * mean * largest, mean + largest, out=np.zeros_like(mean), where=largest > 0)


def above_expected(graph: Graph, vectors: sparse.csr_array) -> Graph:
    """The edges of a cosine graph that beat the expected similarity."""
    return _sparsified(graph.items, *graph.edges, expected_similarities(vectors), graph.complete_from)


def all_above_expected(items: Items, vectors: sparse.csr_array) -> Graph:
    """Every pair that beats the expected similarity, found without listing the rest."""
    expected = expected_similarities(vectors)
    # A cosine above both of two levels is above their geometric mean. With rows scaled so, that is one threshold.
    root = np.sqrt(expected)
    weights = (vectors.data / np.repeat(root, np.diff(vectors.indptr))).astype(np.float32)
    scaled = sparse.csr_array((weights, vectors.indices, vectors.indptr), shape=vectors.shape)
    _refuse_too_many_pairs(scaled)
    source, target, score = pairs_at_least(scaled, 1 - 1e-5)
    cosine = np.minimum(score * root[source] * root[target], 1).astype(np.float32)
    return _sparsified(items, source, target, cosine, expected, 0.0)


def _sparsified(
    items: Items,
    source: np.ndarray,
    target: np.ndarray,
    weight: np.ndarray,
    expected: np.ndarray,
    complete_from: float | None,
) -> Graph:
    kept = weight > np.maximum(expected[source], expected[target])
    if complete_from is not None:
        complete_from = max(complete_from, float(np.nextafter(expected.max(initial=0), np.inf)))
    return Graph.from_edges(items, source[kept], target[kept], weight[kept], complete_from=complete_from)


def _refuse_too_many_pairs(scaled: sparse.csr_array) -> None:
    if scaled.shape[0] ** 2 / 2 <= build.MAX_EDGES:
        return
    scores, edges_each = build.sampled_similarities(scaled)
    edges = np.count_nonzero(scores >= 1) * edges_each
    if edges > build.MAX_EDGES:
        raise InputError(
            f"Expected similarity alone would give about {edges / 1e6:,.0f} million edges, and the limit is "
            f"{build.MAX_EDGES / 1e6:,.0f} million; give neighbors or a threshold with it."
        )
