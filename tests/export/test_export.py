import csv
import datetime
import io
import json
import os
import zipfile
from pathlib import Path

import networkx as nx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook

import graphclust as gc
from graphclust.export.formats import table_bytes

TEXTS = ["red apples", "green apples, crème", "fast cars", "slow\ncars", "the"]
FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "\n=1", "＝1"]
TABLE = {
    "id": ["007", "2101.10000", "c", "d", "e"],
    "abstract": TEXTS,
    "Cluster": list("vwxyz"),
    "cluster_1": [1, 2, 3, 4, 2**60 + 1],
    "day": [datetime.date(2020, 1, day) for day in range(1, 6)],
    "tags": [["a"], [], None, ["b", "c"], []],
    "share": [0.5, float("nan"), None, -1.0, float("inf")],
}
HEADER = ["id", "cluster", "cluster_name", "strength", "abstract", "Cluster_2", "cluster_1", "day", "tags", "share"]


def csv_rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def sheet_rows(content):
    return (
        CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )


@pytest.fixture
def run(db):
    return db.get_run(db.run(TABLE, "leiden", text="abstract").run_id)


def test_every_format_holds_the_clusters_and_the_own_columns(run):
    parquet = pq.read_table(run.export("out.parquet"))
    assert parquet.column_names == HEADER
    assert parquet["cluster"].to_pylist() == run.labels.tolist()
    assert (parquet["day"].to_pylist(), parquet["Cluster_2"].to_pylist()) == (TABLE["day"], TABLE["Cluster"])

    objects = json.loads(run.export("out.json").read_bytes(), parse_constant=pytest.fail)
    assert objects == list(map(json.loads, run.to_bytes("jsonl").splitlines()))
    assert [row["tags"] for row in objects] == TABLE["tags"]
    assert [row["share"] for row in objects] == [0.5, None, None, -1, None]

    for rows in (csv_rows(run.export("out.csv").read_bytes()), sheet_rows(run.export("OUT.XLSX").read_bytes())):
        assert rows[0] == HEADER
        assert [(row[0], row[4]) for row in rows[1:]] == list(zip(TABLE["id"], TEXTS, strict=True))
        assert (int(rows[5][1]), rows[5][6], rows[4][8]) == (-1, str(2**60 + 1), '["b", "c"]')
    assert run.to_bytes("csv").startswith(b"\xef\xbb\xbf")  # Or Excel garbles the è.
    assert len(nx.read_graphml(run.export("out.graphml"))) == 5


def test_joined_columns_come_out_apart(db):
    run = db.run({"title": TEXTS, "abstract": TEXTS[::-1]}, "leiden", text=["title", "abstract"])
    assert csv_rows(run.to_bytes())[0][4:] == ["title", "abstract"]
    assert csv_rows(run.add(["more apples"]).to_bytes())[-1][4:] == ["more apples", "", ""]


def test_formulas_stay_text_and_numbers_stay_numbers():
    table = pa.table({"=head": [*FORMULAS, "-5", "+1.5e3", "a=1", "<r><t>x</t></r>", "http://example.org"]})
    cells = [row[0] for row in csv_rows(table_bytes(table, "csv"))]
    assert cells[:12] == ["'=head", *(f"'{text}" for text in FORMULAS), "-5", "+1.5e3", "a=1"]
    book = table_bytes(table, "xlsx")
    assert [row[0] for row in sheet_rows(book)[1:]] == table["=head"].to_pylist()
    sheet = zipfile.ZipFile(io.BytesIO(book)).read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet and b"hyperlink" not in sheet


def test_control_characters_are_spelt_out_in_csv_and_escaped_in_json():
    table = pa.table({"text": ["a\x1b[2J\x00\x9b\rb\r\nc\td"]})
    assert csv_rows(table_bytes(table, "csv"))[1] == ["a\\x1b[2J\\x00\\x9b\nb\nc\td"]
    written = table_bytes(table, "json").decode().strip()
    assert written.isprintable() and json.loads(written) == table.to_pylist()


