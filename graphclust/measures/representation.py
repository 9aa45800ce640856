"""A collection as measures and algorithms see it, and what they derive from it whatever the clustering."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from graphclust.graph.ensemble import Ensemble
from graphclust.graph.normalized import NormalizedGraph
from graphclust.measures.clarity_scorer import ClarityScorer
from graphclust.measures.groups import vertex_groups
from graphclust.measures.points import Points
from graphclust.model.clustering import Clustering
from graphclust.model.documents import Documents
from graphclust.model.graph import Graph
from graphclust.model.items import Items
from graphclust.text.features import Features
from graphclust.text.settings import TextSettings
from graphclust.text.topicality import topicality_of


@dataclass(frozen=True, eq=False)
class Representation:
    """The features and the graph are functions, since many uses need neither. For a bare graph the first raises."""

    documents: Documents
    settings: TextSettings
    features: Callable[[], Features]
    graph: Callable[[], Graph]
    _ensembles: dict[int, Ensemble] = field(default_factory=dict, init=False)

    @property
    def items(self) -> Items:
        return self.documents.items

    @cached_property
    def points(self) -> Points:
        """The unit word vectors or, where no word tells the documents apart, the vectors that came with them."""
        words, given = self.features().unit_vectors, self.documents.vectors
        if words.nnz or given is None:
            return Points.of(self.items, words)
        return Points.of(self.items, given[self.items.first_row]).unit

    @cached_property
    def clarity_scorer(self) -> ClarityScorer:
        return ClarityScorer.of(self.graph(), self.features() if self.documents.has_text else None)

    @cached_property
    def topicality(self) -> float:
        return topicality_of(self.features().unit_vectors)

    def ensemble(self, seed: int) -> Ensemble:
        if seed not in self._ensembles:
            self._ensembles[seed] = ensemble_of(self.graph(), self.clarity_scorer.graph, seed)
        return self._ensembles[seed]

    def stability(self, clustering: Clustering, seed: int) -> np.ndarray:
        """How well each cluster comes back in other partitions of the graph, from 0 to 1; NaN if it has no edge."""
        groups, ensemble, count = vertex_groups(clustering), self.ensemble(seed), clustering.cluster_count
        found = np.append(ensemble.stability(groups.group, groups.member, groups.labels), np.zeros(count))[:count]
        found[np.bincount(groups.group, ensemble.graph.volume[groups.member], count)[:count] == 0] = np.nan
        return found * clustering.sizes / (clustering.sizes + 1)  # Add-one smoothing: a few documents prove little.


def ensemble_of(graph: Graph, normalized: NormalizedGraph, seed: int) -> Ensemble:
    """A hub among texts is an accident of their words. In a user's own graph it is data, so the weights stay."""
    return Ensemble.of(normalized if "language" in graph.parameters else NormalizedGraph.of(graph, rounds=0), seed)
