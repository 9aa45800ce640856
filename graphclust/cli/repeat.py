"""graphclust repeat"""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import graphclust as gc
from graphclust.cli import report
from graphclust.cli.options import ClusteringCommand, database_option, given
from graphclust.cli.terminal import say, showing_progress


@click.command("repeat", cls=ClusteringCommand)
@click.argument("run_id", metavar="RUN", type=int)
@database_option
def command(run_id: int, db: Path | None, algorithms: list[str], **options: Any) -> None:
    """Make a run again from the stored documents.

    It is stored as a new run, with RUN's own algorithm and options. Give others, and all of RUN's documents are
    clustered afresh, without its merges.
    """
    is_named = click.get_current_context().get_parameter_source("algorithms") is not ParameterSource.DEFAULT
    if len(algorithms) > 1:
        raise gc.InputError("A repeat is one run, so give it one --algorithm.")
    with showing_progress():
        earlier = gc.Database(db).get_run(run_id)
        run = earlier.repeat(algorithms[0] if is_named else None, **given(options))
    report.print_runs([run])
    same = [each.members for each in run.clusters] == [each.members for each in earlier.clusters]
    say(f"The clusters {'are the same as' if same else 'differ from'} those of run {run_id}.")
