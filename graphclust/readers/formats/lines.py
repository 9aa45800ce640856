"""Plain text with a document on each line: the last resort of detection."""

import pyarrow as pa

from graphclust.readers.formats import Format, register
from graphclust.readers.records import File, Records, is_plain_suffix


def read_lines(file: File) -> Records:
    lines = pa.array([line.rstrip() for line in file.text.split("\n") if line.strip()], pa.large_string())
    return Records(pa.table({"text": lines}), file.name, ("Each line is a document.",))


def _is_plain_text(file: File) -> bool:
    return is_plain_suffix(file.suffix) and not file.is_binary


register(Format("lines", read_lines, content_test=_is_plain_text, priority=-2))
