"""The graphs of a corpus."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from graphclust.corpus.features import Features
from graphclust.graph import build
from graphclust.graph.expected_similarity import above_expected, all_above_expected
from graphclust.graph.sparsify import sparsify
from graphclust.graph.thresholds import threshold_of_vectors
from graphclust.model.errors import InputError
from graphclust.model.graph import Graph
from graphclust.model.keys import key_of
from graphclust.neighbors.approximate import is_exact_affordable
from graphclust.neighbors.dense import dense_lists, mixed
from graphclust.neighbors.near_duplicates import NeighborLists, neighbor_lists
from graphclust.text.counts import COUNTS_VERSION


class Corpus(Features):
    """What an algorithm or a measure works from. Every matrix here has one row for each vertex."""

    def neighbor_lists(self, k: int = build.DEFAULT_NEIGHBORS) -> NeighborLists:
        build.refuse_too_many_neighbors(self.items.vertex_count, k)
        exact = self.searches_exactly
        if self._counts_less_boilerplate:
            self.release("raw counts")
        return self.once(
            lambda: neighbor_lists(self.unit_vectors, k, exact), "lists", k, exact, self.for_cosines.settings
        )

    @property
    def searches_exactly(self) -> bool:
        if self.options["exact"] is not None:
            return self.options["exact"]
        count, has_points = self.items.vertex_count, bool(self.options["embed_weight"])
        return self.once(
            lambda: is_exact_affordable(self.raw_counts.document_frequency, count, has_points), "exact", has_points
        )

    def graph(
        self,
        neighbors: int | None = None,
        mutual: bool = False,
        threshold: float | None = None,
        expected_similarity: bool = False,
    ) -> Graph:
        """With no arguments, the default graph."""
        if self.options["embed_weight"]:
            if threshold is not None or expected_similarity:
                raise InputError("Embeddings and given vectors make a graph of neighbours, so no threshold applies.")
            return self._mixed_graph(neighbors or build.DEFAULT_NEIGHBORS, mutual)
        if expected_similarity:
            return self._graph_above_expected(neighbors=neighbors, mutual=mutual, threshold=threshold)
        if given := self.documents.graph:
            rule = {"neighbors": neighbors, "mutual": mutual, "threshold": threshold}
            if neighbors is None and threshold is None:
                return given
            return self.graph_by(rule, lambda: sparsify(given, neighbors, mutual, threshold))
        if threshold is not None and neighbors is None and not mutual:
            return self.graph_by(
                {"threshold": threshold, "search": "exact"},
                lambda: build.threshold_graph(self.items, self.unit_vectors, threshold),
            )
        k = neighbors or build.DEFAULT_NEIGHBORS
        return self.graph_by(
            {"neighbors": k, "mutual": mutual, "threshold": threshold},
            lambda: build.neighbor_graph(self.items, self.neighbor_lists(k), mutual, threshold),
        )

    def graph_at(self, threshold: float | None) -> Graph:
        """Every pair that reaches the threshold, which is derived if None."""
        if threshold is None:
            vectors, followers = self.unit_vectors, self.neighbor_lists().follower
            threshold = self.once(lambda: threshold_of_vectors(vectors, followers), "level", self.for_cosines.settings)
        return self.graph(threshold=threshold)

    def _mixed_graph(self, k: int, mutual: bool) -> Graph:
        def make() -> Graph:
            assert self.embeddings
            lists = dense_lists(self.embeddings.points, k, self.neighbor_lists(k))
            words, dense = self.for_cosines.graph(k, mutual), build.neighbor_graph(self.items, lists, mutual)
            return mixed(words, dense, self.options["embed_weight"])

        return self.graph_by({"neighbors": k, "mutual": mutual}, make)

    def _graph_above_expected(self, **rule: Any) -> Graph:
        def make() -> Graph:
            vectors = self.unit_vectors
            return (
                above_expected(self.graph(**rule), vectors)
                if any(rule.values())
                else all_above_expected(self.items, vectors)
            )

        return self.graph_by(rule | {"expected_similarity": True}, make)

    def rebuildable(self, graph: Graph) -> Graph:
        """A graph of these texts, able to find the pairs that it lacks. It holds on to nothing but the documents."""
        if not self.has_text or self.options["embed_weight"]:
            return graph
        return replace(graph, at_threshold=Corpus(self.documents, self.options).graph_at)

    def graph_by(self, rule: Mapping[str, Any], make: Callable[[], Graph]) -> Graph:
        """The graph that `rule` describes in full: from memory, else from the shelf, else made now."""
        search = {"search": "exact" if self.searches_exactly else "approximate"} if self.has_text else {}
        given = self.for_cosines.settings | search | dict(rule)
        if self.embeddings:
            given |= {"embed_weight": self.options["embed_weight"], "model_key": self.embeddings.model}
        parameters = {name: value for name, value in given.items() if value is not None and value is not False}

        def find_or_make() -> Graph:
            key = key_of(self.documents.content_key, parameters, COUNTS_VERSION, build.GRAPH_VERSION)
            stored = self.shelf and self.shelf.graph(key, self.items)
            graph = stored or make()  # It may name parameters of its own, which it derived.
            return self.rebuildable(replace(graph, parameters={**graph.parameters, **parameters}, key=key))

        return self.once(find_or_make, "graph", sorted(parameters.items()))
