import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from graphclust.readers import read_documents

TABLE = {"key": ["007", "b"], "body": ['red, "ripe"\napples', "green pears"], "kind": ["x", "y"], "year": ["1", "2"]}


def saved(method, name, **options):
    def make(table):
        getattr(pd.DataFrame(table), method)(name, **options)
        return name

    return make


@pytest.mark.parametrize(
    "make",
    [
        pd.DataFrame,
        pl.DataFrame,
        pa.table,
        saved("to_csv", "t.csv", index=False),
        saved("to_parquet", "t.parquet"),
        saved("to_json", "t.jsonl", orient="records", lines=True),
    ],
)
def test_every_kind_of_table_gives_the_same_documents(make):
    documents = read_documents(make(TABLE), text="body", id="key", label="kind")
    assert (documents.texts, documents.ids, documents.classes) == (TABLE["body"], TABLE["key"], [("x",), ("y",)])
    assert documents.columns["year"].to_pylist() == TABLE["year"]


@pytest.mark.parametrize("make", [list, tuple, iter, pd.Series, pl.Series, pa.array])
def test_every_kind_of_list_gives_the_same_documents(make):
    assert read_documents(make(TABLE["body"])).texts == TABLE["body"]


def test_a_subfolder_is_a_class(tmp_path):
    for name in ("fruit/a.txt", "tools/deep/b.txt"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(name)
    documents = read_documents(tmp_path)
    assert documents.ids == documents.texts == ["fruit/a.txt", "tools/deep/b.txt"]
    assert documents.classes == [("fruit",), ("tools",)]
