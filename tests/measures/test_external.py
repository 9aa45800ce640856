from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from sklearn import metrics

import graphclust as gc

PEERS = {
    gc.nmi: metrics.normalized_mutual_info_score,
    gc.ami: metrics.adjusted_mutual_info_score,
    gc.ari: metrics.adjusted_rand_score,
    gc.omega: metrics.adjusted_rand_score,
}


@pytest.mark.parametrize(
    ("size", "class_count", "cluster_count"), [(30, 3, 9), (200, 12, 4), (6000, 2, 3), (900, 40, 300)]
)
@pytest.mark.parametrize("seed", range(2))
def test_against_scikit_learn_and_scipy(seed, size, class_count, cluster_count):
    random = np.random.default_rng(seed)
    classes = random.integers(class_count, size=size)
    labels = np.where(random.random(size) < 0.4, classes // 2, random.integers(-1, cluster_count, size))
    labels[labels < 0] = np.where(np.arange(size) < 200, -1, 0)[labels < 0]
    alone = np.where(labels < 0, 1000 + np.arange(size), labels)
    for ours, theirs in PEERS.items():
        assert ours(classes, labels) == pytest.approx(theirs(classes, alone), abs=1e-9)
    table = metrics.cluster.contingency_matrix(classes, alone)
    assert gc.purity(classes, labels) == pytest.approx(table.max(axis=0).sum() / size)
    assert gc.accuracy(classes, labels) == pytest.approx(table[linear_sum_assignment(-table)].sum() / size)


@pytest.mark.parametrize("classes", [[0], [0, 0, 0], [0, 1, 2], [0, 0, 1]])
@pytest.mark.parametrize("make", [np.zeros, np.arange])
def test_trivial_partitions(classes, make):
    labels = make(len(classes)).astype(int)
    for ours, theirs in PEERS.items():
        assert ours(classes, labels) == pytest.approx(theirs(classes, labels), abs=1e-9)


def test_worked_overlap():
    classes, clusters = [{0, 1, 2, 3}, {3, 4, 5}, {5, 6, 7}], [{0, 1, 2}, {2, 3, 4, 5}, {4, 5, 6, 7}]
    found = [measure(classes, clusters) for measure in (gc.bcubed_precision, gc.bcubed_recall, gc.bcubed, gc.omega)]
    assert found == pytest.approx([0.7708333333, 0.8854166667, 0.8241614256, 0.5148514851])


@pytest.mark.parametrize("most", [1, 3])
@pytest.mark.parametrize("seed", range(3))
def test_bcubed_and_omega_against_brute_force(seed, most):
    random = np.random.default_rng(seed)
    classes, clusters = (
        {item: set(random.choice(count, random.integers(most + 1)).tolist()) for item in range(70)} for count in (4, 6)
    )
    items = [item for item in classes if classes[item]]
    alone = {item: clusters[item] or {-1 - item} for item in items}

    def bcubed(first, second, a):
        near = [b for b in items if first[a] & first[b]]
        return np.mean([min(1, len(second[a] & second[b]) / len(first[a] & first[b])) for b in near])

    for measure, sides in ((gc.bcubed_precision, (alone, classes)), (gc.bcubed_recall, (classes, alone))):
        expected = [bcubed(*sides, item) if classes[item] else np.nan for item in classes]
        assert measure(classes, clusters, per="document") == pytest.approx(expected, nan_ok=True)
        assert measure(classes, clusters) == pytest.approx(np.nanmean(expected))

    one, other = ([len(held[a] & held[b]) for a, b in combinations(items, 2)] for held in (classes, alone))
    chance = sum(times * other.count(shared) for shared, times in Counter(one).items()) / len(one) ** 2
    assert gc.omega(classes, clusters) == pytest.approx((np.equal(one, other).mean() - chance) / (1 - chance))


def test_values_per_class_and_cluster_are_under_the_callers_labels():
    classes, labels = list("aabbbbc"), [7, 5, 5, 5, 5, 2, -1]
    assert gc.class_matches(classes, labels) == [
        gc.ClassMatch("b", 4, 5, precision=0.75, recall=0.75, f=0.75),
        gc.ClassMatch("a", 2, 7, precision=1, recall=0.5, f=2 / 3),
        gc.ClassMatch("c", 1, None, precision=1, recall=1, f=1),
    ]
    assert gc.purity(classes, labels, per="cluster") == {7: 1, 5: 0.75, 2: 1}
