"""Writing to a terminal: tables on stdout, progress on stderr, and users' text as nothing but text."""

import re
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from graphclust.runtime.progress import reporting_to

# Control characters, and the marks that reverse the direction of the text after them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_QUIET_SECONDS = 0.5  # A step that ends sooner leaves no line behind.


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def say(line: str = "") -> None:
    click.echo(printable(line))


def show_value(value: Any) -> str:
    if value is None or value != value:
        return "-"
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) >= 0.01 or not value else f"{value:.3g}"
    return ", ".join(map(show_value, value)) if isinstance(value, list | tuple) else printable(str(value))


def print_table(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Aligned columns. On a terminal the widest are cut to fit; into a pipe, nothing is."""
    from rich.cells import cell_len, set_cell_size

    lines = [[show_value(value) for value in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    if sys.stdout.isatty():
        room = shutil.get_terminal_size().columns - 2 * len(widths)
        cap = next((cap for cap in range(room, 12, -1) if sum(min(width, cap) for width in widths) <= room), 12)
        widths = [min(width, cap) for width in widths]
    numeric = [any(type(row[place]) in (int, float) for row in rows) for place in range(len(header))]

    def fitted(cell: str, width: int, is_number: bool) -> str:
        spare = width - cell_len(cell)
        if is_number:
            return " " * spare + cell
        return cell + " " * spare if spare >= 0 else set_cell_size(cell, width - 1) + "…"

    for line in (lines[0], ["-" * width for width in widths], *lines[1:]):
        click.echo("  ".join(map(fitted, line, widths, numeric)).rstrip())


@contextmanager
def showing_progress() -> Iterator[None]:
    """A live line on a terminal. Either way, a line stays for each long step."""
    live = sys.stderr.isatty()
    clear = "\r\x1b[K" if live else ""
    started: dict[str, float] = {}

    def report(name: str, done: float | None) -> None:
        if done is None:
            click.echo(clear + printable(name), err=True)
        elif done < 1:
            started.setdefault(name, time.monotonic())
            if live:
                click.echo(f"{clear}{name}... {f'{done:.0%}' if done else ''}", err=True, nl=False)
        else:
            seconds = time.monotonic() - started.pop(name, time.monotonic())
            click.echo(clear + (f"{name}: {seconds:.1f} s\n" if seconds > _QUIET_SECONDS else ""), err=True, nl=False)

    try:
        with reporting_to(report):
            yield
    finally:
        click.echo(clear, err=True, nl=False)
