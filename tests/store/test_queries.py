from pathlib import Path

import pyarrow.parquet
import pytest

import graphclust as gc

INPUT = "id,text\na,red apples\nb,green apples\n"


@pytest.fixture
def stored(db):
    Path("in.csv").write_text(INPUT)
    db.run("in.csv", "leiden")
    return db


@pytest.mark.parametrize(
    "query",
    [
        "COPY (SELECT 1) TO 'in.csv'",
        "SELECT 'é'; copy /* why */ (SELECT 1)\nto 'graphclust.duckdb' (FORMAT csv)",
        "WITH copied AS (COPY (SELECT 1) TO 'in.csv') SELECT 1",
        "EXPLAIN ANALYZE COPY (SELECT 1) TO 'in.csv'",
        "EXPORT DATABASE '.'",
    ],
)
def test_no_query_writes_a_file(stored, cli, query):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for door in (
        lambda: cli("sql", query),
        lambda: stored.sql(query),
        lambda: stored.run(sql=query),
        lambda: gc.Database("new.duckdb").run(sql=query),
        lambda: gc.Database("new.duckdb").graph_from_sql(query),
    ):
        with pytest.raises(gc.InputError, match="cannot write files"):
            door()
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_word_copy_is_no_command(stored):
    assert stored.sql("SELECT 'copy it to me' AS copy -- copy to").to_dict("list") == {"copy": ["copy it to me"]}


def test_an_answer_is_written_anywhere_but_over_an_input(stored, cli):
    cli("sql", "SELECT text, text FROM documents ORDER BY 1", "--out", "out.parquet")
    texts = ["green apples", "red apples"]
    assert pyarrow.parquet.read_table("out.parquet").to_pydict() == {"text": texts, "text_1": texts}
    for query, out in (("SELECT 1", "in.csv"), ("FROM 'out.parquet'", "out.parquet")):
        with pytest.raises(gc.InputError, match="overwrite an input"):
            cli("sql", query, "--out", out)
    assert Path("in.csv").read_text() == INPUT


def test_decimals_are_numbers_in_json_unless_that_would_round_them(stored, cli):
    printed = cli("sql", "SELECT 1.50 AS short, 0.12345678901234567891 AS long", "--format", "json")
    assert printed == '[{"short": 1.5, "long": "0.12345678901234567891"}]\n'
