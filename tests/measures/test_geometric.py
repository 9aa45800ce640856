from itertools import combinations, product

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist, pdist
from sklearn import metrics

import graphclust as gc

POINTS = np.array([(0, 0), (1, 0), (0, 2), (5, 5), (6, 5), (5, 8), (7, 7), (10, 0), (12, 1)])
LABELS = [0, 0, 0, 1, 1, 1, 1, 2, 2]
DUNN = [
    [1.843909, 2.419007, 1.913615],
    [3.130495, 4.106867, 3.248839],
    [2.498319, 3.277521, 2.592764],
    [2.459957, 3.227195, 2.552952],
    [2.479344, 3.252629, 2.573072],
    [2.720294, 3.568728, 2.823131],
]
FORMS = [np.asarray, sparse.csr_matrix, sparse.coo_array]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr("graphclust.measures.points._BLOCK_CELLS", 1)


def random_case(seed, signed=True):
    """Vectors with an empty row, labels with gaps, and the same labels with each unassigned row alone."""
    random = np.random.default_rng(seed)
    vectors = random.normal(size=(90, 12)) * (random.random((90, 12)) < 0.6)
    vectors[7] = 0
    labels = random.choice([-1, 0, 3, 4, 9], 90, p=[0.05, 0.1, 0.4, 0.2, 0.25])
    return vectors if signed else abs(vectors), labels, np.where(labels < 0, 100 + np.arange(90), labels)


@pytest.mark.parametrize("form", [*FORMS, lambda points: points + 1e7, np.ndarray.tolist])
def test_worked_values(form):
    found = [
        [gc.dunn(form(POINTS), LABELS, separation, diameter) for diameter in (1, 2, 3)] for separation in range(1, 7)
    ]
    assert np.array(found) == pytest.approx(np.array(DUNN), abs=1e-6)
    assert gc.dunn(form(POINTS), LABELS) == found[0][0]
    assert gc.davies_bouldin(form(POINTS), LABELS) == pytest.approx(0.3352029716)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("form", FORMS)
def test_against_scikit_learn(seed, form):
    vectors, labels, alone = random_case(seed)
    widths = metrics.silhouette_samples(vectors, alone, metric="cosine")
    assert gc.silhouette(form(vectors), labels, per="document") == pytest.approx(widths)
    assert gc.silhouette(form(vectors), labels) == pytest.approx(widths.mean())
    by_label = {label: widths[labels == label].mean() for label in (0, 3, 4, 9)}
    assert gc.silhouette(form(vectors), labels, per="cluster") == pytest.approx(by_label)
    assert gc.davies_bouldin(form(vectors), labels) == pytest.approx(metrics.davies_bouldin_score(vectors, alone))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("form", FORMS)
def test_sums_of_squares(seed, form):
    vectors, labels, alone = random_case(seed)
    centroid = np.array([vectors[alone == label].mean(axis=0) for label in alone])
    within = ((vectors - centroid) ** 2).sum(axis=1)
    assert gc.ssw(form(vectors), labels, per="document") == pytest.approx(within)
    assert gc.ssw(form(vectors), labels, per="cluster")[3] == pytest.approx(within[labels == 3].sum())
    assert gc.ssw(form(vectors), labels) == pytest.approx(within.sum())
    assert gc.ssb(form(vectors), labels) == pytest.approx(((centroid - vectors.mean(axis=0)) ** 2).sum())


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("form", FORMS[:2])
def test_dunn_against_brute_force(seed, form):
    vectors, labels, alone = random_case(seed)
    parts = [vectors[alone == label] for label in np.unique(alone)]

    def separations(a, b):
        d, centre_a, centre_b = cdist(a, b), a.mean(axis=0, keepdims=True), b.mean(axis=0, keepdims=True)
        to_centres = (cdist(a, centre_b).sum() + cdist(b, centre_a).sum()) / (len(a) + len(b))
        hausdorff = max(d.min(axis=0).max(), d.min(axis=1).max())
        return d.min(), d.max(), d.mean(), cdist(centre_a, centre_b).item(), to_centres, hausdorff

    least = np.min([separations(a, b) for a, b in combinations(parts, 2)], axis=0)
    widths = [(pdist(a).max(), pdist(a).mean(), 2 * cdist(a, [a.mean(axis=0)]).mean()) for a in parts if len(a) > 1]
    found = [gc.dunn(form(vectors), labels, *numbers) for numbers in product(range(1, 7), range(1, 4))]
    assert found == pytest.approx(np.outer(least, 1 / np.max(widths, axis=0)).ravel())


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("form", FORMS)
def test_cosine_measures_equal_those_on_the_complete_graph(seed, form):
    vectors, _, _ = random_case(seed, signed=False)
    overlapping = [set(range(40)), set(range(30, 85)), {2, 86}]
    cosines = metrics.pairwise.cosine_similarity(vectors)
    expected = gc.expected_density(cosines, overlapping)
    assert gc.expected_density_complete(form(vectors), overlapping) == pytest.approx(expected)
    for measure, per in product((gc.cohesion, gc.coupling), (None, "cluster", "document")):
        expected = measure(cosines, overlapping, per=per)
        assert measure(form(vectors), overlapping, per=per) == pytest.approx(expected, nan_ok=True)


def test_a_cluster_that_is_nobodys_primary_one_is_passed_over():
    nested = [{0, 1, 2}, {3, 4, 5, 6}, {7, 8}, {3, 4}]
    for measure in (gc.silhouette, gc.davies_bouldin, gc.ssb, gc.dunn, lambda *given: gc.dunn(*given, 5, 3)):
        assert measure(POINTS, nested) == pytest.approx(measure(POINTS, LABELS))


def test_equal_vectors_are_neither_well_nor_badly_placed():
    assert gc.silhouette(np.full((6, 3), 0.1, np.float32), [0, 0, 0, 1, 1, 1]) == 0


@pytest.mark.parametrize(
    ("measure", "vectors", "labels", "reason"),
    [
        (gc.silhouette, POINTS, [0] * 9, "two clusters"),
        (gc.davies_bouldin, POINTS, [0] * 9, "two clusters"),
        (gc.davies_bouldin, [[0], [2], [1]], [0, 0, 1], "same centroid"),
        (gc.dunn, POINTS, range(9), "two members that differ"),
        (gc.cohesion, POINTS, range(9), "two members"),
        (gc.coupling, POINTS, [0] * 9, "outside"),
        (gc.expected_density_complete, POINTS - 3, LABELS, "negative"),
    ],
)
def test_undefined_values_have_a_reason(measure, vectors, labels, reason):
    with pytest.raises(gc.UndefinedMeasure, match=reason):
        measure(vectors, labels)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gc.silhouette(["some", "texts"], [0, 1]), "matrix of numbers"),
        (lambda: gc.silhouette([[1, 2], [np.nan, 0]], [0, 1]), "Row 1"),
        (lambda: gc.silhouette(POINTS, [0, 1]), "2 labels for 9"),
        (lambda: gc.ssb(POINTS, LABELS, per="document"), "None or 'cluster'"),
        (lambda: gc.dunn(POINTS, LABELS, separation=7), "from 1 to 6"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(gc.InputError, match=message):
        call()
