from collections import defaultdict

import numpy as np
import pytest

from graphclust.text.repeats import find_repeats
from graphclust.text.tokens import tokenize
from tests.examples import WORDS


def phrases_of(texts, language="none"):
    """label -> (texts, whether it is complete)"""
    repeats = find_repeats(tokenize(texts, language))
    every = np.arange(len(repeats.length))
    place, text = repeats.texts(every)
    labels = repeats.labels(every)
    assert len(set(labels)) == len(labels)
    return {label: (set(text[place == at].tolist()), repeats.is_complete[at]) for at, label in enumerate(labels)}


def test_the_six_base_clusters_of_zamir_and_etzioni():
    found = phrases_of(["cat ate cheese", "mouse ate cheese too", "cat ate mouse too"])
    assert {label: texts for label, (texts, _) in found.items()} == {
        "cat ate": {0, 2},
        "ate": {0, 1, 2},
        "cheese": {0, 1},
        "mouse": {1, 2},
        "too": {1, 2},
        "ate cheese": {0, 1},
    }


@pytest.mark.parametrize("seed", range(20))
def test_phrases_are_those_that_brute_force_finds(seed):
    random = np.random.default_rng(seed)
    texts = [[random.choice(WORDS[:3], random.integers(1, 9)).tolist() for _ in range(2)] for _ in range(6)]
    holders, before, after = defaultdict(set), defaultdict(set), defaultdict(set)
    for number, sentences in enumerate(texts):
        for words in sentences:
            for stop in range(len(words) + 1):
                for start in range(stop):
                    phrase = " ".join(words[start:stop])
                    holders[phrase].add(number)
                    before[phrase].add(words[start - 1] if start else object())
                    after[phrase].add(words[stop] if stop < len(words) else object())
    expected = {
        phrase: (held, len(before[phrase]) > 1)
        for phrase, held in holders.items()
        if len(held) > 1 and len(after[phrase]) > 1
    }
    assert phrases_of([". ".join(map(" ".join, sentences)) for sentences in texts]) == expected


def test_stop_words_stand_only_inside_a_phrase():
    found = phrases_of(["The Bank of England in May", "the Bank of England in June", "a bank in England"], "en")
    assert set(found) == {"Bank", "Bank of England", "England"}


def test_a_word_that_texts_repeat_endlessly_is_no_burden():
    assert max(len(label.split()) for label in phrases_of(["echo " * 50_000, "echo " * 40_000])) == 32
