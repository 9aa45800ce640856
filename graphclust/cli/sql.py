"""graphclust sql"""

from pathlib import Path

import click

from graphclust.cli.options import database_option
from graphclust.cli.terminal import print_table


@click.command("sql")
@click.argument("query")
@database_option
@click.option("--format", "form", type=click.Choice(["table", "csv", "json"]), default="table", show_default=True)
def command(query: str, db: Path | None, form: str) -> None:
    """Run a query on the database, which it cannot change."""
    # Not through Database, which would load the whole numeric stack.
    from graphclust.store.connection import Store
    from graphclust.store.queries import ask
    from graphclust.workflows.formats import as_csv, as_json

    header, rows = ask(Store(db), query, None, lambda relation: (relation.columns, relation.fetchall()))
    if form == "table":
        print_table(header, rows)
    else:
        click.echo((as_csv if form == "csv" else as_json)(header, rows).encode(), nl=False)
