"""graphclust delete"""

from pathlib import Path

import click

import graphclust as gc
from graphclust.cli.options import database_option
from graphclust.cli.report import counted
from graphclust.cli.show import print_run_list
from graphclust.cli.terminal import say, showing_progress


@click.command("delete")
@click.argument("run_ids", metavar="RUN...", type=int, nargs=-1, required=True)
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@database_option
def command(run_ids: tuple[int, ...], yes: bool, db: Path | None) -> None:
    """Delete runs, after asking.

    Documents and graphs go too, unless another run needs them.
    """
    with showing_progress():
        database = gc.Database(db)
        going = database.deletion(run_ids)
        if not yes:
            print_run_list(database.store, going.runs)
            say()
            if going.collections or going.graphs:
                parts = f"{counted(going.document_count, 'stored document')} and {counted(len(going.graphs), 'graph')}"
                say(f"{parts}, which no other run needs, would go too.")
            click.confirm(f"Delete {counted(len(going.runs), 'run')} for good?", abort=True, err=True)
        gone = database.delete(run_ids)
    say(
        f"Deleted {counted(len(gone.runs), 'run')}, {counted(gone.document_count, 'document')} "
        f"and {counted(len(gone.graphs), 'graph')}."
    )
