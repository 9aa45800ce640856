"""graphclust merge"""

from pathlib import Path
from typing import cast

import click

import graphclust as gc
from graphclust.cli import report
from graphclust.cli.options import database_option
from graphclust.cli.terminal import showing_progress


@click.command("merge")
@click.argument("run_id", metavar="RUN", type=int)
@click.argument("clusters", metavar="CLUSTER...", type=int, nargs=-1, required=True)
@click.option("--name", help="The merged cluster's name.  [default: the old names, joined]")
@click.option("--level", type=int, help="The clusters are at this one of the run's nested levels.")
@database_option
def command(run_id: int, clusters: tuple[int, ...], name: str | None, level: int | None, db: Path | None) -> None:
    """Merge clusters, in a new run.

    RUN stays as it is. The new run numbers its clusters by size again.
    """
    with showing_progress():
        run = gc.Database(db).get_run(run_id)
        merged = (run if level is None else run.at_level(level)).merge(clusters, name)
    report.print_runs([cast(gc.Run, merged)])
