import csv
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import graphclust as gc
from graphclust.runtime.bundled import DATA
from tests.examples import planted, sample

TEXTS, CLASSES = planted()
NEW, NEW_CLASSES = planted(1, each=5)
RECIPE = "Whisk the eggs with sugar and butter, fold in flour and bake the cake in a hot oven at high temperature."


def test_new_documents_join_the_cluster_of_their_topic(db):
    run = db.run(TEXTS, "leiden")
    cluster_of = dict(zip(CLASSES, run.labels.tolist(), strict=True))
    placed = run.assign(NEW)
    assert placed.labels.tolist() == [cluster_of[topic] for topic in NEW_CLASSES]
    assert placed.names == [run.clusters[label].name for label in placed.labels]
    assert len(db.runs()) == 1


def test_the_vote_is_that_of_the_thirty_nearest_by_cosine(db):
    texts, new = planted(length=12, noise=0.8)[0], planted(1, each=5, length=12, noise=0.8)[0]
    run, frequency = db.run(texts, "leiden"), Counter(word for text in texts for word in set(text.split()))

    def vector(text):
        counts = Counter(text.split())
        weights = {w: (1 + np.log(n)) * np.log(len(texts) / max(frequency[w], 1)) ** 0.5 for w, n in counts.items()}
        return {word: weight / np.linalg.norm(list(weights.values())) for word, weight in weights.items()}

    known, placed = list(map(vector, texts)), run.assign(new)
    for row, own in enumerate(map(vector, new)):
        cosines = np.array([sum(weight * other.get(word, 0) for word, weight in own.items()) for other in known])
        nearest = np.argsort(-cosines)[:30]
        votes = np.bincount(run.labels[nearest], cosines[nearest])
        assert (placed.nearest[row], placed.similarity[row]) == (nearest[0], pytest.approx(cosines[nearest[:5]].mean()))
        if not placed.unlike[row]:
            assert (placed.labels[row], placed.strength[row]) == (
                votes.argmax(),
                pytest.approx(votes.max() / votes.sum()),
            )


def test_one_at_a_time_gives_the_answer_of_a_batch(db):
    texts = sample()[0]
    run, new = db.run(texts[:130]), [*texts[128:], RECIPE, "", "sleep"]
    batch = run.assign(new).to_arrow().drop_columns("id").to_pylist()
    assert [run.assign([text]).to_arrow().drop_columns("id").to_pylist()[0] for text in new] == batch
    assert run.add(new[:15]).add(new[15:]).clusters == run.add(new).clusters


def test_a_document_unlike_anything_known_is_marked(db):
    placed = db.run().assign([RECIPE, "zzyzx qwertz", "", "the of", "coral bleaching"])
    assert placed.unlike.tolist() == [True, True, True, True, False]
    assert (placed.labels < 0).tolist() == placed.unlike.tolist()


def test_adding_renumbers_nothing_and_leaves_the_earlier_run_alone(db):
    run = db.run(TEXTS, "leiden", label=CLASSES)
    tables = ("run_scores", "memberships", "clusters")
    before = [db.sql(f"FROM {table} WHERE run_id = 1 ORDER BY ALL") for table in tables]
    topic = CLASSES[run.clusters[3].members[0]]
    more = [text for text, own in zip(NEW, NEW_CLASSES, strict=True) if own == topic]
    child = db.get_run(run.add(more, label=[topic] * 5).run_id)
    assert child.labels.tolist() == [*run.labels, *[3] * 5]
    assert [(each.name, each.size) for each in child.clusters] == [(c.name, 40 + 5 * (c.id == 3)) for c in run.clusters]
    assert (child.parent_id, child.scores["f_measure"]) == (1, 1)
    assert db.sql("SELECT parent_id FROM collections WHERE collection_id = 2").parent_id[0] == 1
    assert all(db.sql(f"FROM {t} WHERE run_id = 1 ORDER BY ALL").equals(b) for t, b in zip(tables, before, strict=True))
    assert db.check() == {}


def test_a_copy_gets_every_membership_of_its_original(db):
    imported = db.import_clustering(TEXTS, [set(range(100)), {0, 150}])
    child = imported.add([TEXTS[0], TEXTS[150], TEXTS[120]])
    assert [sorted(set(each) - set(range(160))) for each in child.clusters] == [[160], [160, 161]]


def test_levels_stay_nested(db):
    @gc.algorithm("nested")
    def nested(graph):
        levels = [gc.Clustering.from_labels(graph.items, np.arange(graph.vertex_count) % n) for n in (2, 6, 18)]
        return gc.Hierarchy(tuple(levels), chosen=1)

    try:
        child = db.run(TEXTS, "nested").add(NEW)
    finally:
        gc.ALGORITHMS.remove("nested")
    paths = set(zip(*(child.at_level(level).labels.tolist() for level in range(3)), strict=True))
    assert len(paths - {(-1, -1, -1)}) == 18


