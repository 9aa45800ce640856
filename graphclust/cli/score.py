"""graphclust score"""

from dataclasses import astuple, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import graphclust as gc
from graphclust.cli.options import database_option
from graphclust.cli.rows import format_option, print_rows
from graphclust.cli.terminal import showing_progress

if TYPE_CHECKING:
    from graphclust.run import Run

Table = tuple[list[str], list[Any]]


@click.command("score")
@click.argument("run_id", metavar="[RUN]", type=int, required=False)
@click.option("--measure", "asked", metavar="NAME", multiple=True, help="Compute and store it. dunn gives all 18.")
@click.option("--per", type=click.Choice(["cluster", "document", "class"]), help="Break the scores down.")
@database_option
@format_option
def command(run_id: int | None, asked: tuple[str, ...], per: str | None, db: Path | None, form: str) -> None:
    """Show a run's scores, or add costly ones to it. With no RUN, the latest."""
    with showing_progress():
        run = gc.Database(db).get_run(run_id)
        names = list(run.score(*asked) if asked else run.scores)
        if per in ("cluster", "document"):
            offered = [name for name in names if getattr(gc.MEASURES.get(name), f"per_{per}", None)]
            if asked and offered != names:
                raise gc.InputError(f"The measure {min({*names} - {*offered})} has no value for each {per}.")
            header, rows = (_per_cluster if per == "cluster" else _per_document)(run, offered)
        else:
            header, rows = _per_class(run) if per else _totals(run, names)
    print_rows(header, rows, form)


def _totals(run: "Run", names: list[str]) -> Table:
    def about(name: str) -> list[Any]:
        measure = gc.MEASURES.get(name)  # A stored one may have been declared by another program.
        return [measure and measure.better, run.scores.reason(name) or (measure and measure.baseline) or None]

    return ["measure", "value", "better", "note"], [[name, run.scores[name], *about(name)] for name in names]


def _per_cluster(run: "Run", names: list[str]) -> Table:
    values = [run.scores.per_cluster(name) for name in names]
    rows = [
        [each.id, each.size, *(None if column is None else _number(column[each.id]) for column in values), each.name]
        for each in run.clusters
    ]
    return ["cluster", "size", *names, "name"], rows


def _per_document(run: "Run", names: list[str]) -> Table:
    ids = run.documents.ids or range(len(run.documents))
    values = [
        [None] * len(ids) if run.scores[name] is None else map(_number, run.scores.per_document(name)) for name in names
    ]
    return ["id", "cluster", *names], list(zip(ids, run.labels.tolist(), *values, strict=True))


def _per_class(run: "Run") -> Table:
    if run.documents.reference is None:
        raise gc.InputError(f"Run {run.run_id} has no reference classes; give a column of them with --label.")
    matches = gc.class_matches(dict(zip(run.documents.items.names, run.documents.classes or (), strict=True)), run)
    return [field.name for field in fields(gc.ClassMatch)], list(map(astuple, matches))


def _number(value: float) -> float | None:
    return float(value) if value == value else None
