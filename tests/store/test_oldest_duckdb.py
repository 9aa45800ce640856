"""Every view, macro and example gives the same answer in the oldest DuckDB that the docs promise.

GRAPHCLUST_OLDEST_DUCKDB names a folder that holds that version: pip install --target FOLDER duckdb==1.4.2
"""

import gzip
import json
import os
import re
from pathlib import Path

import duckdb
import pytest

import graphclust as gc

OLDEST = os.environ.get("GRAPHCLUST_OLDEST_DUCKDB")
pytestmark = pytest.mark.skipif(not OLDEST, reason="GRAPHCLUST_OLDEST_DUCKDB is not set; .ci/run sets it")

# By the name of a macro's parameter.
ARGUMENTS = {
    "other": "2",
    "cluster": "0",
    "document": "'a001'",
    "graph": "NULL",
    "side": "1",
    "mean": "0.5",
    "deviation": "0.1",
    "graphs": "3",
    "variance_times_size": "1",
    "size": "10",
}
CLIENT = """
import json, sys, duckdb
answers = {}
with duckdb.connect(sys.argv[1], read_only=True) as connection:
    for query in json.loads(sys.argv[2]):
        try:
            answers[query] = connection.execute(query).fetchall()
        except duckdb.Error as error:
            answers[query] = str(error)
print(json.dumps([duckdb.__version__, answers], default=str))
"""


def call(name, kind, parameters, run):
    """With a column as `run`, the macro is a correlated subquery."""
    called = f"{name}({', '.join((ARGUMENTS | {'run': run})[parameter] for parameter in parameters)})"
    runs = "(SELECT run_id FROM runs WHERE run_id <= 2)"
    return f"FROM {runs}, {called}" if kind == "table_macro" else f"SELECT {called} FROM {runs}"


def queries(path):
    with duckdb.connect(path, read_only=True) as connection:
        views = connection.execute("SELECT view_name FROM duckdb_views() WHERE NOT internal").fetchall()
        macros = connection.execute(
            "SELECT function_name, function_type, parameters FROM duckdb_functions() WHERE NOT internal"
        ).fetchall()
    page = (Path(__file__).parents[2] / "docs" / "sql.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```sql\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    assert views and macros and blocks
    return [
        *(f"FROM {view}" for (view,) in views),
        *(call(*macro, run=run) for macro in macros for run in ("1", "run_id")),
        *(example.about(1, 2) for example in gc.example_queries().values()),
        *(example.sql for example in gc.example_queries().values()),
        *blocks,
    ]


def in_order(rows):
    """Floats are left out of the first key, since their last digits depend on the order of a sum."""
    return sorted(rows, key=lambda row: (repr([cell for cell in row if type(cell) is not float]), repr(row)))


def assert_same_answers(path, process):
    def answers(**environment):
        done = process("-c", CLIENT, path, json.dumps(queries(path)), **environment)
        assert done.returncode == 0, done.stderr
        version, found = json.loads(done.stdout)
        assert {query: error for query, error in found.items() if isinstance(error, str)} == {}, version
        return version, found

    (_, current), (version, oldest) = answers(), answers(PYTHONPATH=OLDEST)
    assert version.startswith("1.")
    for query, rows in current.items():
        for old, new in zip(in_order(oldest[query]), in_order(rows), strict=True):
            assert old == [pytest.approx(cell, abs=1e-6) if type(cell) is float else cell for cell in new], query
    return current


def test_a_new_file(db, process):
    table = gc.read_table(gc.SAMPLE).to_pydict()
    table["text"][1] = table["text"][0] + " Again."  # a near-duplicate
    table["topic"][2] = "mislabelled"
    db.run_each(table, ["leiden", "best-star"], label="topic")
    db.study(table, label="topic", weighting="ltc", vocabulary=[50, 100], algorithms=["majorclust", "kmeans"])
    answers = assert_same_answers(db.path, process)
    assert [query for query, rows in answers.items() if not rows] == []


def test_a_write_renews_the_definitions_of_an_earlier_file(db, process):
    db.path.write_bytes(gzip.decompress((Path(__file__).with_name("formats") / "format_1.duckdb.gz").read_bytes()))
    db.get_run(1).rename(0, "Renamed")
    assert_same_answers(db.path, process)
