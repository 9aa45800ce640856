"""The graph stage: which pairs are linked, and the building of the graph that a rule describes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from graphclust.graph import build
from graphclust.graph.expected_similarity import above_expected, all_above_expected
from graphclust.graph.thresholds import threshold_of_vectors
from graphclust.model.errors import InputError
from graphclust.model.graph import Graph
from graphclust.model.items import Items
from graphclust.model.keys import key_of_arrays
from graphclust.neighbors.approximate import is_exact_affordable
from graphclust.neighbors.dense import dense_lists
from graphclust.neighbors.near_duplicates import NeighborLists, neighbor_lists
from graphclust.text.features import Features

# Gives the graph with these parameters, and calls the function only if there is none yet.
FindOrBuild = Callable[[Mapping[str, Any], Callable[[], Graph]], Graph]


@dataclass(frozen=True)
class Rewiring:
    """A graph that an algorithm makes for itself from the default one."""

    function: Callable[[Graph], Graph]
    parameters: tuple[tuple[str, Any], ...]  # which tell it from every other graph


@dataclass(frozen=True)
class GraphRule:
    """The values of GRAPH_OPTIONS, or else one of the two rules that only an algorithm asks for."""

    neighbors: int | None = None
    mutual: bool = False
    threshold: float | None = None
    expected_similarity: bool = False
    derives_threshold: bool = False
    rewiring: Rewiring | None = None


DEFAULT_RULE = GraphRule()


@dataclass(frozen=True, eq=False)
class GraphBuilder:
    """Builds one graph and those that it is made from. They share their neighbour lists, which go with the builder."""

    items: Items
    words: Features  # with no embeddings
    find_or_build: FindOrBuild
    searched: dict[tuple[int, bool], NeighborLists] = field(default_factory=dict)

    def graph(self, rule: GraphRule, features: Features | None = None) -> Graph:
        """The graph of the words or, if `features` has embeddings, of both."""
        features = features or self.words
        k, exact = rule.neighbors or build.DEFAULT_NEIGHBORS, self._is_exact(features)

        def described(function: Callable[[], Graph], **parameters: Any) -> Graph:
            parameters = self.words.parameters | {"search": "exact" if exact else "approximate"} | parameters
            if features.stock and features.stock.apart.any():  # They depend on the number of copies, unlike the rest.
                parameters["stock_key"] = key_of_arrays(features.stock.apart)[:16]
            if features.embeddings:
                parameters |= {"embed_weight": features.settings.embed_weight, "model_key": features.embeddings.model}
            return self.find_or_build(parameters, function)

        if rewiring := rule.rewiring:
            return described(lambda: rewiring.function(self.graph(DEFAULT_RULE, features)), **dict(rewiring.parameters))
        if features.embeddings:
            if rule.threshold is not None or rule.expected_similarity:
                raise InputError("Embeddings and given vectors make a graph of neighbours, so no threshold applies.")
            return described(lambda: self._mixed(features, k, rule.mutual), neighbors=k, mutual=rule.mutual)
        vectors, limits = features.unit_vectors, {"mutual": rule.mutual, "threshold": rule.threshold}
        if rule.derives_threshold:
            return self.graph(GraphRule(threshold=threshold_of_vectors(vectors, self._lists(k, exact).duplicate)))
        if rule.expected_similarity:
            return described(
                lambda: self._above_expected(rule), neighbors=rule.neighbors, **limits, expected_similarity=True
            )
        if (threshold := rule.threshold) is not None and rule.neighbors is None and not rule.mutual:
            return described(lambda: build.threshold_graph(self.items, vectors, threshold), **limits, search="exact")
        return described(
            lambda: build.neighbor_graph(self.items, self._lists(k, exact), rule.mutual, rule.threshold),
            neighbors=k,
            **limits,
        )

    @property
    def has_default_lists(self) -> bool:
        return (build.DEFAULT_NEIGHBORS, self._is_exact(self.words)) in self.searched

    def _mixed(self, features: Features, k: int, mutual: bool) -> Graph:
        assert features.embeddings and features.settings.embed_weight
        lists = dense_lists(features.embeddings.points, k, self._lists(k, self._is_exact(features)))
        by_words, by_vectors = self.graph(GraphRule(k, mutual)), build.neighbor_graph(self.items, lists, mutual)
        return build.mixed_graph(by_words, by_vectors, features.settings.embed_weight)

    def _above_expected(self, rule: GraphRule) -> Graph:
        if rule.neighbors or rule.mutual or rule.threshold:
            return above_expected(self.graph(replace(rule, expected_similarity=False)), self.words.unit_vectors)
        return all_above_expected(self.items, self.words.unit_vectors)

    def _lists(self, k: int, exact: bool) -> NeighborLists:
        if (k, exact) not in self.searched:
            build.refuse_too_many_neighbors(self.items.vertex_count, k)
            self.searched[k, exact] = neighbor_lists(self.words.unit_vectors, k, exact)
        return self.searched[k, exact]

    def _is_exact(self, features: Features) -> bool:
        if features.settings.exact is not None:
            return features.settings.exact
        return is_exact_affordable(
            features.corpus.stripped.document_frequency, self.items.vertex_count, bool(features.embeddings)
        )
