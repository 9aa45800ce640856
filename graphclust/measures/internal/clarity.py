"""The measures that look at a collection's graph and its words together. All three are our own."""

import numpy as np

from graphclust.measures import contextual_measure
from graphclust.measures.clarity_scorer import ClarityScorer
from graphclust.measures.context import ScoringContext, memoized
from graphclust.measures.groups import ratio
from graphclust.measures.representation import Representation
from graphclust.model.errors import UndefinedMeasure


def _scorer(collection: Representation) -> ClarityScorer:
    if not collection.graph().edge_count:
        raise UndefinedMeasure("The graph has no edges.")
    return collection.clarity_scorer


@contextual_measure("clarity", needs="corpus", baseline="0 for one cluster, and for all singletons")
def clarity(collection: Representation, context: ScoringContext) -> float:
    """The bits of detail in a clustering, discounted where neighbours and words contradict it. `auto` picks by it.

    A text counts in its primary cluster alone. Values from different collections do not compare.
    """
    return _scorer(collection).clarity(context.groups.labels.astype(np.int32))


@memoized
def _recognized(collection: Representation, context: ScoringContext) -> tuple[np.ndarray, np.ndarray]:
    scorer = _scorer(collection)
    if not scorer.recognizers:
        raise UndefinedMeasure("It takes texts that share words.")
    return scorer.recognized(next(iter(scorer.recognizers)), context.groups.labels.astype(np.int32))


def _per_cluster(collection: Representation, context: ScoringContext) -> np.ndarray:
    count = context.clustering.cluster_count
    return np.append(ratio(*_recognized(collection, context)), np.full(count, np.nan))[:count]


@contextual_measure("recognition", needs="corpus", better=None, baseline="1 for one cluster", per_cluster=_per_cluster)
def recognition(collection: Representation, context: ScoringContext) -> float:
    """The share of texts that their words alone lead back to their own cluster, each left out in its turn."""
    right, tried = _recognized(collection, context)
    return right.sum() / tried.sum()


@contextual_measure(
    "topicality", needs="corpus", better=None, baseline="up to about 1 for words that were shuffled between texts"
)
def topicality(collection: Representation, context: ScoringContext) -> float:
    """Well above 1, the collection has topics. It is the same for every clustering.

    Neighbours by one half of the terms are at least so many times as alike in the other half as chance makes them.
    """
    return collection.topicality
