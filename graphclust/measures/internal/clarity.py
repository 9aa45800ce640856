"""Clarity: how much a clustering tells about the texts, discounted by how often they contradict it. It is our own.

    clarity = H * retention^(2.5 - 2 w) * recognition^(10 w),    w = n / (n + 2000)

H is the entropy of the cluster sizes in bits, so it rewards detail. Retention is the share of a text's edge weight
that stays in its cluster, and recognition the share of texts whose words alone lead back to their cluster. Both
are corrected for chance, and both fall when a topic is cut in two. A classifier needs examples, so recognition
gains its say with the number of texts, n. With no words, w is 0. `auto` returns the clearest clustering it finds.

Dense vectors give a tidier graph, so the test is stricter: they must be recognised too, and retention keeps its power.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphclust.corpus import Corpus
from graphclust.graph.normalized import NormalizedGraph
from graphclust.measures import measure
from graphclust.measures.groups import ratio, vertex_groups
from graphclust.measures.internal.recognition import PointRecognizer, Recognizer, WordRecognizer
from graphclust.measures.sharing import shared
from graphclust.model.clustering import Clustering
from graphclust.model.errors import UndefinedMeasure
from graphclust.model.graph import Graph

_MIN_VOLUME = 0.1  # Below it are the isolated, and near-copies, whose number must not skew their cluster's words.


class Factors(NamedTuple):
    entropy: float
    retention: float
    recognition: float
    examples: float  # the texts that the classifier learnt from
    by_words_alone: bool = True

    def clarity(self, ceded: float = 2, recognition_power: float = 10, half_say: float = 2000) -> float:
        """The formula above. Only benchmarks/clarity.py tries other constants."""
        say = self.examples / (self.examples + half_say)
        retention_power = 2.5 - ceded * say * self.by_words_alone
        return self.entropy * self.retention**retention_power * self.recognition ** (recognition_power * say)


@dataclass(frozen=True, eq=False)
class ClarityScorer:
    """What clarity needs of a collection, prepared once for any number of clusterings."""

    flow: NormalizedGraph
    recognizers: dict[Recognizer, float]  # each with the power to which it counts in recognition

    @classmethod
    def of(cls, graph: Graph, corpus: Corpus | None) -> "ClarityScorer":
        if corpus is None:
            return cls(NormalizedGraph.of(graph), {})
        _, flow = corpus.once(lambda: (graph, NormalizedGraph.of(graph)), "flow", id(graph))
        powers: dict[Recognizer, float] = {}
        if corpus.has_text:
            dense_share, counts = corpus.options["embed_weight"] or 0, corpus.counts
            counted = flow.volume > _MIN_VOLUME
            by_words = corpus.once(lambda: WordRecognizer.of(counts.matrix, counted), "words", id(counts), id(graph))
            powers[by_words] = min(2 * (1 - dense_share), 1)
            if corpus.embeddings:
                powers[PointRecognizer.of(corpus.embeddings.points, counted)] = dense_share
        return cls(flow, {each: power for each, power in powers.items() if power and len(each.sample)})

    def clarity(self, labels: np.ndarray) -> float:
        return self.factors(labels).clarity()

    def factors(self, labels: np.ndarray) -> Factors:
        """`labels` has a group for every vertex. Vertices count by their volume, so an isolated one does not count."""
        whole = float(self.flow.volume.sum())
        share = np.bincount(labels, self.flow.volume) / whole
        filled = share[share > 0]
        if len(filled) < 2:
            return Factors(0, 0, 0, 0)
        retention = _beyond_chance(np.bincount(labels, self.flow.kept(labels)) / whole, share, share)
        recognition = 1.0
        for recognizer, part in self.recognizers.items() if retention else ():
            recognition *= _beyond_chance(*self.recognized(recognizer, labels), share) ** part
        entropy, examples = -float(filled @ np.log2(filled)), whole if self.recognizers else 0
        by_words_alone = all(isinstance(each, WordRecognizer) for each in self.recognizers)
        return Factors(entropy, retention, recognition, examples, by_words_alone)

    def recognized(self, recognizer: Recognizer, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each group, the volume of its texts that were recognised, and of those that were tried."""
        own, volume = labels[recognizer.sample], self.flow.volume[recognizer.sample]
        is_right, count = recognizer.guesses(labels) == own, int(labels.max()) + 1
        return np.bincount(own, volume * is_right, count), np.bincount(own, volume, count)


def _beyond_chance(hits: np.ndarray, tries: np.ndarray, chance: np.ndarray) -> float:
    """The rate of hits over all groups, each rescaled so that a guess by size earns none."""
    return float((np.maximum(hits - tries * chance, 0) / np.maximum(1 - chance, 1e-12)).sum() / tries.sum())


@shared
def _prepared(corpus: Corpus, clustering: Clustering) -> tuple[ClarityScorer, np.ndarray]:
    graph = corpus.graph()
    if not graph.edge_count:
        raise UndefinedMeasure("The graph has no edges.")
    return ClarityScorer.of(graph, corpus), vertex_groups(clustering).labels.astype(np.int32)


@measure("clarity", needs="corpus", baseline="0 for one cluster, and for all singletons")
def clarity(corpus: Corpus, clustering: Clustering) -> float:
    """The bits of detail in a clustering, discounted where neighbours and words contradict it. `auto` picks by it.

    A text counts in its primary cluster alone. Values from different collections do not compare.
    """
    judge, labels = _prepared(corpus, clustering)
    return judge.clarity(labels)


@shared
def _recognized(corpus: Corpus, clustering: Clustering) -> tuple[np.ndarray, np.ndarray]:
    judge, labels = _prepared(corpus, clustering)
    if not judge.recognizers:
        raise UndefinedMeasure("It takes texts that share words.")
    return judge.recognized(next(iter(judge.recognizers)), labels)


def _per_cluster(corpus: Corpus, clustering: Clustering) -> np.ndarray:
    shares = np.append(ratio(*_recognized(corpus, clustering)), np.full(clustering.cluster_count, np.nan))
    return shares[: clustering.cluster_count]


@measure("recognition", needs="corpus", better=None, baseline="1 for one cluster", per_cluster=_per_cluster)
def recognition(corpus: Corpus, clustering: Clustering) -> float:
    """The share of texts that their words alone lead back to their own cluster, each left out in its turn."""
    right, tried = _recognized(corpus, clustering)
    return right.sum() / tried.sum()
