"""Documents together with what the stages derive from them, each part made once and only when asked for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol, TypeVar

import numpy as np
from scipy import sparse

from graphclust.core import progress
from graphclust.core.clustering import Clustering
from graphclust.core.coerce import from_row_labels
from graphclust.core.documents import Documents
from graphclust.core.errors import InputError, NeedsText
from graphclust.core.items import Items
from graphclust.core.keys import key_of
from graphclust.core.parameters import Parameter, resolve
from graphclust.features.boilerplate import (
    KEEP_BOILERPLATE,
    Boilerplate,
    find_boilerplate,
    own_texts,
    without_boilerplate,
)
from graphclust.features.counts import COUNTS_VERSION, TermCounts, count_terms
from graphclust.features.embeddings import EMBEDDING_OPTIONS, WORDS_ALONE, Embeddings, embedding_options
from graphclust.features.ignored import IGNORING_OPTIONS, counted_tokens, counts_without, terms_of
from graphclust.features.language import language_code
from graphclust.features.selection import TERM_SELECTION, VOCABULARY, selected, selection_options
from graphclust.features.sentence_model import DEFAULT_MODEL
from graphclust.features.structure import DEFAULT_STRUCTURE_WEIGHT, PATH_WEIGHTING, STRUCTURE_WEIGHT, count_paths, mix
from graphclust.features.tokens import Tokens, tokenize
from graphclust.features.vague import idf_factors
from graphclust.features.weights import DEFAULT_WEIGHTING, WEIGHTINGS, inverse_document_frequency, weigh
from graphclust.graph import build
from graphclust.graph.approximate import EXACT, is_exact_affordable
from graphclust.graph.dense import dense_lists, mixed
from graphclust.graph.expected_similarity import above_expected, all_above_expected
from graphclust.graph.graph import Graph
from graphclust.graph.near_copies import NeighborLists, neighbor_lists
from graphclust.graph.sparsify import sparsify
from graphclust.graph.thresholds import threshold_of_vectors

Part = TypeVar("Part")

_MOST_VERTICES_TO_KEEP_ALL = 200_000

TEXT_OPTIONS = (
    Parameter("language", str, "Language of the stop words and stems, such as en or es; detected if not given."),
    Parameter("weighting", str, "SMART code of the term weights.", default=DEFAULT_WEIGHTING, choices=WEIGHTINGS),
    VOCABULARY,
    TERM_SELECTION,
    *IGNORING_OPTIONS,
    KEEP_BOILERPLATE,
    *EMBEDDING_OPTIONS,
    STRUCTURE_WEIGHT,
    EXACT,
)


class Shelf(Protocol):
    """Where earlier work may be found. A database is one."""

    def counts(self, content_key: str, language: str | None) -> TermCounts | None: ...

    def boilerplate(self, content_key: str, counts: TermCounts) -> Boilerplate | None: ...

    def embeddings(self, model: str, text_keys: Sequence[str]) -> dict[str, np.ndarray]: ...

    def graph(self, key: str, items: Items) -> Graph | None: ...


class Corpus:
    """What an algorithm or a measure works from. Every matrix here has one row for each vertex."""

    def __init__(self, documents: Documents, options: Mapping[str, Any] | None = None, shelf: Shelf | None = None):
        self.documents = documents
        self.options = resolve(TEXT_OPTIONS, options or {})
        if self.options["language"] is not None:
            self.options["language"] = language_code(self.options["language"])
        if documents.structures is None:
            self.options["structure_weight"] = None
        elif self.options["structure_weight"] is None:
            self.options["structure_weight"] = DEFAULT_STRUCTURE_WEIGHT
        self.options |= selection_options(self.options["vocabulary"], self.options["term_selection"])
        self.options |= embedding_options(self.options, documents.vectors is not None)
        self.shelf = shelf
        self._parts: dict[str, Any] = {}

    def variant(self, **options: Any) -> "Corpus":
        """The same documents under other options (None for a default). The two share all that they can."""
        other = Corpus(self.documents, self.options | options, self.shelf)
        other._parts = self._parts
        return other

    def apart(self, shelf: Shelf | None) -> "Corpus":
        """The same with what is made so far. What it makes from now on is its own, and is freed with it."""
        other = Corpus(self.documents, self.options, shelf)
        other._parts = dict(self._parts)
        return other

    def others(self, documents: Documents) -> "Corpus":
        """Other documents as this collection would see them: in its language, and stripped of its boilerplate."""
        other = Corpus(documents, self.settings | {"vocabulary": None})
        other._parts["collection"] = self
        return other

    def once(self, make: Callable[[], Part], *depends_on: Any) -> Part:
        """What `make` returns, made at most once for the same `depends_on` among all variants."""
        key = repr(depends_on)
        if key not in self._parts:
            self._parts[key] = make()
        return self._parts[key]

    def release(self, *kinds: str) -> None:
        """In a large collection, free the parts whose `depends_on` starts with one of these. They can be made again."""
        if self.items.vertex_count > _MOST_VERTICES_TO_KEEP_ALL:
            for key in [key for key in self._parts if key.startswith(tuple(f"({kind!r}" for kind in kinds))]:
                del self._parts[key]

    @property
    def items(self) -> Items:
        return self.documents.items

    @property
    def has_text(self) -> bool:
        """False for a collection that is only a graph. Asking it for words or vectors raises NeedsText."""
        return self.documents.graph is None

    @property
    def classes(self) -> Clustering | None:
        """The reference classes. They are for scoring: no stage that leads to a clustering may read them."""
        classes = self.documents.classes
        if classes is None or not any(classes):
            return None
        return self.once(lambda: from_row_labels(classes, self.items), "classes")

    @property
    def tokens(self) -> Tokens:
        def make() -> Tokens:
            if not self.has_text:
                raise NeedsText("This needs the documents' words, and the input is only a graph.")
            with progress.step("Reading words"):
                return tokenize(self.documents.vertex_texts, self.options["language"])

        return self.once(make, "tokens", self.options["language"])

    @property
    def raw_counts(self) -> TermCounts:
        """The counts that a database stores."""

        def make() -> TermCounts:
            stored = self.shelf and self.shelf.counts(self.documents.content_key, self.options["language"])
            return stored or count_terms(self.tokens)

        return self.once(make, "raw counts", self.options["language"])

    @property
    def boilerplate(self) -> Boilerplate:
        """The passages that many of the texts repeat, and the counts of their terms."""
        collection = self._parts.get("collection")

        def make() -> Boilerplate:
            stored = self.shelf and self.shelf.boilerplate(self.documents.content_key, self.raw_counts)
            found = stored or (collection.boilerplate if collection else find_boilerplate(self.tokens))
            if stored or not len(found.keys):
                return found
            stripped = self._stripped(found)
            self.release("tokens")
            return replace(found, removed=self.raw_counts.matrix - count_terms(stripped).matrix)

        return self.once(make, "boilerplate", self.options["language"])

    @property
    def drops_boilerplate(self) -> bool:
        """Process models keep theirs: the tasks that they share are what makes them alike."""
        kept = self.options["keep_boilerplate"] or self.documents.structures is not None
        return not kept and self.boilerplate.removed is not None

    @property
    def own_tokens(self) -> Tokens:
        """The tokens, with pauses in place of boilerplate."""
        return self._stripped(self.boilerplate) if self.drops_boilerplate else self.tokens

    def _stripped(self, found: Boilerplate) -> Tokens:
        vocabulary = self._parts.get("collection", self).raw_counts.column_of
        return self.once(lambda: without_boilerplate(self.tokens, found, vocabulary), "own", self.options["language"])

    @property
    def counts(self) -> TermCounts:
        """The counts that vectors and names are made from."""
        if self.options["vocabulary"]:
            whole, cut = (
                self.variant(vocabulary=None, weighting=None),
                (self.options["vocabulary"], self.options["term_selection"]),
            )
            return self.once(lambda: selected(whole.counts, *cut), "selected", cut, whole.options)
        raw, ignored, drops = self.raw_counts, self._ignored_texts, self.drops_boilerplate

        def make() -> TermCounts:
            return counts_without(replace(raw, matrix=raw.matrix - self.boilerplate.removed) if drops else raw, ignored)

        return self.once(make, "counts", self.options["language"], ignored, drops)

    @property
    def label_tokens(self) -> Tokens:
        """The tokens that names are made from. Their terms are the columns of `counts`."""
        return self.once(lambda: counted_tokens(self.own_tokens, self.counts), "label tokens", self.options)

    @property
    def _ignored_texts(self) -> list[str]:
        return [text for text in (self.options["query"], *(self.options["ignore_words"] or ())) if text]

    def ignored_labels(self, vocabulary: list[str]) -> set[frozenset[int]]:
        """The sets of terms that no name may consist of."""
        return set(map(frozenset, terms_of(self.options["ignore_labels"] or (), vocabulary, self.raw_counts.language)))

    @property
    def settings(self) -> dict[str, Any]:
        """The options, with what was derived filled in. How neighbours were searched for is a graph's to tell."""
        return self.options | {"language": self.raw_counts.language, "exact": None} if self.has_text else {}

    @property
    def vectors(self) -> sparse.csr_array:
        def make() -> sparse.csr_array:
            counts, weighting = self.counts, self.options["weighting"]
            idf = inverse_document_frequency(counts.matrix) * idf_factors(counts, weighting)
            return weigh(counts.matrix, weighting, idf)

        return self.once(make, "vectors", self.settings)

    @property
    def for_cosines(self) -> "Corpus":
        """Scaling a row changes no cosine, so the 20 SMART weightings come down to 8."""
        weighting = self.options["weighting"][:2].replace("m", "n") + "c"
        return self.variant(weighting=weighting, ignore_labels=None, **WORDS_ALONE)

    @property
    def unit_vectors(self) -> sparse.csr_array:
        """Their dot products are the similarities. Process models have columns for paths after those for terms."""
        text, weight = self.for_cosines.vectors, self.options["structure_weight"]
        if not weight:
            return text
        return self.once(
            lambda: mix(text, weigh(self.path_counts.matrix, PATH_WEIGHTING), weight), "mix", self.for_cosines.settings
        )

    @property
    def path_counts(self) -> TermCounts:
        """Empty rows, except for process models."""
        return self.once(
            lambda: count_paths(self.documents.vertex_structures or [""] * self.items.vertex_count), "paths"
        )

    @property
    def embeddings(self) -> Embeddings | None:
        """The dense vectors that have a part in the graph, if any do. A model reads the texts less boilerplate."""
        model, given = self.options["model"], self.documents.vectors
        if not self.options["embed_weight"]:
            return None
        if given is not None:
            return self.once(lambda: Embeddings(given[self.items.first_row]), "given vectors")

        def make() -> Embeddings:
            texts, shelf = self.documents.vertex_texts, self._parts.get("collection", self).shelf
            texts = own_texts(texts, self.tokens, self.own_tokens) if self.drops_boilerplate else texts
            if model == DEFAULT_MODEL and self.raw_counts.language != "en":
                progress.remark("The default model knows only English; for these texts, name a multilingual one.")
            return Embeddings.of_texts(texts, model, shelf.embeddings if shelf else None)

        return self.once(make, "embeddings", model, self.options["language"], self.drops_boilerplate)

    @property
    def blank(self) -> np.ndarray:
        """A mask of the vertices with nothing to compare them by: no usable word, and no structure or vector."""
        blank = self.counts.wordless & (self.path_counts.wordless if self.options["structure_weight"] else True)
        return blank & self.embeddings.is_blank if self.embeddings else blank

    @property
    def for_scoring(self) -> "Corpus":
        """The variant on which every run of these documents is scored, so that their scores compare."""
        return self.variant(**{name: None for name in self.options if name not in ("language", "exact")})

    def for_scoring_in(self, encoding: Mapping[str, Any]) -> "Corpus":
        """As `for_scoring`, but with the weighting and the vocabulary of a study's grid point."""
        return self.for_scoring.variant(
            **{name: encoding.get(name) for name in ("weighting", "vocabulary", "term_selection")}
        )

    def neighbor_lists(self, k: int = build.DEFAULT_NEIGHBORS) -> NeighborLists:
        build.refuse_too_many_neighbors(self.items.vertex_count, k)
        exact = self.searches_exactly
        return self.once(
            lambda: neighbor_lists(self.unit_vectors, k, exact), "lists", k, exact, self.for_cosines.settings
        )

    @property
    def searches_exactly(self) -> bool:
        if self.options["exact"] is not None:
            return self.options["exact"]
        frequency, count = self.raw_counts.document_frequency, self.items.vertex_count
        return self.once(
            lambda: is_exact_affordable(frequency, count, bool(self.options["embed_weight"])),
            "exact",
            self.options["embed_weight"],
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
