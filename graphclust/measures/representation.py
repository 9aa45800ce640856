"""A collection as measures and algorithms see it, and what they derive from it whatever the clustering."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from graphclust.measures.clarity_scorer import ClarityScorer
from graphclust.measures.points import Points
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
