from pathlib import Path

import pytest

import graphclust as gc
from graphclust.readers import read_documents

TEXTS = ["Café moths at dusk\n\nWings grew 5% in wet years & dry ones.", "Tides"]

RIS = """Provider: A library

1.
TY  - JOUR
T1  - Café moths at dusk
AU  - One, A.
AU  - Two, B.
N2  - Wings grew 5% in wet
years & dry ones.
Y1  - 2019///
ER  -
2.
TY  - BOOK
TI  - Tides
ER  -
"""
MEDLINE = """PMID- 007
DP  - 2019 Mar
TI  - Café moths
      at dusk
AB  - Wings grew 5% in wet years & dry ones.
FAU - One, A.
FAU - Two, B.

PMID- 8
BTI - Tides
"""
WOS = """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU One, A.
   Two, B.
TI Café moths
   at dusk
ID MOTHS
AB Wings grew 5% in wet years & dry ones.
PY 2019
UT WOS:1
ER

PT J
TI Tides
ID MOTHS
UT WOS:2
ER

EF"""
WOS_TABBED = """PT\tAU\tTI\tID\tAB\tPY\tUT
J\tOne, A.; Two, B.\tCafé moths at dusk\tMOTHS\tWings grew 5% in wet years & dry ones.\t2019\tWOS:1\t
J\t\tTides\tMOTHS\t\t\tWOS:2\t
"""
BIBTEX = r"""Exported today
@article{ same,
  Author = {One, A.; Two, B.},
  Title = {{Caf\'{e}} moths
     at \emph{dusk}},
  abstract = "Wings grew 5% in wet years \& dry ones.",
  year = 2019, note = {a}, note = {b}
}
@comment{not an entry}
@book{same, title = {Tides}}
"""
SCOPUS = """authors,Title,year,Abstract,Funding Text 1,References,EID
"One, A.; Two, B.",Café moths at dusk,2019,Wings grew 5% in wet years & dry ones.,f,g,r,2-s2.0-1
,Tides,,[No abstract available],,s,2-s2.0-2
"""
IEEE = """"Document Title",authors,"Publication Title",year,"Abstract",Document Identifier
"Café moths at dusk","One, A.; Two, B.","On "Tools"","2019","Wings grew 5% in wet years & dry ones.",IEEE Journals
"Tides","","x","","",IEEE Journals
"""
EXPORTS = {
    "a.ris": (RIS, None),
    "ris.txt": (RIS, None),
    "no-ends.ris": (RIS.replace("ER  -\n2.\n", "").replace("ER  -\n", ""), None),
    "a.nbib": (MEDLINE, ["007", "8"]),
    "pubmed.txt": (MEDLINE, ["007", "8"]),
    "savedrecs.txt": (WOS, ["WOS:1", "WOS:2"]),
    "tabbed.txt": (WOS_TABBED, ["WOS:1", "WOS:2"]),
    "a.bib": (BIBTEX, None),
    "scopus.csv": (SCOPUS, ["2-s2.0-1", "2-s2.0-2"]),
    "ieee.csv": (IEEE, None),
}


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r")])
def test_every_export_gives_title_and_abstract(name, encoding, line_end):
    content, ids = EXPORTS[name]
    Path(name).write_bytes(content.replace("\n", line_end).encode(encoding))
    documents = read_documents(name)
    assert (documents.texts, documents.ids) == (TEXTS, ids)
    first = documents.columns.to_pylist()[0]
    assert (first["authors"], first["year"]) == ("One, A.; Two, B.", "2019")


def test_extra_funding_texts_do_not_shift_the_columns_after_them():
    Path("s.csv").write_text(SCOPUS, "utf-8")
    assert gc.read_table("s.csv").select(["Funding Text 1", "References"]).to_pylist()[0] == {
        "Funding Text 1": "f\ng",
        "References": "r",
    }


@pytest.mark.parametrize("content", [RIS, MEDLINE, WOS, BIBTEX], ids=["ris", "medline", "wos", "bibtex"])
def test_exports_may_be_appended_to_each_other(content):
    Path("all.txt").write_bytes(f"{content}\n".encode("utf-8-sig") * 2)
    assert read_documents("all.txt").texts == TEXTS * 2


def test_a_folder_of_exports_is_one_collection(tmp_path):
    for name, (content, _) in EXPORTS.items():
        Path(name).write_text(content, "utf-16")
    assert read_documents(tmp_path).texts == TEXTS * len(EXPORTS)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ris", RIS.replace("TY  - BOOK\n", ""), "line 13 of a.ris has no TY line"),
        ("a.bib", BIBTEX.replace("{b}", "{b"), "line 2 of a.bib"),
        ("a.ris", "nothing here", "no documents in a.ris"),
    ],
    ids=["ris", "bibtex", "empty"],
)
def test_a_broken_record_is_not_lost_in_silence(name, content, message):
    Path(name).write_text(content, "utf-8")
    with pytest.raises(gc.InputError, match=message):
        read_documents(name)
