"""The argument and options by which a command is given documents."""

from pathlib import Path
from typing import Any

import click

_OPTIONS = (
    click.option("--text", metavar="COL", multiple=True, help="Column of text. Repeat to join several."),
    click.option("--id", metavar="COL", help="Column of ids; '' numbers the rows."),
    click.option("--label", metavar="COL", help="Column of reference classes, used only to score."),
    click.option("--vectors", metavar="FILE", help="Your own embeddings: a .npy file with a row for each document."),
    click.option("--table", "--sheet", metavar="NAME", help="The table of a DuckDB file, or the sheet of a workbook."),
    click.option("--sql", metavar="QUERY", help="Take the documents from a query on the DuckDB file INPUT."),
    click.option("--encoding", metavar="NAME", help="Encoding of the files, if not Unicode or Windows-1252."),
    click.option("--input-format", metavar="NAME", help="Their format, such as csv or lines, if the name misleads."),
)


def input_argument(required: bool) -> Any:
    """Any number of files and folders, or - for standard input. `source` is a tuple of paths, or None."""
    return click.argument(
        "source",
        metavar="INPUT..." if required else "[INPUT]...",
        nargs=-1,
        required=required,
        type=click.Path(path_type=Path, allow_dash=True),
        callback=lambda context, parameter, paths: paths or None,
    )


def input_options(command: Any) -> Any:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
