import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score, silhouette_score

import graphclust as gc
from graphclust.algorithms import hartigan
from graphclust.algorithms.kmeans import _squared_silhouette
from tests.examples import planted


def loss(points, labels, spherical):
    groups = [points[labels == label] for label in set(labels)]
    if spherical:
        return -sum(np.linalg.norm((g / np.linalg.norm(g, axis=1, keepdims=True)).sum(axis=0)) for g in groups)
    return sum(np.square(g - g.mean(axis=0)).sum() for g in groups)


@pytest.mark.parametrize("spherical", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_no_move_of_a_row_with_its_copies_improves_the_objective(spherical, seed):
    random = np.random.default_rng(seed)
    which = random.integers(40, size=70)
    points = random.normal(size=(40, 5))[which]
    labels = gc.kmeans(points, k=5, spherical=spherical, seed=seed).labels
    assert len(set(labels)) == 5
    moves = [np.where(which == row, label, labels) for row in set(which) for label in range(5)]
    assert min(loss(points, moved, spherical) for moved in moves) > loss(points, labels, spherical) - 1e-4


def test_iris_is_split_as_well_as_by_scikit_learns_best_of_ten():
    points = load_iris().data
    best = KMeans(3, n_init=10, random_state=0).fit(points).inertia_
    assert loss(points, gc.kmeans(points, 3, spherical=False).labels, False) == pytest.approx(best)


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("centers", [2, 5, 9])
def test_it_finds_how_many_blobs_there_are_wherever_they_lie(centers, offset):
    points, classes = make_blobs(400, 6, centers=centers, random_state=centers)
    found = gc.kmeans(points + offset, spherical=False)
    assert found.parameters["k"] == centers
    assert adjusted_rand_score(classes, found.labels) == 1


def test_the_silhouette_that_chooses_k_is_scikit_learns():
    random = np.random.default_rng(0)
    points, labels = random.normal(size=(50, 4)), np.append(random.integers(4, size=49), 4)
    ours = _squared_silhouette(sparse.csr_array(points), np.ones(50), labels) / 50
    assert ours == pytest.approx(silhouette_score(points, labels, metric="sqeuclidean"))


def test_the_form_and_order_of_the_rows_change_nothing():
    points = sparse.random_array((200, 50), density=0.1, rng=0).toarray()
    order = np.random.default_rng(0).permutation(200)
    labels = gc.kmeans(points, 6).labels
    for same in (points[order].tolist(), sparse.csc_matrix(points[order]), sparse.coo_array(points[order])):
        assert gc.kmeans(same, 6).labels.tolist() == labels[order].tolist()


def test_the_spherical_form_ignores_length_and_leaves_out_zero_rows():
    points = [[1, 0], [90, 1], [0, 1], [1, 90], [2, 80], [0, 0]]
    assert gc.kmeans(points, 2).labels.tolist() == [1, 1, 0, 0, 0, -1]
    assert gc.kmeans(points, 3, spherical=False).labels.tolist() == [0, 2, 0, 1, 1, 0]


@pytest.mark.parametrize("spherical", [False, True])
@pytest.mark.parametrize("k", [None, 1])
def test_too_few_rows(spherical, k):
    for count in range(k or 0, 4):
        assert gc.kmeans(np.ones((count, 2)), k, spherical=spherical).labels.tolist() == [0] * count
    with pytest.raises(gc.InputError, match="k is 9, which is more than the number of distinct rows, 3"):
        gc.kmeans(np.eye(3), 9, spherical=spherical)


@pytest.mark.parametrize("spherical", [False, True])
def test_on_texts_it_derives_and_records_k(spherical):
    texts, classes = planted(topics=5)
    result = gc.cluster(texts, "kmeans", spherical=spherical)
    assert result.parameters["k"] == 5
    assert gc.f_measure(classes, result) > 0.99
    assert len(gc.cluster(texts, "kmeans", k=7).clusters) == 7


@pytest.mark.parametrize(
    ("vectors", "message"),
    [(["a text", "another"], "for texts use"), ([1, 2, 3], "matrix"), ([[1, 2], [3, np.nan]], "Row 1 holds nan")],
)
def test_bad_input_is_named(vectors, message):
    with pytest.raises(gc.InputError, match=message):
        gc.kmeans(vectors, 2)


def test_centres_that_would_not_fit_in_memory_are_refused(monkeypatch):
    monkeypatch.setattr(hartigan, "_MAX_BYTES", 400)
    with pytest.raises(gc.InputError, match="k of at most 5"):
        gc.kmeans(np.eye(20), 6)
