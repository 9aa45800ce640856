"""Several inputs as one collection."""

from collections.abc import Sequence
from itertools import chain

import pyarrow as pa

from graphclust.model.documents import Documents
from graphclust.model.errors import InputError, brief
from graphclust.readers import names
from graphclust.readers.cells import column_of

_MAX_DESCRIBED = 10


def combine(parts: Sequence[Documents], name: str, ids_were_asked: bool) -> Documents:
    """The rows of each part in turn, with a column that says where each came from."""
    if len(parts) == 1:
        return parts[0]
    if len({part.structures is None for part in parts}) > 1:
        raise InputError("Process models and other documents cannot be in one collection.")
    ids, notes = _ids(parts, ids_were_asked)
    sources = [part.name for part in parts for _ in range(len(part))]
    columns = stacked([part.columns for part in parts], list(map(len, parts)))
    described = [f"{part.name}: {len(part):,}. {part.notes[0]}" for part in parts[:_MAX_DESCRIBED]]
    remarks = [note for part in parts for note in part.notes[1:]]
    classes = [each for part in parts for each in part.classes or [()] * len(part)]
    return Documents(
        texts=list(chain.from_iterable(part.texts for part in parts)),
        ids=ids,
        classes=classes if any(classes) else None,
        columns=pa.table([*columns.values(), pa.array(sources)], names=names.distinct([*columns, "source_file"])),
        name=name,
        notes=(*described, *remarks, *notes),
        structures=[each for part in parts for each in part.structures or ()] or None,
        files=tuple(file for part in parts for file in part.files),
        roles=parts[0].roles,
    )


def stacked(tables: Sequence[pa.Table | None], lengths: Sequence[int]) -> dict[str, pa.ChunkedArray]:
    """The columns of all the tables, matched by name whatever its case. One whose types differ becomes text."""
    spelling: dict[str, str] = {}
    pieces: dict[str, dict[int, pa.ChunkedArray]] = {}
    for place, table in enumerate(tables):
        for own in table.column_names if table is not None else ():
            name = spelling.setdefault(own.casefold(), own)
            name = own if place in pieces.get(name, ()) else name
            pieces.setdefault(name, {})[place] = table[own]  # type: ignore[index]
    columns = {}
    for name, held in pieces.items():
        kinds = {piece.type for piece in held.values()}
        kind = next(iter(held.values())).type
        filled = [held.get(place, pa.chunked_array([pa.nulls(length, kind)])) for place, length in enumerate(lengths)]
        if len(kinds) == 1:
            columns[name] = pa.chunked_array([chunk for piece in filled for chunk in piece.chunks], kind)
        else:
            columns[name] = pa.chunked_array([column_of([value for piece in filled for value in piece.to_pylist()])])
    return columns


def _ids(parts: Sequence[Documents], were_asked: bool) -> tuple[list[str] | None, list[str]]:
    if all(part.ids is None for part in parts):
        return None, []
    owner: dict[str, Documents] = {}
    clash = next(
        ((id, part) for part in parts for id in part.ids or () if owner.setdefault(id, part) is not part), None
    )
    if clash and were_asked:
        id, part = clash
        raise InputError(
            f"The id {brief(id)} is repeated in {owner[id].name} and {part.name}; each document needs its own."
        )
    if not clash and all(part.ids is not None for part in parts):
        return list(owner), []
    cause = f"The id {brief(clash[0])} is in two files" if clash else "Some files have no ids"
    ids = [f"{part.name}:{id}" for part in parts for id in part.ids or range(len(part))]
    return ids, [f"{cause}, so each id starts with the name of its file."]
