"""What the literature formats share, above all those with a tag on each line: RIS, MEDLINE and Web of Science."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import rispy

from graphclust.model.errors import InputError
from graphclust.readers.cells import table_of_rows
from graphclust.readers.formats import Format, format_by_opening
from graphclust.readers.records import File, Records

# A word processor may have changed the marks after a tag.
SPACE, DASH = "[ \t\u00a0]", "[-\u2013\u2014]"


@dataclass(frozen=True)
class Tagged:
    first: str  # the tag that opens a record
    line: str  # a pattern for the start of a tagged line, with the tag as its group
    fields: Mapping[str, str]  # our column -> its tags, the preferred first. Other tags become columns as they are.
    wrapped: tuple[str, ...] = ("title", "abstract", "journal")  # columns whose lines are one value, not a list
    continuation: str | None = None  # a pattern for the line break within a value
    has_one_title: bool = False  # so that a second title belongs to another record

    @property
    def opening(self) -> str:
        return f"(?m)^(?={self.first}){self.line}"

    def as_format(self, name: str, *suffixes: str) -> Format:
        return Format(
            name,
            lambda file: _read_tagged(file, self),
            suffixes=suffixes,
            actual_format=lambda file: format_by_opening(file.text),  # Databases mix these formats' suffixes up.
            opening=self.opening,
        )


_END = "ER  -"
_YEAR = re.compile(r"\d{4}")


def _read_tagged(file: File, style: Tagged) -> Records:
    text = file.text.replace("\n\ufeff", "\n")  # where one export was appended to another
    _refuse_headless_record(text, file.name, style)
    if style.continuation:
        text = re.sub(style.continuation, " ", text)
    # rispy drops or merges a record that does not end in ER, and ignores an ER too many.
    closed = re.sub(style.opening, lambda opening: f"{_END}\n{opening[0]}", text) + f"\n{_END}"
    return literature_records([_fields(entry, style) for entry in _parse(closed, style)], file.name)


def literature_records(entries: Sequence[Mapping[str, Any]], name: str) -> Records:
    table = table_of_rows(entries, name)
    text = tuple(column for column in ("title", "abstract") if column in table.column_names)
    if entries and not text:
        raise InputError(f"No record in {name} has a title or an abstract.")
    return Records(table, name, text=text)


def _parse(text: str, style: Tagged) -> list[dict[str, Any]]:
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
        elif not is_open or (has_title and style.has_one_title):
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
            fields[column] = " ".join(held) if column in style.wrapped else "; ".join(dict.fromkeys(held))
    if year := _YEAR.search(fields.get("year", "")):
        fields["year"] = year[0]
    return fields | {tag: "; ".join(held) for tag, held in lines.items() if held}