def test_ignored_words_are_ignored_in_new_documents_too(db):
    run = db.run(TEXTS, "leiden", query=TEXTS[0])
    plain, padded = (run.assign([NEW[-1] + ending]) for ending in ("", f" {TEXTS[0]}" * 3))
    assert (padded.labels[0], padded.similarity[0]) == (plain.labels[0], plain.similarity[0])


def test_boilerplate_is_the_collections_and_not_the_batchs(db):
    known = ". Copyright Example Press, all rights reserved under international publishing agreements and licences."
    fresh = ". Kind regards from the friendly northern support desk, open weekdays during office hours."
    run = db.get_run(db.run([text + known for text in TEXTS], "leiden").run_id)
    assert run.assign([text + known for text in NEW]).similarity.tolist() == run.assign(NEW).similarity.tolist()
    assert run.assign([text + fresh for text in NEW]).similarity[0] == run.assign([NEW[0] + fresh]).similarity[0]


def test_given_vectors_are_added_and_repeated_with_their_documents(db):
    run = db.get_run(db.run(TEXTS, "leiden", vectors=np.eye(4)[CLASSES]).run_id)
    with pytest.raises(gc.InputError, match="vectors of 4 numbers"):
        run.add(NEW)
    grown = db.get_run(run.add(NEW, vectors=np.eye(4)[NEW_CLASSES]).run_id)
    assert gc.f_measure(CLASSES + NEW_CLASSES, grown.labels) == 1
    assert grown.repeat().clusters == grown.clusters


def test_terms_cut_from_the_vocabulary_do_not_count_against_a_document(db):
    run = db.run(TEXTS, "leiden", vocabulary=30, term_selection="document-frequency")
    others = np.sort(run.graph.to_scipy()[[0]].toarray()[0])[-4:]
    reordered = " ".join(reversed(TEXTS[0].split()))
    assert run.assign([reordered]).similarity[0] == pytest.approx((1 + others.sum()) / 5, abs=1e-5)


def test_a_fresh_export_adds_only_its_new_rows_and_is_read_like_the_first(db, cli):
    def write(name, texts):
        rows = [f"{row + 1},{text},{text} {text} other words,{row}" for row, text in enumerate(texts)]
        Path(name).write_text("\n".join(["key,remark,abstract,cluster", *rows]))

    write("may.csv", TEXTS), write("june.csv", [*TEXTS, *NEW, "zzyzx"]), write("edited.csv", NEW)
    cli("run", "may.csv", "--text", "remark", "--id", "key", "--algorithm", "leiden")
    assert "Nothing was stored" in cli("add", "june.csv", "--dry-run")
    printed = cli("add", "june.csv", "--out", "placed.csv")
    assert "160 of 181" in printed and "Unlike anything known, and so unassigned: 1 document" in printed
    assert db.get_run(2).documents.texts == [*TEXTS, *NEW, "zzyzx"]
    with open("placed.csv") as file:
        last = list(csv.DictReader(file))[-1]
    assert (last["id"], last["cluster"], last["unlike"], last["cluster_1"]) == ("181", "-1", "True", "180")
    with pytest.raises(gc.InputError, match="in this run already"):
        cli("add", "june.csv")
    with pytest.raises(gc.InputError, match="'1' is already that of another text"):
        cli("add", "edited.csv")
    assert db.get_run(1).add(NEW).documents.ids[160] == "added-160"


def test_columns_of_other_names_and_types_are_all_kept(db):
    run = db.run({"text": TEXTS, "year": [2020] * 160, "old": [1.5] * 160}, "leiden")
    columns = db.get_run(run.add({"text": NEW[:1], "year": ["soon"], "new": [True]}).run_id).documents.columns
    assert columns.to_pylist()[-2:] == [
        {"year": "2020", "old": 1.5, "new": None},
        {"year": "soon", "old": None, "new": True},
    ]


def test_process_models_are_placed_by_their_structure_too(db):
    models = sorted((DATA / "processes").glob("*/*.bpmn"))
    run = db.run(DATA / "processes", "leiden", structure_weight=1)
    known = gc.similarity_graph(DATA / "processes", structure_weight=1, threshold=0).to_scipy().toarray()
    expected = (1 + np.sort(known[0])[-4:].sum()) / 5
    assert run.assign(models[0]).similarity[0] == pytest.approx(expected, abs=1e-5)
    with pytest.raises(gc.InputError, match="Process models and other documents"):
        run.assign(["a text"])


def test_a_column_in_other_letter_case_goes_on(db):
    run = db.run({"text": TEXTS, "year": [2020] * len(TEXTS)}, "leiden").add({"text": NEW[:1], "Year": [2021]})
    assert run.documents.columns.to_pydict() == {"year": [2020] * len(TEXTS) + [2021]}
