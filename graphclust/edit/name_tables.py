"""Many names at once, from a file, a frame or a dict."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import compress
from numbers import Integral
from typing import Any

from graphclust.edit.renaming import description_at, new_name
from graphclust.model.clustering import Cluster
from graphclust.model.errors import InputError, brief
from graphclust.model.hierarchy import Hierarchy
from graphclust.model.names import Name, Place
from graphclust.readers import read_table
from graphclust.readers.cells import as_text


def names_from(
    hierarchy: Hierarchy, source: Any, level: int | None, run_id: int | None, encoding: str | None
) -> dict[Place, Name]:
    """Every row is checked before any name is given. `level` is that of the rows that have none.

    A table's row that repeats the present name is no edit, so that name does not become the user's.
    """
    if isinstance(source, Integral | Cluster):
        raise InputError("Give the cluster's new name too.")
    where = os.path.basename(source) if isinstance(source, str | os.PathLike) else "the names"
    is_by_number = isinstance(source, Mapping) and "name" not in source
    rows = [(*pair, None) for pair in source.items()] if is_by_number else list(_rows(source, where, run_id, encoding))
    names: dict[Place, Name] = {}
    for cluster, name, own_level in rows:
        try:
            given = new_name(hierarchy, cluster, name, level if own_level is None else own_level)
            if not is_by_number and description_at(hierarchy, first := next(iter(given))).name == given[first].name:
                continue
            for place in given.keys() & names.keys():
                if given[place].name != names[place].name:
                    raise InputError(f"The same cluster is also named {brief(names[place].name)}.")
        except InputError as error:
            cause = str(error)[0].lower() + str(error)[1:]
            raise InputError(f"Nothing was renamed, because of {brief(name)} in {where}: {cause}") from None
        names |= given
    if not rows:
        raise InputError(f"Nothing was renamed, because no row of {where} has a name.")
    return names


def _rows(source: Any, where: str, run_id: int | None, encoding: str | None) -> Iterator[tuple[Any, str, Any]]:
    """The cluster, name and level of each row that has a name, and is not of another run."""
    if isinstance(source, str | os.PathLike) and not os.path.exists(os.path.expanduser(source)):
        raise InputError(f"There is no file of names at {brief(os.fspath(source), 200)}.")
    table = read_table(source, columns=["name", "cluster_name"], encoding=encoding)
    columns = {title.strip().lower(): table[title].to_pylist() for title in reversed(table.column_names)}
    # In an export, `name` would be one of the documents' own columns.
    clusters, cells = (
        columns.get("cluster", columns.get("cluster_id")),
        columns.get("cluster_name", columns.get("name")),
    )
    if clusters is None or cells is None:
        raise InputError(
            f"The columns cluster and name are needed in {where}; there are {brief(table.column_names, 200)}."
        )
    levels, runs = (list(map(_whole_number, columns.get(title, [None] * len(table)))) for title in ("level", "run_id"))
    is_own = [run_id is None or run in (None, run_id) for run in runs]
    if is_own and not any(is_own):
        raise InputError(f"Nothing was renamed, because the rows of {where} are of run {runs[0]}, not of run {run_id}.")
    for cluster, cell, level in compress(zip(clusters, cells, levels, strict=True), is_own):
        if (name := as_text(cell)) and name.strip():
            yield _whole_number(cluster), name, level


def _whole_number(cell: Any) -> Any:
    """Cells come as typed. Any other text is passed on, to be refused."""
    text = (as_text(cell) or "").strip()
    return int(float(text)) if re.fullmatch(r"-?\d{1,9}(\.0*)?", text) else text or None
