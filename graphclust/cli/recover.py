"""graphclust recover"""

from pathlib import Path

import click

import graphclust as gc
from graphclust.cli.options import database_option
from graphclust.cli.show import print_run_list
from graphclust.cli.terminal import say, showing_progress


@click.command("recover")
@database_option
def command(db: Path | None) -> None:
    """Store the runs that found the database busy."""
    with showing_progress():
        database = gc.Database(db)
        runs = database.recover()
    if runs:
        print_run_list(database.store, [run.run_id for run in runs])
    else:
        say(f"No runs are waiting beside {database.path.name}.")
