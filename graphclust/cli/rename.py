"""graphclust rename"""

from pathlib import Path

import click

import graphclust as gc
from graphclust.cli import report
from graphclust.cli.options import database_option
from graphclust.cli.terminal import say, showing_progress


@click.command("rename")
@click.argument("run_id", metavar="RUN", type=int)
@click.argument("cluster", type=int, required=False)
@click.argument("name", required=False)
@click.option(
    "--file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Many names: a table with the columns cluster and name, and level if you like. All are given, or none.",
)
@click.option("--level", type=int, help="The cluster is at this one of the run's nested levels.")
@database_option
def command(
    run_id: int, cluster: int | None, name: str | None, file: Path | None, level: int | None, db: Path | None
) -> None:
    """Give a cluster a name of your own, or many from a file."""
    if file and cluster is None:
        with showing_progress():
            run = gc.Database(db).get_run(run_id).rename(file, level=level)
        say(f"Run {run_id} now has the names in {file.name}.")
        say()
        report.print_outline(run)
    elif not file and cluster is not None and name is not None:
        _rename_one(run_id, cluster, name, level, db)
    else:
        raise gc.InputError("Give either a CLUSTER and its NAME, or --file.")


def _rename_one(run_id: int, cluster: int, name: str, level: int | None, db: Path | None) -> None:
    with showing_progress():
        run = gc.Database(db).get_run(run_id)
        level = run.level if level is None else level
        before = run.at_level(level).clusters
        run.rename(cluster, name, level=level)
    after = run.at_level(level).clusters
    say(f'Cluster {cluster} of run {run_id}, "{before[cluster].name}", is now "{after[cluster].name}".')
