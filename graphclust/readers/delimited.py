"""CSV and TSV. Every cell stays text, and a row that could be read in two ways is an error."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import pyarrow as pa

from graphclust.model.errors import InputError
from graphclust.readers.header import (
    ROWS_LOOKED_AT,
    find_header,
    header_notes,
    known_names,
    table_below,
    tidied,
    width_of,
    without_repeated_header,
)
from graphclust.readers.literature import realigned_scopus_row, with_field_names
from graphclust.readers.quotes import end_of, sound_quoting, with_quotes_escaped
from graphclust.readers.records import Reading, Records

_SEPARATORS = ",\t;|"
_ONE_COLUMN = "\x1f"  # stands in as the separator of a file that has none
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)  # Excel's
_CHARACTERS_LOOKED_AT = 500_000

csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))


@dataclass(frozen=True)
class Layout:
    separator: str
    quoted: bool = True
    spaced: bool = False  # a space follows each separator
    header: tuple[str, ...] = ()  # empty names if the file has none
    offset: int = 0  # where the data starts
    known: int = 0  # how many of the names are familiar
    regular: float = 0  # the share of the first rows that are as wide as the header
    notes: tuple[str, ...] = ()

    @property
    def is_convincing(self) -> bool:
        """Whether this is a table rather than lines of prose with commas in them."""
        if len(self.header) == 1:
            return self.known > 0 and not self.notes
        if self.known > 1 or self.separator == "\t":
            return self.known > 0 or self.regular == 1
        return any(self.header) and not self.spaced and self.regular >= (0.9 if self.known else 1)


def read_delimited(text: str, name: str, reading: Reading) -> Records:
    layout = find_layout(text, reading)
    if "\0" in "".join(layout.header) + text[:4]:
        raise InputError(f"{name} has zero bytes in its header, so it is not text, or needs --encoding (utf-16-le?).")
    if not layout.header:
        return Records(pa.table({}), name)
    if layout.separator in ("\t", _ONE_COLUMN):
        if not _is_quoted(text, layout):
            line = (
                text.count("\n", 0, end_of(sound_quoting(layout.separator, layout.spaced, True), text, layout.offset))
                + 1
            )
            note = f"Quotes were kept as text, since the one on line {line:,} does not enclose a cell."
            layout = replace(layout, quoted=False, notes=(*layout.notes, note))
    else:
        text, notes = with_quotes_escaped(
            text, layout.offset, layout.separator, layout.spaced, len(layout.header), name
        )
        layout = replace(layout, notes=layout.notes + notes)
    table, notes = _regular_table(text, layout), ()
    if table is None:
        table, notes = _ragged_table(text, layout, name)
    table, repeats = without_repeated_header(table)
    return Records(with_field_names(table), name, layout.notes + notes + repeats)


def find_layout(text: str, reading: Reading) -> Layout:
    text = text[: text.find("\n", _CHARACTERS_LOOKED_AT) + 1 or len(text)]
    if told := _SEPARATOR_LINE.match(text):
        return _layout(text, told[1], told.end(), reading)
    single, first_line = _layout(text, _ONE_COLUMN, 0, reading), text.lstrip().partition("\n")[0]

    def is_plausible(layout: Layout) -> bool:
        if len(layout.header) < 2 or layout.known or single.known:
            return len(layout.header) > 1 and layout.known > 0
        # Otherwise the commas may be those of sentences, in a file with one column.
        is_at_top, has_tight_names = layout.separator in first_line, any(layout.header) and not layout.spaced
        return is_at_top + has_tight_names + (layout.regular > 0.5) >= 2

    layouts = [_layout(text, separator, 0, reading) for separator in _SEPARATORS if separator in text]
    return max(
        filter(is_plausible, layouts),
        key=lambda each: (each.known, each.known and not each.notes, each.regular, any(each.header)),
        default=single,
    )


def _layout(text: str, separator: str, start: int, reading: Reading) -> Layout:
    layout = Layout(separator, offset=start)
    sample = list(islice(_rows(text, replace(layout, spaced=True)), ROWS_LOOKED_AT))
    rows, offsets = [row for row, _ in sample], [start, *(end for _, end in sample)]
    if not any(map(width_of, rows)):
        return layout
    place, has_names = find_header(rows, reading.columns)
    header, line = rows[place], text[offsets[place] : offsets[place + 1]]
    below = [row for row in rows[place + 1 :] if width_of(row)]
    return replace(
        layout,
        spaced=0 < line.count(separator) == line.count(separator + " "),
        header=tuple(header) if has_names else ("",) * len(header),
        offset=offsets[place + has_names],
        known=known_names(header, reading.columns) if has_names else 0,
        regular=sum(width_of(row) <= len(header) <= len(row) for row in below) / len(below) if below else 1,
        notes=header_notes(rows[:place], has_names),
    )


def _rows(text: str, layout: Layout) -> Iterator[tuple[list[str], int]]:
    """Each row from the layout's offset on, with the offset at which it ends."""
    end = layout.offset

    def lines() -> Iterator[str]:
        nonlocal end
        while end < len(text):
            start, end = end, text.find("\n", end) + 1 or len(text)
            yield text[start:end]

    quoting: Any = csv.QUOTE_MINIMAL if layout.quoted else csv.QUOTE_NONE
    for row in csv.reader(lines(), delimiter=layout.separator, skipinitialspace=layout.spaced, quoting=quoting):
        yield row, end


def _is_quoted(text: str, layout: Layout) -> bool:
    """Many programs write tabbed files with no quoting at all, so that a quote is just a character."""

    def is_sound(one_line_a_row: bool) -> bool:
        return end_of(sound_quoting(layout.separator, layout.spaced, one_line_a_row), text, layout.offset) == len(text)

    if is_sound(one_line_a_row=True):
        return True
    # If every line is a whole row, two quotes on different lines are not a pair.
    tabs = {line.count("\t") for line in text[layout.offset :].split("\n") if line}
    return (layout.separator != "\t" or tabs != {len(layout.header) - 1}) and is_sound(one_line_a_row=False)


def _regular_table(text: str, layout: Layout) -> pa.Table | None:
    """The fast way, for a file whose rows all have the header's width."""
    import pyarrow.csv

    if layout.spaced or not layout.separator.isascii():
        return None
    data = pa.py_buffer(text.encode())[len(text[: layout.offset].encode()) :]
    places = list(map(str, range(len(layout.header))))
    try:
        table = pyarrow.csv.read_csv(
            data,
            pyarrow.csv.ReadOptions(column_names=places, block_size=1 << 24),
            pyarrow.csv.ParseOptions(
                delimiter=layout.separator, quote_char=layout.quoted and '"', newlines_in_values=True
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(places, pa.large_string()), null_values=[""], strings_can_be_null=True
            ),
        )
    except pa.ArrowInvalid:
        return None
    return tidied(layout.header, table.columns)


def _ragged_table(text: str, layout: Layout, name: str) -> tuple[pa.Table, tuple[str, ...]]:
    width, rows = len(layout.header), list[list[str]]()
    named_width = width_of(layout.header) or width
    short, line, start, cells_above = [], text.count("\n", 0, layout.offset) + 1, layout.offset, 0
    for row, end in _rows(text, layout):
        if width_of(row):
            row = row if len(row) == width else realigned_scopus_row(layout.header, row)
            where = (
                f"Line {line:,} of {name} has {len(row)} {'cells' if row[1:] else 'cell'} where the header has {width}"
            )
            if width_of(row) > width:
                raise InputError(f"{where}; put quotes around a cell that holds {layout.separator!r}.")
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
    return table_below(layout.header, rows), (note,) if short else ()
