"""The default algorithm: a sweep of Leiden's resolution, and the partition with the best clarity."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from graphclust.algorithms import algorithm
from graphclust.algorithms.auto.sweep import (
    Partition,
    coarser_levels,
    consensus_refinement,
    finer_levels,
    map_on_threads,
    resolution_sweep,
    with_exactly,
    worth_refining,
)
from graphclust.graph.normalized import NormalizedGraph
from graphclust.measures.clarity_scorer import ClarityScorer
from graphclust.measures.representation import Representation
from graphclust.model.clustering import Clustering
from graphclust.model.errors import InputError
from graphclust.model.graph import Graph
from graphclust.model.hierarchy import Hierarchy
from graphclust.model.parameters import SEED, K
from graphclust.text.features import Features

# Fine partitions cost the most to score, so the search stops early once clarity has fallen to this part of its best.
_EARLY_STOP = 0.7
_MIN_VERTICES_TO_REFINE = 120  # A page of search results gains too little for the time.


@algorithm("auto", K, SEED, takes=("graph", "representation"))
def auto(
    graph: Graph, collection: Representation | None = None, /, *, k: int | None = None, seed: int = 0
) -> Hierarchy:
    """Finds the number of clusters by itself, and keeps coarser and finer levels that nest.

    With `k` there are exactly k clusters. A membership's strength is the share of the vertex's edge weight that
    stays in its cluster. A vertex that has nothing in common with any other is left unassigned.
    """
    scorer = collection.clarity_scorer if collection else ClarityScorer.of(graph, None)
    members = _members(graph, collection.features() if collection and collection.documents.has_text else None, k)
    normalized, random = scorer.graph.among(members), np.random.default_rng(seed)

    def clarity(partition: Partition) -> float:
        labels = np.full(graph.vertex_count, partition.groups, np.int32)
        labels[members] = partition.labels
        return scorer.clarity(labels) if graph.edge_count else 0.0

    def clarities(partitions: list[Partition]) -> list[float]:
        return map_on_threads(clarity, partitions, normalized)

    sweep = resolution_sweep(normalized, seed)
    if k is None:
        clearest = _clearest(sweep, clarities)
        candidates = [sweep[clearest[0]]]
        if len(members) >= _MIN_VERTICES_TO_REFINE:
            candidates += consensus_refinement(normalized, sweep, worth_refining(sweep, clearest), seed)
    else:
        candidates = with_exactly(k, normalized, sweep, seed)
    chosen = candidates[np.argmax(clarities(candidates)) if len(candidates) > 1 else 0]

    def level(labels: np.ndarray) -> Clustering:
        found = Clustering.from_vertices(graph.items, members, labels, _strengths(normalized, labels))
        return replace(found, parameters={"resolution": chosen.resolution}) if labels is chosen.labels else found

    coarser = [*coarser_levels(normalized, chosen, sweep, random)][::-1]
    labels = [*coarser, chosen.labels, *finer_levels(normalized, chosen, sweep, random)]
    return Hierarchy(tuple(map_on_threads(level, labels, normalized)), len(coarser))


def _clearest(sweep: list[Partition], clarities: Callable[[list[Partition]], list[float]]) -> list[int]:
    """The indices of the partitions, the best first. They are scored two at a time."""
    scores: list[float] = []
    for start in range(0, len(sweep), 2):
        scores += clarities(sweep[start : start + 2])
        if sweep[start].resolution > 1 and max(scores[start:]) < _EARLY_STOP * max(scores):
            break
    return sorted(range(len(scores)), key=lambda index: -scores[index])


def _members(graph: Graph, features: Features | None, k: int | None) -> np.ndarray:
    """The vertices that get a cluster: those with something in common, and as many others as k calls for."""
    belongs, usable = np.diff(graph.adjacency.indptr) > 0, np.ones(graph.vertex_count, bool)
    if features and not belongs.all():
        # A word that every text has weighs nothing, and copies are one vertex, so neither makes an edge.
        counts, usable = features.counts, ~features.blank
        belongs |= usable & ((counts.matrix @ (counts.document_frequency > 1) > 0) | (graph.items.copies > 1))
    if k is not None and k > usable.sum():
        what = "distinct texts with a usable word" if features else "vertices"
        raise InputError(f"k is {k:,}, which is more than the number of {what}, {usable.sum():,}.")
    if not belongs.any():
        belongs = usable
    belongs[np.flatnonzero(usable & ~belongs)[: max((k or 0) - belongs.sum(), 0)]] = True
    return np.flatnonzero(belongs)


def _strengths(graph: NormalizedGraph, labels: np.ndarray) -> np.ndarray:
    share = np.divide(graph.internal_degrees(labels), graph.volume, out=np.ones(len(labels)), where=graph.volume > 0)
    return np.minimum(share, 1)
