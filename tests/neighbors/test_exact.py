import numpy as np
import pytest
from scipy import sparse

from graphclust.neighbors import exact as search


def whole_number_vectors(seed, count, terms, common):
    """Whole weights make sums exact and ties frequent, so brute force gives the one right answer."""
    random = np.random.default_rng(seed)
    share = np.r_[np.full(common, 0.4), np.full(terms - common, 3 / terms)]
    return (random.random((count, terms)) < share) * random.integers(1, 4, (count, terms)).astype(np.float32)


@pytest.fixture(autouse=True)
def small_tiles(monkeypatch):
    monkeypatch.setattr(search, "_TILE_WITH_DENSE_TERMS", 64)
    monkeypatch.setattr(search, "_TILE_WITHOUT", 128)


def best_by_brute_force(scores, k):
    index = np.argsort(-scores, axis=1, kind="stable")[:, :k]
    weight = np.take_along_axis(scores, index, axis=1)
    return np.where(weight > 0, index, -1), weight


@pytest.mark.parametrize("threads", ["1", "3"])
@pytest.mark.parametrize(("seed", "common", "k"), [(0, 0, 4), (1, 7, 10), (2, 13, 1), (3, 2, 500)])
def test_neighbours_equal_brute_force(seed, common, k, threads, monkeypatch):
    monkeypatch.setenv("GRAPHCLUST_THREADS", threads)
    dense = whole_number_vectors(seed, 300, 200, common)
    scores = dense @ dense.T
    np.fill_diagonal(scores, 0)
    found = search.nearest_neighbors(sparse.csr_array(dense), k)
    np.testing.assert_array_equal((found.index, found.weight), best_by_brute_force(scores, k))


@pytest.mark.parametrize("common", [0, 6])
def test_outside_queries_equal_brute_force(common):
    dense, queries = whole_number_vectors(4, 300, 400, common), whole_number_vectors(5, 40, 400, common)
    found = search.nearest_neighbors(sparse.csr_array(dense), 5, sparse.csr_array(queries))
    np.testing.assert_array_equal((found.index, found.weight), best_by_brute_force(queries @ dense.T, 5))


@pytest.mark.parametrize(("common", "threshold"), [(0, 0), (0, 4), (9, 12)])
def test_pairs_at_the_threshold_are_kept(common, threshold):
    dense = whole_number_vectors(6, 300, 200, common)
    scores = np.triu(dense @ dense.T, 1)
    source, target, weight = search.pairs_at_least(sparse.csr_array(dense), threshold)
    found = sparse.coo_array((weight, (source, target)), shape=scores.shape).toarray()
    np.testing.assert_array_equal(found, np.where(scores >= threshold, scores, 0))
