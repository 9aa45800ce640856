import pytest

import graphclust as gc
from graphclust.text.negation import negated_span, negation_roles
from graphclust.text.words import split_words


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("It has not been shipped", "shipped", "not been shipped"),
        ("I can\u2019t sign in today", "sign", "can\u2019t sign in"),
        ("I can sign in", "sign", "sign"),
        ("non-linear models", "linear", "non-linear"),
        ("it never came", "never", "never came"),
        ("No, thanks", "thanks", "thanks"),
        ("not only cheap", "cheap", "cheap"),
        ("Der Drucker druckt nicht", "druckt", "druckt nicht"),
        ("il ne marche pas", "marche", "ne marche pas"),
        ("original sin stories", "stories", "stories"),
    ],
)
def test_a_span_takes_in_its_negation(text, word, expected):
    words = split_words([text])
    at = [words.spellings[number] for number in words.sequence].index(word)
    assert words.phrase(*negated_span(words.sequence, negation_roles(words, "en"), at, at + 1)) == expected


@pytest.mark.parametrize("algorithm", ["auto", "stc", "lingo"])
def test_names_keep_the_usual_negation(algorithm):
    things = iter(f"{one}{other}ton" for one in "bdfg" for other in "aeiou")
    phrases = ["not charging"] * 5 + ["doesn't print"] * 5 + ["not damaged"] + ["damaged"] * 4
    result = gc.cluster([f"{next(things)} {phrase}" for phrase in phrases], algorithm=algorithm)
    assert {cluster.name.lower() for cluster in result.clusters} == {"not charging", "doesn't print", "damaged"}
