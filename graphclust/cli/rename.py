"""graphclust rename"""

from pathlib import Path

import click

import graphclust as gc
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
@click.option("--encoding", help="That of the file, such as cp1251.  [default: detected]")
@database_option
def command(
    run_id: int,
    cluster: int | None,
    name: str | None,
    file: Path | None,
    level: int | None,
    encoding: str | None,
    db: Path | None,
) -> None:
    """Give a cluster a name of your own, or many from a file."""
    source = file if cluster is None else cluster
    if source is None or (cluster is None) != (name is None) or (file and name is not None):
        raise gc.InputError("Give either a CLUSTER and its NAME, or --file.")
    with showing_progress():
        run = gc.Database(db).get_run(run_id)
        before = run.hierarchy.levels
        run.rename(source, name, level=level, encoding=encoding)
    changes = [
        f'Cluster {number}{"" if at == run.level else f" at level {at}"} of run {run_id}, "{old}", is now "{new}".'
        for at, (was, now) in enumerate(zip(before, run.hierarchy.levels, strict=True))
        for number, (old, new) in enumerate(zip(was.names, now.names, strict=True))
        if old != new
    ]
    for line in changes or ["No name has changed."]:
        say(line)
