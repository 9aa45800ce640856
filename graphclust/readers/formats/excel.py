"""Excel and OpenDocument workbooks. Cells become text, as in a CSV file saved from the sheet."""

import zipfile
from io import BytesIO
from typing import Any

import python_calamine as calamine

from graphclust.model.errors import InputError
from graphclust.readers import names
from graphclust.readers.cells import as_text
from graphclust.readers.formats import Format, format_by_content, register
from graphclust.readers.formats.wos import with_field_names
from graphclust.readers.header import SAMPLE_ROWS, find_header, header_notes, table_below
from graphclust.readers.limits import refuse_large_archive
from graphclust.readers.records import File, Records


def read_workbook(file: File) -> Records:
    name, reading = file.name, file.reading
    data = file.read()
    try:
        if data.startswith(b"PK"):
            refuse_large_archive(sum(part.file_size for part in zipfile.ZipFile(BytesIO(data)).infolist()), name)
        book = calamine.load_workbook(BytesIO(data))
        titles = [sheet.name for sheet in book.sheets_metadata if sheet.visible == calamine.SheetVisibleEnum.Visible]
        if reading.table is not None:
            titles = [names.find(reading.table, book.sheet_names, name, "sheet")]
        sheets = {title: _rows(book.get_sheet_by_name(title, load_merged_cells=False)) for title in titles}
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{name} cannot be opened as a workbook: {str(error).rstrip('.')}.") from None

    sizes = {title: sum(len(cell) for row in rows for cell in row) for title, rows in sheets.items()}
    chosen = max(sizes, key=sizes.__getitem__, default="")
    if not sizes.get(chosen):
        raise InputError(f"There are no documents in {name}.")
    rows = sheets[chosen]
    index, has_names = find_header(rows[:SAMPLE_ROWS], reading.columns)
    notes = header_notes(rows[:index], has_names)
    if others := [title for title, size in sizes.items() if size and title != chosen]:
        notes += (f"Read the fullest sheet, {chosen!r}; --sheet chooses {names.listing(others)} instead.",)
    table = table_below(rows[index] if has_names else (), rows[index + has_names :])
    return Records(with_field_names(table), name, notes)


def _rows(sheet: Any) -> list[list[str]]:
    return [
        [cell.value if type(cell) is calamine.CellError else as_text(cell).replace("\r\n", "\n") for cell in row]
        for row in sheet.to_python(preserve_errors=True)
    ]


register(
    Format(
        "excel",
        read_workbook,
        signatures=(b"PK\x03\x04", b"\xd0\xcf\x11\xe0"),
        suffixes=(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
        # An .xls file without the signature is usually tab-separated text.
        actual_format=lambda file: format_by_content(file) if file.suffix == ".xls" else None,
        options=("table",),
    )
)
