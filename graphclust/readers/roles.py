"""Which columns are the text, the id and the reference class: as the user says, else as the table suggests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from graphclust.model.errors import InputError, brief
from graphclust.readers import names
from graphclust.readers.records import Records

_MIN_LENGTH_RATIO = 3  # times the mean length of any other column
_MIN_ROWS_FOR_CLASSES = 6


@dataclass(frozen=True)
class Roles:
    text: tuple[str, ...]  # empty if the table does not tell
    id: str | None
    label: str | None


def choose_roles(records: Records, text: Sequence[str] = (), id: str | None = None, label: str | None = None) -> Roles:
    """An empty name for `id` or `label` means none."""
    table = records.table

    def column(wanted: str) -> str:
        return names.find(wanted, table.column_names, records.name)

    chosen = tuple(dict.fromkeys(map(column, text)))
    id_column = records.id if id is None else column(id) if id != "" else None
    label_column = column(label) if label else records.label if label is None and records.label not in chosen else None
    if label_column in chosen:
        raise InputError(f"The column {brief(label_column)} cannot be both the text and the reference class.")
    free = [name for name in table.column_names if name not in (id_column, label_column)]
    chosen = chosen or tuple(name for name in records.text if name in free) or _guess_text(table, free)
    if id is None and id_column is None:
        id_column = _guess_id(table, [name for name in free if name not in chosen])
    return Roles(chosen, id_column, label_column)


def inherited_roles(table: pa.Table, before: Mapping[str, Any], asked: Mapping[str, Any]) -> dict[str, Any]:
    """The roles asked for and, for the rest, those of an earlier input if this table has the same columns."""
    present = set(map(names.plain, table.column_names))
    taken = {names.plain(str(name)) for name in (*asked["text"], asked["id"], asked["label"]) if name}
    roles = dict(asked)
    for role, held in before.items():
        columns = set(map(names.plain, [held] if isinstance(held, str) else held or ()))
        if columns and columns <= present - taken and roles[role] in (None, []):
            roles[role] = held
    return roles


def _guess_text(table: pa.Table, free: Sequence[str]) -> tuple[str, ...]:
    free = [name for name in free if names.plain(name) not in (*names.CLASSES, "id")]
    if len(free) == 1 and table.num_columns == 1:
        return tuple(free)
    texts = _columns_named(free, ("text",))
    free = [name for name in free if _holds_text(table[name])]
    if filled := [name for name in texts if name in free]:
        return (filled[0],)
    titles = [name for name in _columns_named(free, names.TITLES) if not _holds_classes(table[name])][:1]
    if abstracts := _columns_named(free, names.ABSTRACTS):
        return (*titles, abstracts[0])
    if titles and _columns_named(table.column_names, names.LITERATURE):
        return tuple(titles)

    others = [name for name in free if name not in titles and names.plain(name) not in names.IDS]
    lengths = {name: _mean_length(table[name]) for name in others}
    varied = [name for name in others if not _holds_classes(table[name])]
    bodies = _columns_named(varied, names.BODIES)
    if len(bodies) == 1 and lengths[bodies[0]] * _MIN_LENGTH_RATIO >= max(lengths[name] for name in varied):
        return (*titles, bodies[0])
    prose = sorted((name for name in varied if _holds_prose(table[name])), key=lengths.__getitem__, reverse=True)
    if titles and (not prose or lengths[prose[0]] < _mean_length(table[titles[0]])):
        return tuple(titles)
    if prose and (len(prose) == 1 or lengths[prose[0]] >= _MIN_LENGTH_RATIO * lengths[prose[1]]):
        return (*titles, prose[0])
    # A column as repetitive as a class column is the text only if its name says so, or no other has words.
    worded = [name for name in others if _mostly_match(table[name], r"\pL")]
    last = texts or ([] if prose else _columns_named(worded, names.BODIES) or worded)
    return tuple(last) if len(last) == 1 else ()


def _guess_id(table: pa.Table, free: Sequence[str]) -> str | None:
    likely = _columns_named(free, names.IDS)
    if likely and names.plain(likely[0]) == "id" and table[likely[0]].null_count < len(table):
        return likely[0]  # Not tested here, so that a repeated id is reported.
    likely += [name for name in free[:1] if name.lower().endswith((" id", "_id", "-id")) or name.endswith(("Id", "ID"))]
    return next((name for name in likely if _distinct(table[name]) == len(table)), None)


def _columns_named(columns: Sequence[str], usual: Sequence[str]) -> list[str]:
    """The columns that have one of these names, in the order of the names. `fields.summary` counts as `summary`."""
    keys = [(names.plain(name), names.plain(name.rpartition(".")[2]), name) for name in columns]
    exact = [name for wanted in usual for whole, _, name in keys if whole == wanted]
    return exact or [name for wanted in usual for _, last, name in keys if last == wanted and usual is not names.IDS]


def _strings(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.list_flatten(column) if pa.types.is_list(column.type) or pa.types.is_large_list(column.type) else column


def _holds_text(column: pa.ChunkedArray) -> bool:
    held = _strings(column)
    return held.type in (pa.string(), pa.large_string()) and _mean_length(column) > 0


def _mean_length(column: pa.ChunkedArray) -> float:
    return (pc.sum(pc.binary_length(_strings(column))).as_py() or 0) / max(len(column), 1)


def _holds_prose(column: pa.ChunkedArray) -> bool:
    """Whether most values are several words, or in a script that needs no spaces: not dates, links or codes."""
    return _mostly_match(column, r"\pL\pL\S*\s+\S*\pL|\p{Lo}")


def _mostly_match(column: pa.ChunkedArray, pattern: str) -> bool:
    return pc.mean(pc.match_substring_regex(_strings(column), pattern)).as_py() >= 0.5


def _holds_classes(column: pa.ChunkedArray) -> bool:
    held = _strings(column)
    filled = len(held) - held.null_count
    return filled >= _MIN_ROWS_FOR_CLASSES and 2 * _distinct(held) <= filled and _mean_length(column) < 100


def _distinct(column: pa.ChunkedArray) -> int:
    return 0 if pa.types.is_nested(column.type) or pa.types.is_null(column.type) else pc.count_distinct(column).as_py()
