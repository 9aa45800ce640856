"""Clarity: how much a clustering tells about the texts, discounted by how often they contradict it. It is our own.

    clarity = H * retention^1.5 * recognition^6

H is the entropy of the cluster sizes in bits, so it rewards detail. Retention is the share of a text's edge weight
that stays in its cluster, and recognition the share of texts whose words alone lead back to their cluster. Both
are corrected for chance, and both fall when a topic is cut in two. `auto` returns the clearest clustering it finds.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphclust.core.clustering import Clustering
from graphclust.core.errors import UndefinedMeasure
from graphclust.corpus import Corpus
from graphclust.graph.flow import Flow
from graphclust.graph.graph import Graph
from graphclust.measures import measure
from graphclust.measures.groups import ratio, vertex_groups
from graphclust.measures.recognition import Recognizer
from graphclust.measures.sharing import shared

_RETENTION_POWER, _RECOGNITION_POWER = 1.5, 6
# A classifier errs on a small collection for want of examples, so recognition counts as if so many more texts were right.
_TEXTS_IN_CREDIT = 100


class Assessment(NamedTuple):
    clarity: float
    retention: float
    recognition: float | None  # None where there are no words to go by


@dataclass(frozen=True, eq=False)
class Judge:
    """What clarity needs of a collection, prepared once for any number of clusterings."""

    flow: Flow
    recognizer: Recognizer | None

    @classmethod
    def of(cls, graph: Graph, corpus: Corpus | None) -> "Judge":
        if corpus is None or not corpus.has_text:
            return cls(Flow.of(graph), None)
        flow = corpus.once(lambda: (graph, Flow.of(graph)), "flow", id(graph))[1]
        recognizer = corpus.once(lambda: Recognizer.of(corpus.counts.matrix), "recognizer", id(corpus.counts))
        return cls(flow, recognizer if len(recognizer.sample) else None)

    def assess(self, labels: np.ndarray) -> Assessment:
        """`labels` has a group for every vertex. Vertices count by their volume, so an isolated one does not count."""
        volume = self.flow.volume
        share = np.bincount(labels, volume) / volume.sum()
        filled = share[share > 0]
        if len(filled) < 2:
            return Assessment(0.0, 0.0, self.recognizer and 0.0)
        retention = _beyond_chance(np.bincount(labels, self.flow.kept(labels)) / volume.sum(), share, share)
        detail = -float(filled @ np.log2(filled))
        if self.recognizer is None:  # The graph is then the only witness, and is heard twice.
            return Assessment(detail * retention ** (2 * _RETENTION_POWER), retention, None)
        right, tried = self.recognized(labels)
        recognition = _beyond_chance(right, tried, share) / (tried.sum() or 1)
        credited = (recognition * volume.sum() + _TEXTS_IN_CREDIT) / (volume.sum() + _TEXTS_IN_CREDIT)
        return Assessment(detail * retention**_RETENTION_POWER * credited**_RECOGNITION_POWER, retention, recognition)

    def recognized(self, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each group, the volume of its texts that were recognised, and of those that were tried."""
        if self.recognizer is None:
            raise UndefinedMeasure("It takes texts that share words.")
        own, volume = labels[self.recognizer.sample], self.flow.volume[self.recognizer.sample]
        is_right, count = self.recognizer.guesses(labels) == own, int(labels.max()) + 1
        return np.bincount(own, volume * is_right, count), np.bincount(own, volume, count)


def _beyond_chance(hits: np.ndarray, tries: np.ndarray, chance: np.ndarray) -> float:
    """The hits of all groups, each rescaled so that a guess by size earns none."""
    return float((np.maximum(hits - tries * chance, 0) / np.maximum(1 - chance, 1e-12)).sum())


@shared
def _prepared(corpus: Corpus, clustering: Clustering) -> tuple[Judge, np.ndarray]:
    graph = corpus.graph()
    if not graph.edge_count:
        raise UndefinedMeasure("The graph has no edges.")
    return Judge.of(graph, corpus), vertex_groups(clustering).labels.astype(np.int32)


@measure("clarity", needs="corpus", baseline="0 for one cluster, and for all singletons")
def clarity(corpus: Corpus, clustering: Clustering) -> float:
    """The bits of detail in a clustering, discounted where neighbours and words contradict it. `auto` picks by it.

    A text counts in its primary cluster alone. Values from different collections do not compare.
    """
    judge, labels = _prepared(corpus, clustering)
    return judge.assess(labels).clarity


@shared
def _recognized(corpus: Corpus, clustering: Clustering) -> tuple[np.ndarray, np.ndarray]:
    judge, labels = _prepared(corpus, clustering)
    return judge.recognized(labels)


def _per_cluster(corpus: Corpus, clustering: Clustering) -> np.ndarray:
    shares = np.append(ratio(*_recognized(corpus, clustering)), np.full(clustering.cluster_count, np.nan))
    return shares[: clustering.cluster_count]


@measure("recognition", needs="corpus", better=None, baseline="1 for one cluster", per_cluster=_per_cluster)
def recognition(corpus: Corpus, clustering: Clustering) -> float:
    """The share of texts that their words alone lead back to their own cluster, each left out in its turn."""
    right, tried = _recognized(corpus, clustering)
    if not tried.any():
        raise UndefinedMeasure("It takes texts that share words.")
    return right.sum() / tried.sum()
