import pickle
from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import graphclust as gc
from graphclust.graph import build, thresholds
from tests.examples import WORDS, member_sets, planted, random_graph

METHODS = {"stars": gc.stars, "cliques": gc.cliques, "full-star": gc.full_star, "best-star": gc.best_star}
TEXTS, CLASSES = planted(seed=2)


def eight_items():
    upper = "7 16 15 14 14 9 7  8 12 3 18 6 17  18 6 16 0 8  6 18 6 9  6 9 3  2 16  3".split()  # noqa: SIM905
    graph = nx.Graph()
    graph.add_weighted_edges_from((*pair, int(w)) for pair, w in zip(combinations(range(1, 9), 2), upper, strict=True))
    return graph


def by_definition(method, graph, threshold, order):
    def weight(a, b):
        found = graph[a].get(b, {}).get("weight", 0)
        return found if found >= threshold else 0

    items = list(graph) if order == "input" else sorted(graph, key=lambda a: (-sum(weight(a, b) for b in graph), a))
    clusters, taken = {}, set()
    for centre in items:
        if centre not in taken:
            members = clusters[centre] = {centre}
            for item in items:
                linked = all(weight(item, member) for member in (members if method == "cliques" else [centre]))
                if linked and (item not in taken or method == "full-star"):
                    members.add(item)
            taken |= members
    if method == "best-star":
        home = {item: item if item in clusters else max(clusters, key=lambda c: weight(item, c)) for item in items}
        clusters = {centre: {item for item in items if home[item] == centre} for centre in clusters}
    return set(map(frozenset, clusters.values()))


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("stars", [{1, 3, 4, 5, 6}, {2, 8}, {7}]),
        ("cliques", [{1, 3, 4, 6}, {2, 8}, {5}, {7}]),
        ("full-star", [{1, 3, 4, 5, 6}, {2, 4, 6, 8}, {7}]),
        ("best-star", [{1, 3, 4, 5}, {2, 6, 8}, {7}]),
    ],
)
def test_the_worked_example(method, expected):
    assert member_sets(METHODS[method](eight_items(), threshold=10, order="input")) == set(map(frozenset, expected))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("order", ["degree", "input"])
def test_it_equals_the_definition_on_random_graphs(method, order):
    for seed in range(12):
        made = random_graph(seed, vertices=40, density=0.1 + 0.07 * seed)
        graph = nx.Graph()
        graph.add_nodes_from(np.random.default_rng(seed).permutation(40).tolist())
        # Eighths add up exactly, so ties abound and break the same way in both.
        graph.add_weighted_edges_from((a, b, np.ceil(8 * w) / 8) for a, b, w in made.edges(data="weight"))
        found = METHODS[method](graph, threshold=0.375, order=order)
        assert member_sets(found) == by_definition(method, graph, 0.375, order)


@pytest.mark.parametrize("method", METHODS)
def test_named_vertices_in_any_library_with_the_derived_threshold(method):
    graph = nx.les_miserables_graph()
    found = METHODS[method](graph)
    assert member_sets(found) == by_definition(method, graph, found.parameters["threshold"], "degree")
    assert member_sets(METHODS[method](found.graph.to_igraph())) == member_sets(found)


@pytest.mark.parametrize("method", METHODS)
def test_a_similarity_equal_to_the_threshold_links(method):
    pair = np.array([[0, 0.7], [0.7, 0]])
    assert METHODS[method](pair, threshold=0.7).cluster_count == 1
    assert METHODS[method](pair, threshold=np.nextafter(0.7, 1)).cluster_count == 2


def test_a_shared_item_is_labelled_by_its_closer_centre():
    found = gc.full_star(eight_items(), threshold=10, order="input")
    assert found.labels.tolist() == [0, 1, 0, 0, 0, 1, 2, 1]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("threshold", [None, 0.15])
def test_a_neighbour_graph_gets_the_pairs_that_it_lacks(method, threshold):
    lacking = gc.similarity_graph(TEXTS, neighbors=2)
    found = METHODS[method](pickle.loads(pickle.dumps(lacking)), threshold=threshold)
    every_pair = gc.similarity_graph(TEXTS, threshold=0).to_networkx()
    expected = by_definition(method, every_pair, found.parameters["threshold"], "degree")
    assert member_sets(found) == member_sets(gc.cluster(TEXTS, method, threshold=threshold)) == expected


def test_a_graph_that_cannot_get_them_is_refused():
    lacking = replace(gc.similarity_graph(TEXTS, neighbors=2), at_threshold=None)
    with pytest.raises(gc.InputError, match="may lack some below"):
        gc.stars(lacking, threshold=0.15)
    assert gc.stars(lacking).parameters["threshold"] >= lacking.complete_from
    with pytest.raises(gc.InputError, match="may lack some;"):
        gc.stars(replace(lacking, complete_from=None))


def test_a_threshold_graph_keeps_its_own_threshold():
    assert gc.stars(gc.similarity_graph(TEXTS, threshold=0.1)).parameters["threshold"] == 0.1


def test_neighbours_are_no_option_of_a_threshold_method():
    with pytest.raises(gc.InputError, match="takes no option 'neighbors'"):
        gc.cluster(TEXTS, "stars", neighbors=5)


def test_the_derived_threshold_gives_the_stated_degree_and_is_stored_with_the_overlap(db):
    run = db.get_run(db.run(TEXTS, algorithm="full-star").run_id)
    assert 2 * run.graph.edge_count / len(TEXTS) == pytest.approx(2 * len(TEXTS) ** 0.5, rel=0.1)
    assert sum(map(len, run.clusters)) > len(TEXTS)
    assert member_sets(run) == member_sets(gc.cluster(TEXTS, "full-star", threshold=run.parameters["threshold"]))
    assert member_sets(gc.stars(run.graph, threshold=0.05)) == member_sets(gc.cluster(TEXTS, "stars", threshold=0.05))


def test_a_derived_threshold_stays_within_the_limit_among_a_crowd_of_ties(monkeypatch):
    monkeypatch.setattr(thresholds, "_MAX_EDGES", 500)
    monkeypatch.setattr(thresholds, "_SAMPLED_SCORES", 1)
    monkeypatch.setattr(build, "MAX_EDGES", 15_000)
    crowd = [f"{TEXTS[0]} {WORDS[-1 - serial]}" for serial in range(300)]
    assert gc.cluster(TEXTS + crowd, "stars").graph.edge_count <= 15_000


def test_weights_on_any_scale_give_the_same_stars():
    matrix = sparse.random_array((80, 80), density=0.5, rng=1)
    assert member_sets(gc.stars(matrix * 1e-9)) == member_sets(gc.stars(matrix * 1e9))


@pytest.mark.parametrize("size", [150, 600])
def test_a_crowd_of_near_copies_does_not_leave_the_other_texts_unlinked(size):
    texts, classes = planted(topics=6, each=50)
    crowd = [f"{texts[0]} {WORDS[-1 - serial]}" for serial in range(size)]
    alone = gc.f_measure(classes, gc.cluster(texts, "stars"))
    assert gc.f_measure(classes, gc.cluster(texts + crowd, "stars").labels[: len(texts)]) > alone - 0.1
