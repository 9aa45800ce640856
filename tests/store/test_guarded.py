import socket
import time
from pathlib import Path

import duckdb
import pytest

import graphclust as gc
from graphclust.store import guarded


@pytest.fixture
def stored(db):
    db.run()
    return db


def ask_here(db, query):
    """What the child does, without the cost of starting one."""
    with db.store.reading() as connection:
        return guarded._answer(connection, query, 100)


def test_an_answer_is_cut_at_the_row_limit(stored):
    whole = stored.sql_guarded("SELECT id FROM documents ORDER BY id", rows=150)
    assert whole.is_complete and whole.table["id"].to_pylist() == [f"a{number:03}" for number in range(1, 151)]
    cut = stored.sql_guarded("FROM range(10000000000)", rows=7)
    assert not cut.is_complete and cut.table.num_rows == 7


def test_a_long_query_is_stopped_and_lets_go_of_the_file(stored):
    started = time.monotonic()
    with pytest.raises(gc.InputError, match="time limit of 2 s"):
        stored.sql_guarded("SELECT sum(hash(range)) FROM range(1000000000000)", seconds=2)
    assert time.monotonic() - started < 20
    assert gc.Database(stored.path, wait=0).run().run_id == 2


def test_the_child_reports_a_refusal(stored):
    Path("private.csv").write_text("secret\n1\n")
    with pytest.raises(gc.InputError, match="Permission"):
        stored.sql_guarded("FROM 'private.csv'")


def test_nothing_can_be_written_or_read_outside(stored):
    Path("private.csv").write_text("secret\n1\n")
    duckdb.connect("other.duckdb").close()
    before = {path: path.read_bytes() for path in Path().iterdir()}
    own_files = [f"{stored.path}{ending}" for ending in ("", ".wal", ".wal.checkpoint", ".wal.recovery")]
    for query in [
        "DELETE FROM runs",
        "WITH gone AS (DELETE FROM runs RETURNING *) FROM gone",
        "CREATE TABLE mine AS FROM runs",
        "COPY runs TO 'out.csv'",
        "EXPLAIN ANALYZE COPY runs TO 'out.csv'",
        *(f"WITH copied AS (COPY runs TO '{file}') SELECT 1" for file in ["out.csv", *own_files]),
        "EXPORT DATABASE 'out'",
        "FROM read_text('private.csv')",
        "FROM glob('*')",
        "ATTACH 'other.duckdb'",
        "LOAD httpfs",
        "SET enable_external_access = true",
        "FROM enable_logging(storage = 'file', storage_path = 'log.csv')",
        "SELECT 1; SELECT 2",
        "-- nothing",
        "SELECT repeat('x', 1000000) || range FROM range(120)",
    ]:
        with pytest.raises(gc.InputError):
            ask_here(stored, query)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_network_is_out_of_reach(stored):
    with socket.create_server(("127.0.0.1", 0)) as server:
        with pytest.raises(gc.InputError):
            ask_here(stored, f"FROM 'http://127.0.0.1:{server.getsockname()[1]}/a.csv'")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_examples_and_other_reading_statements_pass(stored):
    examples = [example.sql for example in gc.example_queries().values()]
    for query in [*examples, "PIVOT scores ON measure USING first(value)", "DESCRIBE runs", "EXPLAIN FROM runs"]:
        assert ask_here(stored, query).num_columns
