"""graphclust run"""

from pathlib import Path
from typing import Any

import click

import graphclust as gc
from graphclust.cli import report
from graphclust.cli.inputs import input_argument, input_options
from graphclust.cli.namer import ask, namer_options, pop_namer
from graphclust.cli.options import ClusteringCommand, database_option, given, scheduler_option
from graphclust.cli.terminal import showing_progress


@click.command("run", cls=ClusteringCommand)
@input_argument(required=False)
@database_option
@input_options
@scheduler_option
@namer_options
@click.option("--graph-sql", metavar="QUERY", help="Cluster the graph whose source, target and weight this returns.")
@click.option("--out", type=click.Path(path_type=Path), metavar="FILE", help="Also write the memberships here.")
def command(
    source: tuple[Path, ...] | None, db: Path | None, algorithms: list[str], out: Path | None, **options: Any
) -> None:
    """Cluster documents, store the run and print its clusters.

    Each INPUT is a file, a folder, or - for standard input; with none, the sample is used.
    Repeat --algorithm to compare several, scored on one graph.
    """
    from graphclust.export.destination import check_destination
    from graphclust.export.formats import FORMATS
    from graphclust.store import inputs

    namer = pop_namer(options)
    with showing_progress(), gc.on_cluster(options.pop("scheduler")):
        database = gc.Database(db)
        query = options.pop("graph_sql")
        queried = inputs.files_named_in(query)
        if out:
            if len(algorithms) > 1:
                raise gc.InputError("--out holds one run, so give it with one --algorithm.")
            check_destination(out, FORMATS, (*(source or ()), *queried), database.store)
        if query and source:
            raise gc.InputError("Give either an INPUT or --graph-sql, not both.")
        runs = database.run_each(database.graph_from_sql(query) if query else source, algorithms, **given(options))
        inputs.remember(database.store, runs[0].collection_id, queried)
    if namer:
        for run in runs:
            ask(run, namer)
    report.print_runs(runs)
    if out:
        with showing_progress():
            runs[0].export(out)
