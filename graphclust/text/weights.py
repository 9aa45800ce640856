"""SMART term weights (Salton, 1971): term frequency, collection frequency and normalisation, a letter each."""

from itertools import product

import numpy as np
from scipy import sparse

from graphclust.model.ragged import blocks_of, tally
from graphclust.runtime.kernels import in_parallel

SMART_WEIGHTINGS = tuple(map("".join, product("nbmal", "nt", "nc")))
# The letter r is ours: the root of idf, so that a cosine counts a shared term's idf once rather than squared.
WEIGHTINGS = SMART_WEIGHTINGS + tuple(map("".join, product("nbmal", "r", "nc")))
DEFAULT_WEIGHTING = "lrc"


def inverse_document_frequency(counts: sparse.csr_array) -> np.ndarray:
    frequency = tally(counts.indices, counts.shape[1])
    return np.log(max(counts.shape[0], 1) / np.maximum(frequency, 1))


def weigh(
    counts: sparse.csr_array, weighting: str = DEFAULT_WEIGHTING, idf: np.ndarray | None = None
) -> sparse.csr_array:
    """Weighted vectors, as float32. Pass a collection's `idf` to weigh other texts in its terms."""
    term_frequency, collection_frequency, normalisation = tuple(weighting)
    if collection_frequency != "n":
        idf = inverse_document_frequency(counts) if idf is None else idf
        by_term = idf if collection_frequency == "t" else np.sqrt(idf)
    data = np.empty(counts.nnz, np.float32)

    def weigh_rows(rows: slice) -> None:
        indptr = counts.indptr[rows.start : rows.stop + 1]
        entries = slice(indptr[0], indptr[-1])
        weights = counts.data[entries].astype(np.float64)
        if term_frequency == "b":
            weights[:] = 1
        elif term_frequency == "l":
            weights = 1 + np.log(weights)
        elif term_frequency in "ma":
            weights /= _over_each_row(np.maximum, weights, indptr)
            if term_frequency == "a":
                weights = 0.5 + 0.5 * weights
        if collection_frequency != "n":
            weights *= by_term[counts.indices[entries]]
        data[entries] = _normalised(weights, indptr) if normalisation == "c" else weights

    in_parallel(weigh_rows, blocks_of(counts.indptr))
    vectors = _with_weights(counts, data)
    if not data.all():  # A term that every text has weighs nothing.
        vectors = vectors.copy()
        vectors.eliminate_zeros()
    return vectors


def unit_length(vectors: sparse.csr_array) -> sparse.csr_array:
    """Each row scaled to length 1, as float32. An empty row stays empty."""
    return _with_weights(vectors, _normalised(vectors.data, vectors.indptr))


def _normalised(weights: np.ndarray, indptr: np.ndarray) -> np.ndarray:
    norms = np.sqrt(_over_each_row(np.add, np.square(weights, dtype=np.float64), indptr))
    return weights / np.maximum(norms, np.finfo(np.float64).tiny)


def _over_each_row(operation: np.ufunc, values: np.ndarray, indptr: np.ndarray) -> np.ndarray:
    """For each entry, the sum or the maximum of its row."""
    lengths = indptr[1:] - indptr[:-1]
    filled = lengths > 0
    return np.repeat(operation.reduceat(values, indptr[:-1][filled] - indptr[0]), lengths[filled])


def _with_weights(vectors: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array(
        (weights.astype(np.float32, copy=False), vectors.indices, vectors.indptr), shape=vectors.shape
    )
