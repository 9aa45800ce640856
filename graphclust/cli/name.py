"""graphclust name"""

from pathlib import Path
from typing import Any

import click

import graphclust as gc
from graphclust.cli import report
from graphclust.cli.namer import ask, namer_options, pop_namer
from graphclust.cli.options import database_option
from graphclust.cli.terminal import showing_progress


@click.command("name")
@click.argument("run_id", metavar="RUN", type=int)
@namer_options
@click.option("--again", is_flag=True, help="Also ask about the clusters that this model has named before.")
@database_option
def command(run_id: int, again: bool, db: Path | None, **options: Any) -> None:
    """Have a language model name and summarise a run's clusters.

    Your own names stay. So does the name of any cluster for which no usable answer comes.
    """
    if not (namer := pop_namer(options)):
        raise gc.InputError("Say which language model to ask, with --namer-url and --namer-model.")
    with showing_progress():
        run = gc.Database(db).get_run(run_id)
    outcome = ask(run, namer, again)
    if outcome.failed and not outcome.named:
        raise gc.GraphclustError("No cluster got a new name.")
    report.print_outline(run)
    report.print_summaries(run)
