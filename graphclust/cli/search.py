"""graphclust search"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import graphclust as gc
from graphclust.cli.options import ClusteringCommand, database_option, given
from graphclust.cli.report import counted
from graphclust.cli.rows import format_option, print_rows
from graphclust.cli.terminal import say, show_value, showing_progress

if TYPE_CHECKING:
    from graphclust.search.searching import Hit, Search

_HITS_SHOWN = 3
_TEXT_SHOWN = 90


@click.command("search", cls=ClusteringCommand)
@click.argument("query", nargs=-1)
@click.option("--like", metavar="ID", help="Find what is like this stored document.")
@click.option("--example", type=click.Path(path_type=Path), metavar="FILE", help="Find what is like this file.")
@click.option("--text", metavar="COL", multiple=True, help="Column of text, if the example is a table.")
@click.option("--top", type=int, help="How many of the best documents are clustered.  [default: 200]")
@click.option("--run", type=int, help="Search this run's documents.  [default: the latest that is not a search]")
@click.option("--save", is_flag=True, help="Store the results and their clusters as a run.")
@click.option("--all", "everything", is_flag=True, help="List every result of each cluster.")
@format_option
@database_option
def command(
    query: tuple[str, ...],
    algorithms: list[str],
    save: bool,
    everything: bool,
    form: str,
    db: Path | None,
    **options: Any,
) -> None:
    """Search the stored documents, and cluster the best results.

    Give a QUERY, --like or --example. Nothing is written without --save.
    """
    if len(algorithms) > 1:
        raise gc.InputError("A search takes one --algorithm.")
    with showing_progress():
        found = gc.Database(db).search(" ".join(query) if query else None, algorithms[0], **given(options))
        run = found.save() if save else None
    if form == "table":
        _print_search(found, None if everything else _HITS_SHOWN)
    else:
        table = found.to_arrow()
        print_rows(table.column_names, [list(row.values()) for row in table.to_pylist()], form)
    if run:
        click.echo(f"Stored as run {run.run_id}.", err=form != "table")


def _print_search(found: "Search", most: int | None) -> None:
    words = f" for {', '.join(found.words)}" if found.words else ""
    clusters = f", in {counted(len(found.clusters), 'cluster')}" if found.hits else ""
    say(f"{counted(len(found), 'result')}{words} among the documents of run {found.searched_run_id}{clusters}")
    _print_hits("Best results", found.hits[:most], None)
    for cluster in found.clusters:
        hits = [hit for hit in found.hits if cluster.id in hit.clusters]
        _print_hits(f"{cluster.name} ({len(hits):,})", hits, most)
    alone = [hit for hit in found.hits if not hit.clusters]
    _print_hits(f"Unassigned ({len(alone):,})", alone, most)


def _print_hits(heading: str, hits: Sequence["Hit"], most: int | None) -> None:
    if hits:
        say()
        say(heading)
    for hit in hits[:most]:
        start = " ".join(hit.readable_text[: 4 * _TEXT_SHOWN].split())[:_TEXT_SHOWN]
        say(f"{hit.rank:>5}  {show_value(hit.score)}  {hit.id}  {start}")
