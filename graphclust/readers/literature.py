"""Literature exports with a tag on each line (RIS, MEDLINE, Web of Science), and the quirks of tabular ones."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from graphclust.model.errors import InputError
from graphclust.readers import names
from graphclust.readers.cells import table_of_rows
from graphclust.readers.records import Reading, Records

# A word processor may have changed the marks after a tag.
_SPACE, _DASH = "[ \t\u00a0]", "[-\u2013\u2014]"


@dataclass(frozen=True)
class Tagged:
    first: str  # the tag that opens a record
    line: str  # a pattern for the start of a tagged line, with the tag as its group
    fields: Mapping[str, str]  # our column -> its tags, the preferred first. Other tags become columns as they are.

    @property
    def opening(self) -> str:
        return f"(?m)^(?={self.first}){self.line}"


RIS = Tagged(
    "TY ",
    rf"([A-Z][A-Z0-9]){_SPACE}{{1,2}}{_DASH}(?:{_SPACE}|$)",
    {
        "title": "TI T1 CT BT ST",
        "abstract": "AB N2",
        "authors": "AU A1",
        "year": "PY Y1",
        "journal": "JF T2 JO JA",
        "keywords": "KW",
        "doi": "DO",
        "record_id": "ID",
        "accession_number": "AN",
    },
)
MEDLINE = Tagged(
    "PMID",
    rf"(?=.{{4}}{_DASH})([A-Z]{{2,4}}){_SPACE}*{_DASH}(?:{_SPACE}|$)",
    {
        "pmid": "PMID",
        "title": "TI BTI TT",
        "abstract": "AB OAB",
        "authors": "FAU AU",
        "year": "DP",
        "journal": "JT TA",
        "keywords": "OT",
        "mesh": "MH",
    },
)
WEB_OF_SCIENCE = Tagged(
    "PT [A-Z] *$",
    rf"([A-Z][A-Z0-9])(?:{_SPACE}|$)",
    {
        "ut": "UT",
        "title": "TI",
        "abstract": "AB",
        "authors": "AU",
        "year": "PY",
        "journal": "SO",
        "keywords": "DE",
        "keywords_plus": "ID",
        "doi": "DI",
    },
)
TAGGED = {"ris": RIS, "medline": MEDLINE, "wos": WEB_OF_SCIENCE}

_PROSE = ("title", "abstract", "journal")
_END = "ER  -"
_YEAR = re.compile(r"\d{4}")


def read_tagged(text: str, name: str, reading: Reading, style: Tagged) -> Records:
    text = text.replace("\n\ufeff", "\n")  # where one export was appended to another
    _refuse_headless_record(text, name, style)
    if style is MEDLINE:
        text = re.sub(r"(?<! ) *\n {6}", " ", text)
    # rispy drops or merges a record that does not end in ER, and ignores an ER too many.
    closed = re.sub(style.opening, lambda opening: f"{_END}\n{opening[0]}", text) + f"\n{_END}"
    return literature_records([_fields(entry, style) for entry in _parse(closed, style)], name)


def literature_records(entries: Sequence[Mapping[str, Any]], name: str) -> Records:
    table = table_of_rows(entries, name)
    text = tuple(column for column in ("title", "abstract") if column in table.column_names)
    if entries and not text:
        raise InputError(f"No record in {name} has a title or an abstract.")
    return Records(table, name, text=text)


def _parse(text: str, style: Tagged) -> list[dict[str, Any]]:
    import rispy

    tagged_line, opening = re.compile(style.line), re.compile(style.opening)

    class Parser(rispy.RisParser):
        START_TAG = style.first.split()[0]

        def parse_line(self, line: str) -> Any:
            if line == _END:
                return self.END_TAG, ""
            tag = tagged_line.match(line)
            return (tag[1], line[tag.end() :].strip()) if tag else (None, line.strip())

    # Every tag is kept, under its own name and as a list, so that no repeated one is lost.
    tags: Any = {tag: tag for tag in re.findall(f"(?m)^{style.line}", text)} | {None: None, "UK": "UK"}
    first = Parser.START_TAG
    parser = Parser(mapping=tags | {first: first}, list_tags=tags, delimiter_tags_mapping={})
    return parser.parse(text[found.start() :]) if (found := opening.search(text)) else []


def _refuse_headless_record(text: str, name: str, style: Tagged) -> None:
    """A title outside any record belongs to one that has lost its first line, and would vanish."""
    is_open, has_title = False, False
    for mark in re.finditer(f"(?m)^(?={style.first}|ER|TI |T1 ){style.line}", text):
        if mark[1] not in ("TI", "T1"):
            is_open, has_title = mark[1] != "ER", False
        elif not is_open or (has_title and style is MEDLINE):
            line = text.count("\n", 0, mark.start()) + 1
            raise InputError(
                f"The record around line {line:,} of {name} has no {style.first.split()[0]} line to open it."
            )
        else:
            has_title = True


def _fields(entry: dict[str, Any], style: Tagged) -> dict[str, str]:
    lines = {tag: [held] if isinstance(held, str) else list(filter(None, held)) for tag, held in entry.items() if tag}
    fields = {}
    for column, tags in style.fields.items():
        if tag := next((tag for tag in tags.split() if lines.get(tag)), None):
            held = lines.pop(tag)
            is_wrapped = column in _PROSE or (style is WEB_OF_SCIENCE and column != "authors")
            fields[column] = " ".join(held) if is_wrapped else "; ".join(dict.fromkeys(held))
    if year := _YEAR.search(fields.get("year", "")):
        fields["year"] = year[0]
    return fields | {tag: "; ".join(held) for tag, held in lines.items() if held}


def with_field_names(table: pa.Table) -> pa.Table:
    """A tabbed Web of Science export with the columns of a plain one. Any other table as it is."""
    tags = [name.upper() for name in table.column_names]
    if not {"PT", "TI"} <= set(tags):
        return table
    column_of = {tag: column for column, tag in WEB_OF_SCIENCE.fields.items()}
    return table.rename_columns(names.distinct(column_of.get(tag, tag) for tag in tags))


def realigned_scopus_row(header: Sequence[str], row: list[str]) -> list[str]:
    """Scopus gives an export as many "Funding Text" columns as it needs, so joined exports differ in width there."""
    funding = [place for place, name in enumerate(header) if names.plain(name).startswith("fundingtext")]
    if not funding or names.plain(header[-1]) != "eid" or not row[-1].startswith("2-s2.0-"):
        return row
    start, end = funding[0], len(row) - (len(header) - funding[-1] - 1)
    if end < start:
        return row
    texts = ["\n".join(filter(None, row[start:end])), *[""] * (funding[-1] - start)]
    return [*row[:start], *texts, *row[end:]]
