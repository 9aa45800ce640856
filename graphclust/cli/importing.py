"""graphclust import"""

from pathlib import Path

import click

import graphclust as gc
from graphclust.cli import report
from graphclust.cli.options import database_option
from graphclust.cli.terminal import showing_progress


@click.command("import")
@click.argument("run_id", metavar="RUN", type=int)
@click.argument("source", metavar="[FILE]", type=click.Path(path_type=Path), required=False)
@click.option("--clusters", metavar="COL", default="cluster", show_default=True, help="Column of cluster labels.")
@click.option("--id", metavar="COL", default="id", show_default=True, help="Column of FILE with the documents' ids.")
@click.option("--name", help="What to call the clustering.  [default: the column's name]")
@database_option
def command(run_id: int, source: Path | None, clusters: str, id: str, name: str | None, db: Path | None) -> None:
    """Store and score a clustering that was made elsewhere.

    It covers the documents of RUN. FILE has a row for each membership; with no FILE, the labels are one of the
    documents' own columns. A negative or empty label leaves a document unassigned.
    """
    with showing_progress():
        database = gc.Database(db)
        run = database.import_clustering(database.get_run(run_id), clusters, table=source, table_id=id, name=name)
    report.print_runs([run])
