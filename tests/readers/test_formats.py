import gzip
import io
from pathlib import Path

import networkx as nx
import pyarrow as pa
import pyarrow.parquet
import pytest

import graphclust as gc
from graphclust.model.combining import followed_by
from graphclust.model.documents import Documents
from graphclust.readers import read_documents
from graphclust.readers.formats import FORMATS, Format, register
from graphclust.readers.records import Records

TEXTS = ["red apples", "green pears"]


def test_one_declaration_adds_a_format():
    def read(file):
        return Records(pa.table({"text": file.text.split("~")[1:]}), file.name)

    register(Format("tildes", read, suffixes=(".til",), content_test=lambda file: file.text.startswith("TILDES")))
    try:
        Path("folder").mkdir()
        Path("folder/a.til").write_text("~red apples~green pears")
        assert read_documents("folder/a.til").texts == read_documents("folder").texts == TEXTS
        assert read_documents(io.BytesIO(b"TILDES~red apples~green pears")).texts == TEXTS
        assert read_documents(io.BytesIO(b"~red apples~green pears"), input_format="tildes").texts == TEXTS
    finally:
        FORMATS.remove("tildes")
    with pytest.raises(gc.InputError, match="no input format 'tildes'; choose from bibtex, "):
        read_documents("folder", input_format="tildes")


def test_each_format_has_its_own_suffixes_and_is_documented():
    suffixes = [suffix for format in FORMATS.values() for suffix in format.suffixes]
    assert len(set(suffixes)) == len(suffixes)
    page = (Path(__file__).parents[2] / "docs" / "input.md").read_text(encoding="utf-8")
    assert [name for name in FORMATS if f"| `{name}` |" not in page] == []


def test_graphml_is_read_like_any_other_format():
    nx.write_graphml(nx.path_graph("abc"), "g.graphml")
    data = Path("g.graphml").read_bytes()
    Path("g.graphml.gz").write_bytes(gzip.compress(data))
    for source in ("g.graphml", "g.graphml.gz", io.BytesIO(data)):
        assert read_documents(source, label="").ids == ["a", "b", "c"]
    with pytest.raises(gc.InputError, match="as the only input"):
        read_documents([Path("g.graphml"), gc.SAMPLE])


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (nx.path_graph(3), "text id encoding table input_format sql"),
        (TEXTS, "text id label encoding table input_format sql"),
        (Documents(TEXTS), "text id label encoding"),
        ({"text": TEXTS}, "encoding table input_format"),
        ("t.csv", "table misspelt"),
        ("t.parquet", "encoding table"),
        ("edges.csv", "id"),
        ("g.graphml", "text id encoding table"),
        (io.StringIO("text\nred apples\n"), "encoding"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(source, options):
    Path("t.csv").write_text("text\nred apples\n")
    Path("edges.csv").write_text("source,target\na,b\n")
    pyarrow.parquet.write_table(pa.table({"text": TEXTS}), "t.parquet")
    nx.write_graphml(nx.path_graph(3), "g.graphml")
    for name in options.split():
        with pytest.raises(gc.InputError, match=f"The option {name} does not apply to "):
            read_documents(source, **{name: "csv"})
    assert read_documents(source, text=(), id="", label="", encoding=None).classes is None


def test_an_option_need_apply_to_only_one_input():
    Path("t.csv").write_bytes("text\nпогода\n".encode("cp1251"))
    pyarrow.parquet.write_table(pa.table({"text": TEXTS}), "t.parquet")
    assert read_documents([Path("t.csv"), Path("t.parquet")], encoding="cp1251").texts == ["погода", *TEXTS]


def test_a_json_list_has_no_tables():
    with pytest.raises(gc.InputError, match="no list 'items'"):
        read_documents(io.StringIO('["red apples"]'), table="items")


def test_like_is_not_an_option_of_clustering():
    with pytest.raises(gc.InputError, match="like"):
        gc.cluster(gc.SAMPLE, like="a001")


def test_the_preview_of_an_edge_list_suggests_no_roles():
    shown = gc.preview(io.StringIO("Source,Target,Id,Weight\nann,bob,0,1\n"))
    assert (shown.text, shown.id) == ((), None)


def test_stacking_keeps_columns_that_differ_only_in_case():
    old = Documents(["a"], columns=pa.table({"year": [2020], "kind": ["x"]}))
    new = Documents(["b"], columns=pa.table({"Year": ["soon"], "Kind": ["Y"], "kind": ["y"]}))
    assert followed_by(old, new).columns.to_pydict() == {
        "year": ["2020", "soon"],
        "kind": ["x", "y"],
        "Kind": [None, "Y"],
    }
