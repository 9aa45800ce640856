import math

import numpy as np
import pytest
from scipy import sparse

import graphclust as gc
from benchmarks.study_baseline import transition_point_order
from graphclust.text.counts import TermCounts
from graphclust.text.selection import selected
from tests.examples import sample


def kept(rows, percent, method="transition-point"):
    terms = [f"t{place:03}" for place in range(len(rows[0]))]
    counts = TermCounts(sparse.csr_array(np.array(rows)), terms, terms, ("en",))
    return np.flatnonzero(selected(counts, percent, method).document_frequency).tolist()


def test_worked_transition_points():
    # Three single terms give tp = 2, so the first text ranks 3, then 0, 1, 2, then 4. One gives tp = 1: 5, 4, 3.
    rows = [[1, 1, 1, 2, 7, 0], [0, 0, 0, 9, 2, 1]]
    assert [kept(rows, percent) for percent in (1, 33, 50, 66)] == [[3], [3, 5], [0, 3, 5], [0, 3, 4, 5]]
    assert kept(rows, 50, "document-frequency") == [0, 3, 4]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("percent", [2, 20, 60])
def test_transition_point_against_a_plain_loop(seed, percent):
    rows = np.random.default_rng(seed).poisson(np.geomspace(3, 0.01, 200), (30, 200))
    rows[-1] = 0
    order = transition_point_order(rows)
    assert kept(rows, percent) == sorted(order[: math.ceil(len(order) * percent / 100)])


def test_a_cut_shapes_the_clustering_but_not_the_scoring_graph(db):
    whole, same, cut = (db.run(sample()[0], "leiden", vocabulary=percent) for percent in (None, 100, 5))
    assert whole.graph_id == same.graph_id == cut.score_graph_id != cut.graph_id
    terms = np.count_nonzero(whole.features().counts.document_frequency)
    assert np.count_nonzero(db.get_run().features().counts.document_frequency) == math.ceil(terms * 0.05)
    assert cut.assign(sample()[0][:20]).labels.tolist() == cut.labels[:20].tolist()


def test_a_text_left_with_no_term_is_unassigned():
    texts = ["comet orbit", "comet tail", "comet dust", "pottery"]
    result = gc.cluster(texts, "kmeans", k=1, vocabulary=20, term_selection="document-frequency")
    assert result.labels.tolist() == [0, 0, 0, -1]
