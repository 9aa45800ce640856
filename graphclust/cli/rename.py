"""graphclust rename"""

from pathlib import Path

import click

import graphclust as gc
from graphclust.cli.options import database_option
from graphclust.cli.terminal import say, showing_progress


@click.command("rename")
@click.argument("run_id", metavar="RUN", type=int)
@click.argument("cluster", type=int)
@click.argument("name")
@click.option("--level", type=int, help="The cluster is at this one of the run's nested levels.")
@database_option
def command(run_id: int, cluster: int, name: str, level: int | None, db: Path | None) -> None:
    """Give a cluster a name of your own."""
    with showing_progress():
        run = gc.Database(db).get_run(run_id)
        level = run.level if level is None else level
        before = run.at_level(level).clusters
        run.rename(cluster, name, level=level)
    after = run.at_level(level).clusters
    say(f'Cluster {cluster} of run {run_id}, "{before[cluster].name}", is now "{after[cluster].name}".')
