"""Finding the header among the first rows of a spreadsheet or a delimited file."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import pyarrow as pa
import pyarrow.compute as pc

from graphclust.readers import names

Row = Sequence[str]

SAMPLE_ROWS = 100
_MAX_PREAMBLE_ROWS = 30
_MIN_SENTENCE_SPACES = 5
_NUMBER = re.compile(r"\s*[-+]?\d+([.,]\d+)?(e[-+]?\d+)?\s*")


def width_of(row: Row) -> int:
    """Up to the last cell that holds something."""
    return next((index for index in range(len(row), 0, -1) if row[index - 1].strip()), 0)


def known_names(row: Row, expected: Sequence[str]) -> int:
    cells = {names.plain(cell) for cell in row if len(cell) < 200}
    return len(cells & names.KNOWN) + 2 * len(cells & set(map(names.plain, expected)))


def find_header(rows: Sequence[Row], expected: Sequence[str]) -> tuple[int, bool]:
    """The row at which the table starts, below any title, and whether that row holds names rather than data."""
    filled = [sum(1 for cell in row if cell.strip()) for row in rows]
    if not any(filled):
        return 0, True
    usual = max(Counter(filter(None, filled)).items(), key=lambda counted: counted[::-1])[0]
    starts, widest_above = [], 0
    for index, count in enumerate(filled[:_MAX_PREAMBLE_ROWS]):
        if count > widest_above or (count and not filled[index - 1]):
            starts.append(index)
        if count and not rows[index][0].startswith("#"):
            widest_above = max(widest_above, count)
    starts = starts or [next(index for index, count in enumerate(filled) if count)]

    named = max(starts, key=lambda index: (known_names(rows[index], expected), filled[index] >= usual, -index))
    wide = next((index for index in starts if 2 * filled[index] > usual and rows[index][0][:2] != "# "), starts[0])
    known = known_names(rows[named], expected)
    # A cell such as "review" in a row of data must not make that row the header.
    if known > 1 or (known and (named == starts[0] or usual == 1 or (named <= wide and not _is_data(rows[named])))):
        return named, True
    return wide, not _is_data(rows[wide], rows[wide + 1 :])


def _is_data(row: Row, below: Sequence[Row] = ()) -> bool:
    """Whether a row holds a number or a sentence, or is like the rows below. A survey's questions are names."""
    if any("?" in cell or cell.rstrip().endswith(":") for cell in row):
        return False
    if any(_NUMBER.fullmatch(cell) or cell.strip().count(" ") >= _MIN_SENTENCE_SPACES for cell in row):
        return True
    columns = [[other[index] for other in below if other[index:] and other[index]] for index in range(len(row))]
    pairs = [(cell, column) for cell, column in zip(row, columns, strict=True) if column]
    if not pairs:
        return False
    cell, longest = max(pairs, key=lambda pair: median(map(len, pair[1])))
    is_phrase = " " in cell.strip() and not cell.istitle() and 1.5 * len(cell) >= median(map(len, longest))
    is_class = pairs[0][0] in pairs[0][1] and not (row[1:] and row in below)
    return is_phrase or is_class


def without_repeated_header(table: pa.Table) -> tuple[pa.Table, tuple[str, ...]]:
    """Files that were appended to each other bring their headers along."""
    header = table.column_names
    if len(header) < 2 or not len(table):
        return table, ()
    likely = pc.indices_nonzero(pc.starts_with(table[-1], header[-1]).combine_chunks())
    found = zip(likely.to_pylist(), table.take(likely).to_pylist(), strict=True)
    rows = [row for row, cells in found if [(cell or "").strip('\ufeff" ') for cell in cells.values()] == header]
    if not rows:
        return table, ()
    kept = [table[before + 1 : after] for before, after in pairwise([-1, *rows, len(table)])]
    return pa.concat_tables(kept), (f"Rows that repeat the header, and were passed over: {len(rows):,}.",)


def header_notes(above: Sequence[Row], has_names: bool) -> tuple[str, ...]:
    titles = [" ".join(row).strip() for row in above if width_of(row)]
    notes = [f"Passed over above the table: {names.listing(titles, 3)}."] if titles else []
    return (*notes, *([] if has_names else ["The first row looks like data, so the columns are numbered."]))


def table_below(header: Row, rows: Sequence[Row]) -> pa.Table:
    """Rows of any length as text columns. Empty cells are null."""
    width = max(len(header), *map(len, rows), 0)
    cells = [[(row[index] or None) if index < len(row) else None for row in rows] for index in range(width)]
    return trimmed_table(header, [pa.array(column, pa.large_string()) for column in cells])


def trimmed_table(header: Row, columns: Sequence[pa.Array | pa.ChunkedArray]) -> pa.Table:
    """The table without its empty rows, and without columns that have neither a name nor a value."""
    header = [*header, *[""] * (len(columns) - len(header))]
    table = pa.table(list(columns), names=names.distinct(header))
    kept = None
    for column in columns:
        filled = pc.and_kleene(pc.is_valid(column), pc.invert(pc.utf8_is_space(column)))
        kept = filled if kept is None else pc.or_(kept, filled)
        if pc.all(kept, min_count=0).as_py():
            break
    else:
        table = table if kept is None else table.filter(kept)
    return table.select(
        [index for index, name in enumerate(header) if name.strip() or table[index].null_count < len(table)]
    )
