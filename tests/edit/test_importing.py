from pathlib import Path

import pytest

import graphclust as gc
from tests.examples import planted

TEXTS, CLASSES = planted()
THEIRS = [-1] * 10 + [7] * 70 + [3] * 80
TABLE = {"id": [f"d{row}" for row in range(160)], "text": TEXTS, "class": CLASSES, "theirs": list(map(str, THEIRS))}


@pytest.mark.parametrize("clusters", [THEIRS, "theirs"])
def test_labels_become_a_named_run_on_the_same_scoring_graph(db, clusters):
    ours = db.run(TABLE, label="class")
    theirs = db.get_run(db.import_clustering(ours, clusters, name="BERTopic").run_id)
    assert theirs.labels.tolist() == [-1] * 10 + [1] * 70 + [0] * 80
    assert (theirs.collection_id, theirs.score_graph_id, theirs.graph_id) == (1, ours.score_graph_id, None)
    assert theirs.scores["f_measure"] == pytest.approx(gc.f_measure(CLASSES, THEIRS))
    assert (theirs.parameters["name"], theirs.uses_labels) == ("BERTopic", False)
    assert all(cluster.name[0].isalpha() for cluster in theirs.clusters)


def test_the_reference_classes_are_marked_as_such(db):
    assert db.import_clustering(TABLE, CLASSES, label="class").uses_labels


def test_a_file_of_memberships_may_overlap_and_keeps_its_names(db, cli):
    db.run(TABLE)
    Path("theirs.csv").write_text("id,cluster\nd0,red\nd1,red\nd1,blue\nd2,-1\n")
    cli("import", 1, "theirs.csv")
    assert [(c.name, c.members) for c in db.get_run().clusters] == [("red", ["d0", "d1"]), ("blue", ["d1"])]
    Path("theirs.csv").write_text("id,cluster\nnobody,red\n")
    with pytest.raises(gc.InputError, match=r"'nobody' in theirs\.csv"):
        cli("import", 1, "theirs.csv")


def test_split_copies_stay_split(db):
    run = db.import_clustering([*TEXTS, TEXTS[0], TEXTS[0]], [*CLASSES, 3, 0])
    labels = db.get_run(run.run_id).labels
    assert labels[0] == labels[-1] != labels[-2] == labels[159]
