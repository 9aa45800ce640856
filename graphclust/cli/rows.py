"""Rows on stdout, in the form that the user asks for."""

from collections.abc import Sequence
from typing import Any

import click

from graphclust.cli.terminal import print_table

format_option = click.option(
    "--format", "form", type=click.Choice(["table", "csv", "json"]), default="table", show_default=True
)


def print_rows(header: Sequence[str], rows: Sequence[Sequence[Any]], form: str) -> None:
    from graphclust.export.tables import as_csv, as_json

    if form == "table":
        print_table(header, rows)
    else:
        click.echo((as_csv if form == "csv" else as_json)(header, rows).encode(), nl=False)
