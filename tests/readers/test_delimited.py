import csv
import gzip
import io
import random
from pathlib import Path

import pytest

import graphclust as gc
from graphclust.readers import read_documents

IDS = ["007", "#1", "2101.10000", "NA", "x"]
TEXTS = ["NA", "null", 'A "ripe" café,\nat £5; or less', "=1+1", "don’t – plain"]


def written(rows=None, header=("id", "text", "kind"), **dialect):
    out = io.StringIO()
    rows = rows or [(id, text, "k") for id, text in zip(IDS, TEXTS, strict=True)]
    csv.writer(out, lineterminator="\n", **dialect).writerows([header, *rows])
    return out.getvalue()


def read(content, name="t.csv", **options):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_documents(name, **options)


CLEAN = written()
FORMS = {
    "clean": CLEAN,
    "semicolons": written(delimiter=";"),
    "tabs": written(delimiter="\t"),
    "pipes": written(delimiter="|"),
    "all quoted": written(quoting=csv.QUOTE_ALL),
    "sep line": "sep=;\n" + written(delimiter=";"),
    "mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "windows": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN[:-1],
    "empty rows": "\n" + CLEAN.replace("k\n", "k\n\n,,\n"),
    "spaces only": CLEAN.replace("k\n", "k\n  \n"),
    "title": "Tickets of May\n" + CLEAN,
    "title with a comma": "Tickets, May\n\n" + CLEAN,
    "padded title": "Description,,\n,,\n" + CLEAN,
    "comments": "# Source: a, b, c, d\n" + CLEAN,
    "header": written(header=(" ID", "Text ", "KIND")),
    "trailing separator": CLEAN.replace("k\n", "k,\n"),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_reads_as_the_clean_one(form):
    documents = read(FORMS[form], label="kind")
    assert (documents.ids, documents.texts, documents.classes) == (IDS, TEXTS, [("k",)] * 5)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("padding", [0, 300_000])
def test_one_odd_letter_is_read_right_in_any_length_of_file(encoding, padding):
    for word in ["é", "€", "£5", "5°C", "“x”", "Müller", "œuvre", "…", "a+AGE-b", "\x1b[31m\x07"]:
        text = "a" * padding + word
        assert read(f"text\n{text}\n".encode(encoding)).texts == [text]


def test_another_encoding_can_be_named():
    data = "text\nпогода\n".encode("cp1251")
    assert read(data, encoding="cp1251").texts == ["погода"]
    assert "--encoding" in read(data).notes[1]
    with pytest.raises(gc.InputError, match=r"Line 2 of t\.csv is not valid utf-8"):
        read(data, encoding="utf-8")
    with pytest.raises(gc.InputError, match="no encoding 'latin-99'"):
        read(data, encoding="latin-99")
    with pytest.raises(gc.InputError, match="--encoding"):
        read(CLEAN.encode("utf-16-le"))


@pytest.mark.parametrize("seed", range(60))
def test_whatever_a_csv_writer_writes_is_read_back(seed):
    draw = random.Random(seed)
    pieces = ["word", " ", ",", ";", "\t", '"', "\n", "#", "é", "\\", "text", "'", "|"]
    rows = [(f"{row:03}", "".join(draw.choices(pieces, k=6)), draw.choice(pieces)) for row in range(draw.randint(1, 9))]
    documents = read(written(rows, delimiter=draw.choice(",;\t")))
    assert list(zip(documents.ids, documents.texts, documents.columns["kind"].to_pylist(), strict=True)) == rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('id,text\n1,"a\nb"\n2,stray, comma\n', "Line 4 of t.csv has 3 cells where the header has 2"),
        ("id,text\n1,a, b\n2,c, d\n3,e, f\n", "Line 2 of t.csv has 3 cells"),
        ('id,text\n1,fine\n2,"never closed\n3,lost\n', "Line 3 of t.csv opens a quote"),
        ("id,text\n1,broken\nin two\n", "Line 3 of t.csv has 1 cell"),
        ("id,text,kind\n1,broken\nin two,k\n", "Line 3 of t.csv has 2 cells"),
        ("id,text\n7,a\n8,b\n7,c\n", "'7' is repeated in data rows 1 and 3"),
        ("id,text\n7,a\n,b\n", "Data row 2 of t.csv has nothing in the column 'id'"),
        ("id,text\n", "no documents in t.csv"),
        ("", "no documents in t.csv"),
    ],
)
def test_an_ambiguous_file_is_refused_with_the_cause_and_the_place(content, message):
    with pytest.raises(gc.InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "texts", "note"),
    [
        ('id,text,n\n"1","On "Tools", and "More"","5"\n', ['On "Tools", and "More"'], "stray quotes"),
        ('id,text,n\n1,"Hello" she said,5\n', ['"Hello" she said'], "stray quotes"),
        ('id\ttext\n1\t"Open\n2\tA disk of 5"\n', ['"Open', 'A disk of 5"'], "line 2"),
        ('id, text\n1, "a, b"\n', ["a, b"], ""),
        ("id,text,n\n1,a,5\n2,b\n", ["a", "b"], "from line 3"),
        ("text\nwet, cold\ndry, hot\n", ["wet, cold", "dry, hot"], ""),
        ("Antwort\nwet, and 2 cold\ndry\nhot\n", ["wet, and 2 cold", "dry", "hot"], ""),
        ("Export\n\ntext\nwet\ndry\n", ["wet", "dry"], "'Export'"),
        ("1,red ripe apples\n2,green pears\n", ["red ripe apples", "green pears"], "looks like data"),
        ("red apples\ngreen pears\n", ["red apples", "green pears"], "looks like data"),
        ("ham\tOk\nspam\tbuy it now\nham\tsee you soon\n", ["Ok", "buy it now", "see you soon"], "looks like data"),
        ("id,text\n1,a\n\ufeffid,text\n2,b\n", ["a", "b"], "repeat the header"),
        ("nr,kind,words\n1,x,red apples\n\n2,review,green pears\n", ["red apples", "green pears"], ""),
    ],
)
def test_irregular_files_lose_no_row_and_no_character(content, texts, note):
    documents = read(content)
    assert documents.texts == texts
    assert note in " ".join(documents.notes)


def test_a_name_with_brackets_is_not_a_pattern():
    Path("a1.csv").write_text("text\nwrong\n")
    assert read("text\nright\n", "a[1].csv").texts == ["right"]


def test_a_cell_may_be_longer_than_the_parsers_block():
    long = ("many words " * 99 + "\n") * 32_000
    assert read(f'id,text\n1,"{long}"\n2,b\n').texts == [long, "b"]


def test_csv_and_parquet_are_read_without_pandas(process):
    import pyarrow.parquet

    Path("t.csv").write_text("nr,title,words\n1,One,red apples here\n,,\n2,Two,green pears there\n")
    pyarrow.parquet.write_table(gc.read_table("t.csv"), "t.parquet")
    code = "import sys, graphclust.readers as r; r.read_documents('t.csv'); r.read_documents('t.parquet')"
    assert process("-c", code + "; print('pandas' in sys.modules)").stdout == "False\n"
