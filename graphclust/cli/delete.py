"""graphclust delete"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

import graphclust as gc
from graphclust.cli.options import database_option
from graphclust.cli.report import counted
from graphclust.cli.show import print_run_list
from graphclust.cli.terminal import say, showing_progress

if TYPE_CHECKING:
    from graphclust.store.deleting import Deletion


@click.command("delete")
@click.argument("run_ids", metavar="[RUN]...", type=int, nargs=-1)
@click.option("--study", type=int, help="Delete this study, and the runs that no other study has.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@database_option
def command(run_ids: tuple[int, ...], study: int | None, yes: bool, db: Path | None) -> None:
    """Delete runs, after asking.

    Documents and graphs go too, unless another run needs them.
    """
    if not run_ids and study is None:
        raise gc.InputError("Say which runs to delete, or give --study; `graphclust show` lists the runs.")
    with showing_progress():
        database = gc.Database(db)
        if not yes:
            going = database.deletion(run_ids, study=study)
            if run_ids:
                print_run_list(database.store, run_ids)
                say()
            for thinned in going.thinned_studies:
                say(f"Study {thinned} would lose runs, and be unfinished until it is run again.")
            click.confirm(f"Delete {_listed(going)} for good?", abort=True, err=True)
        gone = database.delete(run_ids, study=study)
    say(f"Deleted {_listed(gone)}.")


def _listed(deletion: "Deletion") -> str:
    counts = {"run": len(deletion.runs), "stored document": deletion.document_count, "graph": len(deletion.graphs)}
    *parts, last = [f"study {study}" for study in deletion.studies] + [
        counted(n, noun) for noun, n in counts.items() if n
    ]
    return f"{', '.join(parts)} and {last}" if parts else last
