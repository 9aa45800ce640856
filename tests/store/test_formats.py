"""A database of each format so far opens whole. formats/make.py writes the one for a new format."""

import gzip
from pathlib import Path

import duckdb
import pytest

import graphclust as gc
from graphclust.store import schema

FOLDER = Path(__file__).with_name("formats")
LASTING = {
    "documents": "collection_id, doc_id, id, text, classes, columns",
    "edges": "graph_id, source, target, weight",
    "runs": "run_id, collection_id, algorithm, parameters, graph_id, score_graph_id",
    "level_clusters": "run_id, level, cluster_id, name, keywords",
    "level_memberships": "run_id, level, cluster_id, doc_id, strength",
    "scores": "run_id, measure, value",
}


def contents(path):
    with duckdb.connect(path, read_only=True) as connection:
        return {
            table: connection.execute(f"SELECT {columns} FROM {table} ORDER BY ALL").fetchall()
            for table, columns in LASTING.items()
        }


@pytest.mark.parametrize("version", range(1, schema.latest_version() + 1))
def test_every_run_opens_and_the_file_takes_new_ones(version):
    Path("old.duckdb").write_bytes(gzip.decompress((FOLDER / f"format_{version}.duckdb.gz").read_bytes()))
    before, db = contents("old.duckdb"), gc.Database("old.duckdb")
    assert db.check() == {}
    assert contents("old.duckdb") == before

    id_of = {doc_id: id for _, doc_id, id, *_ in before["documents"]}
    assert len(before["runs"]) > 20
    for run_id, *_ in before["runs"]:
        run = db.get_run(run_id)
        stored = {(row[1], row[2], id_of[row[3]]) for row in before["level_memberships"] if row[0] == run_id}
        levels = [run.at_level(level).clusters for level in range(len(run.levels))]
        assert {(at, c.id, str(id)) for at, clusters in enumerate(levels) for c in clusters for id in c} == stored
        assert gc.expected_density(run.scores.graph(), run) == pytest.approx(run.scores["expected_density"])
    assert db.get_study(1).verdict
    assert db.search("coral", run=1).hits

    first = db.get_run(1)
    reworded = [f"<p>{text} Indeed.</p>" for text in first.documents.texts[::10]]
    assert first.add(reworded).labels[len(first.labels) :].tolist() == first.labels[::10].tolist()
    first.repeat()
    after = contents("old.duckdb")
    assert all(set(map(repr, rows)) <= set(map(repr, after[table])) for table, rows in before.items())
    assert db.check() == {}


def test_an_old_file_that_is_read_only_opens_and_stays_as_it_is(monkeypatch):
    data = gzip.decompress((FOLDER / "format_1.duckdb.gz").read_bytes())
    Path("old.duckdb").write_bytes(data)
    Path("old.duckdb").chmod(0o444)
    # Root may write to any file.
    monkeypatch.setattr("os.access", lambda path, _: Path(path) != Path("old.duckdb").resolve())
    db = gc.Database("old.duckdb")
    assert db.get_run(1).clusters and len(db.sql("SELECT * FROM topic_tree"))
    assert Path("old.duckdb").read_bytes() == data
