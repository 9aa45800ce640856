import numpy as np
import pytest

import graphclust as gc


def test_one_cluster_on_a_skewed_collection():
    classes = np.repeat(np.arange(9), [2623, 271, 18, 3, 3, 1, 1, 1, 1])
    assert gc.f_measure(classes, np.zeros(len(classes))) == pytest.approx(0.865, abs=5e-4)
    assert gc.f_measure_baseline(classes, classes) == pytest.approx(0.865, abs=5e-4)


@pytest.mark.parametrize("seed", range(5))
def test_it_equals_the_definition_with_overlap(seed):
    random = np.random.default_rng(seed)
    classes, clusters = ([set(random.choice(30, 9).tolist()) for _ in range(count)] for count in (3, 5))
    labelled = set().union(*classes)
    scored = [cluster & labelled for cluster in clusters] + [{item} for item in labelled - set().union(*clusters)]
    best = [max(2 * len(a & b) / (len(a) + len(b)) for b in scored) for a in classes]
    assert gc.f_measure(classes, clusters) == pytest.approx(np.average(best, weights=[len(a) for a in classes]))
    assert gc.f_measure(classes, classes) == 1


def test_unassigned_documents_are_singletons_not_a_cluster():
    assert gc.f_measure(["a", "a", "a"], [-1, -1, -1]) == pytest.approx(0.5)


def test_documents_without_a_class_are_not_scored():
    assert gc.f_measure(["a", "a", None, float("nan"), "b"], [0, 0, 0, 1, 1]) == 1


def test_lengths_must_agree():
    with pytest.raises(gc.InputError, match="2 labels for 3 items"):
        gc.f_measure(["a", "b"], [0, 0, 1])
