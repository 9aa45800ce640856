"""graphclust run"""

from pathlib import Path
from typing import Any

import click

import graphclust as gc
from graphclust.cli import report
from graphclust.cli.options import ClusteringCommand, column_options, database_option, given
from graphclust.cli.terminal import showing_progress


@click.command("run", cls=ClusteringCommand)
@click.argument("source", metavar="[INPUT]", type=click.Path(path_type=Path), required=False)
@database_option
@column_options
@click.option("--out", type=click.Path(path_type=Path), metavar="FILE", help="Also write the memberships here.")
def command(source: Path | None, db: Path | None, algorithms: list[str], out: Path | None, **options: Any) -> None:
    """Cluster documents, store the run and print its clusters.

    With no INPUT, the sample is used. Repeat --algorithm to compare several, scored on one graph.
    """
    from graphclust.workflows.export import check_destination, write_table

    with showing_progress():
        database = gc.Database(db)
        if out:
            if len(algorithms) > 1:
                raise gc.InputError("--out holds one run, so give it with one --algorithm.")
            check_destination(out, [database.path, *([source] if source else [])])
        runs = database.run_each(source, algorithms, **given(options))
    report.print_runs(runs)
    if out:
        write_table(runs[0].to_arrow(), out)
