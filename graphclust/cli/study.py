"""graphclust study"""

import re
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import graphclust as gc
from graphclust.cli.inputs import input_argument, input_options
from graphclust.cli.options import ClusteringCommand, database_option, given, scheduler_option
from graphclust.cli.terminal import print_table, say, showing_progress

if TYPE_CHECKING:
    import pandas

    from graphclust.study.result import Study


class GridCommand(ClusteringCommand):
    """Takes the options of `run`, each with any number of values."""

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        if not hasattr(self, "_all"):
            self._all = [each if each in self.params else _as_axis(each) for each in super().get_params(ctx)]
        return self._all


def _as_axis(option: Any) -> click.Option:
    axis = copy(option) if option.is_flag else click.Option(option.opts, multiple=True, metavar="VALUES")
    # A grid has defaults of its own.
    axis.help = option.help and re.sub(r"; default: [^]]*|  \[default: [^]]*]", "", option.help)
    return axis


@click.command("study", cls=GridCommand)
@input_argument(required=False)
@database_option
@input_options
@scheduler_option
@click.option("--out", type=click.Path(path_type=Path), metavar="FILE", help="Write the HTML report here.")
@click.option("--figures", type=click.Path(path_type=Path), metavar="DIR", help="Save every figure here, for a paper.")
@click.option("--figure-format", type=click.Choice(["pdf", "svg", "png"]), default="pdf", show_default=True)
@click.option("--show", type=int, metavar="STUDY", help="Report on a stored study, and run nothing.")
@click.option("--list", "listing", is_flag=True, help="List the stored studies.")
@click.option("--grid", type=click.Path(path_type=Path), metavar="FILE", help="A TOML file of the options below.")
@click.option(
    "--algorithm", "algorithms", metavar="NAME", multiple=True, help="[default: artificial,kmeans,majorclust]"
)
@click.option("--measure", "measures", metavar="NAME", multiple=True, help="Add a costly measure, such as dunn.")
def command(
    source: tuple[Path, ...] | None,
    db: Path | None,
    out: Path | None,
    figures: Path | None,
    figure_format: str,
    show: int | None,
    listing: bool,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Find out which internal measure can be trusted on a collection.

    It stores a grid of runs and compares each measure with the F-measure. Without --label it ranks the runs.
    By default the grid has the 20 SMART weightings and 8 sizes of vocabulary. VALUES are written as ltc,ntc or
    2..10 or 0.1..0.5:0.1. An interrupted study carries on when the command is repeated.
    """
    from graphclust.export.destination import check_destination
    from graphclust.study.result import check_figures

    options = given(options)
    if (listing or show is not None) and (source or options):
        raise gc.InputError("--list and --show run nothing, so they take no INPUT and no grid.")
    with showing_progress(), gc.on_cluster(scheduler):
        database = gc.Database(db)
        if listing:
            return _print_frame(database.studies().drop(columns="collection_id"))
        if out:
            check_destination(out, ("html", "htm"), source or (), database.store)
        if figures:
            check_figures(figures, figure_format)
        study = database.study(source, **options) if show is None else database.get_study(show)
        _ = study.verdict
    _print_study(study)
    if out:
        say(f"The report is in {study.save_report(out)}")
    if figures:
        say(f"{len(study.save_figures(figures, figure_format))} figures are in {figures}")


def _print_study(study: "Study") -> None:
    from graphclust.study.report import correlation_table
    from graphclust.study.verdict import evidence

    for sentence in study.verdict:
        say(sentence)
    where, rows = evidence(study)
    if len(rows):
        say()
        say(f"Each measure against F, {where}:")
        print_table(*correlation_table(rows))
    for frame in (study.best_runs(), study.algorithms):
        if len(frame):
            say()
            _print_frame(frame.dropna(axis="columns", how="all"))
    say()
    say(f"Study {study.study_id} of {study.collection}: {len(study.runs):,} runs, stored in {study.store.path}")


def _print_frame(frame: "pandas.DataFrame") -> None:
    shown = frame.astype(object)
    if "vocabulary" in frame:
        shown["vocabulary"] = frame["vocabulary"].map("{:g}%".format)
    if "created_at" in frame:
        shown["created_at"] = frame["created_at"].dt.strftime("%Y-%m-%d %H:%M UTC")
    print_table(list(frame.columns), shown.values.tolist())
