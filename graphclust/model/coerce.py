"""Accept a clustering in any of the forms in which users hold one."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np

from graphclust.model.clustering import Cluster, Clustering, Description
from graphclust.model.errors import InputError, brief
from graphclust.model.items import Items

# A Clustering or a result; one label for each item; a list of sets of items; or {item: label or labels}.
ClusteringLike = Any

_GROUPS = (set, frozenset, list, tuple, range, np.ndarray, Cluster)


def as_clustering(given: ClusteringLike, items: Items, *, negative_is_unassigned: bool = True) -> Clustering:
    """`given`, over these items. None and NaN are always unassigned. A label becomes its cluster's name."""
    given = _plain(_by_index(given, items))
    if isinstance(given, Clustering):
        return _realigned(given, items)
    if isinstance(given, Mapping):
        labels: list[Any] = [None] * len(items)
        for row, label in zip(_rows(given, items), given.values(), strict=True):
            labels[row] = label
        return from_row_labels(labels, items, negative_is_unassigned)
    if _is_groups(given):
        rows = [np.unique(np.array(_rows(group, items), np.int64)) for group in given]
        cluster = np.repeat(np.arange(len(rows)), [len(members) for members in rows])
        return Clustering.from_rows(items, np.concatenate(rows), cluster)
    if len(given) != len(items):
        raise InputError(f"There are {len(given):,} labels for {len(items):,} items; give one for each.")
    return from_row_labels(given, items, negative_is_unassigned)


def as_pair(classes: ClusteringLike, clustering: ClusteringLike) -> tuple[Clustering, Clustering]:
    """Reference classes and a clustering, over the same items."""
    classes, clustering = (list(given) if isinstance(given, Iterator) else given for given in (classes, clustering))
    both = [_plain(clustering), _plain(classes)]
    known = [given.items for given in both if isinstance(given, Clustering)]
    known += [Items.distinct(range(len(given))) for given in both if isinstance(given, list) and not _is_groups(given)]
    items = known[0] if known else Items.distinct(list(dict.fromkeys(_named(both[0]) + _named(both[1]))))
    return as_clustering(classes, items, negative_is_unassigned=False), as_clustering(clustering, items)


def cluster_numbers(given: ClusteringLike, found: Clustering) -> dict[Hashable, int]:
    """The user's name for each cluster -> its number in `found`, which was made from `given` and ranks by size.

    That name is a label, a position in a list of sets, or the number in the user's own Clustering.
    """
    given, items = _plain(_by_index(given, found.items)), found.items
    if isinstance(given, Clustering):
        given = given.clusters
    members: dict[Hashable, Any] = {}
    if isinstance(given, list) and _is_groups(given):
        members = dict(enumerate(given))
    else:
        for name, held in given.items() if isinstance(given, Mapping) else zip(items.names, given, strict=False):
            for label in held if isinstance(held, _GROUPS) else (held,):
                members.setdefault(label, []).append(name)
    number = {frozenset(map(items.find, cluster)): cluster.id for cluster in reversed(found.clusters)}
    rows = {label: frozenset(map(items.find, names)) - {None} for label, names in members.items()}
    return {label: number[key] for label, key in rows.items() if key in number}


def from_row_labels(labels: Sequence[Any], items: Items, negative_is_unassigned: bool = False) -> Clustering:
    """From a label, or a list of labels, for each row."""
    row = np.arange(len(labels))
    if any(issubclass(kind, _GROUPS) for kind in set(map(type, labels))):
        held = [dict.fromkeys(entry) if isinstance(entry, _GROUPS) else (entry,) for entry in labels]
        row, labels = np.repeat(row, list(map(len, held))), list(chain.from_iterable(held))
    distinct = [label for label in set(labels) if _is_label(label, negative_is_unassigned)]
    number = {label: at for at, label in enumerate(sorted(distinct, key=repr))}
    cluster = np.fromiter(map(number.get, labels, repeat(-1)), np.int64, len(labels))
    descriptions = [Description(str(label)) for label in number]
    return Clustering.from_rows(items, row[cluster >= 0], cluster[cluster >= 0], descriptions=descriptions)


