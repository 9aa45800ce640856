"""Vectors as the geometric measures see them, and their products a block at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from graphclust.model.clustering import Clustering
from graphclust.model.coerce import ClusteringLike
from graphclust.model.errors import InputError
from graphclust.model.items import Items
from graphclust.model.ragged import blocks_of, tally
from graphclust.runtime.kernels import in_parallel, kernel

Matrix = Any  # a float64 ndarray, or a csr_array with float64 data and int32 indices
Outcome = TypeVar("Outcome")

_BLOCK_CELLS = 250_000
_DENSE_GAIN = 4
# Stored vectors are float32, so a cosine, or a length relative to another, is known no better than this.
ROUNDING = 1e-6


@dataclass(frozen=True, eq=False)
class Points:
    """`matrix` has a row for each vertex of `items`."""

    items: Items
    matrix: Matrix

    @classmethod
    def of(cls, items: Items, matrix: Any) -> "Points":
        if not sparse.issparse(matrix):
            return cls(items, np.ascontiguousarray(matrix, np.float64))
        entries = (matrix.data.astype(np.float64), matrix.indices.astype(np.int32, copy=False), matrix.indptr)
        return cls(items, sparse.csr_array(entries, shape=matrix.shape))

    @cached_property
    def squares(self) -> np.ndarray:
        """Each row's squared length."""
        return row_squares(self.matrix)

    @cached_property
    def summed_products(self) -> np.ndarray:
        """Each row's product with the sum of all rows."""
        return self.matrix @ (np.ones(self.matrix.shape[0]) @ self.matrix)

    @cached_property
    def has_negatives(self) -> bool:
        return bool(((self.matrix.data if sparse.issparse(self.matrix) else self.matrix) < 0).any())

    @cached_property
    def _is_unit(self) -> bool:
        return bool(np.all((self.squares == 0) | (abs(self.squares - 1) < ROUNDING)))

    @property
    def unit(self) -> "Points":
        """For cosines. A row of zeros stays, and has the cosine 0 with every other."""
        if self._is_unit:
            return self
        return Points.of(self.items, scaled_rows(self.matrix, np.where(self.squares, self.squares, 1) ** -0.5))

    @property
    def centred(self) -> "Points":
        """For distances, which are taken from products and would drown in a large common offset."""
        if sparse.issparse(self.matrix):
            return self
        return Points(self.items, self.matrix - self.matrix.mean(axis=0))


def holds_vectors(given: Any) -> bool:
    """Where a measure takes either: a square matrix is a graph if it is symmetric or has an empty diagonal."""
    if not (sparse.issparse(given) or isinstance(given, np.ndarray)):
        return isinstance(given, Points | list | tuple) or hasattr(given, "to_numpy")
    if given.ndim != 2 or given.shape[0] != given.shape[1]:
        return True
    entries = sparse.csr_array(given, dtype=np.float64)
    return bool(entries.diagonal().any() and abs(entries - entries.T).max() > ROUNDING * abs(entries).max())


def as_points(given: Any, clustering: ClusteringLike) -> Points:
    """A user's matrix, with a row for each document in input order."""
    if isinstance(given, Points):
        return given
    try:
        matrix = sparse.csr_array(given, copy=True) if sparse.issparse(given) else np.asarray(given, np.float64)
    except (TypeError, ValueError):
        matrix = np.empty(0)
    if matrix.ndim != 2 or not matrix.shape[0]:
        raise InputError(f"Expected a matrix of numbers with a row for each document, not this {type(given).__name__}.")
    if isinstance(matrix, sparse.csr_array):
        matrix.sum_duplicates()
    found = getattr(clustering, "clustering", clustering)
    names = found.items.names if isinstance(found, Clustering) else range(matrix.shape[0])
    if len(names) != matrix.shape[0]:
        raise InputError(f"There are {matrix.shape[0]:,} vectors for {len(names):,} documents; give one for each.")
    points = Points.of(Items.distinct(names), matrix)
    for row in np.flatnonzero(~np.isfinite(points.squares))[:1]:
        raise InputError(f"Row {row} of the vectors holds a value that is not a finite number.")
    return points


