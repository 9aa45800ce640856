"""Suffix Tree Clustering (Zamir and Etzioni, 1998)."""

import numpy as np
from scipy import sparse

from graphclust.algorithms import algorithm
from graphclust.algorithms.labelling import MAX_CLUSTERS, MIN_DOCUMENTS, VAGUE_WEIGHT
from graphclust.measures.representation import Representation
from graphclust.model.clustering import Clustering, Description
from graphclust.model.parameters import Parameter
from graphclust.model.ragged import best_in_each, offsets_of
from graphclust.naming.keywords import typicality
from graphclust.runtime.kernels import kernel
from graphclust.text.features import Features
from graphclust.text.repeats import Repeats, find_repeats
from graphclust.text.tokens import Tokens
from graphclust.text.vague import are_short, vague_terms

BASE_CLUSTERS = Parameter("base_clusters", int, "How many of the best phrases are merged.", minimum=1, maximum=10_000)
OVERLAP = Parameter(
    "overlap",
    float,
    "Phrases merge when each shares more than this of its texts; 0.4, and up to 0.7 if they would form a chain.",
    minimum=0,
    maximum=1,
)
SINGLE_WORD_WEIGHT = Parameter("single_word_weight", float, "The length that a one-word phrase counts as.", minimum=0)
MAX_SHARE = Parameter(
    "max_share",
    float,
    "A word in more than this share of the texts is too common to count; 0.6, or 1 for under ten texts.",
    minimum=0,
    maximum=1,
)
TOPICAL_LIFT = Parameter(
    "topical_lift",
    float,
    "A phrase scores less unless its texts are this many times as like each other as like the rest; "
    "1.6, or 1 (off) for short texts.",
    minimum=1,
)

_OVERLAPS = (0.4, 0.5, 0.6, 0.7)
_MAX_GROWTH = 1.5
_FULL_LENGTH = 6  # Further words add nothing to a phrase's score.
_READABLE_LENGTH = 4
_WORTH_WHEN_COVERED = 0.4
_PHRASES_JUDGED = 1500
_TEXTS_JUDGED = 200  # of each phrase
_MIN_TOPICALITY = 1e-3


@algorithm(
    "stc",
    MAX_CLUSTERS,
    BASE_CLUSTERS,
    OVERLAP,
    SINGLE_WORD_WEIGHT,
    VAGUE_WEIGHT,
    MIN_DOCUMENTS,
    MAX_SHARE,
    TOPICAL_LIFT,
    takes=("representation", "tokens"),
)
def stc(
    collection: Representation,
    tokens: Tokens,
    *,
    max_clusters: int = 15,
    base_clusters: int = 100,
    overlap: float | None = None,
    single_word_weight: float = 1.0,
    vague_weight: float = 0.1,
    min_documents: int = 2,
    max_share: float | None = None,
    topical_lift: float | None = None,
) -> Clustering:
    """Overlapping clusters of the texts that share phrases, each named by its best phrase.

    Each shared phrase is a base cluster. The best are linked where they hold much the same texts, and the
    clusters are the connected components. A cluster's score is the sum of its base clusters' scores.
    """
    features, text_count = collection.features(), collection.items.vertex_count
    if max_share is None:
        max_share = 0.6 if text_count >= 10 else 1.0
    if topical_lift is None:
        topical_lift = 1.0 if are_short(features.counts) else 1.6
    repeats = find_repeats(tokens)
    scores = base_scores(features, repeats, single_word_weight, vague_weight, min_documents, max_share)
    if topical_lift > 1:
        scores *= _topicality(features, repeats, np.argsort(-scores, kind="stable")[:_PHRASES_JUDGED], topical_lift)
    phrases = np.lexsort((repeats.length, -scores))[: min(base_clusters, np.count_nonzero(scores))]
    scores = scores[phrases]

    base, text = repeats.texts(phrases)
    support = repeats.support[phrases]
    for least in _OVERLAPS if overlap is None else [overlap]:
        component = _components(offsets_of(support), text, text_count, least)
        pairs, pair = np.unique(component[base] * text_count + text, return_inverse=True)
        cluster, vertex = np.divmod(pairs, text_count)
        if not _is_chained(np.bincount(cluster)[component], support, component):
            break
    chosen = _most_covering(cluster, vertex, len(phrases), text_count, max_clusters)

    # A long phrase is good evidence and a poor name, and so is the tail of one.
    brevity = np.minimum(_READABLE_LENGTH / repeats.length[phrases], 1) ** 2
    naming = best_in_each(component, scores * brevity * (0.1 + repeats.is_complete[phrases]), len(phrases))
    names, totals = repeats.labels(phrases[naming[chosen]]), np.bincount(component, scores, len(phrases))[chosen]
    descriptions = [Description(name, score=total) for name, total in zip(names, totals.tolist(), strict=True)]
    evidence, kept = np.bincount(pair, scores[base]), chosen[cluster]
    return Clustering.from_vertices(
        collection.items,
        vertex[kept],
        chosen.cumsum()[cluster[kept]] - 1,
        evidence[kept] / evidence[kept].max(initial=0),
        descriptions=descriptions,
        parameters={"overlap": least, "max_share": max_share, "topical_lift": topical_lift},
    )


