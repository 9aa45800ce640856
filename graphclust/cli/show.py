"""graphclust show"""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import graphclust as gc
from graphclust.cli import report
from graphclust.cli.options import database_option
from graphclust.cli.terminal import print_table, say, showing_progress

if TYPE_CHECKING:
    from graphclust.result import Result
    from graphclust.run import Run
    from graphclust.store.connection import Store

_DOCUMENTS_SHOWN = 20
_TEXT_SHOWN = 200


@click.command("show")
@click.argument("run_id", metavar="[RUN]", type=int, required=False)
@click.option("--level", type=int, help="Another of the run's nested levels; 0 is the coarsest.")
@click.option("--cluster", type=int, help="Show this cluster's documents; -1 for the unassigned.")
@click.option("--all", "everything", is_flag=True, help="Do not cut a long list short.")
@database_option
def command(run_id: int | None, level: int | None, cluster: int | None, everything: bool, db: Path | None) -> None:
    """List the runs, or show one.

    With --level or --cluster and no RUN, the latest run is shown.
    """
    from graphclust.store.connection import Store

    with showing_progress():
        if run_id is None and level is None and cluster is None:
            print_run_list(Store(db))  # Not through Database, which would load the whole numeric stack.
            return
        run = gc.Database(db).get_run(run_id)
        result = run if level is None else run.at_level(level)
        result.scores.details()
    if cluster is None:
        _print_run(run, result, level is not None, everything)
    else:
        _print_members(result, cluster, everything)


def print_run_list(store: "Store", only: Sequence[int] | None = None) -> None:
    from graphclust.store import schema
    from graphclust.store.tables import select

    with store.reading() as connection:
        runs = select(connection, schema.statement("run_list")).to_pylist()
    rows = [
        [
            run["run_id"],
            f"{run['created_at'].replace(tzinfo=UTC).astimezone():%Y-%m-%d %H:%M}",
            *(run[name] for name in ("collection", "documents", "algorithm", "clusters")),
            run["expected_density"],
            run["f_measure"],
            run["parent_id"],
            "; ".join(filter(None, [_spelt(json.loads(run["options"])), _history(json.loads(run["steps"]))])),
        ]
        for run in runs
        if (run["study_id"] is None if only is None else run["run_id"] in only)
    ]
    header = ["run", "made", "input", "documents", "algorithm", "clusters", "density", "F", "parent", "details"]
    if rows:
        print_table(header, rows)
    elif not runs:
        say(f"There are no runs in {store.path.name}.")
    if only is None and (in_studies := len(runs) - len(rows)):
        say(f"{report.counted(in_studies, 'run')} of studies not shown; see `graphclust study --list`.")
    if only is None and store.waiting_files():
        say("Finished runs are waiting beside this database; `graphclust recover` moves them in.")


def _spelt(values: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{name}={value:g}" if type(value) is float else f"{name}={value}" for name, value in values.items()
    )


def _history(steps: Sequence[Mapping[str, Any]]) -> str:
    def told(step: Mapping[str, Any]) -> str:
        if "merge" in step:
            return f"merged {'+'.join(map(str, step['merge']))}"
        return f"added {step['add']:,}" if "add" in step else f"level {step['level']}"

    return ", ".join(map(told, steps))


def _print_run(run: "Run", result: "Result", is_one_level: bool, everything: bool) -> None:
    parent = f", made from run {run.parent_id}" if run.parent_id else ""
    say(f"Run {run.run_id}: {run.algorithm}{parent}" + (f" ({_history(run.steps)})" if run.steps else ""))
    say(
        f"{run.documents.name}: {report.counted(len(run.documents), 'document')}, {len(result.unassigned):,} unassigned"
    )
    if run.parameters:
        say(f"Parameters: {_spelt(run.parameters)}")
    say()
    (report.print_clusters if is_one_level else report.print_outline)(result, everything)
    if result.verdict:
        say(result.verdict)
    report.print_summaries(result, everything)
    say()
    print_table(
        ["measure", "value", ""], [[name, s.value, s.reason or ""] for name, s in result.scores.details().items()]
    )


def _print_members(result: "Result", number: int, everything: bool) -> None:
    from graphclust.text.cleaning import readable

    if number == -1:
        members = result.unassigned
        say(f"Unassigned: {report.counted(len(members), 'document')}")
    else:
        cluster = result.clusters[result.clustering.number_of(number)]
        members = list(dict.fromkeys([*cluster.representatives, *cluster.members]))
        say(f"Cluster {number}, {cluster.name}: {report.counted(cluster.size, 'document')}, the most typical first")
        if cluster.summary:
            say(cluster.summary)
        say(", ".join(cluster.keywords))
    say()
    shown = members if everything else members[:_DOCUMENTS_SHOWN]
    texts, row_of = result.documents.texts, result.documents.items.row_of
    print_table(
        ["id", "text"], [[name, " ".join(readable(texts[row_of[name]])[:_TEXT_SHOWN].split())] for name in shown]
    )
    if len(shown) < len(members):
        say(f"... and {len(members) - len(shown):,} more; --all lists them.")
