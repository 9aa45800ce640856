"""Graphs as input: edge lists, and other libraries' graphs as collections with no text."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from graphclust.graph.foreign import GraphLike, as_graph, from_edge_list, vertex_attributes
from graphclust.model.coerce import as_clustering
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError, brief
from graphclust.model.graph import Graph
from graphclust.model.keys import key_of, key_of_arrays, key_of_texts

_EDGE_COLUMNS = ("source", "target", "weight")
_GEPHI_COLUMNS = {*_EDGE_COLUMNS, "type", "id", "label", "timeset", "interval"}


def is_edge_list(table: pa.Table) -> bool:
    """Whether a table holds edges and nothing else, or is an edge table as Gephi saves it."""
    columns = sorted(name.strip().lower() for name in table.column_names)
    return columns == ["source", "target"] or {*_EDGE_COLUMNS} <= {*columns} <= _GEPHI_COLUMNS


def graph_from_edge_table(table: pa.Table) -> Graph:
    """From the columns source, target and, if there is one, weight. A row with no target is an isolated vertex."""
    column = {name.strip().lower(): table[index] for index, name in enumerate(table.column_names)}
    if "source" not in column or "target" not in column:
        found = ", ".join(table.column_names)
        raise InputError(f"An edge list needs the columns source and target, and may have weight; found {found}.")
    source, target = (_names(column[end]) for end in ("source", "target"))
    if source.null_count:
        raise InputError(f"Edge {source.is_null().to_pylist().index(True) + 1} of the list has no source.")

    # Interleaved, so that the vertices come in order of first appearance.
    both = pa.concat_arrays([source, pc.coalesce(target, source)])
    ends = both.take(np.arange(len(both)).reshape(2, -1).T.ravel()).dictionary_encode()
    numbers = ends.indices.to_numpy()
    weights = _weights(column["weight"]) if "weight" in column else np.ones(table.num_rows)
    return from_edge_list(ends.dictionary.to_pylist(), numbers[0::2], numbers[1::2], weights)


def _names(column: pa.ChunkedArray) -> pa.Array:
    try:
        names = column.cast(pa.large_string()).combine_chunks()
    except pa.ArrowException:
        raise InputError(f"Vertex names must be text or numbers, not {column.type}.") from None
    return pc.if_else(pc.equal(names, ""), None, names)


def _weights(column: pa.ChunkedArray) -> np.ndarray | list[Any]:
    try:
        return column.cast(pa.float64()).fill_null(1.0).to_numpy()
    except pa.ArrowException:  # An empty cell, or a bad one that the error should quote.
        return [None if weight == "" else weight for weight in column.to_pylist()]


def graph_documents(source: GraphLike, name: str = "graph", label: Any = None) -> Documents:
    """A graph's vertices as documents with no text. `label` is a vertex attribute, or the classes themselves."""
    graph, attributes = as_graph(source), vertex_attributes(source)
    if not graph.vertex_count:
        raise InputError(f"There are no vertices in {name}.")
    label = (label or None) if isinstance(label, str) else label
    if isinstance(label, str) and label not in attributes:
        raise InputError(f"The vertices have no attribute {brief(label)}; they have {', '.join(attributes) or 'none'}.")
    ids = [str(name) for name in graph.items.names]
    # Its key is also its collection's content key, which is how a stored collection finds its graph again.
    names = key_of_texts(ids[row] for row in graph.items.first_row.tolist())
    key = key_of(names, key_of_arrays(*graph.edges), graph.complete_from)
    return Documents(
        texts=[""] * len(ids),
        ids=ids,
        classes=None if label is None else _classes(attributes[label] if isinstance(label, str) else label, graph),
        columns=_as_table(attributes),
        name=name,
        graph=replace(graph, key=key, parameters={}),
    )


def _classes(labels: Any, graph: Graph) -> list[tuple[str, ...]]:
    reference = as_clustering(labels, graph.items, negative_is_unassigned=False)
    classes: list[tuple[str, ...]] = [()] * len(graph.items)
    for row, number in zip(reference.row.tolist(), reference.cluster.tolist(), strict=True):
        classes[row] += (reference.clusters[number].name,)
    return classes


def _as_table(attributes: Mapping[str, list[Any]]) -> pa.Table | None:
    """Attributes can be any Python object, so they are kept as text."""
    as_text = {name: [None if each is None else str(each) for each in values] for name, values in attributes.items()}
    return pa.table({name: pa.array(values, pa.string()) for name, values in as_text.items()}) if as_text else None
