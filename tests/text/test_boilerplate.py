from pathlib import Path

import numpy as np
import pytest

import graphclust as gc
from tests.examples import features, planted, sample

NOTICE = "This message is confidential and meant only for its addressee; delete every copy from your mailbox."
FOOTERS = [NOTICE, "Copyright {year} Northfield Press. All rights reserved.", "-- Sent from my phone"]


def with_footers(texts):
    random = np.random.default_rng(0)
    footers = [FOOTERS[random.integers(3)].format(year=1900 + row) for row in range(len(texts))]
    return [
        f"{text}\n\n{footer}" if random.random() < 0.3 else text for text, footer in zip(texts, footers, strict=True)
    ]


def bags(result):
    """Each row's terms and their counts."""
    counts = result.features().counts
    matrix, terms = counts.matrix[result.documents.items.vertex], counts.terms
    return [{terms[term]: count for term, count in zip(row.indices, row.data, strict=True)} for row in matrix]


@pytest.mark.parametrize("texts", [sample()[0], planted(each=60, length=5)[0]], ids=["abstracts", "short"])
def test_footers_leave_the_counts_as_they_were(texts):
    assert bags(gc.cluster(with_footers(texts))) == bags(gc.cluster(texts))


def test_a_template_around_the_text():
    texts = planted(length=6)[0]
    opening = "Dear support team, I am writing about a problem with my account:"
    framed = [f"{opening} {text}. {NOTICE}" if row % 2 else text for row, text in enumerate(texts)]
    assert bags(gc.cluster(framed)) == bags(gc.cluster(texts))


def test_they_can_be_kept():
    texts, classes = planted(each=150, length=5)
    spoilt = with_footers(texts)
    dropped, kept = (gc.cluster(spoilt, label=classes, keep_boilerplate=keep) for keep in (False, True))
    assert dropped.scores["f_measure"] > kept.scores["f_measure"] + 0.05
    assert any("mailbox" in bag for bag in bags(kept))


def test_near_copies_and_ordinary_texts_are_left_whole():
    texts = sample()[0]
    assert not len(features(texts).corpus.boilerplate.keys)
    assert not len(features(texts + [f"{texts[0]} Ticket t{copy}" for copy in range(200)]).corpus.boilerplate.keys)


def test_a_text_of_nothing_else_keeps_it():
    assert "mailbox" in bags(gc.cluster([*with_footers(sample()[0]), NOTICE]))[-1]


def test_stored_reported_and_still_searchable(cli, db):
    texts = with_footers(sample()[0])
    Path("texts.txt").write_text("\n".join(" ".join(text.split()) for text in texts), encoding="utf-8")
    printed = cli("run", "texts.txt")
    assert f"Boilerplate set aside in {sum(chr(10) in text for text in texts)} documents" in printed
    assert "signatures or quoted replies in" in printed and "repeated passages in" in printed
    run = db.get_run()
    assert bags(run) == bags(gc.cluster(sample()[0]))
    assert len(db.search("addressee").hits) == sum(NOTICE in text for text in texts)


def test_new_documents_lose_the_collections_boilerplate(db):
    db.run(with_footers(sample()[0]))
    text = "Coral reefs bleach in warm water."
    placed = db.get_run().assign([text, f"{text} {NOTICE}"])
    assert placed.similarity[0] == placed.similarity[1] > 0
