"""Several inputs as one collection."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from graphclust.model.combining import concatenate, refuse_mixed_kinds
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError, brief
from graphclust.readers import names
from graphclust.readers.cells import column_of

_MAX_DESCRIBED = 10


def combine(parts: Sequence[Documents], name: str, ids_were_asked: bool) -> Documents:
    """The rows of each part in turn, with a column that says where each came from."""
    if len(parts) == 1:
        return parts[0]
    for part in parts[1:]:
        refuse_mixed_kinds(parts[0], part)
    ids, notes = _ids(parts, ids_were_asked)
    whole = concatenate(parts, ids, column_of)
    own = pa.table({}) if whole.columns is None else whole.columns
    sources = pa.array([part.name for part in parts for _ in range(len(part))])
    columns = pa.table([*own.columns, sources], names=names.distinct([*own.column_names, "source_file"]))
    described = [f"{part.name}: {len(part):,}. {part.notes[0]}" for part in parts[:_MAX_DESCRIBED]]
    remarks = [note for part in parts for note in part.notes[1:]]
    return replace(whole, columns=columns, name=name, notes=(*described, *remarks, *notes))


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
