"""A clustering as a table, with the user's own columns."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from graphclust.model.clustering import Clustering
from graphclust.model.columns import distinct_names
from graphclust.model.documents import Documents
from graphclust.model.hierarchy import Hierarchy


def membership_table(hierarchy: Hierarchy) -> pa.Table:
    """A row for each membership, and one with cluster -1 for each unassigned document, in input order."""
    found = hierarchy.clustering
    alone = np.flatnonzero(found.labels < 0)
    row = np.concatenate([found.row, alone])
    cluster = np.concatenate([found.cluster, np.full(len(alone), -1)])
    strength = np.concatenate([found.strength, np.zeros(len(alone), np.float32)])
    order = np.lexsort((cluster, -strength, row))
    row, cluster = row[order], cluster[order]
    ids = found.items.names
    if not all(isinstance(name, int | np.integer) and abs(int(name)) < 2**63 for name in ids):
        ids = list(map(str, ids))  # A graph's vertices can be any objects.
    shown: dict[str, np.ndarray | pa.Array] = {}
    if len(hierarchy.levels) > 1:
        for noun, level in (
            ("theme", hierarchy.levels[hierarchy.themes]),
            ("topic", hierarchy.levels[hierarchy.topics]),
        ):
            shown |= {f"{noun}_id": level.labels[row], f"{noun}_name": _names(level, level.labels[row])}
    return pa.table(
        {
            "id": pa.array(ids).take(row),
            "cluster": cluster,
            "cluster_name": _names(found, cluster),
            "strength": pa.array(strength[order], mask=cluster < 0),
            **shown,
        }
    )


def _names(level: Clustering, cluster: np.ndarray) -> pa.Array:
    return pa.array(level.names, pa.string()).take(pa.array(cluster, mask=cluster < 0))


def export_table(hierarchy: Hierarchy, documents: Documents) -> pa.Table:
    """The memberships, then each document's text and the user's own columns."""
    table = membership_table(hierarchy)
    strength = table["strength"].cast(pa.string()).cast(pa.float64())  # 0.3, not 0.30000001192
    table = table.set_column(table.column_names.index("strength"), "strength", strength)
    lines = np.bincount(hierarchy.clustering.row, minlength=len(documents)).clip(min=1)
    return with_own_columns(table, documents, np.repeat(np.arange(len(documents)), lines))


def with_own_columns(table: pa.Table, documents: Documents, rows: Iterable[int]) -> pa.Table:
    """Our columns keep their names, so that scripts can rely on them; the user's `cluster` becomes `cluster_1`."""
    names, columns, taken = table.column_names, table.columns, pa.array(rows, pa.int64())
    if name := _name_for_text(documents):
        names.append(name)
        columns.append(pa.array([documents.texts[row] for row in taken.to_pylist()], pa.large_string()))
    if documents.columns is not None:
        names += documents.columns.column_names
        columns += documents.columns.take(taken).columns
    return pa.table(columns, names=distinct_names(names))


def _name_for_text(documents: Documents) -> str | None:
    """The name of the column that it came from. None if there is no text, or the other columns hold all of it."""
    parts, others = (documents.roles or {}).get("text", []), documents.columns
    kept = [others[part] for part in parts if part in others.column_names] if others is not None else []
    if len(parts) == 1 and not kept:
        return parts[0]
    if kept and len(kept) == len(parts):
        lacking = np.flatnonzero(np.all([column.is_null() for column in kept], axis=0)).tolist()
        return "text" if any(documents.texts[row] for row in lacking) else None
    return "text" if documents.graph is None else None
