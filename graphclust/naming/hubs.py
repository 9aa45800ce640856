"""Describe clusters that have no text by their best-connected members."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from graphclust.model.clustering import Clustering, Description
from graphclust.model.graph import Graph
from graphclust.naming.describe import REPRESENTATIVES
from graphclust.naming.keywords import largest_in_rows


def described_by_hubs(clustering: Clustering, graph: Graph) -> Clustering:
    members, first_row = clustering.vertex_matrix, clustering.items.first_row
    hubs = largest_in_rows(members.indptr, members.indices, _inner_degrees(members, graph), REPRESENTATIVES)
    named = clustering.descriptions or map(Description, _hub_names(clustering, hubs))
    descriptions = (
        replace(description, representatives=tuple(first_row[vertices[vertices >= 0]].tolist()))
        for description, vertices in zip(named, hubs, strict=True)
    )
    return replace(clustering, descriptions=tuple(descriptions))


def _inner_degrees(members: sparse.csr_array, graph: Graph) -> np.ndarray:
    """For each membership, in the order of `members.indices`, the weight of its edges inside the cluster."""
    cluster = np.repeat(np.arange(members.shape[0]), np.diff(members.indptr))
    pulls = (members @ graph.adjacency).sorted_indices()
    return np.asarray(pulls[cluster, members.indices], np.float64) if len(cluster) else np.empty(0)


def _hub_names(clustering: Clustering, hubs: np.ndarray) -> list[str]:
    """The names of each cluster's first two hubs. Overlapping clusters can share those, and get a number too."""
    names, first_row = clustering.items.names, clustering.items.first_row
    taken: dict[str, None] = {}
    for number, vertices in enumerate(hubs[:, :2].tolist()):
        name = ", ".join(str(names[first_row[vertex]]) for vertex in vertices if vertex >= 0).strip()
        taken[name if name and name not in taken else f"{name or 'Cluster'} ({number})"] = None
    return list(taken)
