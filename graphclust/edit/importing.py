"""A clustering made elsewhere, as a result like any other: named, scored and ready to store."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pyarrow as pa

from graphclust.analysis import Analysis
from graphclust.edit.renaming import with_inherited_names, with_names
from graphclust.export.tables import inert
from graphclust.model.clustering import Clustering
from graphclust.model.coerce import ClusteringLike, as_clustering, from_row_labels
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError, brief
from graphclust.model.names import USER, Name
from graphclust.pipeline import Pipeline
from graphclust.readers import read_table
from graphclust.readers.cells import as_text
from graphclust.text.settings import TextSettings

IMPORTED = "imported"


def imported(pipeline: Pipeline, settings: TextSettings, clusters: ClusteringLike, name: str | None) -> Analysis:
    """`clusters` is a clustering in any form, or the name of one of the documents' own columns."""
    documents = pipeline.documents
    if isinstance(clusters, str):
        name = name or clusters
        found = from_row_labels(_labels(documents.columns, clusters), documents.items, negative_is_unassigned=True)
    else:
        found = as_clustering(clusters, documents.items)
    if isinstance(clusters, Analysis):
        nested = clusters.hierarchy.map(lambda _, level: as_clustering(level, documents.items))
        found = replace(found, hierarchy=nested)
    if not found.cluster_count:
        raise InputError("The clustering to import leaves every document unassigned.")
    # Numbers say nothing about a cluster, so those get names from their documents.
    numbered = all(_as_number(about.name) is not None for about in found.descriptions or ())
    found = replace(found, descriptions=None if numbered else found.descriptions, parameters={"name": name}, graph=None)
    options = {"language": settings.language} if settings.language else {}
    made = pipeline.finish(found, IMPORTED, options, settings, uses_labels=_same_groups(found, documents.reference))
    if isinstance(clusters, Analysis):
        is_aligned = list(clusters.documents.items.names) == list(documents.items.names)
        return replace(made, hierarchy=with_inherited_names(made.hierarchy, clusters.hierarchy)) if is_aligned else made
    own = {(made.level, number): Name(name, None, USER) for number, name in enumerate(found.names)}
    return replace(made, hierarchy=with_names(made.hierarchy, own))


def memberships_by_id(source: Any, id: str, column: str, documents: Documents) -> Mapping[Any, list[Any]]:
    """{id: labels} from a file or a frame with a row for each membership."""
    table = read_table(source)
    # An exported CSV file that comes back has an apostrophe before ids such as -a1 and @ann.
    own_id = {spell(str(name)): name for spell in (inert, str) for name in documents.items.names}
    labels: dict[Any, list[Any]] = {}
    for given, label in zip(map(as_text, _column(table, id)), _labels(table, column), strict=True):
        if given not in own_id:
            where = os.path.basename(source) if isinstance(source, str | os.PathLike) else "the table"
            raise InputError(f"The id {brief(given)} in {where} is not that of a document of this run.")
        labels.setdefault(own_id[given], []).extend(label if isinstance(label, list) else [label])
    return labels


def _column(table: pa.Table | None, name: str) -> list[Any]:
    names = [] if table is None else table.column_names
    if table is None or name not in names:
        raise InputError(f"There is no column {brief(name)}; there are {', '.join(names) or 'no others'}.")
    return table[name].to_pylist()


def _labels(table: pa.Table | None, name: str) -> list[Any]:
    """Cells come as typed, so "-1" and an empty cell must be recognised as meaning no cluster."""
    return [
        None if isinstance(cell, str) and (not cell.strip() or (_as_number(cell) or 0) < 0) else cell
        for cell in _column(table, name)
    ]


def _as_number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _same_groups(one: Clustering, other: Clustering | None) -> bool:
    def groups(clustering: Clustering) -> set[frozenset[Any]]:
        return {frozenset(cluster.members) for cluster in clustering.clusters}

    return other is not None and groups(one) == groups(other)
