"""The default algorithm: themes, and the topics inside them, from the consensus of an ensemble of Leiden partitions."""

from dataclasses import replace

import numpy as np

from graphclust.algorithms import algorithm
from graphclust.algorithms.auto.exact_k import with_exactly
from graphclust.algorithms.auto.levels import (
    MAX_THEMES,
    at_most,
    choose_resolutions,
    coarser,
    group_count,
    outer_levels,
)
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

    The answer is the clearer of the two levels. With `k` it has exactly k clusters. A membership's strength is the
    share of the vertex's edge weight that stays in its cluster. A vertex that has nothing in common with any other
    is left unassigned.
    """
    scorer = collection.clarity_scorer if collection else ClarityScorer.of(graph, None)
    ensemble = collection.ensemble(seed) if collection else ensemble_of(graph, scorer.graph, seed)
    members = _members(graph, collection.features() if collection and collection.documents.has_text else None, k)
    is_linked = ensemble.graph.volume > 0

    def clarity(labels: np.ndarray) -> float:
        if not is_linked.all():  # As one group, since each group costs time.
            labels = np.unique(np.where(is_linked, labels, -1), return_inverse=True)[1].astype(np.int32)
        return scorer.clarity(labels) if graph.edge_count else 0.0

    def clearest(candidates: list[np.ndarray]) -> int:
        return int(np.argmax(map_on_threads(clarity, candidates, ensemble.graph))) if len(candidates) > 1 else 0

    def of_all(labels: np.ndarray) -> np.ndarray:
        whole = np.arange(graph.vertex_count, dtype=np.int32) + len(members)
        whole[members] = labels
        return np.unique(whole, return_inverse=True)[1].astype(np.int32)

    resolutions = choose_resolutions(ensemble, clarity)
    is_flat = resolutions.themes == resolutions.topics
    if k is None:
        candidates = map_on_threads(
            lambda each: ensemble.consensus(each, seed), sorted(set(resolutions)), ensemble.graph
        )
        candidates[0] = candidates[0] if is_flat else at_most(ensemble, candidates[0], MAX_THEMES)
        is_theme = clearest(candidates) == 0
        chosen, resolution = (candidates[0], resolutions.themes) if is_theme else (candidates[-1], resolutions.topics)
    else:
        candidates = list(map(of_all, with_exactly(k, ensemble, members, seed)))
        chosen, is_theme = candidates[clearest(candidates)], k <= MAX_THEMES
        grain = grain_of(ensemble.graph, chosen)
        resolution = ensemble.resolution_for(grain)
        resolutions = resolutions._replace(topics=max(resolutions.topics, ensemble.resolution_for(2 * grain)))

    # The other level is made to nest with the chosen one.
    shown = [chosen]
    if not is_flat:
        other = (
            ensemble.consensus(resolutions.topics, seed, chosen)
            if is_theme
            else coarser(ensemble, chosen, resolutions.themes, seed)
        )
        if group_count(ensemble, other) not in (1, group_count(ensemble, chosen)):
            shown = [chosen, other] if is_theme else [other, chosen]
    above, below = outer_levels(ensemble, shown, seed)

    def level(labels: np.ndarray) -> Clustering:
        strength = _strengths(scorer.graph, labels)[members]
        found = Clustering.from_vertices(graph.items, members, labels[members], strength)
        return replace(found, parameters={"resolution": resolution}) if labels is chosen else found

    levels = tuple(map_on_threads(level, [*above, *shown, *below], ensemble.graph))
    themes, topics = len(above), len(above) + len(shown) - 1
    return Hierarchy(levels, themes if is_theme else topics, themes, topics)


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
