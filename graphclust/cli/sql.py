"""graphclust sql"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphclust.cli.options import database_option
from graphclust.cli.rows import format_option, print_rows
from graphclust.cli.terminal import print_table, showing_progress
from graphclust.model.columns import distinct_names
from graphclust.model.errors import InputError, brief
from graphclust.store.examples import example_queries

if TYPE_CHECKING:
    from graphclust.store.connection import Store


@click.command("sql")
@click.argument("query", required=False)
@database_option
@format_option
@click.option("--run", type=int, help="The run that an example is about.  [default: the latest]")
@click.option("--other", type=int, help="The run that an example compares it with.")
@click.option("--show", is_flag=True, help="Print the SQL instead of running it.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write the answer to a .csv, .tsv, .xlsx, .parquet, .json or .jsonl file.",
)
def command(
    query: str | None, db: Path | None, form: str, run: int | None, other: int | None, show: bool, out: Path | None
) -> None:
    """Run a query on the database, which it cannot change.

    QUERY is SQL or the name of an example. With none, the examples are listed.
    """
    # Not through Database, which would load the whole numeric stack.
    from graphclust.store.connection import Store
    from graphclust.store.queries import ask

    examples, chosen = example_queries(), [each for each in (run, other) if each is not None]
    if query is None:
        print_table(["example", "question"], [[each.name, each.question] for each in examples.values()])
        return
    if query in examples:
        query = examples[query].about(run, other) if chosen else examples[query].sql
    elif chosen or query.replace("-", "_").isidentifier():
        raise InputError(f"There is no example {brief(query)}; choose from {', '.join(examples)}.")
    if show:
        click.echo(query.rstrip())
        return
    store = Store(db)
    for run_id in chosen:
        if not ask(store, "FROM runs WHERE run_id = ?", [run_id], lambda relation: relation.fetchall()):
            raise InputError(f"There is no run {run_id} in {store.path.name}.")
    if out:
        _write_answer(store, query, out)
    else:
        print_rows(*ask(store, query, None, lambda relation: (relation.columns, relation.fetchall())), form)


def _write_answer(store: "Store", query: str, out: Path) -> None:
    from graphclust.export.destination import check_destination, write_whole
    from graphclust.export.tables import TABLE_FORMATS, table_bytes
    from graphclust.store.inputs import files_named_in
    from graphclust.store.queries import ask

    check_destination(out, TABLE_FORMATS, files_named_in(query), store)
    table = ask(store, query, None, lambda relation: relation.to_arrow_table())
    with showing_progress():
        write_whole(out, table_bytes(table.rename_columns(distinct_names(table.column_names)), out.suffix))
