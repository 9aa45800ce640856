"""Lingo (Osiński, Stefanowski and Weiss, 2004)."""

import numpy as np
from scipy import sparse

from graphclust.algorithms import algorithm
from graphclust.algorithms.labelling import MAX_CLUSTERS, MIN_DOCUMENTS, VAGUE_WEIGHT
from graphclust.measures.representation import Representation
from graphclust.model.clustering import Clustering, Description
from graphclust.model.parameters import Parameter
from graphclust.runtime.blas import one_blas_thread
from graphclust.text.repeats import Repeats, find_repeats
from graphclust.text.tokens import Tokens
from graphclust.text.vague import vague_terms
from graphclust.text.weights import inverse_document_frequency, unit_length, weigh

CONCEPT_SHARE = Parameter(
    "concept_share", float, "How much of the term matrix's norm the concepts must keep.", minimum=0, maximum=1
)
LABEL_SIMILARITY = Parameter(
    "label_similarity", float, "Of two labels with a cosine above this, the weaker goes.", minimum=0, maximum=1
)
MIN_MATCH = Parameter("min_match", float, "The cosine with a label at which a text joins it.", minimum=0, maximum=1)

_MAX_LABEL_WORDS = 8
_MAX_PHRASES = 50_000  # The commonest; this bounds memory.
_MAX_FOR_FULL_DECOMPOSITION = 400
_CONCEPTS_PER_CLUSTER = 2  # at most; several concepts may come down to one label
_DECIMALS = 6  # Weights are float32, so closer values are ties.


