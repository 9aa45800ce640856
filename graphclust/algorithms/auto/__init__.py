"""The default algorithm: themes, and the topics inside them, from the consensus of an ensemble of Leiden partitions."""

from dataclasses import replace

import numpy as np

from graphclust.algorithms import algorithm
from graphclust.algorithms.auto.exact_k import with_exactly
from graphclust.algorithms.auto.levels import choose_resolutions, nested_with, outer_levels, themes_and_topics
from graphclust.graph.ensemble import grain_of, map_on_threads
from graphclust.graph.normalized import NormalizedGraph
from graphclust.measures.clarity_scorer import ClarityScorer
from graphclust.measures.representation import Representation, ensemble_of
from graphclust.model.clustering import Clustering
from graphclust.model.errors import InputError
from graphclust.model.graph import Graph
from graphclust.model.hierarchy import Hierarchy
from graphclust.model.parameters import SEED, K
from graphclust.text.features import Features


@algorithm("auto", K, SEED, takes=("graph", "representation"))
def auto(
    graph: Graph, collection: Representation | None = None, /, *, k: int | None = None, seed: int = 0
) -> Hierarchy:
    """Finds themes and the topics inside them, and their numbers, by itself.

    The answer is the clearer and steadier of the two levels. With `k` it has exactly k clusters. A membership's
    strength is the share of the vertex's edge weight that stays in its cluster. A vertex that has nothing in common
    with any other is left unassigned.
    """
    scorer = collection.clarity_scorer if collection else ClarityScorer.of(graph, None)
    ensemble = collection.ensemble(seed) if collection else ensemble_of(graph, scorer.graph, seed)
    members = _members(graph, collection.features() if collection and collection.documents.has_text else None, k)
    is_linked = ensemble.graph.volume > 0

    def clarity(labels: np.ndarray) -> float:
        if not is_linked.all():  # As one group, since each group costs time.
            labels = np.unique(np.where(is_linked, labels, -1), return_inverse=True)[1].astype(np.int32)
        return scorer.clarity(labels) if graph.edge_count else 0.0

    def best(candidates: list[np.ndarray]) -> int:
        def merit(labels: np.ndarray) -> float:
            return clarity(labels) * (ensemble.mean_stability(labels) if k is None else 1)

        return int(np.argmax(map_on_threads(merit, candidates, ensemble.graph))) if len(candidates) > 1 else 0

    resolutions = choose_resolutions(ensemble, clarity)
    if k is None:
        shown = themes_and_topics(ensemble, resolutions, seed)
        chosen = best(shown)
        resolution = resolutions[chosen]
    else:
        candidates = with_exactly(k, ensemble, members, seed)
        labels = candidates[best(candidates)]
        shown, chosen = nested_with(labels, k, ensemble, resolutions, seed)
        resolution = ensemble.resolution_for(grain_of(ensemble.graph, labels))
    above, below = outer_levels(ensemble, shown, seed)

    def level(labels: np.ndarray) -> Clustering:
        strength = _strengths(scorer.graph, labels)[members]
        found = Clustering.from_vertices(graph.items, members, labels[members], strength)
        return replace(found, parameters={"resolution": resolution}) if labels is shown[chosen] else found

    levels = tuple(map_on_threads(level, [*above, *shown, *below], ensemble.graph))
    themes, topics = len(above), len(above) + len(shown) - 1
    return Hierarchy(levels, themes + chosen, themes, topics)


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
