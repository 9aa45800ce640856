"""CSV and TSV. Every cell stays text, and a row that could be read in two ways is an error."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import pyarrow as pa

from graphclust.core.errors import InputError
from graphclust.readers.header import (
    ROWS_LOOKED_AT,
    find_header,
    header_notes,
    known_names,
    table_below,
    tidied,
    width_of,
)
from graphclust.readers.literature import realigned_scopus_row, with_field_names
from graphclust.readers.records import Reading, Records

_SEPARATORS = ",\t;|"
_ONE_COLUMN = "\x1f"  # stands in as the separator of a file that has none
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)  # Excel's
_LARGEST_BLOCK = 2**31 - 2

csv.field_size_limit(max(csv.field_size_limit(), _LARGEST_BLOCK))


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
        return self.known > 0 or (
            len(self.header) > 1 and self.regular == 1 and (any(self.header) or self.separator == "\t")
        )


def read_delimited(text: str, name: str, reading: Reading) -> Records:
    layout = find_layout(text, reading)
    if "\0" in "".join(layout.header) + text[:4]:
        raise InputError(f"{name} has zero bytes in its header, so it is not text, or needs --encoding (utf-16-le?).")
    if not layout.header:
        return Records(pa.table({}), name)
    stray = _stray_quote(text, layout)
    if stray is not None:
        if layout.separator not in ("\t", _ONE_COLUMN):
            line = text.count("\n", 0, stray) + 1
            raise InputError(
                f"Line {line:,} of {name} opens a quote that does not close at the end of its cell; "
                "inside a quoted cell, write a quote twice."
            )
        layout = replace(layout, quoted=False)  # Many programs write tabbed files with no quoting at all.
    table, notes = _regular_table(text, layout), tuple[str, ...]()
    if table is None:
        table, notes = _ragged_table(text, layout, name)
    return Records(with_field_names(table), name, layout.notes + notes)


def find_layout(text: str, reading: Reading) -> Layout:
    if told := _SEPARATOR_LINE.match(text):
        return _layout(text, told[1], told.end(), reading)
    layouts = [_layout(text, separator, 0, reading) for separator in _SEPARATORS if separator in text[:1_000_000]]
    plausible = [each for each in layouts if len(each.header) > 1 and (each.known or each.regular > 0.5)]
    single = _layout(text, _ONE_COLUMN, 0, reading)
    best = max(plausible, key=lambda each: (each.known, each.regular, any(each.header)), default=single)
    # Commas in most lines below a lone name are part of the texts.
    return (
        single
        if not best.known and (single.known or (any(single.header) and best.notes and not any(best.header)))
        else best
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

    quoting = csv.QUOTE_MINIMAL if layout.quoted else csv.QUOTE_NONE
    for row in csv.reader(lines(), delimiter=layout.separator, skipinitialspace=layout.spaced, quoting=quoting):
        yield row, end


def _stray_quote(text: str, layout: Layout) -> int | None:
    """Where a cell opens a quote and does not end with it. Parsers would swallow the rows after it in silence."""
    ends = re.escape(layout.separator) + r"\n"
    # If every line is a whole row, two quotes on different lines are not a pair.
    tabs = len(layout.header) - 1
    is_flat = (
        layout.separator == "\t"
        and text.count("\t", layout.offset) == tabs * text.count("\n", layout.offset, -1) + tabs
    )
    inside = r'[^"\n]*+' if is_flat else '[^"]*+'
    quoted_cell = rf'"{inside}(?:""{inside})*+" *+(?![^{ends}])'
    within_a_cell = rf"(?<=[^{ends}])" + (rf"(?<![{ends}] )" if layout.spaced else "") + '"'
    sound = re.compile(rf'(?:[^"]*+(?:{within_a_cell}|{quoted_cell}))*+[^"]*+').match(text, layout.offset)
    return sound.end() if sound and sound.end() < len(text) else None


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
