"""The options that choose a language model, and asking it."""

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

import graphclust as gc
from graphclust.cli.terminal import printable, showing_progress

if TYPE_CHECKING:
    from graphclust.run import Run

_OPTIONS = (
    click.option(
        "--namer-url",
        metavar="URL",
        help="Send keywords and snippets to this OpenAI-compatible endpoint, such as http://localhost:11434/v1, "
        "for names and summaries. A key is read from $GRAPHCLUST_NAMER_KEY.",
    ),
    click.option("--namer-model", metavar="NAME", help="The language model to ask there."),
    click.option("--namer-timeout", type=float, metavar="SECONDS", help="The wait for each answer.  [default: 60]"),
)


def namer_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def pop_namer(options: dict[str, Any]) -> "gc.ChatNamer | None":
    url, model, timeout = (options.pop(f"namer_{name}") for name in ("url", "model", "timeout"))
    if url is None and model is None and timeout is None:
        return None
    if url is None or model is None:
        raise gc.InputError("Names from a language model need both --namer-url and --namer-model.")
    return gc.ChatNamer(url, model) if timeout is None else gc.ChatNamer(url, model, timeout=timeout)


def ask(run: "Run", namer: "gc.ChatNamer", again: bool = False) -> "gc.NamingReport":
    with showing_progress(), warnings.catch_warnings(action="ignore", category=gc.NamingWarning):
        report = run.name_with(namer, again=again)
    for line in str(report).splitlines():
        click.echo(printable(line), err=True)
    return report
