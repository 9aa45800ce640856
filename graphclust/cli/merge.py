"""graphclust merge"""

from pathlib import Path

import click

import graphclust as gc
from graphclust.cli import report
from graphclust.cli.options import database_option
from graphclust.cli.terminal import showing_progress


@click.command("merge")
@click.argument("run_id", metavar="RUN", type=int)
@click.argument("clusters", metavar="CLUSTER...", type=int, nargs=-1, required=True)
@click.option("--name", help="The merged cluster's name.  [default: the old names, joined]")
@database_option
def command(run_id: int, clusters: tuple[int, ...], name: str | None, db: Path | None) -> None:
    """Merge clusters, in a new run.

    RUN stays as it is. The new run numbers its clusters by size again.
    """
    with showing_progress():
        run = gc.Database(db).get_run(run_id).merge(clusters, name)
    report.print_runs([run])
