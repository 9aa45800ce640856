"""The documents of a collection that are most like new ones, by the collection's own similarity."""

import numpy as np
from scipy import sparse

from graphclust.corpus import Corpus
from graphclust.model.documents import Documents
from graphclust.model.ragged import evenly_spaced
from graphclust.neighbors.dense import nearest_points
from graphclust.neighbors.exact import Neighbors, nearest_neighbors
from graphclust.text.counts import TermCounts
from graphclust.text.known_terms import in_known_terms
from graphclust.text.selection import only_terms
from graphclust.text.structure import PATH_WEIGHTING, mix

_NEIGHBORS_FOR_SIMILARITY = 5
_SAMPLED = 1000
_RAREST_SHARE = 0.01
_SHARE_OF_USUAL = 0.75
_ALWAYS_FAMILIAR = 0.2


def nearest_known(corpus: Corpus, new: Documents, k: int) -> Neighbors:
    """For each vertex of the new documents, its k nearest vertices of the corpus."""
    theirs = corpus.others(new)
    queries = in_known_terms(
        _without_cut_terms(theirs.counts, corpus), corpus.counts, corpus.for_cosines.options["weighting"]
    )
    if weight := corpus.options["structure_weight"]:
        queries = mix(queries, in_known_terms(theirs.path_counts, corpus.path_counts, PATH_WEIGHTING), weight)
    return _search(corpus, queries, k)


def _without_cut_terms(new: TermCounts, corpus: Corpus) -> TermCounts:
    """A term that was cut from the vocabulary is no stranger, so it must not make a text seem unfamiliar."""
    if not corpus.options["vocabulary"]:
        return new
    known = corpus.counts
    is_cut = [term in known.column_of and not known.document_frequency[known.column_of[term]] for term in new.terms]
    return only_terms(new, ~np.array(is_cut, bool))


def similarity(weights: np.ndarray) -> np.ndarray:
    """How like the collection each document is: its mean cosine with its five nearest."""
    return weights[:, :_NEIGHBORS_FOR_SIMILARITY].sum(axis=1, dtype=np.float64) / _NEIGHBORS_FOR_SIMILARITY


def least_familiar(corpus: Corpus) -> float:
    """The similarity below which a document is unlike anything known.

    It is what 99% of the collection's own documents reach with the rest. Two caps keep a small or a repetitive
    collection from taking every ordinary newcomer for a stranger.
    """

    def make() -> float:
        count = corpus.items.vertex_count
        sample = np.linspace(0, count - 1, min(count, _SAMPLED)).astype(np.int64)
        found = _search(corpus, corpus.unit_vectors[sample], _NEIGHBORS_FOR_SIMILARITY + 1)
        own = similarity(found.weight[:, 1:])  # The nearest is the document itself.
        own = own[own > 0]
        if not len(own):
            return 0.0
        return float(min(np.quantile(own, _RAREST_SHARE), _SHARE_OF_USUAL * np.median(own), _ALWAYS_FAMILIAR))

    return corpus.once(make, "least familiar", corpus.for_cosines.settings)


def joined_by_vectors(corpus: Corpus, new: Documents, by_words: Neighbors) -> tuple[Neighbors, np.ndarray]:
    """The neighbours by words and then those by dense vectors, and a mask of the documents that are far by vectors.

    Each list's weights add up to its share of the graph.
    """
    known, theirs, share = corpus.embeddings, corpus.others(new).embeddings, corpus.options["embed_weight"]
    assert known and theirs
    by_vectors = nearest_points(known.points, by_words.index.shape[1], known.centred(theirs.vectors))

    def least() -> float:
        sample = known.points[~known.is_blank][evenly_spaced(int(np.count_nonzero(~known.is_blank)), _SAMPLED)]
        own = similarity(nearest_points(known.points, _NEIGHBORS_FOR_SIMILARITY + 1, sample).weight[:, 1:])
        return float(min(np.quantile(own, _RAREST_SHARE), _SHARE_OF_USUAL * np.median(own)))

    is_far = similarity(by_vectors.weight) <= corpus.once(least, "least familiar vector", corpus.settings)
    weights = [
        part * found.weight / np.maximum(found.weight.sum(axis=1, keepdims=True), 1e-9)
        for part, found in ((1 - share, by_words), (share, by_vectors))
    ]
    return Neighbors(np.hstack([by_words.index, by_vectors.index]), np.hstack(weights)), is_far


def _search(corpus: Corpus, queries: sparse.csr_array, k: int) -> Neighbors:
    """Only the queries' own terms are indexed, which makes a single document quick and changes no score."""
    postings = corpus.once(corpus.unit_vectors.tocsc, "postings", corpus.for_cosines.settings)
    terms = np.unique(queries.indices)
    return nearest_neighbors(postings[:, terms].tocsr(), k, queries=queries[:, terms])
