"""CSV and TSV. Every cell stays text, and a row that could be read in two ways is an error."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.csv

from graphclust.model.errors import InputError
from graphclust.readers import names
from graphclust.readers.formats import Format, register
from graphclust.readers.formats.wos import with_field_names
from graphclust.readers.header import (
    SAMPLE_ROWS,
    find_header,
    header_notes,
    known_names,
    table_below,
    trimmed_table,
    width_of,
    without_repeated_header,
)
from graphclust.readers.quotes import end_of, valid_quoting, with_quotes_escaped
from graphclust.readers.records import File, Reading, Records, is_plain_suffix

_SEPARATORS = ",\t;|"
_ONE_COLUMN = "\x1f"  # stands in as the separator of a file that has none
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)  # Excel's
_SAMPLE_CHARACTERS = 500_000


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoted: bool = True
    spaced: bool = False  # a space follows each separator
    header: tuple[str, ...] = ()  # empty names if the file has none
    offset: int = 0  # where the data starts
    known: int = 0  # how many of the names are familiar
    regular: float = 0  # the share of the first rows that are as wide as the header
    notes: tuple[str, ...] = ()

    @property
    def is_tabular(self) -> bool:
        """Whether this is a table rather than lines of prose with commas in them."""
        if len(self.header) == 1:
            return self.known > 0 and not self.notes
        if self.known > 1 or self.separator == "\t":
            return self.known > 0 or self.regular == 1
        return any(self.header) and not self.spaced and self.regular >= (0.9 if self.known else 1)


def read_delimited(file: File) -> Records:
    text, name = file.text, file.name
    dialect = sniff_dialect(text, file.reading)
    if "\0" in "".join(dialect.header) + text[:4]:
        raise InputError(f"{name} has zero bytes in its header, so it is not text, or needs --encoding (utf-16-le?).")
    if not dialect.header:
        return Records(pa.table({}), name)
    if dialect.separator in ("\t", _ONE_COLUMN):
        if not _is_quoted(text, dialect):
            line = (
                text.count(
                    "\n", 0, end_of(valid_quoting(dialect.separator, dialect.spaced, True), text, dialect.offset)
                )
                + 1
            )
            note = f"Quotes were kept as text, since the one on line {line:,} does not enclose a cell."
            dialect = replace(dialect, quoted=False, notes=(*dialect.notes, note))
    else:
        text, notes = with_quotes_escaped(
            text, dialect.offset, dialect.separator, dialect.spaced, len(dialect.header), name
        )
        dialect = replace(dialect, notes=dialect.notes + notes)
    table, notes = _regular_table(text, dialect), ()
    if table is None:
        table, notes = _ragged_table(text, dialect, name)
    table, repeats = without_repeated_header(table)
    return Records(with_field_names(table), name, dialect.notes + notes + repeats)


def sniff_dialect(text: str, reading: Reading) -> Dialect:
    text = text[: text.find("\n", _SAMPLE_CHARACTERS) + 1 or len(text)]
    if declared := _SEPARATOR_LINE.match(text):
        return _dialect(text, declared[1], declared.end(), reading)
    single, first_line = _dialect(text, _ONE_COLUMN, 0, reading), text.lstrip().partition("\n")[0]

    def is_plausible(dialect: Dialect) -> bool:
        if len(dialect.header) < 2 or dialect.known or single.known:
            return len(dialect.header) > 1 and dialect.known > 0
        # Otherwise the commas may be those of sentences, in a file with one column.
        is_at_top, has_tight_names = dialect.separator in first_line, any(dialect.header) and not dialect.spaced
        return is_at_top + has_tight_names + (dialect.regular > 0.5) >= 2

    dialects = [_dialect(text, separator, 0, reading) for separator in _SEPARATORS if separator in text]
    return max(
        filter(is_plausible, dialects),
        key=lambda each: (each.known, each.known and not each.notes, each.regular, any(each.header)),
        default=single,
    )


def _dialect(text: str, separator: str, start: int, reading: Reading) -> Dialect:
    dialect = Dialect(separator, offset=start)
    sample = list(islice(_rows(text, replace(dialect, spaced=True)), SAMPLE_ROWS))
    rows, offsets = [row for row, _ in sample], [start, *(end for _, end in sample)]
    if not any(map(width_of, rows)):
        return dialect
    index, has_names = find_header(rows, reading.columns)
    header, line = rows[index], text[offsets[index] : offsets[index + 1]]
    below = [row for row in rows[index + 1 :] if width_of(row)]
    return replace(
        dialect,
        spaced=0 < line.count(separator) == line.count(separator + " "),
        header=tuple(header) if has_names else ("",) * len(header),
        offset=offsets[index + has_names],
        known=known_names(header, reading.columns) if has_names else 0,
        regular=sum(width_of(row) <= len(header) <= len(row) for row in below) / len(below) if below else 1,
        notes=header_notes(rows[:index], has_names),
    )


def _rows(text: str, dialect: Dialect) -> Iterator[tuple[list[str], int]]:
    """Each row from the dialect's offset on, with the offset at which it ends."""
    end = dialect.offset

    def lines() -> Iterator[str]:
        nonlocal end
        while end < len(text):
            start, end = end, text.find("\n", end) + 1 or len(text)
            yield text[start:end]

    quoting: Any = csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE
    csv.field_size_limit(2**31 - 1)  # The module has one limit for the whole process, and a text can pass it.
    for row in csv.reader(lines(), delimiter=dialect.separator, skipinitialspace=dialect.spaced, quoting=quoting):
        yield row, end


