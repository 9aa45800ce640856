"""graphclust add"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import graphclust as gc
from graphclust.cli.inputs import input_argument, input_options
from graphclust.cli.options import database_option, given
from graphclust.cli.report import counted
from graphclust.cli.terminal import print_table, say, showing_progress

if TYPE_CHECKING:
    import numpy

    from graphclust.run import Run

_CLUSTERS_SHOWN = 40


@click.command("add")
@input_argument(required=True)
@click.option("--run", "run_id", type=int, metavar="RUN", help="The run to add to.  [default: the latest]")
@database_option
@input_options
@click.option("--dry-run", is_flag=True, help="Only say where the documents would go; store nothing.")
@click.option("--out", type=click.Path(path_type=Path), metavar="FILE", help="Also write where each one went.")
def command(
    source: tuple[Path, ...], run_id: int | None, db: Path | None, dry_run: bool, out: Path | None, **options: Any
) -> None:
    """Place new documents in a run's clusters, in a new run.

    The clusters keep their numbers and names. A document that is unlike anything known stays unassigned.
    """
    from graphclust.edit.assigning import read_new
    from graphclust.export.destination import check_destination, write_whole
    from graphclust.export.tables import TABLE_FORMATS, table_bytes

    with showing_progress():
        run = gc.Database(db).get_run(run_id)
        new = read_new(run, source, given(options))
        if out:
            check_destination(out, TABLE_FORMATS, new.files, run.store)
        placed = run.assign(new) if dry_run or out else None
        child = None if dry_run else run.add(new)
        if out and placed:
            write_whole(out, table_bytes(placed.to_arrow(), out.suffix))
    for note in (child.documents if child else new).notes:
        say(note)
    if child:
        _print_placed(run, child.labels[len(run.documents) :], child.steps[-1]["unlike"])
        say(f"Stored as run {child.run_id} in {run.store.path}")
    elif placed:
        _print_placed(run, placed.labels, int(placed.unlike.sum()))
        say("Nothing was stored.")


def _print_placed(run: "Run", labels: "numpy.ndarray", unlike: int) -> None:
    gains = Counter(labels[labels >= 0].tolist())
    say(f"{counted(len(labels), 'document')}, {gains.total():,} placed in the clusters of run {run.run_id}")
    say()
    rows = [[number, run.clusters[number].size, gain, run.clusters[number].name] for number, gain in gains.items()]
    print_table(["cluster", "size", "new", "name"], sorted(rows, key=lambda row: (-row[2], row[0]))[:_CLUSTERS_SHOWN])
    if len(gains) > _CLUSTERS_SHOWN:
        say(f"... and {len(gains) - _CLUSTERS_SHOWN:,} more.")
    say()
    if unlike:
        say(f"Unlike anything known, and so unassigned: {counted(unlike, 'document')}.")
    if others := len(labels) - gains.total() - unlike:
        say(f"Like only documents that are unassigned, and so unassigned too: {counted(others, 'document')}.")
