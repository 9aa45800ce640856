"""The rules by which unit vectors become a cosine similarity graph."""

import numpy as np
from scipy import sparse

from graphclust.graph.normalized import NormalizedGraph
from graphclust.model.errors import InputError
from graphclust.model.graph import Graph
from graphclust.model.items import Items
from graphclust.model.parameters import Parameter
from graphclust.neighbors.exact import pairs_at_least
from graphclust.neighbors.near_duplicates import NeighborLists

# Raise this when the same vectors would give other edges, so that stored graphs are not reused.
GRAPH_VERSION = 1
DEFAULT_NEIGHBORS = 30
MAX_EDGES = 100_000_000

THRESHOLD = Parameter("threshold", float, "Link the pairs that are at least this similar.", minimum=0)
GRAPH_OPTIONS = (
    Parameter(
        "neighbors",
        int,
        f"Link each text to its nearest so many ({DEFAULT_NEIGHBORS} by default).",
        minimum=1,
    ),
    Parameter("mutual", bool, "Keep a link only if each end is among the other's nearest.", default=False),
    THRESHOLD,
    Parameter(
        "expected_similarity",
        bool,
        "Link only the pairs that are more similar than each end is expected to be to any text.",
        default=False,
    ),
)

_ROUNDING = 1e-6  # Float32 sums leave the cosine of equal vectors this far from 1.
_BYTES_PER_EDGE = 80  # at the peak of building
_SAMPLED_SCORES = 20_000_000


def neighbor_graph(items: Items, lists: NeighborLists, mutual: bool = False, threshold: float | None = None) -> Graph:
    """The k-NN graph: the union of the neighbour lists or, if `mutual`, their intersection."""
    index, weights = lists.neighbors.index, _snapped(lists.neighbors.weight)
    listed = (index >= 0) & (weights >= np.float64(threshold or 0))
    source = np.repeat(np.arange(len(index), dtype=np.int32), listed.sum(axis=1))
    target, weight = index[listed], weights[listed]
    if mutual:
        directed = sparse.csr_array((weight, (source, target)), shape=(len(index), len(index)))
        both = directed.minimum(directed.T).tocoo()
        source, target, weight = both.row, both.col, both.data
    # A pair that was left out is no closer than the last entry of either list.
    bound = max(np.nextafter(float(weights[:, -1].max(initial=0)), 2), threshold or 0)
    return Graph.from_edges(
        items,
        np.concatenate([source, lists.duplicate], dtype=np.int32),
        np.concatenate([target, lists.representative]),
        np.concatenate([weight, lists.weight]),
        complete_from=None if len(lists.duplicate) or not lists.exact else float(bound),
    )


def threshold_graph(items: Items, vectors: sparse.csr_array, threshold: float) -> Graph:
    """Every pair whose cosine is positive and at least the threshold."""
    if threshold > 1:
        raise InputError(f"No cosine is above 1, so a threshold of {threshold:g} would link nothing.")
    _refuse_too_many_pairs(vectors, threshold)
    source, target, weight = pairs_at_least(vectors, threshold - _ROUNDING)
    weight = _snapped(weight)
    kept = weight >= np.float64(threshold)
    return Graph.from_edges(items, source[kept], target[kept], weight[kept], complete_from=threshold)


def mixed_graph(words: Graph, dense: Graph, dense_share: float) -> Graph:
    """Their weighted mean. Each is normalised first, since the two kinds of cosine are on different scales."""
    mean = (1 - dense_share) * NormalizedGraph.of(words).matrix + dense_share * NormalizedGraph.of(dense).matrix
    edges = mean.tocoo()
    kept = (edges.row < edges.col) & (edges.data > 0)
    return Graph.from_edges(words.items, edges.row[kept], edges.col[kept], edges.data[kept].astype(np.float32))


def refuse_too_many_neighbors(vertex_count: int, k: int) -> None:
    if k > DEFAULT_NEIGHBORS and vertex_count * min(k, vertex_count) > MAX_EDGES:
        raise InputError(
            f"{k:,} neighbours for each of {vertex_count:,} texts would pass the limit of {MAX_EDGES:,} edges; "
            f"use at most {max(MAX_EDGES // vertex_count, DEFAULT_NEIGHBORS):,}."
        )


def sampled_similarities(vectors: sparse.csr_array) -> tuple[np.ndarray, float]:
    """The positive cosines of evenly spaced vertices with all others, and how many edges each stands for."""
    rows = sampled_rows(vectors, _SAMPLED_SCORES)
    return rows.data, rows.shape[1] / max(rows.shape[0], 1) / 2


def sampled_rows(vectors: sparse.csr_array, pairs: int) -> sparse.coo_array:
    """Evenly spaced rows of the similarity matrix, with about so many pairs in all and without the diagonal."""
    count = vectors.shape[0]
    sample = np.unique(np.linspace(0, count - 1, min(count, max(pairs // max(count, 1), 50))).astype(int))
    scores = (vectors @ vectors[sample].T).tocoo()
    kept = scores.row != sample[scores.col]
    return sparse.coo_array((scores.data[kept], (scores.col[kept], scores.row[kept])), shape=(len(sample), count))


def _refuse_too_many_pairs(vectors: sparse.csr_array, threshold: float) -> None:
    if vectors.shape[0] ** 2 / 2 <= MAX_EDGES:
        return
    similarities, edges_each = sampled_similarities(vectors)
    edges = np.count_nonzero(similarities >= threshold) * edges_each
    if edges > MAX_EDGES:
        rank = int(MAX_EDGES / edges_each / 2)  # Half the limit, to allow for the error of the sample.
        enough = np.ceil(np.partition(similarities, -rank)[-rank] * 1000) / 1000
        raise InputError(
            f"A threshold of {threshold:g} would give about {edges / 1e6:,.0f} million edges "
            f"({edges * _BYTES_PER_EDGE / 1e9:,.0f} GB), and the limit is {MAX_EDGES / 1e6:,.0f} million; "
            f"a threshold of {enough:.3f} or more would do."
        )


def _snapped(cosines: np.ndarray) -> np.ndarray:
    return np.where(cosines > 1 - _ROUNDING, np.float32(1), cosines)
