"""Text and Markdown files that are one document each."""

from collections.abc import Mapping

import pyarrow as pa

from graphclust.readers import names
from graphclust.readers.decoding import decode
from graphclust.readers.formats import Format, register
from graphclust.readers.records import File, Reading, Records


def read_text(file: File) -> Records:
    return Records(pa.table({"id": [file.name], "text": [file.text]}), file.name)


def read_texts(contents: Mapping[str, bytes], name: str, reading: Reading) -> Records:
    decoded = [decode(data, file, reading.encoding) for file, data in contents.items()]
    texts = pa.array([text for text, _ in decoded], pa.large_string())
    guessed: dict[str, list[str]] = {}
    for file, (_, notes) in zip(contents, decoded, strict=True):
        for note in notes:
            guessed.setdefault(note, []).append(file)
    notes = tuple(f"{names.listing(which, 3)}: {note}" for note, which in guessed.items())
    return Records(pa.table({"id": list(contents), "text": texts}), name, notes, text=("text",), id="id")


register(Format("text", read_text, suffixes=(".md", ".markdown"), kind="text", read_many=read_texts))