def base_scores(
    features: Features,
    repeats: Repeats,
    single_word_weight: float,
    vague_weight: float,
    min_documents: int,
    max_share: float,
) -> np.ndarray:
    """|B| f(|P|) for each phrase, where |P| leaves out stop words and the words that are too rare or too common."""
    frequency = features.counts.document_frequency
    counted = (frequency >= min_documents) & (frequency <= max_share * features.counts.matrix.shape[0])
    length = repeats.count_terms(counted)
    scores = repeats.support * np.where(length == 1, single_word_weight, np.minimum(length, _FULL_LENGTH))
    scores[repeats.count_terms(vague_terms(features.counts, counted)) == length] *= vague_weight
    scores[(repeats.support < min_documents) | repeats.consist_of(features.ignored_labels())] = 0
    return scores


def _is_chained(sizes: np.ndarray, support: np.ndarray, component: np.ndarray) -> bool:
    """Whether the largest cluster is far larger than any of its phrases. Each array has an entry for each phrase."""
    return len(sizes) > 0 and sizes.max() > _MAX_GROWTH * support[component == component[sizes.argmax()]].max()


def _topicality(features: Features, repeats: Repeats, phrases: np.ndarray, full_lift: float) -> np.ndarray:
    """A factor up to 1 for each phrase, which is least for those that are not judged.

    Long texts share words such as "improve" and "results" by chance, and those would chain into one huge cluster.
    """
    vectors = features.unit_vectors
    base, text = repeats.texts(phrases)
    stride = -(-repeats.support[phrases] // _TEXTS_JUDGED)
    sampled = np.arange(len(base)) % stride[base] == 0
    base, text = base[sampled], text[sampled]
    sizes = np.bincount(base, minlength=len(phrases))
    members = sparse.csr_array((np.ones(len(text)), text, offsets_of(sizes)), (len(phrases), vectors.shape[0]))
    with_fellows = np.bincount(base, typicality(members, vectors), len(phrases)) / (sizes - 1)
    with_all = members @ (vectors @ vectors.sum(axis=0, dtype=np.float64) - 1) / max(vectors.shape[0] - 1, 1)
    lift = with_fellows / np.maximum(with_all, 1e-9)
    factors = np.zeros(len(repeats.length))
    factors[phrases] = np.clip((lift - 1) / (full_lift - 1), 0, 1) ** 2
    return np.maximum(factors, _MIN_TOPICALITY)


@kernel
def _components(starts: np.ndarray, texts: np.ndarray, text_count: int, overlap: float) -> np.ndarray:
    """For each base cluster, the first of those that it is linked to, directly or not."""
    component = np.arange(len(starts) - 1)
    holder = np.full(text_count, -1)
    for one in range(len(component)):
        for entry in range(starts[one], starts[one + 1]):
            holder[texts[entry]] = one
        for other in range(one):
            shared, larger = 0, max(starts[one + 1] - starts[one], starts[other + 1] - starts[other])
            for entry in range(starts[other], starts[other + 1]):
                shared += holder[texts[entry]] == one
            if shared / larger > overlap and component[one] != component[other]:
                first, later = min(component[one], component[other]), max(component[one], component[other])
                for base in range(later, one + 1):
                    if component[base] == later:
                        component[base] = first
    return component


@kernel
def _most_covering(cluster: np.ndarray, text: np.ndarray, cluster_count: int, text_count: int, most: int) -> np.ndarray:
    """A mask of the clusters to keep: each time the largest, where a text counts less for each that has it already."""
    chosen, worth = np.zeros(cluster_count, np.bool_), np.ones(text_count)
    for _ in range(min(most, cluster_count)):
        gain = np.zeros(cluster_count)
        for entry in range(len(text)):
            gain[cluster[entry]] += 0 if chosen[cluster[entry]] else worth[text[entry]]
        best = gain.argmax()
        if gain[best] == 0:
            break
        chosen[best] = True
        for entry in range(len(text)):
            if cluster[entry] == best:
                worth[text[entry]] *= _WORTH_WHEN_COVERED
    return chosen
