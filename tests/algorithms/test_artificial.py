import numpy as np
import pytest

import graphclust as gc
from tests.examples import planted

TEXTS, CLASSES = planted(topics=5, each=40, length=6)


def test_noise_keeps_the_sizes_and_lowers_f():
    results = [gc.cluster(TEXTS[:-30], "artificial", label=CLASSES[:-30], noise=noise) for noise in (0, 0.2, 1)]
    none, some, full = (result.scores["f_measure"] for result in results)
    assert none == 1 and 0.9 > some > 0.5 > full
    for result in results:
        assert result.uses_labels and result.clustering.sizes.tolist() == [40, 40, 40, 40, 10]


@pytest.mark.parametrize("seed", range(5))
def test_one_swap_moves_at_most_half_of_two_clusters(seed):
    result = gc.cluster(TEXTS, "artificial", label=CLASSES, noise=0.05, seed=seed)
    strays = sorted(sum(str(CLASSES[row]) != cluster.name for row in cluster) for cluster in result.clusters)
    assert strays[:3] == [0, 0, 0] and 1 <= strays[3] == strays[4] <= 20


def test_row_order_changes_nothing():
    order = np.random.default_rng(0).permutation(len(TEXTS))
    first = gc.cluster(TEXTS, "artificial", label=CLASSES, noise=0.5)
    second = gc.cluster([TEXTS[row] for row in order], "artificial", label=[CLASSES[row] for row in order], noise=0.5)
    assert first.labels[order].tolist() == second.labels.tolist()


def test_it_needs_classes_and_leaves_out_documents_without_one():
    with pytest.raises(gc.InputError, match="label"):
        gc.cluster(TEXTS, "artificial")
    assert gc.cluster(TEXTS[:3], "artificial", label=["a", None, "a"], noise=1).labels.tolist() == [0, -1, 0]
