"""From documents to named, scored clusters: count, weigh, graph, cluster, describe, score.

The Python API, the command line, the dashboard, searches and studies all come through `Pipeline.run`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from graphclust.analysis import Analysis
from graphclust.cache import ArtifactCache
from graphclust.graph.rules import DEFAULT_RULE, GraphBuilder, GraphRule
from graphclust.graph.sparsify import sparsify
from graphclust.measures.representation import Representation
from graphclust.measures.scores import Scores
from graphclust.model.clustering import Clustering
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError, NeedsText
from graphclust.model.graph import Graph
from graphclust.model.hierarchy import Hierarchy, Stability
from graphclust.model.items import Items
from graphclust.model.parameters import resolve
from graphclust.naming.describe import Describer
from graphclust.naming.hubs import described_by_hubs
from graphclust.naming.reader import Reader
from graphclust.runtime import progress
from graphclust.settings import RunSettings
from graphclust.text.cleaning import clean_texts
from graphclust.text.corpus import CorpusCounts, count_corpus
from graphclust.text.features import Features, embed, reread, word_features
from graphclust.text.ignored import counted_tokens
from graphclust.text.settings import TextSettings
from graphclust.text.stock import StockTexts, find_stock_texts
from graphclust.text.tokens import Tokens


@dataclass(frozen=True, eq=False)
class Pipeline:
    """The stages, for one collection.

    Counts, features and graphs go into the cache, which a result keeps. The bulky intermediates below are shared by
    the runs of one pipeline, and are freed with it.
    """

    cache: ArtifactCache
    _tokens: dict[tuple[str | None, bool], Tokens] = field(default_factory=dict)
    _describers: dict[TextSettings, Describer] = field(default_factory=dict)
    _representations: dict[tuple[TextSettings, GraphRule], Representation] = field(default_factory=dict)

    @property
    def documents(self) -> Documents:
        return self.cache.documents

    def run(self, settings: RunSettings, scoring: TextSettings | None = None) -> Analysis:
        """Scores are taken under `scoring`, by default the same for all of a collection's runs."""
        algorithm, text = settings.algorithm, settings.text
        features = self.weigh(self.count(text), text) if self.documents.has_text else None
        if features and features.blank.all():
            found = _nothing_to_cluster(features, self.documents.items)
        else:
            graph = self.graph(text, settings.graph) if "graph" in algorithm.takes else None
            found = self.cluster(settings, features, graph)
        own = self.representation(text, settings.graph) if algorithm.takes == ("graph", "representation") else None
        return self.finish(found, algorithm.name, dict(settings.options), text, scoring, algorithm.uses_labels, own)

    def finish(
        self,
        found: Clustering,
        algorithm: str,
        options: Mapping[str, Any],
        text: TextSettings,
        scoring: TextSettings | None = None,
        uses_labels: bool = False,
        searched: Representation | None = None,
    ) -> Analysis:
        """The last two stages, at which a clustering that was made elsewhere joins in.

        Stability is taken on the graph that the algorithm `searched`, if it did, and else on the scoring graph.
        """
        hierarchy = self.describe(found.hierarchy or Hierarchy((found,)), text)
        scores = self.score(hierarchy.clustering, scoring or text.for_scoring())
        hierarchy = assessed(hierarchy, searched or scores.representation, options.get("seed", 0))

        of_text = self.features(text).parameters if self.documents.has_text else {}
        used = {**options, **(found.graph.parameters if found.graph else {}), **of_text, **found.parameters}
        parameters = {name: value for name, value in used.items() if value is not None}
        origin = (self.cache, self.cache, text, algorithm, options, parameters)
        return Analysis(*origin, found.graph, hierarchy, scores, uses_labels)

    def count(self, settings: TextSettings) -> CorpusCounts:
        def make() -> CorpusCounts:
            with progress.step("Reading words"):
                counts, tokens = count_corpus(clean_texts(self._texts()), settings.language)
            if settings.drops_boilerplate:
                self._tokens[settings.language, True] = tokens
            return counts

        return self.cache.counts(settings.language, make)

    def weigh(self, counts: CorpusCounts, settings: TextSettings) -> Features:
        """Settings that give the same cosines share their vectors."""

        def make() -> Features:
            if settings == settings.for_cosines():
                stock = (
                    self.stock_texts(counts) if settings.drops_boilerplate and self.documents.vectors is None else None
                )
                return word_features(self.documents, counts, stock, settings)
            words = self.weigh(counts, settings.for_cosines())
            dense = embed(self.documents, counts, settings, partial(self.tokens, settings), self.cache.embeddings)
            return replace(
                words, settings=settings, embeddings=dense and dense.without(words.stock.apart if words.stock else None)
            )

        return self.cache.memoize((Features, settings), make)

    def graph(self, settings: TextSettings, rule: GraphRule = DEFAULT_RULE) -> Graph:
        def of_texts() -> Graph:
            words = self.features(settings.for_cosines())
            builder = GraphBuilder(self.documents.items, words, self.cache.graph_with)
            graph = builder.graph(rule, self.features(settings))
            if builder.has_default_lists and words.settings == settings.for_scoring():
                builder.graph(DEFAULT_RULE)  # The scores will need it, and its neighbours are at hand now.
            return rebuildable(graph, self.documents, settings)

        given, limits = self.documents.graph, {"neighbors": rule.neighbors, "threshold": rule.threshold}
        if given is None or rule.expected_similarity:
            return self.cache.memoize((Graph, settings, rule), of_texts)
        if rule.neighbors is None and rule.threshold is None:
            return given
        thinned = partial(sparsify, given, rule.neighbors, rule.mutual, rule.threshold)
        return self.cache.graph_with(limits | {"mutual": rule.mutual}, thinned)

    def cluster(self, settings: RunSettings, features: Features | None, graph: Graph | None) -> Clustering:
        algorithm = settings.algorithm
        inputs = {
            "graph": lambda: graph,
            "representation": lambda: self.representation(settings.text, settings.graph),
            "tokens": lambda: self._describer(settings.text, with_tokens=True).tokens,
        }
        arguments = [inputs[name]() for name in algorithm.takes]
        with progress.step(f"Clustering with {algorithm.name}"):
            found = algorithm.function(*arguments, **resolve(algorithm.parameters, dict(settings.options)))
        if not (features and features.blank.any()):
            return found
        hierarchy = (found.hierarchy or Hierarchy((found,))).map(lambda _, level: level.without(features.blank))
        if features.stock and "k" not in dict(settings.options):
            hierarchy = hierarchy.map(partial(_with_floods, features.stock))
        return replace(hierarchy.clustering, parameters=found.parameters, graph=found.graph, hierarchy=hierarchy)

    def describe(self, hierarchy: Hierarchy, settings: TextSettings) -> Hierarchy:
        """Names, keywords and representatives at every level. A name that a cluster already has is kept."""
        with progress.step("Naming clusters"):
            if graph := self.documents.graph:
                return hierarchy.map(lambda _, level: described_by_hubs(level, graph))
            lacks_names = any(level.descriptions is None for level in hierarchy.levels)
            describer = self._describer(settings, lacks_names)
            embeddings = self.features(settings).embeddings if lacks_names and settings.model else None
            reader = Reader(embeddings, settings.model) if embeddings and settings.model else None

            def described(at: int, level: Clustering) -> Clustering:
                coarser = hierarchy.levels[at - 1] if at > hierarchy.themes else None
                # A model is slow, so it reads only the levels that are shown, and only once a name is asked for.
                is_shown = at in (hierarchy.themes, hierarchy.topics, hierarchy.chosen)
                defer = at != hierarchy.chosen or reader is not None
                return describer.described(level, defer, coarser, reader if is_shown else None)

            return hierarchy.map(described)

    def score(self, clustering: Clustering, settings: TextSettings) -> Scores:
        """Each measure is computed when it is first read."""
        return Scores(self.representation(settings), clustering)

    def features(self, settings: TextSettings) -> Features:
        """The first two stages together."""
        return self.weigh(self.count(settings), settings)

    def tokens(self, settings: TextSettings) -> Tokens:
        """The words in their order, with pauses in place of any boilerplate that is dropped."""
        counts, key = self.count(settings), (settings.language, settings.drops_boilerplate)
        if key not in self._tokens:
            with progress.step("Reading words"):
                self._tokens[key] = reread(clean_texts(self._texts()), counts, settings)
        return self._tokens[key]

    def representation(self, settings: TextSettings, rule: GraphRule = DEFAULT_RULE) -> Representation:
        # Not through this pipeline, whose intermediates the scores would then keep alive.
        features, graph = partial(_features, self.cache, settings), partial(_graph, self.cache, settings, rule)
        made = Representation(self.documents, settings, features, graph)
        return self._representations.setdefault((settings, rule), made)

    def fork(self, *, detached: bool = False) -> "Pipeline":
        """A pipeline with the tokens and the artefacts so far. What it makes is freed with it."""
        return Pipeline(self.cache.fork(detached=detached), dict(self._tokens))

    def stock_texts(self, counts: CorpusCounts) -> StockTexts:
        return self.cache.memoize((StockTexts, counts), lambda: find_stock_texts(self.documents, counts.stripped))

    def _texts(self) -> list[str]:
        if not self.documents.has_text:
            raise NeedsText("This needs the documents' words, and the input is only a graph.")
        return self.documents.vertex_texts

    def _describer(self, settings: TextSettings, with_tokens: bool) -> Describer:
        words = self.features(settings.for_cosines())
        features = replace(words, settings=settings)
        if not with_tokens:
            return self._describers.get(settings) or Describer(features, None)
        if settings not in self._describers:
            self._describers[settings] = Describer(features, counted_tokens(self.tokens(settings), words.counts))
        return self._describers[settings]