def row_squares(matrix: Matrix) -> np.ndarray:
    if not sparse.issparse(matrix):
        return np.einsum("ij,ij->i", matrix, matrix)
    squares = np.zeros(matrix.shape[0])
    for rows in blocks_of(matrix.indptr):
        indptr = matrix.indptr[rows.start : rows.stop + 1]
        filled = np.diff(indptr) > 0
        squares[rows][filled] = np.add.reduceat(
            np.square(matrix.data[indptr[0] : indptr[-1]]), indptr[:-1][filled] - indptr[0]
        )
    return squares


def scaled_rows(matrix: Matrix, factors: np.ndarray) -> Matrix:
    if not sparse.issparse(matrix):
        return matrix * factors[:, None]
    data = matrix.data * np.repeat(factors, np.diff(matrix.indptr))
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def flat(matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(indptr, indices, data) in one set of types, so that a kernel is compiled once."""
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False).view(np.uint32), matrix.data


def distances(products: np.ndarray, squares: np.ndarray, other_squares: np.ndarray) -> np.ndarray:
    """Euclidean distances from dot products. Those that are only rounding become 0."""
    scale = squares + other_squares
    squared = scale - 2 * products
    return np.sqrt(squared * (squared > 1e-13 * scale) + 0.0)


class Products:
    """Dot products with the rows of one matrix. Callers ask for blocks, so the whole table never exists."""

    def __init__(self, others: Matrix):
        self.count = others.shape[0]
        if not sparse.issparse(others):
            self._dense = others.T
            return
        # A term that many rows hold gets a dense row, which the processor adds several numbers at a time.
        by_term = others.tocsc()
        holders = np.diff(by_term.indptr)
        is_common = holders * _DENSE_GAIN > self.count + _DENSE_GAIN
        self._sparse, self._dense = flat(by_term), np.ascontiguousarray(by_term[:, is_common].T.toarray())
        self._slot = np.where(is_common, np.cumsum(is_common) - 1, -1)
        self._term_steps = np.minimum(holders, self.count / _DENSE_GAIN)

    def steps(self, matrix: Matrix) -> float:
        """Roughly what all the products with `matrix` cost."""
        cells = matrix.shape[0] * self.count
        if not sparse.issparse(matrix):
            return cells * matrix.shape[1] / 8
        return 4 * cells + 2 * float(self._term_steps @ tally(matrix.indices, matrix.shape[1]))

    def blocks(self, rows: np.ndarray) -> list[np.ndarray]:
        height = max(_BLOCK_CELLS // self.count, 16)
        return [rows[start : start + height] for start in range(0, len(rows), height)]

    def of(self, matrix: Matrix, rows: np.ndarray) -> np.ndarray:
        if not sparse.issparse(matrix):
            return matrix[rows] @ self._dense
        table = np.zeros((len(rows), self.count))
        _add_products(rows.astype(np.int64), *flat(matrix), *self._sparse, self._slot, self._dense, table)
        return table

    def each_block(
        self, matrix: Matrix, rows: np.ndarray, reduce: Callable[[np.ndarray, np.ndarray], Outcome]
    ) -> list[Outcome]:
        """`reduce(some rows, their products)` for each block, in order."""
        return in_parallel(lambda some: reduce(some, self.of(matrix, some)), self.blocks(rows))


@kernel
def _add_products(
    rows: np.ndarray,
    indptr: np.ndarray,
    terms: np.ndarray,
    weights: np.ndarray,
    term_starts: np.ndarray,
    holders: np.ndarray,
    held: np.ndarray,
    slot: np.ndarray,
    dense: np.ndarray,
    table: np.ndarray,
) -> None:
    for index in range(len(rows)):
        for entry in range(np.uint64(indptr[rows[index]]), np.uint64(indptr[rows[index] + 1])):
            term, weight = terms[entry], weights[entry]
            if slot[term] >= 0:
                common = np.uint64(slot[term])
                for column in range(table.shape[1]):
                    table[index, column] += weight * dense[common, column]
            else:
                for other in range(np.uint64(term_starts[term]), np.uint64(term_starts[term + 1])):
                    table[index, holders[other]] += weight * held[other]
