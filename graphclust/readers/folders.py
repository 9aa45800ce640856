"""Folders, and lists of paths: files that are a document each, or files that each hold many."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from graphclust.model.errors import InputError, brief
from graphclust.readers import files, names
from graphclust.readers.bpmn import read_models
from graphclust.readers.cells import whole_characters
from graphclust.readers.decoding import decode
from graphclust.readers.limits import refuse_long_document
from graphclust.readers.records import Reading, Records

_KINDS = ("bpmn", "table", "text")  # in order of preference


def read_paths(paths: Sequence[Path], reading: Reading) -> list[Records]:
    for path in paths:
        if not os.path.exists(path):
            raise InputError(f"There is no file or folder {brief(str(path), 200)}; to cluster texts, pass a list.")
    paths = list({os.path.realpath(path): path for path in paths}.values())
    if len(paths) == 1 and not paths[0].is_dir():
        return [files.read_file(paths[0], whole_characters(paths[0].name), reading)]

    root = Path(os.path.commonpath([os.path.abspath(path if path.is_dir() else path.parent) for path in paths]))
    by_kind: dict[str, dict[str, Path]] = {kind: {} for kind in _KINDS}
    left_out = []
    for path in paths:
        found = {_name(file, root): file for file in (_files_in(path) if path.is_dir() else [path])}
        kinds = {name: _kind(file, reading) for name, file in found.items()}
        # A folder is read for what it mostly holds, so that a README beside the data is not a document.
        main = max(_KINDS, key=list(kinds.values()).count)
        for name, kind in kinds.items():
            if kind == main or not path.is_dir():
                by_kind[kind or "table"][name] = found[name]
            else:
                left_out.append(name)

    name = whole_characters(root.name) or str(root)
    parts = [files.read_file(file, own_name, reading) for own_name, file in by_kind["table"].items()]
    parts = [replace(part, notes=tuple(f"{part.name}: {note}" for note in part.notes)) for part in parts]
    if by_kind["text"]:
        parts.append(_with_folders(_read_texts(by_kind["text"], name, reading), by_kind["text"]))
    if by_kind["bpmn"]:
        parts.append(_with_folders(read_models(_contents(by_kind["bpmn"]), name, reading), by_kind["bpmn"]))
    if not parts:
        raise InputError(f"There are no documents in {name}: it has no text, Markdown, BPMN or table files.")
    notes = (f"Left out, as files of another kind: {names.listing(left_out, 3)}.",) if left_out else ()
    return [replace(parts[0], notes=parts[0].notes + notes), *parts[1:]]


def _files_in(folder: Path) -> list[Path]:
    """In order of name, without hidden files and the lock and marker files of Office and Spark."""

    def fail(error: OSError) -> None:
        with files.failures_named(str(error.filename)):
            raise error

    found, seen = [], set()
    for parent, folders, entries in os.walk(folder, onerror=fail, followlinks=True):
        seen.add(os.path.realpath(parent))
        folders[:] = [
            name
            for name in sorted(folders)
            if not name.startswith((".", "__MACOSX")) and os.path.realpath(os.path.join(parent, name)) not in seen
        ]
        found += [Path(parent, name) for name in entries if not name.startswith((".", "~$", "_SUCCESS"))]
    return sorted(found, key=Path.as_posix)


def _name(file: Path, root: Path) -> str:
    return whole_characters(os.path.relpath(file, root).replace(os.sep, "/"))


def _kind(file: Path, reading: Reading) -> str | None:
    format = reading.input_format or files.format_by_name(file.name)
    suffix = file.suffix.lower()
    if format is None and file.is_file() and (suffix in (*files.PLAIN_SUFFIXES, ".xml") or not suffix[1:].isalpha()):
        with files.failures_named(file.name), file.open("rb") as stream:
            head = stream.read(files.HEAD)
        if suffix == ".xml":
            return "bpmn" if files.BPMN_MARK in head else None
        # Tags are ASCII, so the zero bytes of UTF-16 and a byte-order mark can simply go.
        format = files.export_format(head.replace(b"\0", b"").decode("ascii", "ignore").replace("\r", "\n"))
        format = format or ("text" if suffix in files.PLAIN_SUFFIXES or b"\0" not in head else None)
    return format if format in (None, "bpmn", "text") else "table"


def _contents(named: Mapping[str, Path]) -> dict[str, bytes]:
    contents = {}
    for name, file in named.items():
        with files.failures_named(name):
            refuse_long_document(file.stat().st_size, name)
            contents[name] = file.read_bytes()
    return contents


def _read_texts(named: Mapping[str, Path], name: str, reading: Reading) -> Records:
    decoded = [decode(data, file, reading.encoding) for file, data in _contents(named).items()]
    texts = pa.array([text for text, _ in decoded], pa.large_string())
    guessed: dict[str, list[str]] = {}
    for file, (_, notes) in zip(named, decoded, strict=True):
        for note in notes:
            guessed.setdefault(note, []).append(file)
    notes = tuple(f"{names.listing(which, 3)}: {note}" for note, which in guessed.items())
    return Records(pa.table({"id": list(named), "text": texts}), name, notes, text=("text",), id="id")


def _with_folders(records: Records, named: Mapping[str, Path]) -> Records:
    """The subfolder that a file lies in is its reference class."""
    records = replace(records, files=tuple(file.absolute() for file in named.values()))
    folders = [id.partition("/")[0] if "/" in id else None for id in records.table["id"].to_pylist()]
    if not any(folders):
        return records
    return replace(records, table=records.table.append_column("folder", pa.array(folders)), label="folder")
