"""Many names at once, from a file, a frame or a dict."""

import os
import re
from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import Any

from graphclust.edit.renaming import new_name
from graphclust.model.clustering import Cluster
from graphclust.model.errors import InputError, brief
from graphclust.model.hierarchy import Hierarchy
from graphclust.model.names import Name, Place
from graphclust.readers import read_table
from graphclust.readers.cells import as_text


def names_from(hierarchy: Hierarchy, source: Any, level: int | None) -> dict[Place, Name]:
    """Every row is checked before any name is given. `level` is that of the rows that have none."""
    if isinstance(source, Integral | Cluster):
        raise InputError("Give the cluster's new name too.")
    where = os.path.basename(source) if isinstance(source, str | os.PathLike) else "the names"
    is_by_number = isinstance(source, Mapping) and "name" not in source
    rows = [(*pair, None) for pair in source.items()] if is_by_number else list(_rows(source, where))
    names: dict[Place, Name] = {}
    for cluster, name, own_level in rows:
        try:
            given = new_name(hierarchy, cluster, name, level if own_level is None else own_level)
            for place in given.keys() & names.keys():
                if given[place].name != names[place].name:
                    raise InputError(f"The same cluster is also named {brief(names[place].name)}.")
        except InputError as error:
            cause = str(error)[0].lower() + str(error)[1:]
            raise InputError(f"Nothing was renamed, because of {brief(name)} in {where}: {cause}") from None
        names |= given
    if not names:
        raise InputError(f"Nothing was renamed, because no row of {where} has a name.")
    return names


def _rows(source: Any, where: str) -> Iterator[tuple[Any, str, Any]]:
    """The cluster, name and level of each row whose name is not empty."""
    if isinstance(source, str | os.PathLike) and not os.path.exists(os.path.expanduser(source)):
        raise InputError(f"There is no file of names at {brief(os.fspath(source), 200)}.")
    table = read_table(source, columns=["name"])
    columns = {title.strip().lower(): table[title].to_pylist() for title in table.column_names}
    clusters = columns.get("cluster", columns.get("cluster_id"))
    if clusters is None or "name" not in columns:
        raise InputError(
            f"The columns cluster and name are needed in {where}; there are {brief(table.column_names, 200)}."
        )
    for cluster, cell, level in zip(clusters, columns["name"], columns.get("level", [None] * len(table)), strict=True):
        if (name := as_text(cell)) and name.strip():
            yield _whole_number(cluster), name, _whole_number(level)


def _whole_number(cell: Any) -> Any:
    """Cells come as typed. Any other text is passed on, to be refused."""
    text = (as_text(cell) or "").strip()
    return int(float(text)) if re.fullmatch(r"-?\d{1,9}(\.0*)?", text) else text or None
