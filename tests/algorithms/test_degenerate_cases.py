"""Every registered algorithm, on the inputs at the edge of what makes sense."""

import networkx as nx
import numpy as np
import pytest

import graphclust as gc
from tests.examples import WORDS, member_sets

ALL = [name for name, algorithm in gc.ALGORITHMS.items() if not algorithm.uses_labels]
ON_GRAPHS = [name for name in ALL if "graph" in gc.ALGORITHMS[name].takes]
WITH_K = [name for name in ALL if any(parameter.name == "k" for parameter in gc.ALGORITHMS[name].parameters)]


def text(*numbers):
    return " ".join(WORDS[number] for number in numbers)


def swinging_path(length=12):
    """Each vertex prefers its right neighbour, so updating all at once would swap the last two for ever."""
    graph = nx.Graph()
    graph.add_weighted_edges_from((vertex, vertex + 1, 1 + vertex / 100) for vertex in range(length - 1))
    return graph


TEXTS = {
    "one": [text(0, 1, 2)],
    "two alike": [text(0, 1, 2), text(0, 1, 3)],
    "two unlike": [text(0, 1), text(2, 3)],
    "identical": [text(0, 1, 2)] * 7,
    "the same words": [text(0, 1, 2), text(2, 1, 0), text(1, 0, 2)],
    "no shared word": [text(2 * row, 2 * row + 1) for row in range(9)],
    "equally similar": [text(0, 1, 2 + row) for row in range(8)] + [text(20, 21)],
    "a chain": [text(row, row + 1) for row in range(12)],
    "one with words": [text(0, 1), "", "the"],
}
GRAPHS = {
    "no vertex": nx.Graph(),
    "one": nx.empty_graph(1),
    "two": nx.path_graph(2),
    "no edges": nx.empty_graph(6),
    "complete": nx.complete_graph(7),
    "path": swinging_path(),
}


def assert_well_formed(found, count):
    sizes = [cluster.size for cluster in found.clusters]
    assert len(found.labels) == count
    assert sizes == sorted(sizes, reverse=True)
    assert 0 not in sizes
    for row, label in enumerate(found.labels.tolist()):
        holders = [cluster.id for cluster in found.clusters if row in cluster.members]
        assert label in (holders or [-1])


def on_graph(algorithm, case, **options):
    return getattr(gc, algorithm.replace("-", "_"))(GRAPHS[case], **options)


@pytest.mark.parametrize("algorithm", ALL)
@pytest.mark.parametrize("texts", [[], ["", "the of"]], ids=["no documents", "no words"])
def test_nothing_to_cluster_is_an_error_that_says_so(algorithm, texts):
    with pytest.raises(gc.InputError, match=r"(?i)no document|empty"):
        gc.cluster(texts, algorithm)


@pytest.mark.parametrize("algorithm", ALL)
@pytest.mark.parametrize("case", TEXTS)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_texts_are_clustered_named_and_scored(algorithm, case):
    result = gc.cluster(TEXTS[case], algorithm)
    assert_well_formed(result, len(TEXTS[case]))
    assert all(cluster.name for cluster in result.clusters)
    assert all(value is None or np.isfinite(value) for value in result.scores.values())


@pytest.mark.parametrize("algorithm", ALL)
def test_identical_texts_are_never_split(algorithm):
    assert len(set(gc.cluster(TEXTS["identical"], algorithm).labels)) == 1


@pytest.mark.parametrize("algorithm", ALL)
@pytest.mark.parametrize("case", ["two unlike", "no shared word"])
def test_texts_with_nothing_in_common_are_never_joined(algorithm, case):
    assert all(cluster.size == 1 for cluster in gc.cluster(TEXTS[case], algorithm).clusters)


@pytest.mark.parametrize("algorithm", ON_GRAPHS)
def test_equally_similar_texts_stay_together(algorithm):
    assert frozenset(range(8)) in member_sets(gc.cluster(TEXTS["equally similar"], algorithm))


@pytest.mark.parametrize("algorithm", WITH_K)
@pytest.mark.parametrize("case", ["one", "identical", "a chain"])
def test_k_can_reach_the_number_of_distinct_texts_and_no_further(algorithm, case):
    distinct = len(set(TEXTS[case]))
    assert len(gc.cluster(TEXTS[case], algorithm, k=distinct).clusters) == distinct
    with pytest.raises(gc.InputError, match=f"k is {distinct + 1}, which is more than"):
        gc.cluster(TEXTS[case], algorithm, k=distinct + 1)


@pytest.mark.parametrize("algorithm", ON_GRAPHS)
@pytest.mark.parametrize("case", GRAPHS)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_clusters_of_a_graph_are_connected(algorithm, case):
    found = on_graph(algorithm, case)
    assert_well_formed(found, len(GRAPHS[case]))
    assert all(nx.is_connected(GRAPHS[case].subgraph(cluster.members)) for cluster in found.clusters)


@pytest.mark.parametrize("algorithm", ON_GRAPHS)
@pytest.mark.parametrize("case", ["two", "complete"])
def test_a_complete_graph_with_equal_weights_is_one_cluster(algorithm, case):
    assert member_sets(on_graph(algorithm, case)) == {frozenset(GRAPHS[case])}


@pytest.mark.parametrize("algorithm", ON_GRAPHS)
def test_the_ends_that_could_swing_come_to_rest_together(algorithm):
    assert any({10, 11} <= members or {9, 10} <= members for members in member_sets(on_graph(algorithm, "path")))
