"""Folders, several files, streams, DuckDB, and the command line."""

import io
import json
from pathlib import Path

import duckdb
import pytest

import graphclust as gc
from graphclust.readers import read_documents

TEXTS = ["red apples grow", "green apples grow", "steel hammers strike", "iron hammers strike"]
CSV = "id,text\n" + "".join(f"0{row},{text}\n" for row, text in enumerate(TEXTS))


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return list(map(Path, files))


def stored(db):
    return list(db.get_run().documents.texts)


def test_a_folder_has_a_document_for_each_file_and_a_class_for_each_subfolder():
    files = write(
        {"d/fruit/a.TXT": "café\r\n".encode("cp1252"), "d/tools/deep/b.md": "b".encode("utf-16"), "d/z.txt": ""}
    )
    write({"d/.git/c.txt": "hidden", "d/picture.png": b"\0"})
    documents = read_documents("d")
    assert documents.ids == ["fruit/a.TXT", "tools/deep/b.md", "z.txt"]
    assert (documents.texts, documents.classes) == (["café\n", "b", ""], [("fruit",), ("tools",), ()])
    assert "'picture.png'" in documents.notes[-1]
    assert documents.files == tuple(file.absolute() for file in files)
    assert read_documents(files).ids == documents.ids
    assert read_documents("d", label="").classes is None


@pytest.mark.parametrize("lines", [["red, nice", "green, fine"], ["see this, review", "b"], ["@ann (hi) x", "y"]])
def test_lines_of_prose_are_not_taken_for_another_format(lines):
    assert read_documents(write({"t.txt": "\n".join(lines)})).texts == lines


def test_a_lone_text_file_has_a_document_on_each_line():
    write({"t.txt": "wet, cold day\n\ndry, hot day or so they say in town\nmild\n"})
    assert read_documents("t.txt").texts == ["wet, cold day", "dry, hot day or so they say in town", "mild"]
    assert len(read_documents("t.txt", input_format="text")) == 1


def test_several_files_form_one_collection():
    files = write({"a.csv": "id,text,Year\n1,one,2020\n", "b.json": '[{"ID": 2, "body": "two", "year": 2021, "n": 5}]'})
    documents = read_documents([*files, files[0]])
    assert (documents.ids, documents.texts) == (["1", "2"], ["one", "two"])
    assert documents.columns.to_pydict() == {
        "Year": ["2020", "2021"],
        "n": [None, 5],
        "source_file": ["a.csv", "b.json"],
    }


def test_files_that_number_their_rows_alike_get_distinct_ids():
    files = write({"a.csv": "id,text\n1,one\n", "b.csv": "id,text\n1,two\n"})
    assert read_documents(files).ids == ["a.csv:1", "b.csv:1"]
    with pytest.raises(gc.InputError, match=r"'1' is repeated in a\.csv and b\.csv"):
        read_documents(files, id="id")


def test_a_string_in_a_list_is_never_opened():
    write({"a.csv": CSV})
    with pytest.raises(gc.InputError, match="list of Path objects"):
        read_documents(["a.csv"])
    assert read_documents(["a.csv", "other words"]).texts == ["a.csv", "other words"]


def test_an_upload_can_be_previewed_and_then_read():
    upload = io.BytesIO(CSV.encode("utf-16"))
    upload.name = "up.csv"
    assert gc.preview(upload).name == "up.csv"
    assert read_documents([upload]).texts == TEXTS


@pytest.mark.parametrize(
    "content", [CSV.encode("utf-16"), "\n".join(TEXTS), "\n".join(json.dumps({"text": text}) for text in TEXTS)]
)
def test_standard_input(cli, db, content):
    assert "standard input: 4 documents" in cli("run", "-", input=content)
    assert stored(db) == TEXTS


def test_the_command_says_what_it_read(cli, db):
    write({"a.csv": CSV, "b.csv": "nr;Body\n9;żółć apples\n".encode("cp1250")})
    assert "a.csv: 4 documents, language en\nText: text. Id: id." in cli("run", "a.csv")
    assert "b.csv: 1. Text: Body." in cli("run", "a.csv", "b.csv", "--encoding", "cp1250")
    assert stored(db) == [*TEXTS, "żółć apples"]


def test_a_table_or_a_query_of_the_users_own(cli, db):
    with duckdb.connect("own.duckdb") as own:
        own.execute('CREATE TABLE "my ""notes" AS SELECT unnest(?) AS body', [TEXTS])
    cli("run", "own.duckdb")
    assert stored(db) == TEXTS
    with duckdb.connect("own.duckdb") as own:
        own.execute("CREATE SCHEMA s; CREATE VIEW s.v AS SELECT 'red apples' AS text")
    before = Path("own.duckdb").read_bytes()
    with pytest.raises(gc.InputError, match=r"Say which table .* 's\.v'"):
        gc.cluster("own.duckdb")
    assert gc.read_table("own.duckdb", table="S.V").to_pylist() == [{"text": "red apples"}]
    cli("run", "own.duckdb", "--sql", 'FROM "my ""notes" LIMIT 3')
    assert stored(db) == TEXTS[:3]
    cli("run", "--sql", "SELECT DISTINCT text FROM documents WHERE text LIKE '%hammers%' ORDER BY 1 DESC")
    assert stored(db) == TEXTS[2:]
    with pytest.raises(gc.InputError, match="The query failed"):
        gc.cluster("own.duckdb", sql="DROP VIEW s.v")
    assert Path("own.duckdb").read_bytes() == before


def test_a_query_needs_no_database(db):
    write({"a.csv": CSV})
    assert db.run(sql="SELECT text FROM 'a.csv'").documents.texts == TEXTS


def test_a_document_past_the_limit_is_refused_unread():
    write({"d/a.txt": "a"})
    with open("d/b.txt", "wb") as file:
        file.truncate(101_000_000)
    with pytest.raises(gc.InputError, match=r"b\.txt is 101 MB long, and the limit for a document is 100 MB"):
        read_documents("d")