def assessed(hierarchy: Hierarchy, representation: Representation, seed: int) -> Hierarchy:
    """With stabilities, which are worked out when they are first read."""
    stabilities = (Stability(partial(representation.stability, level, seed)) for level in hierarchy.levels)
    return replace(hierarchy, stabilities=tuple(stabilities))


def rebuildable(graph: Graph, documents: Documents, settings: TextSettings) -> Graph:
    """A graph of texts, able to find the pairs that it lacks. It holds on to nothing but the documents."""
    if not documents.has_text or settings.embed_weight:
        return graph
    return replace(graph, at_threshold=partial(_threshold_graph, documents, settings))


def _nothing_to_cluster(features: Features, items: Items) -> Clustering:
    """Search results that say nothing but the query are no mistake; there is just nothing to group them by."""
    if features.corpus.raw().wordless.all():
        raise InputError("No document has a usable word: they are empty, or hold only stop words and numbers.")
    return Clustering.from_labels(items, np.full(items.vertex_count, -1))


def _with_floods(stock: StockTexts, level: int, found: Clustering) -> Clustering:
    """With a cluster for each flood, unless the algorithm names its own clusters."""
    row = np.flatnonzero(stock.flood[found.items.vertex] >= 0)
    if not len(row) or found.descriptions is not None:
        return found
    cluster = np.append(found.cluster, found.cluster_count + stock.flood[found.items.vertex[row]])
    return Clustering.from_rows(
        found.items, np.append(found.row, row), cluster, np.append(found.strength, np.ones(len(row)))
    )


def _features(cache: ArtifactCache, settings: TextSettings) -> Features:
    return Pipeline(cache).features(settings)


def _graph(cache: ArtifactCache, settings: TextSettings, rule: GraphRule) -> Graph:
    return Pipeline(cache).graph(settings, rule)


def _threshold_graph(documents: Documents, settings: TextSettings, threshold: float | None) -> Graph:
    rule = GraphRule(threshold=threshold, derives_threshold=threshold is None)
    return _graph(ArtifactCache(documents), settings, rule)
