"""Clarity: how much a clustering tells about the texts, discounted by how often they contradict it. It is our own.

    clarity = H * retention^(2.5 - 2 w) * recognition^(10 w),    w = n / (n + 2000)

H is the entropy of the cluster sizes in bits, so it rewards detail. Retention is the share of a text's edge weight
that stays in its cluster, and recognition the share of texts whose words alone lead back to their cluster. Both
are corrected for chance, and both fall when a topic is cut in two. A classifier needs examples, so recognition
gains weight with the number of texts, n. With no words, w is 0.

Dense vectors give a tidier graph, so the test is stricter: they must be recognised too, and retention keeps its power.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphclust.graph.normalized import NormalizedGraph
from graphclust.measures.recognition import PointRecognizer, Recognizer, WordRecognizer
from graphclust.model.graph import Graph
from graphclust.text.features import Features

_MIN_VOLUME = 0.1  # Below it are the isolated, and near-copies, whose number must not skew their cluster's words.


class Factors(NamedTuple):
    entropy: float
    retention: float
    recognition: float
    examples: float  # the texts that the classifier learnt from
    by_words_alone: bool = True

    def clarity(self) -> float:
        weight = self.examples / (self.examples + 2000)
        retention_power = 2.5 - 2 * weight * self.by_words_alone
        return self.entropy * self.retention**retention_power * self.recognition ** (10 * weight)


@dataclass(frozen=True, eq=False)
class ClarityScorer:
    """What clarity needs of a collection, prepared once for any number of clusterings."""

    graph: NormalizedGraph
    recognizers: dict[Recognizer, float]  # each with the power to which it counts in recognition

    @classmethod
    def of(cls, graph: Graph, features: Features | None) -> "ClarityScorer":
        normalized, powers = NormalizedGraph.of(graph), dict[Recognizer, float]()
        if features:
            dense_share, counted = features.settings.embed_weight or 0, normalized.volume > _MIN_VOLUME
            powers[WordRecognizer.of(features.counts.matrix, counted)] = min(2 * (1 - dense_share), 1)
            if features.embeddings:
                powers[PointRecognizer.of(features.embeddings.points, counted)] = dense_share
        return cls(normalized, {each: power for each, power in powers.items() if power and len(each.sample)})

    def clarity(self, labels: np.ndarray) -> float:
        return self.factors(labels).clarity()

    def factors(self, labels: np.ndarray) -> Factors:
        """`labels` has a group for every vertex. Vertices count by their volume, so an isolated one does not count."""
        whole = float(self.graph.volume.sum())
        share = np.bincount(labels, self.graph.volume) / whole
        filled = share[share > 0]
        if len(filled) < 2:
            return Factors(0, 0, 0, 0)
        retention = _beyond_chance(np.bincount(labels, self.graph.internal_degrees(labels)) / whole, share, share)
        recognition = 1.0
        for recognizer, part in self.recognizers.items() if retention else ():
            recognition *= _beyond_chance(*self.recognized(recognizer, labels), share) ** part
        entropy, examples = -float(filled @ np.log2(filled)), whole if self.recognizers else 0
        by_words_alone = all(isinstance(each, WordRecognizer) for each in self.recognizers)
        return Factors(entropy, retention, recognition, examples, by_words_alone)

    def recognized(self, recognizer: Recognizer, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each group, the volume of its texts that were recognised, and of those that were tried."""
        own, volume = labels[recognizer.sample], self.graph.volume[recognizer.sample]
        is_right, count = recognizer.guesses(labels) == own, int(labels.max()) + 1
        return np.bincount(own, volume * is_right, count), np.bincount(own, volume, count)


def _beyond_chance(hits: np.ndarray, tries: np.ndarray, chance: np.ndarray) -> float:
    """The rate of hits over all groups, each rescaled so that a guess by size earns none."""
    return float((np.maximum(hits - tries * chance, 0) / np.maximum(1 - chance, 1e-12)).sum() / tries.sum())
