"""graphclust level"""

from pathlib import Path

import click

import graphclust as gc
from graphclust.cli import report
from graphclust.cli.options import database_option
from graphclust.cli.terminal import showing_progress


@click.command("level")
@click.argument("run_id", metavar="RUN", type=int)
@click.argument("level", type=int)
@database_option
def command(run_id: int, level: int, db: Path | None) -> None:
    """Choose a coarser or finer level, in a new run.

    Level 0 is the coarsest; `graphclust show RUN` lists them. Nothing is clustered again.
    """
    with showing_progress():
        run = gc.Database(db).get_run(run_id).choose_level(level)
    report.print_runs([run])
