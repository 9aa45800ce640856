"""The command line. Each module here with a `command` is one; they import the library only when they run."""

import pkgutil
import sys
from importlib import import_module

import click

from graphclust.cli import startup
from graphclust.cli.interrupt import exit_soon_after_ctrl_c
from graphclust.cli.terminal import printable
from graphclust.model.errors import GraphclustError
from graphclust.model.version import VERSION


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(VERSION, prog_name="graphclust")
def commands() -> None:
    """Cluster documents on a similarity graph, and keep the graphs and runs in DuckDB."""


for _module in pkgutil.iter_modules(__path__):
    if _command := getattr(import_module(f"{__name__}.{_module.name}"), "command", None):
        commands.add_command(_command)


def main() -> None:
    exit_soon_after_ctrl_c()
    if sys.argv[1:2] != ["dashboard"]:
        startup.collect_less_garbage()
    if sys.argv[1:2] in (["run"], ["search"], ["add"], ["export"]):
        startup.keep_arrow_from_loading_pandas()
    try:
        commands(prog_name="graphclust")
    except (GraphclustError, OSError) as error:
        click.echo(f"Error: {printable(str(error))}", err=True)
        sys.exit(1)
