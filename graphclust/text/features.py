"""The weighting stage: from counts to the vectors that documents are compared by."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from graphclust.model.documents import Documents
from graphclust.runtime import progress
from graphclust.text.boilerplate import own_texts
from graphclust.text.cleaning import CleanedTexts, clean_texts, readable
from graphclust.text.corpus import CorpusCounts
from graphclust.text.counts import TermCounts
from graphclust.text.embeddings import Embeddings, LookUp
from graphclust.text.ignored import counts_without, terms_of
from graphclust.text.selection import selected
from graphclust.text.sentence_model import DEFAULT_MODEL
from graphclust.text.settings import TextSettings
from graphclust.text.stock import StockTexts
from graphclust.text.structure import PATH_WEIGHTING, count_paths, mix
from graphclust.text.tokens import Tokens, tokenize
from graphclust.text.vague import idf_factors
from graphclust.text.weights import weigh


@dataclass(frozen=True, eq=False)
class Features:
    """Every matrix has a row for each vertex."""

    settings: TextSettings
    corpus: CorpusCounts
    counts: TermCounts  # those that vectors and names are made from
    stock: StockTexts | None  # Those that stand apart have no vectors.
    path_counts: TermCounts | None  # of process models, if their structure counts
    word_vectors: sparse.csr_array  # of length 1
    unit_vectors: sparse.csr_array  # the same, with columns for any paths; their dot products are the similarities
    embeddings: Embeddings | None = None  # if they have a part in the graph

    @property
    def parameters(self) -> dict[str, Any]:
        """The settings, with the detected language. How neighbours were searched for is a graph's to tell."""
        return vars(self.settings) | {"language": self.corpus.language, "exact": None}

    @property
    def blank(self) -> np.ndarray:
        """A mask of the vertices that are compared with none: stock texts, and those with no word, path or vector."""
        blank = self.counts.wordless & (self.path_counts.wordless if self.path_counts else True)
        blank = blank & self.embeddings.is_blank if self.embeddings else blank
        return blank | self.stock.apart if self.stock else blank

    def weighted(self, weighting: str) -> sparse.csr_array:
        return term_weights(self.counts, weighting, self.stock)

    def ignored_labels(self) -> set[frozenset[int]]:
        """The sets of terms that no name may consist of."""
        labels = self.settings.ignore_labels or ()
        readings = (terms_of(labels, self.counts.terms, [language]) for language in self.counts.languages)
        return {frozenset(terms) for reading in readings for terms in reading}


def word_features(
    documents: Documents, corpus: CorpusCounts, stock: StockTexts | None, settings: TextSettings
) -> Features:
    """For settings that `for_cosines` gave."""
    counts = selected(usable_counts(corpus, settings), settings.vocabulary, settings.term_selection)
    vectors = term_weights(counts, settings.weighting, stock)
    if not (settings.structure_weight and documents.vertex_structures):
        return Features(settings, corpus, counts, stock, None, vectors, vectors)
    paths = count_paths(documents.vertex_structures)
    mixed = mix(vectors, weigh(paths.matrix, PATH_WEIGHTING), settings.structure_weight)
    return Features(settings, corpus, counts, stock, paths, vectors, mixed)


def reread(cleaned: CleanedTexts, corpus: CorpusCounts, settings: TextSettings) -> Tokens:
    """The tokens of texts that have been counted already, with pauses in place of any boilerplate that is dropped."""
    if settings.drops_boilerplate:
        return corpus.strip(tokenize(cleaned.own, settings.language))
    texts = [f"{own}\n\n{cleaned.aside[at]}" if at in cleaned.aside else own for at, own in enumerate(cleaned.own)]
    return tokenize(texts, settings.language, corpus.stripped.languages)


def usable_counts(corpus: CorpusCounts, settings: TextSettings) -> TermCounts:
    """Less the ignored words and, unless it is kept, the boilerplate."""
    return counts_without(corpus.stripped if settings.drops_boilerplate else corpus.raw(), settings.ignored_texts)


def term_weights(counts: TermCounts, weighting: str, stock: StockTexts | None) -> sparse.csr_array:
    counts = without_stock(counts, stock)
    return weigh(counts.matrix, weighting, counts.idf * idf_factors(counts, weighting))


def without_stock(counts: TermCounts, stock: StockTexts | None) -> TermCounts:
    """With empty rows for the texts that stand apart, which do not count among the documents either."""
    if not (stock and stock.apart.any()):
        return counts
    matrix = sparse.diags_array(~stock.apart, dtype=counts.matrix.dtype) @ counts.matrix
    return replace(counts, matrix=sparse.csr_array(matrix).sorted_indices(), left_out=int(stock.apart.sum()))


def embed(
    documents: Documents, corpus: CorpusCounts, settings: TextSettings, tokens: Callable[[], Tokens], look_up: LookUp
) -> Embeddings | None:
    """The dense vectors that have a part in the graph, if any do. A model reads the texts less boilerplate."""
    if not settings.embed_weight:
        return None
    if documents.vectors is not None:
        return Embeddings(documents.vectors[documents.items.first_row])
    assert settings.model
    texts, affected = documents.vertex_texts, corpus.traits.has_boilerplate
    texts = clean_texts(texts).own if settings.drops_boilerplate else list(map(readable, texts))
    if settings.drops_boilerplate and affected.any():
        texts = own_texts(texts, affected, tokens().words)
    if settings.model == DEFAULT_MODEL and corpus.stripped.languages != ("en",):
        progress.remark("The default model knows only English; for these texts, name a multilingual one.")
    return Embeddings.of_texts(texts, settings.model, look_up)
