"""What the reader of every format is given, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from graphclust.graph.foreign import GraphLike
from graphclust.readers.decoding import decode

HEAD = 4096  # Detection looks at this many bytes or characters.
PLAIN_SUFFIXES = (".txt", ".text")  # These, like no suffix at all, leave the format to the content.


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
    graph: GraphLike | None = None  # of a graph file, whose table is empty
    files: tuple[Path, ...] = ()
    options: tuple[str, ...] = ()  # the fields of Reading that apply to this input


@dataclass(frozen=True)
class Reading:
    """What the user has said about how to read a file."""

    encoding: str | None = None
    table: str | None = None  # a sheet of a workbook, or a list in a JSON object
    input_format: str | None = None
    columns: tuple[str, ...] = ()  # names that the user expects, which help to find the header


@dataclass(eq=False)
class File:
    name: str
    stream: BinaryIO  # seekable, and already decompressed
    reading: Reading
    notes: tuple[str, ...] = ()  # from decoding the text

    def read(self, size: int = -1) -> bytes:
        """From the start. The stream is left there."""
        data = self.stream.read(size)
        self.stream.seek(0)
        return data

    @cached_property
    def text(self) -> str:
        text, self.notes = decode(self.read(), self.name, self.reading.encoding)
        return text

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @property
    def is_binary(self) -> bool:
        return "\0" in self.text[: 4 if self.suffix in PLAIN_SUFFIXES else HEAD]


def is_plain_suffix(suffix: str) -> bool:
    """Whether it says nothing of the format: .txt, none, or the end of a date or version number."""
    return suffix in PLAIN_SUFFIXES or not suffix[1:].isalpha()
