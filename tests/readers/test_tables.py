"""Frames, lists, workbooks, JSON, and the choice of columns."""

import datetime
import json
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xlsxwriter

import graphclust as gc
from graphclust.readers import read_documents

TABLE = {"key": ["007", "b"], "body": ['red, "ripe"\napples', "green pears"], "kind": ["x", "y"], "year": ["1", "2"]}
ROWS = pd.DataFrame(TABLE).to_dict("records")


def saved(method, name, **options):
    def make(table):
        getattr(pd.DataFrame(table), method)(name, **options)
        return name

    return make


def as_json(value):
    Path("t.json").write_text(value if isinstance(value, str) else json.dumps(value))
    return "t.json"


@pytest.mark.parametrize(
    "make",
    [
        dict,
        pd.DataFrame,
        lambda table: pd.DataFrame(table).set_index("key").astype("category"),
        lambda table: pd.DataFrame(table, dtype=object),
        pl.DataFrame,
        lambda table: pl.LazyFrame(table).cast({"kind": pl.Categorical}),
        pa.table,
        lambda table: duckdb.connect().from_arrow(pa.table(table)),
        lambda table: ROWS,
        lambda table: pd.DataFrame(table).itertuples(),
        lambda table: [ROWS[0], {key.upper(): value for key, value in ROWS[1].items()}],
        saved("to_csv", "t.csv"),
        saved("to_csv", "t.txt", sep="\t", index=False, encoding="utf-16"),
        saved("to_excel", "t.xlsx", index=False, startrow=2, startcol=1),
        saved("to_parquet", "t.parquet"),
        saved("to_json", "t.jsonl", orient="records", lines=True),
        saved("to_json", "t.json", orient="records", lines=True),
        *(saved("to_json", "t.json", orient=orient) for orient in ("records", "columns", "index", "split", "table")),
        as_json,
        lambda table: as_json({"total": 2, "response": {"docs": ROWS}}),
    ],
)
def test_every_kind_of_table_gives_the_same_documents(make):
    documents = read_documents(make(TABLE), id="key", label="kind")
    assert (documents.texts, documents.ids, documents.classes) == (TABLE["body"], TABLE["key"], [("x",), ("y",)])
    assert documents.columns["year"].to_pylist() == TABLE["year"]


@pytest.mark.parametrize("make", [list, tuple, iter, np.array, pd.Series, pl.Series, pa.array, as_json])
def test_every_kind_of_list_gives_the_same_documents(make):
    assert read_documents(make(TABLE["body"])).texts == TABLE["body"]


def test_json_keeps_digits_lists_and_nested_fields():
    first = '{"id": 2101.10000, "n": 1, "fields": {"text": ["one", "two"]}}'
    documents = read_documents(as_json(f'[{first}, {{"id": 5, "n": 2, "fields": {{"text": "cut \\ud83d"}}}}]'))
    assert (documents.ids, documents.texts) == (["2101.10000", "5"], ["one\ntwo", "cut \ufffd"])
    assert documents.columns.to_pydict() == {"n": [1, 2]}


@pytest.mark.parametrize("make", [dict, as_json])
def test_a_mapping_of_ids_to_texts(make):
    documents = read_documents(make({"a": "red apples", "b": "green pears"}))
    assert (documents.ids, documents.texts) == (["a", "b"], ["red apples", "green pears"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\n{"text": }\n', "Line 2 of t.json is not valid JSON"),
        ('{"text": "a"}\n{"text": "b", "text": "c"}\n', "Line 2 .* 'text' twice"),
        ("[" * 100_000, "nested more than 100 deep"),
        ("[" + '{"a":' * 150 + "1" + "}" * 150 + "]", "nested more than 100 deep"),
    ],
    ids=["broken", "repeated key", "deep lists", "deep objects"],
)
def test_bad_json_is_named(content, message):
    with pytest.raises(gc.InputError, match=message):
        read_documents(as_json(content))


