"""Hartigan's method for k-means: move one row at a time to the cluster where it improves the objective most.

Both objectives depend only on each cluster's size n and on the sum s of its rows. Spherical k-means raises the
total of |s|, which is the sum of the cosines with the centres. Euclidean k-means raises the total of |s|^2 / n,
which lowers the sum of squared distances by as much.

Lloyd's method compares a row with a centre that the row is part of. On sparse vectors that pull is strong enough
to hold most rows where they started. Here a row is taken out of its cluster before the clusters are compared.
"""

from functools import partial

import numpy as np
from scipy import sparse

from graphclust.model.errors import InputError
from graphclust.runtime.kernels import inlined_kernel, kernel

_MAX_PASSES = 300
_MAX_RESTARTS = 10
_RESTART_BUDGET = 40_000  # Small inputs, where a start matters most, get several and keep the best.
_MAX_BYTES = 4e9
_MIN_MOVED = 1e-3  # A pass that moves less than this share of the rows is the last.


def partition(rows: sparse.csr_array, copies: np.ndarray, k: int, spherical: bool, seed: int) -> np.ndarray:
    """A label for each row, which counts `copies` times and has unit length if `spherical`.

    There are k clusters, or one for each distinct row if those are fewer.
    """
    count, width = rows.shape
    k = min(k, count)
    if k <= 1:
        return np.zeros(count, np.int32)
    # Distances lose digits to catastrophic cancellation; cosines do not.
    dtype: np.dtype[np.floating] = np.dtype(np.float32) if spherical else np.dtype(np.float64)
    if k * width * dtype.itemsize > _MAX_BYTES:
        raise InputError(
            f"{k:,} centres of {width:,} columns would take {k * width * dtype.itemsize / 1e9:.1f} GB; "
            f"use a k of at most {int(_MAX_BYTES / width / dtype.itemsize):,}."
        )
    arrays = (rows.indptr.astype(np.uint64), rows.indices.astype(np.uint32), rows.data.astype(dtype, copy=False))
    squares, copies = _squared_lengths(*arrays), copies.astype(dtype)
    random, tolerance = np.random.default_rng(seed), 100 * float(np.finfo(dtype).eps)

    def attempt() -> tuple[float, np.ndarray]:
        seeds = _kmeans_plus_plus(rows, squares, k, random)
        labels = np.full(count, -1, np.int32)
        labels[seeds] = np.arange(len(seeds))
        sums = np.zeros((width, -(-len(seeds) // 4) * 4), dtype)  # Padded to whole fours.
        seed_rows = rows[seeds].tocoo()
        sums[seed_rows.col, seed_rows.row] = seed_rows.data * copies[seeds][seed_rows.row]
        sizes = copies[seeds].astype(np.float64)
        squared_sums = squares[seeds] * sizes**2
        move = partial(_move_rows, *arrays, squares, copies, labels, sums, squared_sums, sizes, spherical, tolerance)
        move(random.permutation(count))
        for _ in range(_MAX_PASSES):
            if move(np.arange(count)) < _MIN_MOVED * count:
                break
        return np.sum(np.sqrt(np.abs(squared_sums)) if spherical else squared_sums / sizes), labels

    attempts = np.clip(_RESTART_BUDGET // (rows.nnz + count * k), 1, _MAX_RESTARTS)
    return max((attempt() for _ in range(attempts)), key=lambda outcome: outcome[0])[1]


def _kmeans_plus_plus(rows: sparse.csr_array, squares: np.ndarray, k: int, random: np.random.Generator) -> np.ndarray:
    """k-means++ (Arthur and Vassilvitskii, 2007): draw each seed by its squared distance from the nearest so far."""
    rounding = 1e-6 if rows.dtype == np.float32 else 1e-14
    # Greedy k-means++, the best of several draws, helps dense rows. Sparse ones are all about equally far apart.
    draws = 2 + int(np.log(k)) if is_mostly_filled(rows) else 1

    def distances_from(row: int) -> np.ndarray:
        both = squares + squares[row]
        distances = both - 2 * (rows @ _dense(rows, row))
        distances[row] = 0
        return distances * (distances > rounding * both)

    seeds = [int(random.integers(len(squares)))]
    nearest = distances_from(seeds[0])
    while len(seeds) < k and nearest.any():
        running = np.cumsum(nearest)
        drawn = np.searchsorted(running, random.random(draws) * running[-1], side="right").tolist()
        options = [(row, np.minimum(nearest, distances_from(row))) for row in drawn]
        chosen, nearest = min(options, key=lambda option: option[1].sum())
        seeds.append(chosen)
    return np.array(seeds)


def is_mostly_filled(rows: sparse.csr_array) -> bool:
    return 2 * rows.nnz > rows.shape[0] * rows.shape[1]


def _dense(rows: sparse.csr_array, row: int) -> np.ndarray:
    entries = slice(rows.indptr[row], rows.indptr[row + 1])
    dense = np.zeros(rows.shape[1], rows.dtype)
    dense[rows.indices[entries]] = rows.data[entries]
    return dense


@kernel
def _squared_lengths(indptr: np.ndarray, columns: np.ndarray, values: np.ndarray) -> np.ndarray:
    squares = np.zeros(len(indptr) - 1)
    for row in range(len(squares)):
        for entry in range(indptr[row], indptr[row + 1]):
            squares[row] += np.float64(values[entry]) ** 2
    return squares


@inlined_kernel
def _objective(squared_sum: float, size: float, spherical: bool) -> float:
    return np.sqrt(max(squared_sum, 0.0)) if spherical else np.divide(squared_sum, size)


@kernel
def _move_rows(
    indptr: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    squares: np.ndarray,
    copies: np.ndarray,
    labels: np.ndarray,
    sums: np.ndarray,
    squared_sums: np.ndarray,
    sizes: np.ndarray,
    spherical: bool,
    tolerance: float,
    order: np.ndarray,
) -> int:
    """One pass, which also assigns the rows labelled -1. Returns how many moved."""
    k, moved = len(sizes), 0
    dots, gains, objective = np.zeros(sums.shape[1], sums.dtype), np.zeros(k), np.zeros(k)
    for cluster in range(k):
        objective[cluster] = _objective(squared_sums[cluster], sizes[cluster], spherical)
    for row in order:
        own, weight, square = labels[row], copies[row], squares[row] * copies[row] * copies[row]
        if own >= 0 and sizes[own] == weight:
            continue
        entries = range(indptr[row], indptr[row + 1])
        for first in range(0, k, 4):  # Register blocking: the totals of four clusters at a time.
            a = b = c = d = sums.dtype.type(0)
            for entry in entries:
                four, value = sums[columns[entry], first : first + 4], values[entry]
                a, b, c, d = a + value * four[0], b + value * four[1], c + value * four[2], d + value * four[3]
            dots[first], dots[first + 1] = weight * a, weight * b
            dots[first + 2], dots[first + 3] = weight * c, weight * d
        for cluster in range(k):
            joined = squared_sums[cluster] + 2 * dots[cluster] + square
            gains[cluster] = _objective(joined, sizes[cluster] + weight, spherical) - objective[cluster]

        best, best_gain, without = own, -np.inf, 0.0
        if own >= 0:
            without = squared_sums[own] - 2 * dots[own] + square
            loss = objective[own] - _objective(without, sizes[own] - weight, spherical)
            best_gain = loss + tolerance * weight * squares[row]
            gains[own] = -np.inf
        for cluster in range(k):
            if gains[cluster] > best_gain:
                best, best_gain = cluster, gains[cluster]
        if best == own:
            continue

        labels[row] = best
        moved += 1
        joined = squared_sums[best] + 2 * dots[best] + square
        for changed, squared_sum, change in ((np.int64(best), joined, weight), (np.int64(own), without, -weight)):
            if changed >= 0:
                squared_sums[changed], sizes[changed] = squared_sum, sizes[changed] + change
                objective[changed] = _objective(squared_sum, sizes[changed], spherical)
                for entry in entries:
                    sums[columns[entry], changed] += change * values[entry]
    return moved
