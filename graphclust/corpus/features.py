"""The tokens, counts and vectors of a corpus."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from graphclust.corpus.parts import Parts
from graphclust.model.documents import Documents
from graphclust.model.errors import NeedsText
from graphclust.runtime import progress
from graphclust.text.boilerplate import (
    Boilerplate,
    find_boilerplate,
    own_texts,
    without_boilerplate,
)
from graphclust.text.counts import TermCounts, count_terms
from graphclust.text.embeddings import WORDS_ALONE, Embeddings
from graphclust.text.ignored import counted_tokens, counts_without, terms_of
from graphclust.text.selection import selected
from graphclust.text.sentence_model import DEFAULT_MODEL
from graphclust.text.structure import PATH_WEIGHTING, count_paths, mix
from graphclust.text.tokens import Tokens, tokenize
from graphclust.text.vague import idf_factors
from graphclust.text.weights import inverse_document_frequency, weigh


class Features(Parts):
    def others(self, documents: Documents) -> Self:
        """Other documents as this collection would see them: in its language, and stripped of its boilerplate."""
        other = type(self)(documents, self.settings | {"vocabulary": None})
        other._parts["collection"] = self
        return other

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
            if stripped := self._counts_less_boilerplate:
                return replace(stripped, matrix=stripped.matrix + self.boilerplate.removed)
            stored = self.shelf and self.shelf.counts(self.documents.content_key, self.options["language"])
            return stored or count_terms(self.tokens)

        return self.once(make, "raw counts", self.options["language"])

    @property
    def _counts_less_boilerplate(self) -> TermCounts | None:
        """If they are at hand. The raw counts follow from them, and so may be released."""
        return self.made("counts", self.options["language"], [], True)

    @property
    def language(self) -> str:
        return self.once(lambda: self.raw_counts.language, "language", self.options["language"])

    @property
    def boilerplate(self) -> Boilerplate:
        """The passages that many of the texts repeat, and the counts of their terms."""
        collection = self._parts.get("collection")

        def make() -> Boilerplate:
            raw = self.raw_counts
            stored = self.shelf and self.shelf.boilerplate(self.documents.content_key, raw)
            found = stored or (collection.boilerplate if collection else find_boilerplate(self.tokens))
            if stored or not len(found.keys):
                return found
            stripped = self._stripped(found)
            self.release("tokens")
            return replace(found, removed=(raw.matrix - count_terms(stripped).matrix).copy())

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
        collection = self._parts.get("collection", self)
        return self.once(
            lambda: without_boilerplate(self.tokens, found, collection.raw_counts.column_of),
            "own",
            self.options["language"],
        )

    @property
    def counts(self) -> TermCounts:
        """The counts that vectors and names are made from."""
        if self.options["vocabulary"]:
            whole, cut = (
                self.variant(vocabulary=None, weighting=None),
                (self.options["vocabulary"], self.options["term_selection"]),
            )
            return self.once(lambda: selected(whole.counts, *cut), "selected", cut, whole.options)
        ignored, drops = self._ignored_texts, self.drops_boilerplate

        def make() -> TermCounts:
            raw = self.raw_counts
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
        return set(map(frozenset, terms_of(self.options["ignore_labels"] or (), vocabulary, self.language)))

    @property
    def settings(self) -> dict[str, Any]:
        """The options, with what was derived filled in. How neighbours were searched for is a graph's to tell."""
        return self.options | {"language": self.language, "exact": None} if self.has_text else {}

    @property
    def vectors(self) -> sparse.csr_array:
        def make() -> sparse.csr_array:
            counts, weighting = self.counts, self.options["weighting"]
            idf = inverse_document_frequency(counts.matrix) * idf_factors(counts, weighting)
            return weigh(counts.matrix, weighting, idf)

        return self.once(make, "vectors", self.settings)

    @property
    def for_cosines(self) -> Self:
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
    def for_scoring(self) -> Self:
        """The variant on which every run of these documents is scored, so that their scores compare."""
        return self.variant(**{name: None for name in self.options if name not in ("language", "exact")})

    def for_scoring_in(self, encoding: Mapping[str, Any]) -> Self:
        """As `for_scoring`, but with the weighting and the vocabulary of a study's grid point."""
        return self.for_scoring.variant(
            **{name: encoding.get(name) for name in ("weighting", "vocabulary", "term_selection")}
        )