def by_row(given: ClusteringLike, items: Items) -> ClusteringLike:
    """From a clustering of a graph's vertices. Another library sees only the first copy of a text; all follow it."""
    if items.vertex_count == len(items):
        return given
    given = _plain(_by_index(given, items))
    if isinstance(given, Clustering):
        if len(given.items) == len(items):
            return given
        found = _realigned(given, items)
        return Clustering.from_vertices(
            items, items.vertex[found.row], found.cluster, found.strength, descriptions=found.descriptions
        )
    if not isinstance(given, Mapping) and not _is_groups(given):
        is_by_vertex = len(given) == items.vertex_count
        return [given[at] for at in np.argsort(items.input_order)[items.vertex].tolist()] if is_by_vertex else given
    if not np.isin(_rows(_named(given), items), items.first_row).all():
        return given
    by_vertex = np.split(items.rows_by_vertex, np.cumsum(items.copies)[:-1])

    def copies(name: Hashable) -> list[Hashable]:
        return [items.names[row] for row in by_vertex[items.vertex[items.find(name)]].tolist()]

    if isinstance(given, Mapping):
        return {copy: label for name, label in given.items() for copy in copies(name)}
    return [[copy for name in group for copy in copies(name)] for group in given]


def _is_label(label: Any, negative_is_unassigned: bool) -> bool:
    if isinstance(label, int | float | np.number):
        return bool(label == label and not (negative_is_unassigned and label < 0))
    return label is not None and type(label).__name__ not in ("NAType", "NaTType")  # pandas' missing values


def _by_index(given: ClusteringLike, items: Items) -> Any:
    """A pandas Series goes by position, unless its index holds the items' names. Numbers there may mean anything."""
    is_series = hasattr(given, "iloc") and given.ndim == 1 and len(given) and given.index.is_unique
    if is_series and all(isinstance(name, str) and name in items.row_of for name in given.index):
        return given.to_dict()
    return given


def _plain(given: ClusteringLike) -> Any:
    given = getattr(given, "clustering", given)
    if isinstance(given, Clustering | Mapping):
        return given
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise InputError(f"Expected a clustering, a list of labels or a list of sets, not {brief(given)}.")
    if hasattr(given, "graph") and hasattr(given, "membership"):  # igraph's clusterings list vertex numbers
        return list(given.membership)
    for to_list in ("tolist", "to_list", "to_pylist"):
        if hasattr(given, to_list):
            return getattr(given, to_list)()
    return list(given)


def _is_groups(given: list[Any]) -> bool:
    return bool(given) and all(isinstance(entry, _GROUPS) for entry in given)


def _named(given: Any) -> list[Hashable]:
    return list(given) if isinstance(given, Mapping) else [name for group in given for name in group]


def _rows(names: Iterable[Hashable], items: Items) -> list[int]:
    rows = []
    for name in names:
        if (row := items.find(name)) is None:
            raise InputError(f"{brief(name)} is in a cluster, but is not one of the items.")
        rows.append(row)
    return rows


def _realigned(clustering: Clustering, items: Items) -> Clustering:
    own = clustering.items
    if own is items or (list(own.names) == list(items.names) and np.array_equal(own.vertex, items.vertex)):
        return clustering
    _refuse_row_numbers_for_ids(own, items)
    # An exported graph has one node for all the copies of a text, so the others may be missing from it.
    _rows([own.names[row] for row in own.first_row.tolist()], items)
    row = np.array([-1 if at is None else at for at in map(items.find, own.names)], np.int64)[clustering.row]
    kept = row >= 0
    return Clustering.from_rows(
        items, row[kept], clustering.cluster[kept], clustering.strength[kept], clustering.descriptions
    )


def _refuse_row_numbers_for_ids(*both: Items) -> None:
    """Row 7 of one need not be the document with the id "7" in the other."""
    for numbered, named in (both, both[::-1]):
        is_mixed = isinstance(numbered.names, range) and any(isinstance(name, str) for name in named.names)
        if is_mixed and list(map(str, numbered.names)) != list(named.names):
            raise InputError("One side goes by row numbers and the other by ids; give labels in row order instead.")
