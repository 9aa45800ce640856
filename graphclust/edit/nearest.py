"""The documents of a collection that are most like new ones, by the collection's own similarity."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from graphclust.cache import ArtifactCache
from graphclust.model.documents import Documents
from graphclust.model.ragged import evenly_spaced
from graphclust.neighbors.dense import nearest_points
from graphclust.neighbors.exact import Neighbors, nearest_neighbors
from graphclust.pipeline import Pipeline
from graphclust.text.cleaning import clean_texts
from graphclust.text.corpus import CorpusCounts, count_corpus
from graphclust.text.counts import TermCounts
from graphclust.text.features import Features, embed, usable_counts, without_stock
from graphclust.text.known_terms import in_known_terms
from graphclust.text.selection import only_terms
from graphclust.text.settings import TextSettings
from graphclust.text.structure import PATH_WEIGHTING, count_paths, mix
from graphclust.text.tokens import Tokens

_NEIGHBORS_FOR_SIMILARITY = 5
_SAMPLED = 1000
# The novelty threshold is the similarity that 99% of the collection's own documents reach with the rest. Two caps
# keep a small or a repetitive collection from taking every ordinary new document for an outlier.
_OUTLIER_SHARE = 0.01
_MAX_SHARE_OF_MEDIAN = 0.75
_MAX_THRESHOLD_OF_WORDS = 0.2


class Voters(NamedTuple):
    """For each vertex of some new documents."""

    neighbors: Neighbors
    similarity: np.ndarray
    unlike: np.ndarray  # whether it is unlike anything known


@dataclass(frozen=True, eq=False)
class NeighborIndex:
    cache: ArtifactCache
    features: Features

    @classmethod
    def of(cls, cache: ArtifactCache, settings: TextSettings) -> "NeighborIndex":
        return cache.memoize((cls, settings), lambda: cls(cache, Pipeline(cache).features(settings)))

    def nearest(self, new: Documents, k: int) -> Neighbors:
        """For each vertex of the new documents, its k nearest by words."""
        return self._search(self._vectors(new, self._count(new)[0]), k)

    def voters(self, new: Documents, k: int) -> Voters:
        counts, tokens = self._count(new)
        stock, voters = self.features.stock, self._by_similarity(new, counts, tokens, k)
        if stock is None:
            return voters
        # A text that stands apart is like only its own kind.
        same = stock.known_vertex(new, counts.stripped, self.features.corpus.stripped)
        rows = np.flatnonzero(same >= 0)
        voters.neighbors.index[rows], voters.neighbors.weight[rows] = same[rows, None], 1
        voters.similarity[rows], voters.unlike[rows] = 1, False
        return voters

    def _by_similarity(self, new: Documents, counts: CorpusCounts, tokens: Tokens, k: int) -> Voters:
        """With dense vectors, their neighbours follow those by words, and each list's weights add up to its share."""
        settings, known = self.features.settings, self.features.embeddings
        by_words = self._search(self._vectors(new, counts), k)
        similarity = _similarity(by_words.weight)
        unlike = (similarity == 0) | (similarity < self._threshold_of_words)
        theirs = embed(new, counts, settings, lambda: tokens, self.cache.embeddings)
        if not (known and theirs and (share := settings.embed_weight)):
            return Voters(by_words, similarity, unlike)
        by_vectors = nearest_points(known.points, by_words.index.shape[1], known.centred(theirs.vectors))
        weights = [
            part * found.weight / np.maximum(found.weight.sum(axis=1, keepdims=True), 1e-9)
            for part, found in ((1 - share, by_words), (share, by_vectors))
        ]
        unlike = (_similarity(by_vectors.weight) <= self._threshold_of_vectors) & (unlike | (share == 1))
        return Voters(Neighbors(np.hstack([by_words.index, by_vectors.index]), np.hstack(weights)), similarity, unlike)

    @cached_property
    def row_of_content(self) -> dict[str, int]:
        documents = self.cache.documents
        return dict(zip(documents.vertex_contents, documents.items.first_row.tolist(), strict=True))

    def _count(self, new: Documents) -> tuple[CorpusCounts, Tokens]:
        """In the collection's language, and with its boilerplate."""
        return count_corpus(clean_texts(new.vertex_texts), self.features.settings.language, self.features.corpus)

    def _vectors(self, new: Documents, corpus: CorpusCounts) -> sparse.csr_array:
        settings, known, known_paths = self.features.settings, self.features.counts, self.features.path_counts
        counts = usable_counts(corpus, settings)
        if settings.vocabulary:  # A term that was cut from it is not unknown, so it must not make a text seem novel.
            columns = map(known.column_of.get, counts.terms)
            counts = only_terms(counts, np.array([at is None or known.document_frequency[at] for at in columns], bool))
        vectors = in_known_terms(counts, self._compared_counts, settings.for_cosines().weighting)
        if not (known_paths and settings.structure_weight):
            return vectors
        paths = in_known_terms(count_paths(new.vertex_structures or ()), known_paths, PATH_WEIGHTING)
        return mix(vectors, paths, settings.structure_weight)

    def _search(self, queries: sparse.csr_array, k: int) -> Neighbors:
        """Only the queries' own terms are indexed, which makes a single document quick and changes no score."""
        terms = np.unique(queries.indices)
        return nearest_neighbors(self._postings[:, terms].tocsr(), k, queries=queries[:, terms])

    @cached_property
    def _compared_counts(self) -> TermCounts:
        return without_stock(self.features.counts, self.features.stock)

    @cached_property
    def _postings(self) -> sparse.csc_array:
        return self.features.unit_vectors.tocsc()

    @cached_property
    def _threshold_of_words(self) -> float:
        vectors = self.features.unit_vectors
        sample = np.linspace(0, vectors.shape[0] - 1, min(vectors.shape[0], _SAMPLED)).astype(np.int64)
        own = _similarity(self._search(vectors[sample], _NEIGHBORS_FOR_SIMILARITY + 1).weight[:, 1:])  # Less itself.
        return min(_novelty_threshold(own[own > 0]), _MAX_THRESHOLD_OF_WORDS) if own.any() else 0.0

    @cached_property
    def _threshold_of_vectors(self) -> float:
        known = self.features.embeddings
        assert known
        sample = known.points[~known.is_blank][evenly_spaced(int(np.count_nonzero(~known.is_blank)), _SAMPLED)]
        found = nearest_points(known.points, _NEIGHBORS_FOR_SIMILARITY + 1, sample)
        return _novelty_threshold(_similarity(found.weight[:, 1:]))


def _similarity(weights: np.ndarray) -> np.ndarray:
    """How like the collection each document is: its mean cosine with its five nearest."""
    return weights[:, :_NEIGHBORS_FOR_SIMILARITY].sum(axis=1, dtype=np.float64) / _NEIGHBORS_FOR_SIMILARITY


def _novelty_threshold(similarities: np.ndarray) -> float:
    return float(min(np.quantile(similarities, _OUTLIER_SHARE), _MAX_SHARE_OF_MEDIAN * np.median(similarities)))
