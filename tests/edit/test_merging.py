"""Renaming, merging, choosing a level, repeating, and showing it all."""

from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import graphclust as gc
from tests.examples import member_sets, planted

TEXTS, CLASSES = planted(each=12)


@pytest.fixture
def nested():
    @gc.algorithm("nested")
    def nested(graph):
        coarse, middle, fine = (
            gc.Clustering.from_labels(graph.items, np.arange(graph.vertex_count) % count) for count in (2, 4, 8)
        )
        return gc.Hierarchy((coarse, middle, fine), chosen=1)

    yield "nested"
    gc.ALGORITHMS.remove("nested")


def test_a_name_is_stored_and_inherited_even_through_a_stale_object(db):
    run, stale = db.run(TEXTS, "leiden"), db.get_run()
    run.rename(run.clusters[3], "  it's\nmine ")
    assert run.clusters[3].name == db.get_run().clusters[3].name == "it's mine"
    assert "it's mine" in [cluster.name for cluster in stale.merge([0, 1]).clusters]


@pytest.mark.parametrize(("cluster", "name"), [(-1, "a"), (4, "a"), ("0", "a"), (True, "a"), (0, " "), (0, None)])
def test_a_wrong_cluster_or_name_is_refused(db, cluster, name):
    with pytest.raises(gc.InputError):
        db.run(TEXTS, "leiden").rename(cluster, name)


def test_a_merge_is_a_new_run_with_its_own_scores(db):
    run = db.run(TEXTS, "leiden", label=CLASSES)
    a, b, c, d = run.clusters
    merged = db.get_run(run.merge([3, 1]).run_id)
    assert [set(each) for each in merged.clusters] == [set(b) | set(d), set(a), set(c)]
    assert [each.name for each in merged.clusters] == [f"{b.name} + {d.name}", a.name, c.name]
    assert (merged.parent_id, merged.graph_id, merged.collection_id) == (1, run.graph_id, run.collection_id)
    assert merged.scores["f_measure"] == pytest.approx((1 + 1 + 2 / 3 + 2 / 3) / 4)
    assert db.get_run(1).clusters == run.clusters
    with pytest.raises(gc.InputError, match="two different"):
        run.merge([2, 2])


def test_a_document_in_two_merged_clusters_is_a_member_once(db):
    imported = db.import_clustering(TEXTS, [set(range(20)), set(range(10, 25)), {0, 40}])
    assert member_sets(imported.merge([0, 1])) == {frozenset(range(25)), frozenset({0, 40})}
    assert db.check() == {}
    with pytest.raises(gc.InputError, match="imported"):
        imported.repeat()
    assert imported.repeat("leiden").clusters == gc.cluster(TEXTS, "leiden").clusters


def test_another_level_becomes_a_run_without_clustering_again(db, cli, nested, monkeypatch):
    run = db.run(TEXTS, nested).rename(7, "tiny", level=2)
    monkeypatch.setitem(vars(gc.ALGORITHMS[nested]), "function", None)
    assert "tiny" in cli("show", 1, "--level", 2)
    assert cli("export", 1, "--level", 2).count(",tiny,") == 6
    cli("level", 1, 2)
    fine = db.get_run(2)
    assert (fine.level, fine.levels, fine.parent_id, fine.clusters[7].name) == (2, [2, 4, 8], 1, "tiny")
    assert fine.scores["expected_density"] == gc.expected_density(run.scores.graph(), fine.labels)
    assert db.sql("SELECT count(*) AS n FROM clusters WHERE run_id = 2").n[0] == 8
    assert run.merge([0, 1]).levels == [2, 3, 8]


def test_a_repeat_does_every_step_again(db, cli, nested):
    last = db.run(TEXTS, nested).add(planted(1, each=2)[0]).choose_level(2).merge([1, 2], "pair").add(["the"])
    assert "are the same as those of run 5" in cli("repeat", 5)
    again = db.get_run()
    assert (again.clusters, again.steps, again.collection_id) == (last.clusters, last.steps, last.collection_id)


def test_a_repeat_needs_no_file_and_a_changed_file_alters_no_run(db):
    Path("in.csv").write_text("\n".join(["text", *TEXTS]))
    run = db.run("in.csv", "leiden", seed=3, neighbors=5, weighting="bnc")
    db.run("in.csv", "leiden")
    assert db.sql("SELECT count(*) AS n FROM documents").n[0] == len(TEXTS)
    Path("in.csv").write_text("\n".join(["text", *TEXTS[5:]]))
    db.run("in.csv", "leiden")
    Path("in.csv").unlink()
    again = db.get_run(1).repeat()
    assert (again.clusters, again.parameters, again.parent_id) == (run.clusters, run.parameters, 1)
    changed = run.repeat(resolution=9)
    assert changed.clusters == gc.cluster(TEXTS, "leiden", seed=3, neighbors=5, weighting="bnc", resolution=9).clusters
    with pytest.raises(gc.InputError, match="no option 'colour'"):
        run.repeat(colour=1)


def test_a_graph_with_no_texts_can_be_merged_and_repeated_but_not_added_to(db, cli):
    merged = db.run(nx.karate_club_graph(), "leiden").merge([0, 1])
    assert db.get_run().repeat().labels.tolist() == merged.labels.tolist()
    assert cli("export").startswith("id,cluster,cluster_name,strength,club\n")
    assert "34 documents" in cli("show", 2)
    with pytest.raises(gc.InputError, match="no texts"):
        merged.add(["a text"])


def test_no_command_lets_a_control_character_through(db, cli):
    noise = "\x1b]0;title\x07\x9b2J"
    db.run({"id": [f"{row}{noise}" for row in range(48)], "text": [noise + text for text in TEXTS]}, "leiden")
    printed = [cli("rename", 1, 0, f"a{noise}"), cli("merge", 1, 0, 1), cli("show"), cli("show", 1)]
    printed += [cli("show", 1, "--cluster", 0), cli("export"), cli("export", "--format", "json")]
    printed += [cli("sql", "FROM documents", "--format", form) for form in ("table", "csv", "json")]
    assert "".join(printed).replace("\n", "").isprintable()


def test_a_run_of_a_removed_file_changes_nothing_in_the_new_one(db):
    stale = db.run(TEXTS, "leiden")
    db.path.unlink()
    names = [cluster.name for cluster in db.run(planted(1, each=12)[0], "leiden").clusters]
    for change in (lambda: stale.rename(0, "old"), lambda: stale.merge([0, 1]), lambda: stale.score("dunn")):
        with pytest.raises(gc.InputError, match="has been deleted"):
            change()
    assert [cluster.name for cluster in db.get_run().clusters] == names
