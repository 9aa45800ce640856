import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import graphclust as gc
from graphclust.algorithms.lingo import concepts
from graphclust.text.weights import weigh
from tests.examples import WORDS, member_sets, planted, sample

both = pytest.mark.parametrize("algorithm", ["stc", "lingo"])

CLASSIC_STC = {"base_clusters": 500, "overlap": 0.5, "single_word_weight": 0.5, "vague_weight": 1, "topical_lift": 1}
CLASSIC_LINGO = {"weighting": "ntc", "concept_share": 0.775, "min_match": 0.225, "vague_weight": 1}

# Numbers make the texts distinct, and are no terms.
LINGO_TEXTS = [
    "singular value, computations",
    "singular value 2",
    "information retrieval 3",
    "information retrieval 4",
    "computations",
    "singular value 6",
    "information",
]
JAGUARS = [
    "Jaguar sports cars for sale in London",
    "Used Jaguar sports cars, serviced",
    "The fastest sports car that Jaguar built",
    "Jaguars are big cats of the rainforest",
    "A big cat, the jaguar hunts caimans",
    "Big cats such as jaguars swim well",
    "Jaguar guitar pickups",
]


def named(result):
    return {cluster.name.lower(): set(cluster.members) for cluster in result.clusters}


def test_stc_merges_the_six_base_clusters_into_one():
    texts = ["cat ate cheese", "mouse ate cheese too", "cat ate mouse too"]
    [cluster] = gc.cluster(texts, "stc", language="none", max_share=1, **CLASSIC_STC).clusters
    assert cluster.members == [0, 1, 2]
    assert cluster.score == 2 * 2 + 2 * 2 + (3 + 2 + 2 + 2) * 0.5
    assert cluster.name in ("cat ate", "ate cheese")


def test_stc_links_only_above_the_overlap():
    texts = ["apple, pear", "pear, apple", "apple, fig", "apple, plum"]
    assert named(gc.cluster(texts, "stc", overlap=0.5)) == {"apple": {0, 1, 2, 3}, "pear": {0, 1}}
    assert named(gc.cluster(texts, "stc", overlap=0.49)) == {"apple": {0, 1, 2, 3}}


def test_stc_scores_stop_rising_at_six_words():
    phrase = " ".join(WORDS[:6])
    six, seven = (gc.cluster([f"{text} 1", f"{text} 2"], "stc").clusters[0] for text in (phrase, f"zebra {phrase}"))
    assert six.score == 2 * (1 + 2 + 3 + 4 + 5 + 6)
    assert seven.score == six.score + 2 * 6


def test_stc_is_not_chained_by_words_that_long_texts_share_by_chance():
    random = np.random.default_rng(0)
    texts, classes = planted(topics=5, each=30, length=30, noise=0)
    texts = [f"{text} {' '.join(random.choice(WORDS[:60], 40))}" for text in texts]
    assert gc.cluster(texts, "stc", topical_lift=1, overlap=0.4).clusters[0].size == 150
    assert gc.cluster(texts, "stc", label=classes).scores["f_measure"] > 0.8


def test_stc_asks_for_more_overlap_where_phrases_would_form_a_chain():
    texts = [", ".join(WORDS[row : row + 2]) for row in range(12)]
    assert len(gc.cluster(texts, "stc", overlap=0.4).clusters) == 1
    result = gc.cluster(texts, "stc")
    assert member_sets(result) == {frozenset({row, row + 1}) for row in range(11)}
    assert result.parameters["overlap"] == 0.5


def test_lingo_on_the_seven_titles():
    result = gc.cluster(LINGO_TEXTS, "lingo", **CLASSIC_LINGO)
    assert named(result) == {"singular value": {0, 1, 5}, "information retrieval": {2, 3, 6}}
    assert result.unassigned == [4]
    assert result.parameters["concepts"] == 2
    scores = {cluster.name: cluster.score / 3 for cluster in result.clusters}
    assert scores == pytest.approx({"singular value": 0.9196, "information retrieval": 0.9666}, abs=1e-4)


@pytest.mark.parametrize("each", [10, 150])
@pytest.mark.parametrize("turned", [False, True])
def test_concepts_are_the_leading_singular_vectors(each, turned):
    counts = gc.cluster(planted(each=each)[0], "stc").features().counts.matrix
    matrix = weigh(counts.T.tocsr() if turned else counts, "ntc").astype(np.float64)
    expected = np.linalg.svd(matrix.toarray(), full_matrices=False).Vh[:5]
    assert np.abs(expected @ concepts(matrix, 1, 5)) == pytest.approx(np.eye(5), abs=1e-6)


@both
def test_labels_are_phrases_of_the_text_and_match_by_stem(algorithm):
    result = gc.cluster(JAGUARS, algorithm, query="jaguar")
    assert {name.removesuffix("s"): members for name, members in named(result).items()} == {
        "sports car": {0, 1, 2},
        "big cat": {3, 4, 5},
    }
    assert result.unassigned == [6]


@both
def test_a_document_can_be_in_two_clusters(algorithm):
    result = gc.cluster([*JAGUARS, "Sports cars named for big cats"], algorithm, query="jaguar")
    assert member_sets(result) == {frozenset({0, 1, 2, 7}), frozenset({3, 4, 5, 7})}


@both
def test_no_label_runs_across_the_end_of_a_sentence(algorithm):
    texts = ["Pick apples. Pears ripen", "Sell apples. Pears rot", "Plums dry", "Figs dry"]
    names = set(named(gc.cluster(texts, algorithm)))
    assert names & {"apples", "pears"}
    assert all(" " not in name for name in names)


@both
@pytest.mark.parametrize("texts", [["coral"], ["coral", "reef"], ["coral reef"] * 3, ["coral", "", "the"]])
def test_texts_that_share_nothing_are_left_over(algorithm, texts):
    assert gc.cluster(texts, algorithm).labels.tolist() == [-1] * len(texts)


@both
def test_the_number_of_clusters_is_capped(algorithm):
    assert len(gc.cluster(sample()[0], algorithm, max_clusters=4).clusters) == 4


@both
def test_a_run_is_stored_and_scored(algorithm, db):
    run = db.run(None, algorithm)
    loaded = db.get_run(run.run_id)
    assert loaded.clusters == run.clusters
    assert loaded.graph_id is None
    assert loaded.scores["f_measure"] > 0.7
    assert db.check() == {}


@both
def test_clusters_pickle_without_their_collection(algorithm):
    cluster = gc.cluster(sample()[0], algorithm).clusters[0]
    pickled = pickle.dumps(cluster)
    assert len(pickled) < 2000
    assert pickle.loads(pickled) == cluster


@both
def test_memory_stays_far_below_a_square_matrix(algorithm):
    texts, _ = planted(topics=12, each=800, length=8)
    gc.cluster(texts[::10], algorithm)
    tracemalloc.start()
    gc.cluster(texts, algorithm)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(texts) ** 2 / 2


def test_different_searches_in_many_threads_do_not_disturb_each_other():
    texts = sample()[0]
    jobs = [
        (texts[start : start + 80], algorithm, query)
        for start in range(0, 70, 10)
        for algorithm in ("auto", "stc", "lingo")
        for query in ("coral", "sleep")
    ]

    def clusters(job):
        return gc.cluster(job[0], job[1], query=job[2]).clusters

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(clusters, jobs)) == list(map(clusters, jobs))