def _is_quoted(text: str, dialect: Dialect) -> bool:
    """Many programs write tabbed files with no quoting at all, so that a quote is just a character."""

    def is_valid(one_line_a_row: bool) -> bool:
        return end_of(valid_quoting(dialect.separator, dialect.spaced, one_line_a_row), text, dialect.offset) == len(
            text
        )

    if is_valid(one_line_a_row=True):
        return True
    # If every line is a whole row, two quotes on different lines are not a pair.
    tabs = {line.count("\t") for line in text[dialect.offset :].split("\n") if line}
    return (dialect.separator != "\t" or tabs != {len(dialect.header) - 1}) and is_valid(one_line_a_row=False)


def _regular_table(text: str, dialect: Dialect) -> pa.Table | None:
    """The fast path: Arrow's parser, for a file whose rows all have the header's width."""
    if dialect.spaced or not dialect.separator.isascii():
        return None
    data = pa.py_buffer(text.encode())[len(text[: dialect.offset].encode()) :]
    indices = list(map(str, range(len(dialect.header))))
    try:
        table = pyarrow.csv.read_csv(
            data,
            pyarrow.csv.ReadOptions(column_names=indices, block_size=1 << 24),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.separator, quote_char=dialect.quoted and '"', newlines_in_values=True
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(indices, pa.large_string()), null_values=[""], strings_can_be_null=True
            ),
        )
    except pa.ArrowInvalid:
        return None
    return trimmed_table(dialect.header, table.columns)


def _ragged_table(text: str, dialect: Dialect, name: str) -> tuple[pa.Table, tuple[str, ...]]:
    width, rows = len(dialect.header), list[list[str]]()
    named_width = width_of(dialect.header) or width
    short, line, start, cells_above = [], text.count("\n", 0, dialect.offset) + 1, dialect.offset, 0
    for row, end in _rows(text, dialect):
        if width_of(row):
            row = row if len(row) == width else _realigned_scopus_row(dialect.header, row)
            where = (
                f"Line {line:,} of {name} has {len(row)} {'cells' if row[1:] else 'cell'} where the header has {width}"
            )
            if width_of(row) > width:
                raise InputError(f"{where}; put quotes around a cell that holds {dialect.separator!r}.")
            if len(row) < named_width:
                # A line break outside quotes cuts a row into two, which share the broken cell.
                if len(row) == 1 or cells_above + len(row) == width + 1:
                    raise InputError(f"{where}; complete the row, or put quotes around a cell that holds a line break.")
                short.append(line)
            cells_above = len(row) if len(row) < named_width else 0
            rows.append(row[:width])
        line, start = line + text.count("\n", start, end), end
    note = (
        f"Rows that end early, and were filled with empty cells: {len(short):,}, from line {min(short, default=0):,}."
    )
    return table_below(dialect.header, rows), (note,) if short else ()


def _realigned_scopus_row(header: Sequence[str], row: list[str]) -> list[str]:
    """Scopus gives an export as many "Funding Text" columns as it needs, so joined exports differ in width there."""
    funding = [index for index, name in enumerate(header) if names.plain(name).startswith("fundingtext")]
    if not funding or names.plain(header[-1]) != "eid" or not row[-1].startswith("2-s2.0-"):
        return row
    start, end = funding[0], len(row) - (len(header) - funding[-1] - 1)
    if end < start:
        return row
    texts = ["\n".join(filter(None, row[start:end])), *[""] * (funding[-1] - start)]
    return [*row[:start], *texts, *row[end:]]


def _is_table(file: File) -> bool:
    is_markup = not is_plain_suffix(file.suffix) and file.text.lstrip().startswith(("<", "%PDF"))
    return not (file.is_binary or is_markup) and sniff_dialect(file.text, file.reading).is_tabular


register(
    Format(
        "csv",
        read_delimited,
        suffixes=(".csv", ".tsv", ".tab"),
        opening=r'\A\s*"?PT"?\t.*\t"?TI"?\t',  # Web of Science, tab-separated
        content_test=_is_table,
        priority=-1,
    )
)
