"""The default algorithm: Leiden over a ladder of resolutions, and the rung with the best clarity."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from graphclust.algorithms import algorithm
from graphclust.algorithms.auto.sweep import (
    Rung,
    coarser_levels,
    each_of,
    finer_levels,
    ladder,
    sharpened,
    with_exactly,
    worth_sharpening,
)
from graphclust.corpus import Corpus
from graphclust.graph.normalized import NormalizedGraph
from graphclust.measures.internal.clarity import ClarityScorer
from graphclust.model.clustering import Clustering
from graphclust.model.errors import InputError
from graphclust.model.graph import Graph
from graphclust.model.parameters import SEED, K

# Fine rungs cost the most to judge, so the search ends once clarity has fallen to this part of its best.
_HOPELESS = 0.7
_MIN_TO_SHARPEN = 120  # vertices. A page of search results gains too little for the time.


@algorithm("auto", K, SEED, consults_corpus=True)
def auto(graph: Graph, corpus: Corpus | None = None, *, k: int | None = None, seed: int = 0) -> Clustering:
    """Finds the number of clusters by itself, and keeps coarser and finer levels that nest.

    With `k` there are exactly k clusters. A membership's strength is the share of the vertex's edge weight that
    stays in its cluster. A vertex that has nothing in common with any other is left unassigned.
    """
    judge, members = ClarityScorer.of(graph, corpus), _members(graph, corpus, k)
    flow, random = judge.flow.among(members), np.random.default_rng(seed)

    def clarity(rung: Rung) -> float:
        labels = np.full(graph.vertex_count, rung.groups, np.int32)
        labels[members] = rung.labels
        return judge.clarity(labels) if graph.edge_count else 0.0

    def clarities(rungs: list[Rung]) -> list[float]:
        return each_of(lambda place: clarity(rungs[place]), len(rungs), flow)

    rungs = ladder(flow, seed)
    if k is None:
        clearest = _clearest(rungs, clarities)
        candidates = [rungs[clearest[0]]]
        if len(members) >= _MIN_TO_SHARPEN:
            candidates += sharpened(flow, rungs, worth_sharpening(rungs, clearest), seed)
    else:
        candidates = with_exactly(k, flow, rungs, seed)
    chosen = candidates[np.argmax(clarities(candidates)) if len(candidates) > 1 else 0]

    def level(labels: np.ndarray) -> Clustering:
        return Clustering.from_vertices(graph.items, members, labels, _strengths(flow, labels))

    coarser = [*coarser_levels(flow, chosen, rungs, random)][::-1]
    labels = [*coarser, chosen.labels, *finer_levels(flow, chosen, rungs, random)]
    levels, at = tuple(each_of(lambda place: level(labels[place]), len(labels), flow)), len(coarser)
    return replace(
        levels[at], parameters={"resolution": chosen.resolution}, coarser=levels[:at], finer=levels[at + 1 :]
    )


def _clearest(rungs: list[Rung], clarities: Callable[[list[Rung]], list[float]]) -> list[int]:
    """The places of the rungs, the best first. They are judged two at a time."""
    scores: list[float] = []
    for start in range(0, len(rungs), 2):
        scores += clarities(rungs[start : start + 2])
        if rungs[start].resolution > 1 and max(scores[start:]) < _HOPELESS * max(scores):
            break
    return sorted(range(len(scores)), key=lambda place: -scores[place])


def _members(graph: Graph, corpus: Corpus | None, k: int | None) -> np.ndarray:
    """The vertices that get a cluster: those with something in common, and as many others as k calls for."""
    belongs, usable = np.diff(graph.adjacency.indptr) > 0, np.ones(graph.vertex_count, bool)
    if corpus and corpus.has_text and not belongs.all():
        # A word that every text has weighs nothing, and copies are one vertex, so neither makes an edge.
        counts, usable = corpus.counts, ~corpus.blank
        belongs |= usable & ((counts.matrix @ (counts.document_frequency > 1) > 0) | (graph.items.copies > 1))
    if k is not None and k > usable.sum():
        what = "distinct texts with a usable word" if corpus and corpus.has_text else "vertices"
        raise InputError(f"k is {k:,}, which is more than the number of {what}, {usable.sum():,}.")
    if not belongs.any():
        belongs = usable
    belongs[np.flatnonzero(usable & ~belongs)[: max((k or 0) - belongs.sum(), 0)]] = True
    return np.flatnonzero(belongs)


def _strengths(flow: NormalizedGraph, labels: np.ndarray) -> np.ndarray:
    share = np.divide(flow.kept(labels), flow.volume, out=np.ones(len(labels)), where=flow.volume > 0)
    return np.minimum(share, 1)
