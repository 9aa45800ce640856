import duckdb
import pytest

import graphclust as gc
from graphclust.store import schema

TEXTS = ["red apples", "green apples", "fast cars", "slow cars"]


def assert_refused_and_untouched(path, message):
    before = path.read_bytes()
    with pytest.raises(gc.StoreError, match=message):
        gc.Database(path).run(TEXTS)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "script", ["CREATE TABLE runs AS SELECT 1", "CREATE VIEW v AS SELECT 1", "CREATE MACRO m() AS 1"]
)
def test_someone_elses_database_is_left_alone(tmp_path, script):
    with duckdb.connect(tmp_path / "theirs.duckdb") as connection:
        connection.execute(script)
    assert_refused_and_untouched(tmp_path / "theirs.duckdb", "not a graphclust database")


@pytest.mark.parametrize("name", ["notes.duckdb", "table.csv"])
def test_a_file_that_is_no_database_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text("a,b\n1,2\n")
    assert_refused_and_untouched(tmp_path / name, name)


def test_a_newer_format_is_left_alone(db):
    db.run(TEXTS)
    with duckdb.connect(db.path) as connection:
        connection.execute("UPDATE graphclust_format SET version = 99")
    assert_refused_and_untouched(db.path, "format 99, from a newer graphclust")


def test_an_older_format_is_migrated_on_opening(db, monkeypatch):
    db.run(TEXTS)
    scripts = {folder: schema._scripts(folder) for folder in ("migrations", "definitions")}
    scripts["migrations"] = [*scripts["migrations"], "ALTER TABLE runs ADD COLUMN note VARCHAR DEFAULT 'new'"]
    monkeypatch.setattr(schema, "_scripts", scripts.get)
    assert db.sql("SELECT note FROM runs").note.tolist() == ["new"]


def test_reading_never_creates_the_file_and_queries_never_change_it(db):
    with pytest.raises(gc.StoreError, match="no database"):
        db.sql("FROM runs")
    assert not db.path.exists()
    db.run(TEXTS)
    with pytest.raises(gc.InputError, match="read-only"):
        db.sql("DELETE FROM runs")


def test_the_file_is_in_the_format_that_duckdb_1_reads(db):
    db.run(TEXTS)
    tags = db.sql_arrow("SELECT tags FROM duckdb_databases() WHERE NOT internal")["tags"][0].as_py()
    assert dict(tags)["storage_version"] == "v1.4.0+"


def test_a_data_file_given_as_the_database_is_left_alone(tmp_path):
    (tmp_path / "in.csv").write_text("text\nred apples\n")
    assert_refused_and_untouched(tmp_path / "in.csv", "not a DuckDB database")
