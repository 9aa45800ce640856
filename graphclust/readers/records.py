"""What the reader of every format returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa


@dataclass(frozen=True, eq=False)
class Records:
    table: pa.Table
    name: str
    notes: tuple[str, ...] = ()  # what was passed over or repaired, for the user to read
    # The roles that the format itself gives to its columns. Where it gives none, they are guessed.
    text: tuple[str, ...] = ()
    id: str | None = None
    label: str | None = None
    structures: Sequence[str] | None = None  # of process models
    files: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Reading:
    """What the user has said about how to read a file."""

    encoding: str | None = None
    table: str | None = None  # a sheet of a workbook, or a list in a JSON object
    input_format: str | None = None
    columns: tuple[str, ...] = ()  # names that the user expects, which help to find the header
