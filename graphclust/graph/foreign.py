"""Graphs that users bring: igraph, NetworkX, SciPy and NumPy.

Direction is ignored, loops and edges of weight 0 are dropped, and a missing weight is 1. Of several edges
between two vertices the heaviest stays, so listing an edge both ways does not double it. Isolated vertices stay.
"""

import sys
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from graphclust.model.errors import InputError, brief
from graphclust.model.graph import Graph
from graphclust.model.items import Items

GraphLike = Any


def as_graph(graph: GraphLike) -> Graph:
    if isinstance(graph, Graph):
        return graph
    if sparse.issparse(graph) or isinstance(graph, np.ndarray):
        if graph.ndim != 2 or graph.shape[0] != graph.shape[1]:
            raise InputError(f"A similarity matrix must be square, and this one has the shape {graph.shape}.")
        entries = sparse.csr_array(graph).tocoo()
        return from_edge_list(range(graph.shape[0]), entries.row, entries.col, entries.data)
    if _is_from("igraph", graph):
        names = graph.vs["name"] if "name" in graph.vs.attributes() else range(graph.vcount())
        ends = np.array(graph.get_edgelist(), np.int64).reshape(-1, 2)
        weights = graph.es["weight"] if "weight" in graph.es.attributes() else np.ones(len(ends))
        return from_edge_list(names, ends[:, 0], ends[:, 1], weights)
    if _is_from("networkx", graph):
        row_of = {name: row for row, name in enumerate(graph)}
        edges = list(graph.edges(data="weight"))
        source, target = (np.array([row_of[edge[end]] for edge in edges], np.int64) for end in (0, 1))
        return from_edge_list(list(graph), source, target, [edge[2] for edge in edges])
    raise InputError(
        f"Expected a graphclust, igraph, NetworkX or SciPy graph, not a {type(graph).__name__}; "
        "similarity_graph makes one from texts."
    )


def is_graph(source: Any) -> bool:
    return (
        isinstance(source, Graph)
        or sparse.issparse(source)
        or _is_from("igraph", source)
        or _is_from("networkx", source)
    )


def vertex_attributes(graph: GraphLike) -> dict[str, list[Any]]:
    """For each attribute, a value or None for each vertex."""
    if _is_from("igraph", graph):
        return {name: graph.vs[name] for name in graph.vs.attributes() if name != "name"}
    if _is_from("networkx", graph):
        rows = [attributes for _, attributes in graph.nodes(data=True)]
        return {
            str(name): [row.get(name) for row in rows] for name in dict.fromkeys(name for row in rows for name in row)
        }
    return {}


def _is_from(library: str, graph: Any) -> bool:
    return library in sys.modules and isinstance(graph, sys.modules[library].Graph)


def from_edge_list(
    names: Sequence[Hashable], source: np.ndarray, target: np.ndarray, weights: Sequence[Any] | np.ndarray
) -> Graph:
    """From edges whose ends are positions in `names`."""
    items = _in_name_order(names)
    weight = _as_numbers(weights)
    bad = np.flatnonzero(~(np.isfinite(weight) & (weight >= 0)))
    if len(bad):
        edge, given = bad[0], weights[bad[0]]
        raise InputError(
            f"The edge from {brief(names[source[edge]])} to {brief(names[target[edge]])} has the weight "
            f"{brief(given.item() if isinstance(given, np.generic) else given)}, "
            "but a weight must be a finite number from 0 up."
        )
    kept = np.flatnonzero((source != target) & (weight > 0))
    pair = items.vertex[source[kept]] * np.int64(len(names)) + items.vertex[target[kept]]
    pairs, which = np.unique(pair, return_inverse=True)
    heaviest = np.zeros(len(pairs))
    np.maximum.at(heaviest, which, weight[kept])
    return Graph.from_edges(items, *np.divmod(pairs, max(len(names), 1)), heaviest, complete_from=0.0)


def _in_name_order(names: Sequence[Any]) -> Items:
    """Vertices ordered by name, so that the order in which a graph was filled cannot change its clusters."""
    if len(set(names)) < len(names):
        raise InputError(f"More than one vertex has the name {brief(Counter(names).most_common(1)[0][0])}.")
    comparable = all(isinstance(name, int) for name in names) or all(isinstance(name, str) for name in names)
    keys = names if comparable else [repr(name) for name in names]
    order = sorted(range(len(names)), key=keys.__getitem__)
    return Items(names, np.argsort(order).astype(np.int32), len(names))


def _as_numbers(weights: Sequence[Any] | np.ndarray) -> np.ndarray:
    if isinstance(weights, np.ndarray) and weights.dtype.kind in "biuf":
        return weights.astype(np.float64)
    return np.array([_as_number(weight) for weight in weights], np.float64)


def _as_number(weight: Any) -> float:
    try:
        return 1.0 if weight is None else float(weight)
    except (TypeError, ValueError):
        return np.nan
