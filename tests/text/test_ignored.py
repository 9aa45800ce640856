import re

import numpy as np
import pytest

import graphclust as gc
from graphclust.text.cleaning import readable
from graphclust.text.tokens import tokenize
from tests.examples import WORDS, features, planted, sample

every_algorithm = pytest.mark.parametrize("algorithm", [n for n, a in gc.ALGORITHMS.items() if not a.uses_labels])


@every_algorithm
@pytest.mark.parametrize("options", [{"query": "Zebra's stripe"}, {"ignore_words": ["zebra", "STRIPE"]}])
def test_ignored_words_change_no_cluster(algorithm, options):
    texts, _ = planted(each=15)
    with_words = [text + ". Zebras, striped zebras" * (row % 2) for row, text in enumerate(texts)]
    result, plain = gc.cluster(with_words, algorithm, **options), gc.cluster(texts, algorithm)
    assert result.labels.tolist() == plain.labels.tolist()
    assert [cluster.keywords for cluster in result.clusters] == [cluster.keywords for cluster in plain.clusters]


@every_algorithm
def test_no_name_holds_a_word_of_the_query(algorithm):
    texts = [f"{topic} jaguar {topic}s {word}" for topic in ("engine", "forest") for word in WORDS[:8]]
    names = [cluster.name for cluster in gc.cluster(texts, algorithm, query="jaguars").clusters]
    assert names
    assert not any("jaguar" in name for name in names)


@pytest.mark.parametrize("algorithm", ["auto", "majorclust", "stc", "lingo"])
def test_ignored_labels_name_nothing(algorithm):
    texts = sample()[0]
    names = [cluster.name for cluster in gc.cluster(texts, algorithm).clusters]
    others = gc.cluster(texts, algorithm, ignore_labels=[name.upper() for name in names]).clusters
    assert others
    assert not {re.sub(r" \(\d+\)", "", cluster.name) for cluster in others} & set(names)


@every_algorithm
def test_results_that_only_repeat_the_query_are_unassigned(algorithm):
    assert gc.cluster(["Jaguar", "the jaguars"], algorithm, query="jaguar").labels.tolist() == [-1, -1]


def test_a_query_changes_the_clustered_graph_and_not_the_scoring_one(db):
    plain, asked = db.run(None, "leiden"), db.run(None, "leiden", query="coral")
    assert asked.score_graph_id == plain.score_graph_id != asked.graph_id
    assert db.get_run(asked.run_id).repeat().labels.tolist() == asked.labels.tolist()


def test_entities_in_snippets_are_no_words():
    text = readable("salt &amp; pepper&nbsp;mill, salt&vinegar")
    assert tokenize([text], "en").terms == [
        "mill",
        "pepper",
        "salt",
        "vinegar",
    ]


@pytest.mark.parametrize(("count", "weighting", "ratio"), [(40, "lrc", 0.5), (40, "ltc", 1), (600, "lrc", 1)])
def test_vague_words_weigh_half_in_a_page_of_snippets(count, weighting, ratio):
    found = features(["home zebra", *WORDS[: count - 1]], weighting=weighting)
    home, zebra = (found.word_vectors[:, [found.counts.terms.index(term)]].sum() for term in ("home", "zebra"))
    assert np.isclose(home / zebra, ratio)
