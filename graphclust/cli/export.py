"""graphclust export"""

from pathlib import Path

import click

import graphclust as gc
from graphclust.cli.options import database_option
from graphclust.cli.terminal import printable, showing_progress


@click.command("export")
@click.argument("run_id", metavar="[RUN]", type=int, required=False)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A .csv, .tsv, .xlsx, .parquet, .json or .jsonl table, a .graphml or .gexf graph, or an .html page.",
)
@click.option(
    "--format", "form", type=click.Choice(["csv", "tsv", "json", "jsonl"]), help="What to print, with no --out."
)
@click.option("--level", type=int, help="Another of the run's nested levels; 0 is the coarsest.")
@database_option
def command(run_id: int | None, out: Path | None, form: str | None, level: int | None, db: Path | None) -> None:
    """Write a run's clusters, with the texts and your own columns.

    RUN is the latest by default. With no --out, CSV goes to standard output.
    """
    if out and form and out.suffix.lower() != f".{form}":
        raise gc.InputError(f"--format {form} does not agree with the ending of {out.name}.")
    with showing_progress():
        run = gc.Database(db).get_run(run_id)
        result = run if level is None else run.at_level(level)
        if out:
            result.export(out)
    if out:
        click.echo(printable(f"Wrote run {run.run_id} to {out}"), err=True)
    else:
        click.echo(result.to_bytes(form or "csv").decode("utf-8-sig").encode(), nl=False)
