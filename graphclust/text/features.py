"""The weighting stage: from counts to the vectors that documents are compared by."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from graphclust.model.documents import Documents
from graphclust.runtime import progress
from graphclust.text.boilerplate import own_texts
from graphclust.text.corpus import CorpusCounts
from graphclust.text.counts import TermCounts
from graphclust.text.embeddings import Embeddings, LookUp
from graphclust.text.ignored import counts_without, terms_of
from graphclust.text.selection import selected
from graphclust.text.sentence_model import DEFAULT_MODEL
from graphclust.text.settings import TextSettings
from graphclust.text.structure import PATH_WEIGHTING, count_paths, mix
from graphclust.text.tokens import Tokens
from graphclust.text.vague import idf_factors
from graphclust.text.weights import inverse_document_frequency, weigh


@dataclass(frozen=True, eq=False)
class Features:
    """Every matrix has a row for each vertex."""

    settings: TextSettings
    corpus: CorpusCounts
    counts: TermCounts  # those that vectors and names are made from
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
        """A mask of the vertices with nothing to compare them by: no usable word, and no structure or vector."""
        blank = self.counts.wordless & (self.path_counts.wordless if self.path_counts else True)
        return blank & self.embeddings.is_blank if self.embeddings else blank

    def ignored_labels(self) -> set[frozenset[int]]:
        """The sets of terms that no name may consist of."""
        labels = self.settings.ignore_labels or ()
        return set(map(frozenset, terms_of(labels, self.counts.terms, self.corpus.language)))


def word_features(documents: Documents, corpus: CorpusCounts, settings: TextSettings) -> Features:
    """For settings that `for_cosines` gave."""
    counts = selected(usable_counts(corpus, settings), settings.vocabulary, settings.term_selection)
    vectors = term_weights(counts, settings.weighting)
    if not (settings.structure_weight and documents.vertex_structures):
        return Features(settings, corpus, counts, None, vectors, vectors)
    paths = count_paths(documents.vertex_structures)
    mixed = mix(vectors, weigh(paths.matrix, PATH_WEIGHTING), settings.structure_weight)
    return Features(settings, corpus, counts, paths, vectors, mixed)


def usable_counts(corpus: CorpusCounts, settings: TextSettings) -> TermCounts:
    """Less the ignored words and, unless it is kept, the boilerplate."""
    return counts_without(corpus.stripped if settings.drops_boilerplate else corpus.raw(), settings.ignored_texts)


def term_weights(counts: TermCounts, weighting: str) -> sparse.csr_array:
    return weigh(counts.matrix, weighting, inverse_document_frequency(counts.matrix) * idf_factors(counts, weighting))


def embed(
    documents: Documents, corpus: CorpusCounts, settings: TextSettings, tokens: Callable[[], Tokens], look_up: LookUp
) -> Embeddings | None:
    """The dense vectors that have a part in the graph, if any do. A model reads the texts less boilerplate."""
    if not settings.embed_weight:
        return None
    if documents.vectors is not None:
        return Embeddings(documents.vectors[documents.items.first_row])
    assert settings.model
    texts, affected = documents.vertex_texts, corpus.boilerplate.affected
    if settings.drops_boilerplate and len(affected):
        texts = own_texts(texts, affected, tokens().words)
    if settings.model == DEFAULT_MODEL and corpus.language != "en":
        progress.remark("The default model knows only English; for these texts, name a multilingual one.")
    return Embeddings.of_texts(texts, settings.model, look_up)