def test_queries_and_run_out_are_as_safe_as_exports(cli):
    Path("in.csv").write_text("id,text\n=1+1,red apples\nb,green apples\n")
    cli("run", "in.csv", "--out", "out.csv")
    assert csv_rows(Path("out.csv").read_bytes())[1][0] == "'=1+1"
    assert cli("sql", "SELECT min(id) AS a, -1 AS a FROM documents", "--format", "csv") == "a,a\n'=1+1,-1\n"
    assert json.loads(cli("sql", "SELECT 1 AS a, 2 AS a", "--format", "json")) == [{"a": 1, "a_1": 2}]


def test_a_text_too_long_for_excel_is_cut_and_says_so():
    said = []
    with gc.reporting_to(lambda message, done: said.append(message)):
        rows = sheet_rows(table_bytes(pa.table({"text": ["a" * 32767, "😀" * 20000]}), "xlsx"))
    assert rows[1] == ["a" * 32767]
    assert rows[2][0].endswith("[cut to fit the cell]") and len(rows[2][0].encode("utf-16-le")) <= 2 * 32767
    assert len(said) == 1


def test_no_output_overwrites_an_input_of_any_run_or_the_database(cli, monkeypatch):
    Path("work").mkdir()
    monkeypatch.chdir("work")
    monkeypatch.setenv("GRAPHCLUST_DB", "store.json")
    content = "text\nred apples\ngreen apples\n"
    for name in ("first.csv", "second.csv", "more.csv"):
        Path(name).write_text(content)
    cli("run", "first.csv"), cli("run", "second.csv"), cli("add", "more.csv")
    os.symlink("first.csv", "soft.csv"), os.link("first.csv", "hard.csv")
    for name in ("first.csv", "../work/second.csv", "more.csv", "soft.csv", "hard.csv", "store.json"):
        for command in (["export", 1], ["run", "second.csv"], ["add", "more.csv"]):
            with pytest.raises(gc.InputError, match="would overwrite"):
                cli(*command, "--out", name)
    with pytest.raises(gc.InputError, match="would overwrite"):
        gc.cluster("first.csv").export("soft.csv")
    Path("../work").rename("../moved")
    with pytest.raises(gc.InputError, match="would overwrite"):
        cli("export", "--out", "first.csv")
    assert Path("first.csv").read_text() == content
    assert len(gc.Database().runs()) == 3
    cli("export", "--out", "out.csv"), cli("export", "--out", "out.csv")  # An earlier output may be replaced.


def test_files_that_were_imported_or_queried_are_inputs_too(cli):
    files = {
        "a1.csv": "id,text\n1,red apples\n2,green apples\n",
        "b.csv": "id,cluster\n1,x\n",
        "c.csv": "source,target\na,b\n",
    }
    for name, content in files.items():
        Path(name).write_text(content)
    cli("run", "--sql", "SELECT * FROM 'a*.csv'"), cli("import", 1, "b.csv"), cli("run", "--graph-sql", "FROM c.csv")
    for name in files:
        with pytest.raises(gc.InputError, match="would overwrite"):
            cli("export", 1, "--out", name)


def test_a_failed_write_leaves_the_earlier_file(run, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    earlier = run.export("out.csv").read_bytes()
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(gc.InputError, match="No space left"):
        run.export("out.csv")
    assert Path("out.csv").read_bytes() == earlier
    assert sorted(path.name for path in Path().iterdir()) == ["graphclust.duckdb", "out.csv"]


@pytest.mark.parametrize("name", ["out.doc", "out", "missing/out.csv"])
def test_a_hopeless_output_is_refused_before_any_work(db, cli, name):
    with pytest.raises(gc.InputError):
        cli("run", "--out", name)
    assert not db.path.exists()


def test_no_view_of_a_stored_run_overwrites_an_input(db):
    files = {name: f"text\nred apples\ngreen apples\n{name}\n" for name in ("first.csv", "other.csv", "example.csv")}
    for name, content in files.items():
        Path(name).write_text(content)
    db.run("other.csv")
    run = db.run("first.csv")
    found = db.search(example=Path("example.csv"))
    attempts = [
        (gc.Result.of(run.after({"level": 0}, run.hierarchy)), "other.csv"),
        *((found.result, name) for name in files),
    ]
    for result, name in [*attempts, (found.save(), "example.csv")]:
        with pytest.raises(gc.InputError, match="overwrite an input"):
            result.export(name)
    assert {name: Path(name).read_text() for name in files} == files
