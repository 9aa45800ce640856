import numpy as np
import pytest

import graphclust as gc
from graphclust.text.ignored import terms_of
from graphclust.text.tokens import tokenize
from graphclust.text.words import PAUSE, split_words


def coded(text):
    return {word for word in tokenize([text], "en").spellings if len(word) == 1 or not word.isalnum()}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("anti-IL-17 and GPT-4o in SARS-CoV-2", {"IL-17", "GPT-4o", "SARS-CoV-2"}),
        ("the “HIV\u20111” virus", {"HIV-1"}),
        ("serum vitamin A levels, vitamin k, hépatite B", {"vitamin A", "vitamin k", "hépatite B"}),
        ("human B cells, X-rays, k-means, USB-C", {"B cells", "X-rays", "k-means", "USB-C"}),
        ("type 1 diabetes, coenzyme Q, the Q fever", {"type 1", "coenzyme Q", "Q fever"}),
        ("Vue.js and ASP.NET on .NET", {"Vue.js", "ASP.NET", ".NET"}),
        ("Plots in R. The C compiler, C++ and C#", {"R", "C", "C++", "C#"}),
        ("J. R. Smith and John F. Kennedy on C. elegans", set()),
        ("C) at 37 C or 20°C, Acme(R), R&D, A, B and C", set()),
        ("Could U check this? Thank U, covid 20 days ago, a mid-20th birthday", set()),
        ("Let X be n-1, where R = 2 in the mid-1990s", set()),
        ("A plan I made, to type a word. Sales rose.Net income fell.It did", set()),
    ],
)
def test_what_is_a_coded_term(text, expected):
    assert coded(text) == expected


@pytest.mark.parametrize(
    "forms",
    [
        ("IL-6", "il-6", "IL6"),
        ("T cells", "T-cell", "t cell"),
        ("Node.js", "NodeJS"),
        ("IL-1β", "IL-1beta", "IL1β"),
        ("HNF-4α", "HNF4alpha"),
        ("COVID-19", "COVID 19", "covid 19"),
    ],
)
def test_the_forms_of_a_term_are_one(forms):
    assert len(tokenize(forms, "en").terms) == 1


@pytest.mark.parametrize(
    "text", ["SARS-CoV-2 binds T-cell sites", "use .NET or Node.js", "vitamin D-binding F-16 jets", "X-ray-2 R-7 D3.js"]
)
def test_a_phrase_is_written_as_it_was_typed(text):
    words = split_words([text])
    assert words.phrase(0, len(words.sequence) - 1) == text


@pytest.mark.parametrize(
    ("query", "first", "found"),
    [("covid", None, {0, 1}), ("covid-19", 0, {0, 1}), ("vitamin", None, {2, 3, 4}), ("vitamin a", 3, {2, 3, 4})],
)
def test_a_search_finds_the_terms_of_a_head(query, first, found, tmp_path):
    texts = ["COVID-19 wards", "long COVID", "vitamin D pills", "vitamin A in fresh carrots", "a vitamin", "other news"]
    database = gc.Database(tmp_path / "terms.duckdb")
    database.run(texts)
    hits = [texts.index(hit.text) for hit in database.search(query).hits]
    assert set(hits) == found
    assert first in (None, hits[0])


def test_words_do_not_depend_on_the_other_texts():
    random = np.random.default_rng(0)
    parts = [*"CRBTa6 .-.-  )é", "net", "js", "vitamin", "cells", "IL"]
    texts = ["".join(random.choice(parts, random.integers(7))) for _ in range(1500)]
    together = split_words(texts)
    for text, start, stop in zip(texts, together.offsets, together.offsets[1:], strict=False):
        alone = split_words([text])
        assert [alone.spellings[word] for word in alone.sequence if word != PAUSE] == [
            together.spellings[word] for word in together.sequence[start:stop] if word != PAUSE
        ]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("vitamin c", {"vitamin C"}),
        ("vitamin a", {"vitamin A"}),
        ("il 6", {"IL-6"}),
        ("usb-c", {"USB-C"}),
        ("node.js", {"Node.js"}),
        ("r", {"R"}),
    ],
)
def test_queries_need_no_capitals(query, expected):
    tokens = tokenize(["vitamin C, vitamin A, IL-6, USB-C, Node.js, R or C"], "en")
    assert {tokens.spellings[term] for term in terms_of([query], tokens.terms, ["en"])[0] if term >= 0} == expected


@pytest.mark.parametrize("algorithm", ["auto", "stc", "lingo"])
def test_coded_terms_part_and_name_clusters(algorithm):
    places = iter(f"{one}{other}ton" for one in "bdfg" for other in "aeiou")
    texts = [f"{term}, {next(places)}" for term in ("IL-4", "IL-13", "vitamin K", "R") for _ in range(5)]
    names = {one.name for one in gc.cluster(texts, algorithm=algorithm).clusters}
    assert {"IL-4", "IL-13", "Vitamin K" if algorithm == "auto" else "vitamin K", "R"} <= names
