"""SMART term weights (Salton, 1971): term frequency, collection frequency and normalisation, a letter each."""

from itertools import product

import numpy as np
from scipy import sparse

SMART_WEIGHTINGS = tuple(map("".join, product("nbmal", "nt", "nc")))
# The letter r is ours: the root of idf, so that a cosine counts a shared term's idf once rather than squared.
WEIGHTINGS = SMART_WEIGHTINGS + tuple(map("".join, product("nbmal", "r", "nc")))
DEFAULT_WEIGHTING = "lrc"


def inverse_document_frequency(counts: sparse.csr_array) -> np.ndarray:
    frequency = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.log(max(counts.shape[0], 1) / np.maximum(frequency, 1))


def weigh(
    counts: sparse.csr_array, weighting: str = DEFAULT_WEIGHTING, idf: np.ndarray | None = None
) -> sparse.csr_array:
    """Weighted vectors, as float32. Pass a collection's `idf` to weigh other texts in its terms."""
    term_frequency, collection_frequency, normalisation = tuple(weighting)
    weights = counts.data.astype(np.float64)
    if term_frequency == "b":
        weights[:] = 1
    elif term_frequency == "l":
        weights = 1 + np.log(weights)
    elif term_frequency in "ma" and counts.nnz:
        weights /= np.repeat(counts.max(axis=1).toarray(), np.diff(counts.indptr))
        if term_frequency == "a":
            weights = 0.5 + 0.5 * weights
    if collection_frequency != "n":
        idf = inverse_document_frequency(counts) if idf is None else idf
        weights *= (idf if collection_frequency == "t" else np.sqrt(idf))[counts.indices]
    vectors = sparse.csr_array((weights, counts.indices.copy(), counts.indptr.copy()), shape=counts.shape)
    vectors.eliminate_zeros()
    return unit_length(vectors) if normalisation == "c" else _with_weights(vectors, vectors.data)


def unit_length(vectors: sparse.csr_array) -> sparse.csr_array:
    """Each row scaled to length 1, as float32. An empty row stays empty."""
    lengths = np.diff(vectors.indptr)
    filled = lengths > 0
    norms = np.sqrt(np.add.reduceat(np.square(vectors.data, dtype=np.float64), vectors.indptr[:-1][filled]))
    return _with_weights(vectors, vectors.data / np.repeat(norms, lengths[filled]))


def _with_weights(vectors: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((weights.astype(np.float32), vectors.indices, vectors.indptr), shape=vectors.shape)
