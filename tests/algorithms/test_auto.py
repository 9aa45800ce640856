from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

import graphclust as gc
from tests.examples import WORDS, member_sets, planted, sample, two_triangles


@pytest.mark.parametrize(("topics", "each"), [(2, 200), (4, 40), (12, 50), (60, 30)])
def test_it_finds_the_number_of_topics(topics, each):
    texts, classes = planted(topics=topics, each=each)
    result = gc.cluster(texts)
    assert result.algorithm == "auto"
    assert len(result.clusters) == topics
    assert gc.f_measure(classes, result.labels) > 0.98


def test_a_large_topic_is_not_cut_up_beside_small_ones():
    texts, classes = planted(topics=5, each=600)
    kept = [row for row, topic in enumerate(classes) if topic == 0 or row % 15 == 0]
    assert gc.cluster([texts[row] for row in kept], label=[classes[row] for row in kept]).scores["f_measure"] > 0.97


def test_a_bare_graph():
    assert member_sets(gc.auto(two_triangles())) == {frozenset({0, 1, 2}), frozenset({3, 4, 5})}
    # Modularity alone would join these cliques in pairs.
    cliques = {frozenset(range(start, start + 5)) for start in range(0, 200, 5)}
    assert member_sets(gc.auto(nx.ring_of_cliques(40, 5))) == cliques


@pytest.mark.parametrize("k", [None, 9])
def test_levels_nest(k):
    result = gc.cluster(sample()[0], k=k)
    assert 0 < result.level < len(result.levels) - 1
    for coarse, fine in pairwise(result.hierarchy.levels):
        assert coarse.cluster_count < fine.cluster_count == len(set(zip(coarse.labels, fine.labels, strict=True)))


@pytest.mark.parametrize("k", [1, 2, 5, 6, 7, 23, 100, 150, 151])
def test_exactly_k(k):
    texts = [*sample()[0], "zyzzyva", "", "of the"]
    assert len(gc.cluster(texts + texts[:9], k=k).clusters) == k


@pytest.mark.parametrize("seed", range(5))
def test_exactly_k_in_a_graph_of_many_pieces(seed):
    graph = nx.gnp_random_graph(40, 0.03, seed=seed)
    assert [gc.auto(graph, k=k).cluster_count for k in range(1, 41)] == list(range(1, 41))


def test_k_that_cannot_be_had():
    with pytest.raises(gc.InputError, match="more than the number of distinct texts with a usable word, 2"):
        gc.cluster(["red apple", "red apple", "green pear", "the"], k=3)
    with pytest.raises(gc.InputError, match="majorclust takes no option 'k'"):
        gc.cluster(sample()[0], "majorclust", k=3)


def test_whatever_shares_a_word_is_assigned():
    texts = [*planted()[0], f"{WORDS[300]} zyzzyva", "quokka", "quokka", "axolotl"]
    assert gc.cluster(texts).unassigned == [len(texts) - 1]
    assert gc.cluster(["cat dog", "cat dog fish", "cat bird"]).unassigned == []


def test_a_text_between_two_topics_is_the_most_doubtful():
    texts = planted(noise=0.1)[0]
    torn = " ".join(WORDS[300:312] + WORDS[360:372] + WORDS[420:432])
    strengths = gc.cluster([*texts, torn]).to_pandas()["strength"]
    assert strengths.idxmin() == len(texts)
    assert strengths.min() < 0.6 < strengths.median() <= strengths.max() <= 1


def test_near_copies_leave_the_others_alone_and_stay_in_their_topic():
    texts, classes = sample()
    plain = gc.cluster(texts).labels
    labels = gc.cluster(texts + [f"{texts[0]} Ticket t{copy}." for copy in range(200)]).labels
    assert gc.f_measure(classes, labels[:150]) >= gc.f_measure(classes, plain) - 0.02
    assert set(labels[150:]) == {labels[0]}
    assert np.count_nonzero(labels[:150] == labels[0]) > 20
