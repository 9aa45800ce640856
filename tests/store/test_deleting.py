import duckdb
import networkx as nx
import numpy as np
import pytest
from click.testing import CliRunner

import graphclust as gc
from graphclust.cli import commands
from graphclust.runtime.bundled import DATA
from graphclust.store import deleting, schema
from tests.examples import planted

TEXTS, CLASSES = planted(each=10)
NOTICE = "Copyright Example Press, all rights reserved under international publishing agreements and licences."
ABOUT_THE_FILE = {"graphclust_format", "id_counters"}


def row_counts(db):
    query = " UNION ALL ".join(
        f"SELECT '{table}' AS name, count(*) AS n FROM {table}" for table in schema.table_names()
    )
    return {row["name"]: row["n"] for row in db.sql_arrow(query).to_pylist() if row["name"] not in ABOUT_THE_FILE}


def test_every_table_belongs_to_something_that_deletion_reaches(db):
    db.run(TEXTS, "leiden")
    with db.store.reading() as connection:
        ownerships = list(deleting.ownerships(connection))
    reached = {"runs", "collections", "graphs", "contents"}
    for _ in ownerships:
        reached |= {table for table, _, owner in ownerships if owner in reached}
    assert set(db.sql("FROM duckdb_tables()").table_name) - reached == ABOUT_THE_FILE


def test_deleting_later_runs_leaves_exactly_what_the_first_one_stored(db):
    first = db.run({"text": TEXTS, "class": CLASSES}, label="class")
    before = row_counts(db)
    first.add(planted(1, each=2)[0]).merge([0, 1])
    db.run(TEXTS, "majorclust", neighbors=3)
    db.run(nx.karate_club_graph(), "leiden")
    db.run(DATA / "processes", "leiden")
    db.import_clustering(first, CLASSES)
    assert len(db.run([f"{text}. {NOTICE}" for text in TEXTS], vectors=np.eye(4)[CLASSES]).explore().places) == 40
    assert all(row_counts(db)[table] for table in ("boilerplate", "embeddings", "layouts", "input_files"))
    db.delete(db.runs().run_id[1:])
    assert row_counts(db) == before
    assert db.get_run().clusters == first.clusters
    assert db.delete(first) == gc.Deletion([1], [1], sorted({first.graph_id, first.score_graph_id}), 40)
    assert not any(row_counts(db).values())
    assert db.run(TEXTS, "leiden").run_id == 9  # An id is never used again.


def test_a_child_outlives_its_parent(db):
    parent = db.run(TEXTS, "leiden")
    merged = parent.merge([0, 1])
    grown = merged.add(planted(1, each=2)[0])
    assert db.delete(parent) == gc.Deletion([1], [], [], 0)
    assert db.delete(merged).document_count == 40
    orphan = db.get_run(grown.run_id)
    assert (orphan.parent_id, orphan.clusters, dict(orphan.scores)) == (None, grown.clusters, dict(grown.scores))
    assert orphan.repeat().clusters == grown.clusters
    assert db.check() == {}
    with pytest.raises(gc.InputError, match="has been deleted"):
        parent.merge([1, 2])


def test_a_saved_search_outlives_the_run_that_was_searched(db):
    searched = db.run(TEXTS, "leiden")
    saved = db.search(TEXTS[0], "leiden").save()
    db.delete(searched)
    assert db.get_run(saved.run_id).repeat().clusters == saved.clusters
    assert db.check() == {}


def test_a_wrong_id_deletes_nothing_and_own_tables_are_kept(db):
    with pytest.raises(gc.StoreError, match="no database"):
        db.delete(1)
    assert not db.path.exists()
    db.run(TEXTS, "leiden")
    with pytest.raises(gc.InputError, match="no run 7"):
        db.delete([1, 7])
    with duckdb.connect(db.path) as connection:
        connection.execute("CREATE TABLE my_notes AS SELECT 1 AS run_id")
    db.delete(1)
    assert len(db.sql("FROM my_notes")) == 1


def test_the_command_asks_first(db, cli):
    db.run(TEXTS, "leiden")
    for answer in ("n\n", "\n", ""):
        outcome = CliRunner().invoke(commands, ["delete", "1"], answer)
        assert (outcome.exit_code, len(db.runs())) == (1, 1)
        assert "40 stored documents and 1 graph" in outcome.output
    assert "Deleted 1 run" in cli("delete", 1, input="y\n")
    assert "no runs" in cli("show")


def test_a_study_takes_only_the_runs_that_no_other_study_has(db, cli):
    db.run(TEXTS, "leiden", label=CLASSES)
    before = row_counts(db)
    for ks in ([2, 3], [3, 4, 5]):
        db.study(TEXTS, label=CLASSES, algorithms=["kmeans"], k=ks, weighting=["btc"], vocabulary=[50])
    run_of = dict(db.sql("SELECT (options->>'k')::INT, run_id FROM runs WHERE algorithm = 'kmeans'").values.tolist())
    again = db.get_run(run_of[4]).repeat()
    assert (again.score_graph_id, dict(again.scores)["f_measure"]) == (
        db.get_run(run_of[4]).score_graph_id,
        db.get_run(run_of[4]).scores["f_measure"],
    )
    assert db.delete([again, run_of[5]]).thinned_studies == [2]
    assert cli("delete", "--study", 1, "--yes") == "Deleted study 1 and 1 run.\n"
    assert db.get_study().run_ids == [run_of[3], run_of[4]]
    assert db.delete([run_of[3], run_of[4]]).studies == [2]
    assert row_counts(db) == before
