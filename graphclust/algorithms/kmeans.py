"""k-means, Euclidean (MacQueen, 1967) and spherical (Dhillon and Modha, 2001)."""

from typing import Any

import numpy as np
from scipy import sparse

from graphclust.algorithms import algorithm
from graphclust.algorithms.hartigan import is_mostly_filled, partition
from graphclust.algorithms.leiden import leiden
from graphclust.measures.representation import Representation
from graphclust.model.clustering import Clustering
from graphclust.model.errors import InputError
from graphclust.model.items import Items
from graphclust.model.parameters import SEED, K, Parameter
from graphclust.runtime.kernels import kernel
from graphclust.text.structure import mix
from graphclust.text.weights import unit_length

SPHERICAL = Parameter("spherical", bool, "Compare by cosine rather than by Euclidean distance.", default=True)

_ROWS_TO_CHOOSE_K = 3000


@algorithm("kmeans", K, SPHERICAL, SEED, takes=("representation",), reads_embeddings=True)
def kmeans_of_texts(
    collection: Representation, *, k: int | None = None, spherical: bool = True, seed: int = 0
) -> Clustering:
    """k clusters of vectors, each around its mean.

    With no k, it is the number of communities that Leiden finds in the default graph.
    """
    _refuse_too_many(k, collection.items, "texts")
    features = collection.features()
    settings, assigned = features.settings, ~features.blank
    if features.embeddings and settings.embed_weight:
        rows = mix(features.unit_vectors, sparse.csr_array(features.embeddings.points), settings.embed_weight)
    elif spherical or settings.structure_weight:
        rows = features.unit_vectors
    else:
        rows = features.weighted(settings.weighting)
    if k is None:
        communities = leiden(collection.graph(), seed=seed).vertex_labels
        k = int(np.count_nonzero(np.bincount(communities) > 1)) or len(communities)
    return _clustering(
        collection.items, assigned, partition(rows[assigned], np.ones(assigned.sum()), k, spherical, seed)
    )


def kmeans(vectors: Any, /, k: int | None = None, *, spherical: bool = True, seed: int = 0) -> Clustering:
    """Cluster the rows of a dense or sparse matrix. Members are row numbers.

    With no k, it is the one whose clusters have the best silhouette. A row of zeros has no direction, so the
    spherical form leaves it unassigned. For points in space, pass `spherical=False`.
    """
    k, spherical, seed = K.check(k), SPHERICAL.check(spherical), SEED.check(seed)
    rows = _as_matrix(vectors)
    items = _items_of(rows)
    _refuse_too_many(k, items, "rows")
    assigned = (np.diff(rows.indptr)[items.first_row] > 0) | (not spherical)
    rows, copies = rows[items.first_row[assigned]], items.copies[assigned]
    if spherical:
        rows = unit_length(rows)
    elif is_mostly_filled(rows):  # Far from the origin, distances would drown in rounding.
        rows = sparse.csr_array(rows.toarray() - rows.mean(axis=0))
    chosen = k or _k_by_silhouette(rows, copies, spherical, seed)
    return _clustering(
        items, assigned, partition(rows, copies, chosen, spherical, seed), spherical=spherical, seed=seed
    )


def _refuse_too_many(k: int | None, items: Items, what: str) -> None:
    if k is not None and k > items.vertex_count:
        raise InputError(f"k is {k:,}, which is more than the number of distinct {what}, {items.vertex_count:,}.")


def _clustering(items: Items, assigned: np.ndarray, found: np.ndarray, **parameters: Any) -> Clustering:
    labels = np.full(items.vertex_count, -1)
    labels[assigned] = found
    return Clustering.from_labels(items, labels, parameters={"k": int(found.max(initial=0)) + 1, **parameters})


def _as_matrix(vectors: Any) -> sparse.csr_array:
    try:
        rows = sparse.csr_array(vectors if sparse.issparse(vectors) else np.asarray(vectors), dtype=float, copy=True)
    except (TypeError, ValueError):
        rows = None
    if rows is None or rows.ndim != 2:
        raise InputError("kmeans takes a matrix of numbers, an item to a row; for texts use cluster(texts, 'kmeans').")
    rows.sum_duplicates()
    rows.eliminate_zeros()
    for entry in np.flatnonzero(~np.isfinite(rows.data))[:1]:
        row = np.searchsorted(rows.indptr, entry, side="right") - 1
        raise InputError(f"Row {row} holds {rows.data[entry]}, but every value must be a finite number.")
    return rows


def _items_of(rows: sparse.csr_array) -> Items:
    """A vertex for each distinct row, ordered by content, so that the order of the input cannot change the clusters."""
    distinct, vertex = np.unique(_hashes(rows.indptr, rows.indices, rows.data.view(np.uint64)), return_inverse=True)
    return Items(range(len(vertex)), vertex.astype(np.int32), len(distinct))


@kernel
def _hashes(indptr: np.ndarray, columns: np.ndarray, bits: np.ndarray) -> np.ndarray:
    """64 bits for each row, mixed as in SplitMix64. Among a million rows, two clash once in 37 million times."""
    hashes = np.zeros(len(indptr) - 1, np.uint64)
    for row in range(len(hashes)):
        for entry in range(indptr[row], indptr[row + 1]):
            mixed = np.uint64(columns[entry] + 1)
            for word in (np.uint64(0), bits[entry]):
                mixed ^= word
                mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
                mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
                mixed ^= mixed >> np.uint64(31)
            hashes[row] += mixed
    return hashes


def _k_by_silhouette(rows: sparse.csr_array, copies: np.ndarray, spherical: bool, seed: int) -> int:
    """Try every k from 2 to 12, then steps of a sixth up to the root of the number of rows, on a sample."""
    sample = np.sort(np.random.default_rng(seed).permutation(rows.shape[0])[:_ROWS_TO_CHOOSE_K])
    rows, copies = rows[sample], copies[sample]
    most = min(max(np.sqrt(len(sample)), 12), copies.sum() / 2)
    candidates = [2]
    while (following := candidates[-1] + max(candidates[-1] // 6, 1)) <= most:
        candidates.append(following)
    return max(candidates, key=lambda k: _squared_silhouette(rows, copies, partition(rows, copies, k, spherical, seed)))


def _squared_silhouette(rows: sparse.csr_array, copies: np.ndarray, labels: np.ndarray) -> float:
    """The silhouette under squared distance, which cluster sums give exactly. For unit rows it is the cosine one."""
    if not labels.any():
        return 0.0
    everyone = np.arange(len(labels))
    members = sparse.csr_array((copies.astype(float), (labels, everyone)))
    sizes, squares = members.sum(axis=1), rows.power(2).sum(axis=1)
    totals = np.outer(squares, sizes) + members @ squares - 2 * (rows @ (members @ rows).T).toarray()
    inside = totals[everyone, labels] / np.maximum(sizes[labels] - 1, 1)
    totals[everyone, labels] = np.inf
    outside = (totals / sizes).min(axis=1)
    return float(copies @ ((sizes[labels] > 1) * (outside - inside) / np.maximum(inside, outside)))
