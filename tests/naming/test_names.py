"""What a built-in name must be like."""

import re

import numpy as np
import pytest
from scipy import sparse

import graphclust as gc
from graphclust.naming.headings import fitting, heading, short_names
from graphclust.naming.keywords import best_terms
from graphclust.naming.reader import clearest
from tests.examples import sample
from tests.naming.test_describe import described

OTHERS = ["fast cars", "slow cars", "old cars"]


def name_of(texts, others=OTHERS):
    """The name of the texts, as a cluster beside one of the others. Each gets a word of its own."""
    texts = [f"{text}. {'bdfghklmnprstvz'[at % 15]}{'aeiou'[at // 15]}xton" for at, text in enumerate(texts)]
    clusters = described([*texts, *others], [0] * len(texts) + [1] * len(others))
    return next(cluster.name for cluster in clusters if 0 in cluster.members)


def test_a_name_covers_every_part_of_its_cluster():
    texts = ["violin, bow, rosin, strings, fiddle"] * 8 + ["trumpet"] * 4 + ["drums"] * 3
    assert {"trumpet", "drums"} <= set(re.findall(r"\w+", name_of(texts).lower()))


def test_one_phrase_is_enough_when_it_covers_the_cluster():
    assert name_of(["the exchange rate"] * 6) == "Exchange rate"


def test_a_word_of_every_text_can_name_the_only_cluster():
    assert name_of(["apples"] * 6, others=[]) == "Apples"


def test_a_phrase_runs_across_a_stop_word():
    assert name_of(["the Bank of England"] * 6) == "Bank of England"


def test_a_full_name_that_few_documents_have_is_left_out():
    name = name_of(["medicine"] * 8 + ["doctors"] * 4 + ["Gordon Banks"] * 4)
    assert name == "Medicine and doctors"


def test_a_shouted_phrase_gets_its_usual_case():
    others = ["radar on", "radar off", "a detector", "the detector", *OTHERS]
    assert name_of(["RADAR DETECTOR"] * 4, others) == "Radar detector"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["el fútbol es de los que más"] * 5 + ["el tenis es de los que más"] * 3, "Fútbol, tenis"),
        (["我们的足球"] * 5 + ["他们的音乐"] * 3, "足球、音乐"),
    ],
)
def test_only_english_names_have_an_and(texts, expected):
    texts = [text + "!" * at for at, text in enumerate(texts)]
    assert described(texts, [0] * len(texts))[0].name == expected


def test_names_have_six_words_at_most_and_none_twice():
    result = gc.cluster(sample()[0])
    for level in result.hierarchy.levels:
        for name in level.names:
            words = [word for word in name.lower().replace(",", "").split() if word != "and"]
            assert len(set(words)) == len(words) <= 6


def test_phrases_that_repeat_a_word_or_do_not_fit_are_passed_over():
    phrases = ["Israel", "Israeli army", "LLMs", "LLM", "West Bank barrier", "peace talks", "Gaza", "Egypt"]
    assert fitting(phrases) == ["Israel", "LLMs", "West Bank barrier", "Gaza"]


@pytest.mark.parametrize(
    ("phrases", "language", "expected"),
    [
        (["guns", "FBI", "Waco"], "en", "Guns, FBI and Waco"),
        (["track and field", "coaches"], "en", "Track and field, coaches"),
        (["mRNA", "COVID-19"], "en", "mRNA and COVID-19"),
        (["p53"], "en", "p53"),
        (["işçi", "maaş"], "tr", "İşçi, maaş"),
    ],
)
def test_headings(phrases, language, expected):
    assert heading(phrases, language) == expected


def test_short_names_lose_whole_phrases_and_stay_distinct():
    names = ["Guns, FBI and Waco", "Exchange rate", "Video cards and drivers", "Video cards and monitors", "足球、音乐"]
    assert short_names(names, 12) == ["Guns, FBI", *names[1:]]
    assert short_names(names[-1:], 3) == ["足球"]


def test_a_term_that_siblings_share_is_worth_less():
    # Cluster 0 shares term 0 with its sibling, and term 1 with a stranger.
    vectors = sparse.csr_array(np.repeat([[1.0, 1], [1, 0], [0, 1]], 10, axis=0))
    members = sparse.csr_array(np.repeat(np.eye(3), 10, axis=1))
    assert best_terms(members, vectors, 2, np.array([0, 0, 1]))[0][0].tolist() == [1, 0]
    assert best_terms(members, vectors, 2, np.array([0, 1, 0]))[0][0].tolist() == [0, 1]


def test_the_reader_prefers_the_names_that_tell_the_clusters_apart():
    east, north, between = [1.0, 0], [0, 1.0], [0.5**0.5] * 2
    names = [np.array([between, east]), np.array([between, east, north])]
    assert clearest(names, np.array([east, east, north]), np.array([0, 0, 1])) == [1, 2]


def test_an_acronym_repeats_its_expansion_but_a_longer_word_is_another():
    assert fitting(["LLMs", "large language models", "Java", "JavaScript"]) == ["LLMs", "Java", "JavaScript"]
    assert fitting(["large language models", "LLMs"]) == ["large language models"]


def test_a_negation_is_kept_across_an_adverb_and_is_joined_by_a_comma():
    assert "not actually delivered" in name_of(["The parcel was not actually delivered"] * 9).lower()
    assert heading(["app", "doesn't work"], "en") == "App, doesn't work"


def test_a_title_is_not_cut_at_its_own_and():
    assert short_names(["Food and Drug Administration"], 20) == ["Food and Drug Administration"]