def test_a_workbook_is_read_as_its_cells_look():
    with xlsxwriter.Workbook("t.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        book.add_worksheet("About").write_column(0, 0, ["text", "notes"])
        sheet = book.add_worksheet("Data")
        day = datetime.date(2024, 5, 1)
        for place, row in enumerate([["May"], [], ["ID", "Text ", "day"], [7, "NA", day], [], ["007", 12.5]]):
            sheet.write_row(place, 0, row)
    documents = read_documents("t.xlsx")
    assert (documents.ids, documents.texts) == (["7", "007"], ["NA", "12.5"])
    assert documents.columns["day"].to_pylist() == ["2024-05-01", None]
    assert "'About'" in documents.notes[-1]
    assert read_documents("t.xlsx", table="about").texts == ["notes"]


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.pdf", "t.csv.gz"])
def test_a_damaged_file_is_named(name):
    Path(name).write_bytes(b"\x1f\x8b\x08" if name.endswith("gz") else b"%PDF\0\1\2")
    with pytest.raises(gc.InputError, match=name):
        read_documents(name)


PROSE = [f"a sentence about thing number {number} and more" for number in range(8)]
HEADINGS = [f"short heading {number}" for number in range(8)]
CLASSES = [
    "a long name of a class, longer than any text is here",
    "another long name of a class, and as long as that",
] * 4


@pytest.mark.parametrize(
    ("table", "label", "text"),
    [
        (
            {"Abstract": PROSE, "Title": HEADINGS, "References": [each * 9 for each in PROSE]},
            None,
            ("Title", "Abstract"),
        ),
        ({"Summary": HEADINGS, "Description": PROSE}, None, ("Summary", "Description")),
        ({"subject": CLASSES, "body": PROSE}, None, ("body",)),
        (
            {"area": CLASSES, "Antwort": HEADINGS, "url": [f"https://x.example/{'y' * 99}{n}" for n in range(8)]},
            None,
            ("Antwort",),
        ),
        ({"description": PROSE, "words": HEADINGS}, "description", ("words",)),
        ({"title": HEADINGS, "abstract": PROSE}, "title", ("abstract",)),
        ({"label": PROSE, "words": HEADINGS}, None, ("words",)),
        ({"question": PROSE, "answer": PROSE}, None, ()),
        ({"year": ["2020", "2021"], "topic": ["a b", "c d"]}, None, ()),
    ],
)
def test_the_text_is_guessed_and_is_never_the_classes(table, label, text):
    assert gc.preview(table, label=label).text == text


def test_when_it_cannot_tell_it_asks_by_name():
    with pytest.raises(gc.InputError, match=r"--text or text=: it has 'question', 'answer'"):
        read_documents({"question": PROSE, "answer": PROSE})
    with pytest.raises(gc.InputError, match="both the text and the reference class"):
        read_documents({"a": PROSE}, text="A", label="a")


def test_a_preview_shows_columns_roles_and_first_rows():
    shown = gc.preview({"ticket_id": range(50), "body": ["some words"] * 50, "team": ["a"] * 50})
    assert (shown.document_count, shown.columns) == (50, ("ticket_id", "body", "team"))
    assert (shown.text, shown.id, shown.label, len(shown.rows)) == (("body",), "ticket_id", None, 20)


def test_a_later_input_takes_the_columns_of_an_earlier_one():
    table = {"question": PROSE, "answer": HEADINGS}
    assert read_documents(table, like=read_documents(table, text="answer").roles).texts == HEADINGS


def test_lists_of_numbers_stay_numbers():
    rows = [
        {"text": "red apples", "votes": [1, 2], "place": [0.5, 1], "tags": ["a", 1]},
        {"text": "green apples", "votes": None, "place": [], "tags": ["b"]},
    ]
    assert gc.read_table(rows).to_pylist() == [rows[0] | {"tags": ["a", "1"]}, rows[1]]
