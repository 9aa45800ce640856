"""Options that several commands share."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import graphclust as gc

if TYPE_CHECKING:
    from graphclust.model.parameters import Parameter

database_option = click.option(
    "--db",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The database.  [default: $GRAPHCLUST_DB, else graphclust.duckdb]",
)

scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Spread the heavy work over the Dask cluster at this address."
)


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user set."""
    return {name: value for name, value in options.items() if value is not None and value != ()}


class ClusteringCommand(click.Command):
    """A command that also takes `--algorithm` and every declared option. They load only when it is used."""

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        own = super().get_params(ctx)
        taken = {option.name for option in own}
        return [*own[:-1], *(option for option in _declared_options() if option.name not in taken), own[-1]]


@cache
def _declared_options() -> list[click.Option]:
    takers: dict[str, dict[str, Parameter]] = {}
    for name, algorithm in gc.ALGORITHMS.items():
        for parameter in gc.options_of(algorithm):
            takers.setdefault(parameter.name, {})[name] = parameter
    algorithm_option = click.Option(
        ["--algorithm", "algorithms"],
        metavar="NAME",
        multiple=True,
        default=[gc.DEFAULT_ALGORITHM],
        help=f"One of {', '.join(gc.ALGORITHMS)}.  [default: {gc.DEFAULT_ALGORITHM}]",
    )
    ordered = sorted(takers.values(), key=len, reverse=True)
    return [algorithm_option, *(_as_option(each, len(each) == len(gc.ALGORITHMS)) for each in ordered)]


def _as_option(by_algorithm: dict[str, "Parameter"], applies_to_all: bool) -> click.Option:
    parameter = next(iter(by_algorithm.values()))
    notes = [] if applies_to_all else [", ".join(by_algorithm)]
    defaults = {each.default for each in by_algorithm.values()}
    if len(defaults) == 1 and parameter.default not in (None, (), False):
        notes.append(f"default: {parameter.default}")
    flag = parameter.name.replace("_", "-")
    explained = parameter.help + (f"  [{'; '.join(notes)}]" if notes else "")
    if parameter.kind is bool:
        return click.Option([f"--{flag}/--no-{flag}"], default=None, help=explained)
    many = parameter.kind is tuple
    return click.Option([f"--{flag}"], type=str if many else parameter.kind, multiple=many, help=explained)