@algorithm(
    "lingo",
    MAX_CLUSTERS,
    CONCEPT_SHARE,
    LABEL_SIMILARITY,
    MIN_MATCH,
    VAGUE_WEIGHT,
    MIN_DOCUMENTS,
    takes=("representation", "tokens"),
)
def lingo(
    collection: Representation,
    tokens: Tokens,
    *,
    max_clusters: int = 30,
    concept_share: float = 0.9,
    label_similarity: float = 0.3,
    min_match: float = 0.1,
    vague_weight: float = 0.1,
    min_documents: int | None = None,
) -> Clustering:
    """Overlapping clusters around the phrases that best express the texts' main concepts.

    The concepts are the leading singular vectors of the term matrix. Each takes the nearest frequent phrase or term
    as its label, and each label takes the texts that match it. A cluster's score is its label's times its size.
    """
    if min_documents is None:
        min_documents = max(collection.items.vertex_count // 500, 3 if collection.items.vertex_count >= 50 else 2)
    features = collection.features()
    counts = features.counts
    frequent = counts.document_frequency >= min_documents
    terms = np.flatnonzero(frequent)
    emphasis = np.where(vague_terms(counts, frequent), vague_weight, 1)[terms]
    idf = inverse_document_frequency(counts.matrix)[terms]

    def unit_vectors(term_counts: sparse.csr_array) -> sparse.csr_array:
        vectors = weigh(term_counts[:, terms], features.settings.weighting[:2] + "n", idf)
        vectors.data *= emphasis[vectors.indices]
        vectors.eliminate_zeros()
        return unit_length(vectors).astype(np.float64)

    texts = unit_vectors(counts.matrix)
    repeats = find_repeats(tokens)
    single, phrases, wording = _candidates(repeats, frequent, min_documents, features.ignored_labels())
    candidates = unit_vectors(wording)
    if not texts.nnz or not candidates.nnz:
        return Clustering.from_labels(collection.items, np.full(collection.items.vertex_count, -1))

    with one_blas_thread():
        basis = concepts(texts, concept_share, _CONCEPTS_PER_CLUSTER * max_clusters)
    projections = np.abs(candidates @ basis).round(_DECIMALS)
    strongest_first = np.argsort(-projections.max(axis=0), kind="stable")
    labels, scores = projections.argmax(axis=0)[strongest_first], projections.max(axis=0)[strongest_first]
    label_vectors = candidates[labels]
    distinct = _distinct((label_vectors @ label_vectors.T).toarray().round(_DECIMALS), label_similarity)

    matches = (texts @ label_vectors.T).tocoo()
    joined = (matches.data.round(_DECIMALS) >= min_match) & distinct[matches.col]
    sizes = np.bincount(matches.col[joined], minlength=len(labels))
    worth = np.where(sizes > 1, scores * sizes, 0)
    worth[np.argsort(-worth, kind="stable")[max_clusters:]] = 0
    joined &= worth[matches.col] > 0
    vertex, cluster = matches.row[joined], matches.col[joined]
    scores *= np.bincount(cluster, collection.items.copies[vertex], len(labels))
    phrase_names = iter(repeats.labels(phrases[labels[labels >= len(single)] - len(single)]))
    term_names = iter(repeats.term_labels(single[labels[labels < len(single)]]))
    names = [next(term_names if label < len(single) else phrase_names) for label in labels]
    return Clustering.from_vertices(
        collection.items,
        vertex,
        cluster,
        np.minimum(matches.data[joined], 1),
        descriptions=[Description(name, score=float(score)) for name, score in zip(names, scores, strict=True)],
        parameters={"concepts": len(labels), "min_documents": min_documents},
    )


def concepts(texts: sparse.csr_array, share: float, most: int) -> np.ndarray:
    """The fewest leading singular vectors, as columns over the terms, that keep `share` of the matrix's norm."""
    by_text = texts.shape[0] < texts.shape[1]
    short_side = texts if by_text else texts.T.tocsr()
    size = short_side.shape[0]
    if size <= max(_MAX_FOR_FULL_DECOMPOSITION, 2 * most):
        squares, vectors = np.linalg.eigh((short_side @ short_side.T).toarray())
    else:
        from scipy.sparse.linalg import aslinearoperator, eigsh

        gram = aslinearoperator(short_side) @ aslinearoperator(short_side.T)
        squares, vectors = eigsh(gram, most, v0=np.random.default_rng(0).random(size))
    order = np.argsort(-squares, kind="stable")[:most]
    kept_share = np.sqrt(squares[order].cumsum() / np.square(texts.data).sum()).round(_DECIMALS)
    order = order[: np.count_nonzero(kept_share < share) + 1]
    return texts.T @ (vectors[:, order] / np.sqrt(squares[order])) if by_text else vectors[:, order]


def _candidates(
    repeats: Repeats, frequent: np.ndarray, min_documents: int, ignored: set[frozenset[int]]
) -> tuple[np.ndarray, np.ndarray, sparse.csr_array]:
    """The terms and the phrases that may be labels, and a row of term counts for each, the terms first."""
    single = np.array([term for term in np.flatnonzero(frequent).tolist() if frozenset([term]) not in ignored], int)
    fit = repeats.is_complete & (repeats.support >= min_documents) & ~repeats.consist_of(ignored)
    phrases = np.flatnonzero(fit & (repeats.length > 1) & (repeats.length <= _MAX_LABEL_WORDS))
    phrases = phrases[np.argsort(-repeats.support[phrases], kind="stable")[:_MAX_PHRASES]]
    index, term = repeats.terms(phrases)
    entries = np.append(np.arange(len(single)), index + len(single)), np.append(single, term)
    shape = (len(single) + len(phrases), len(frequent))
    return single, phrases, sparse.csr_array((np.ones(len(entries[0])), entries), shape)


def _distinct(cosines: np.ndarray, most_similar: float) -> np.ndarray:
    """A mask of the labels, strongest first, that are unlike every stronger one that stays."""
    alike = (cosines > most_similar) | (cosines >= 1)
    kept = np.zeros(len(cosines), bool)
    for label in range(len(kept)):
        kept[label] = not (alike[label] & kept).any()
    return kept
