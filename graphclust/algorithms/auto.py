"""The default algorithm: Leiden over a ladder of resolutions, and the rung with the best clarity."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from graphclust.algorithms import algorithm
from graphclust.algorithms.auto_ladder import Rung, coarser_levels, finer_levels, ladder, sharpened, with_exactly
from graphclust.core.clustering import Clustering
from graphclust.core.errors import InputError
from graphclust.core.parameters import SEED, K
from graphclust.corpus import Corpus
from graphclust.graph.flow import Flow
from graphclust.graph.graph import Graph
from graphclust.measures.clarity import Judge

# Fine rungs cost the most to judge, so the search ends once clarity has fallen to this part of its best.
_HOPELESS = 0.5
_RUNGS_SHARPENED = 4
_LEAST_TO_SHARPEN = 120  # vertices. A page of search results gains too little for the time.


@algorithm("auto", K, SEED, consults_corpus=True)
def auto(graph: Graph, corpus: Corpus | None = None, *, k: int | None = None, seed: int = 0) -> Clustering:
    """Finds the number of clusters by itself, and keeps coarser and finer levels that nest.

    With `k` there are exactly k clusters. A membership's strength is the share of the vertex's edge weight that
    stays in its cluster. A vertex that has nothing in common with any other is left unassigned.
    """
    judge, members = Judge.of(graph, corpus), _members(graph, corpus, k)
    flow, random = judge.flow.among(members), np.random.default_rng(seed)

    def of_everyone(labels: np.ndarray, outsiders: int) -> np.ndarray:
        spread = np.full(graph.vertex_count, outsiders, np.int32)
        spread[members] = labels
        return spread

    def clarity(rung: Rung) -> float:
        return judge.clarity(of_everyone(rung.labels, rung.groups)) if graph.edge_count else 0.0

    rungs = ladder(flow, seed)
    if k is None:
        clearest = _clearest(rungs, clarity)
        candidates = [rungs[clearest[0]]]
        if len(members) >= _LEAST_TO_SHARPEN:
            candidates += sharpened(flow, rungs, clearest, seed)
    else:
        candidates = with_exactly(k, flow, rungs, seed)
    chosen = max(candidates, key=clarity) if len(candidates) > 1 else candidates[0]

    def level(labels: np.ndarray) -> Clustering:
        return Clustering.from_vertices(graph.items, members, labels, _strengths(flow, labels))

    return replace(
        level(chosen.labels),
        parameters={"resolution": chosen.resolution},
        coarser=tuple(map(level, coarser_levels(flow, chosen, rungs, random)))[::-1],
        finer=tuple(map(level, finer_levels(flow, chosen, rungs, random))),
    )


def _clearest(rungs: list[Rung], clarity: Callable[[Rung], float]) -> list[int]:
    """The places of the best few rungs, the best first."""
    scores: list[float] = []
    for rung in rungs:
        scores.append(clarity(rung))
        if rung.resolution > 1 and scores[-1] < _HOPELESS * max(scores):
            break
    return sorted(range(len(scores)), key=lambda place: -scores[place])[:_RUNGS_SHARPENED]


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


def _strengths(flow: Flow, labels: np.ndarray) -> np.ndarray:
    share = np.divide(flow.kept(labels), flow.volume, out=np.ones(len(labels)), where=flow.volume > 0)
    return np.minimum(share, 1)
