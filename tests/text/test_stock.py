import numpy as np
import pytest

import graphclust as gc
from tests.examples import planted, sample

TEXTS, TOPICS = sample()
MONTHS = ["March", "April", "June", "July", "August", "October"]
NAMES = ["Ada Brandt", "Omar Diaz", "Lin Okoro", "Eva Novak", "Raj Foster", "Mia Tanaka", "Leo Rossi", "Zoe Quinn"]
TOWNS = ["Bath", "Ely", "Ripon", "Truro", "Wells", "Perth", "Bangor"]
COMPLAINTS = [
    "The invoice for last month shows an amount that I never agreed to pay",
    "Your courier left the box outside in the rain and everything was ruined",
    "The password reset link in your message expires before I can open it",
]


def auto_replies(count, seed=0):
    pick = np.random.default_rng(seed).choice
    return [
        f"I am away from the laboratory until {pick(28) + 1} {pick(MONTHS)} and cannot read messages during my "
        f"travel. Urgent questions should go to {pick(NAMES)}, quoting reference K{serial}."
        for serial in range(count)
    ]


def forms(seed=0):
    pick = np.random.default_rng(seed).choice
    return [f"{COMPLAINTS[row % 3]}. {pick(NAMES)}, {pick(TOWNS)} office" for row in range(240)], [0, 1, 2] * 80


@pytest.mark.parametrize("algorithm", ["auto", "kmeans", "majorclust", "stars"])
def test_stock_answers_are_unassigned_and_change_nothing_else(algorithm):
    result = gc.cluster(TEXTS + ["None"] * 60 + ["none.", "Good"] * 20, algorithm)
    assert set(result.labels[150:]) == {-1}
    assert gc.ari(gc.cluster(TEXTS, algorithm).labels, result.labels[:150]) > 0.9
    assert any(note.startswith("100 documents with only a stock answer") for note in result.notes())


def test_a_flood_is_one_cluster_at_every_level_and_leaves_the_verdict_alone():
    result, alone = gc.cluster(TEXTS + auto_replies(300)), gc.cluster(TEXTS)
    for level in result.hierarchy.levels:
        assert level.clusters[0].members == list(range(150, 450))
    assert result.verdict == alone.verdict == "Clear structure: 6 of 6 clusters are solid."
    assert result.clusters[0].stability is None
    assert result.scores["topicality"] == pytest.approx(alone.scores["topicality"], rel=0.02)
    assert any(note.startswith("300 documents repeat a stock text") for note in result.notes())
    assert len(gc.cluster(TEXTS + auto_replies(300), k=4).clusters) == 4


def test_a_repeated_text_on_a_topic_stays_in_it():
    texts, classes = planted()
    assert gc.f_measure(classes + [0] * 100, gc.cluster(texts + [texts[0]] * 100)) == 1


def test_they_can_be_kept():
    assert not gc.cluster(TEXTS + ["None"] * 60, keep_boilerplate=True).unassigned


def test_new_stock_texts_go_where_the_known_ones_are(db):
    db.run(TEXTS + auto_replies(100) + ["None"] * 60)
    run = db.get_run()
    assigned = run.assign([auto_replies(500, seed=1)[-1], "NONE!", TEXTS[3] + " Indeed."])
    assert assigned.labels.tolist() == [run.labels[150], -1, run.labels[3]]


def test_repeats_do_not_crowd_other_results_out(db):
    db.run(TEXTS + auto_replies(300) + ["Coral"] * 50)
    for query in ("laboratory", "coral"):
        matching = {row for row, text in enumerate(TEXTS) if query in text.lower()}
        assert matching <= {hit.id for hit in db.search(query, top=len(matching) + 1).hits}
    assert sum(150 <= hit.id < 450 for hit in db.search("laboratory").hits) == 1


@pytest.mark.parametrize("spelt", [str, str.lower])
def test_the_sentence_of_a_form_is_its_topic(spelt):
    texts, classes = forms()
    assert gc.f_measure(classes, gc.cluster(list(map(spelt, texts)))) == 1


def test_also_among_free_texts():
    texts, classes = forms()
    assert gc.f_measure(classes, gc.cluster(texts + TEXTS).labels[:240]) == 1


def test_copies_of_a_few_wordings_are_one_flood():
    result = gc.cluster(TEXTS + [reply.split(". Urgent")[0] for reply in auto_replies(400)])
    assert result.clusters[0].members == list(range(150, 550))


def test_non_answers_are_stock_answers_and_short_complaints_are_not(db):
    empty = ["No concerns", "Nothing to report at the moment", "no comments.", "IDK", "Nah", "Nada", "I don't know"]
    telling = ["Not working", "Won't open", "Price", "No time"]
    db.run(TEXTS + (empty + telling) * 8)
    run = db.get_run()
    assert (run.labels[150:] == -1).tolist() == ([True] * len(empty) + [False] * len(telling)) * 8
    assert (run.assign(["NO CONCERNS!", "not working"]).labels == -1).tolist() == [True, False]
