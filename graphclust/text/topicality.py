"""Does a collection have topics at all? A test of our own, which needs no clustering.

Any neighbour graph has clusters, even one of shuffled words, so no score of a clustering can tell. But where there
are topics, texts that are alike in one half of the vocabulary are alike in the other half too.
"""

import numpy as np
from scipy import sparse

from graphclust.model.errors import UndefinedMeasure
from graphclust.model.ragged import evenly_spaced
from graphclust.text.weights import unit_length

# Shuffled words give up to about 1: the parts of an address or a hyphenated word still travel together.
MIN_TOPICALITY = 1.15

_TEXTS_TRIED, _CANDIDATES = 400, 2000
MIN_TEXTS = 30
_MAX_NEIGHBORS, _TEXTS_FOR_A_NEIGHBOR = 10, 25
_CONTROLS = np.array([-4, -3, -2, -1, 1, 2, 3, 4])  # offsets from the neighbour, among the texts ordered by length
_STANDARD_ERRORS = 3


def topicality_of(vectors: sparse.csr_array) -> float:
    """A split-half test: the lower confidence bound of the neighbours' lift over length-matched controls."""
    filled = np.flatnonzero(np.diff(vectors.indptr))
    if len(filled) < MIN_TEXTS:
        raise UndefinedMeasure(f"It takes at least {MIN_TEXTS} distinct texts.")
    vectors = vectors[filled[evenly_spaced(len(filled), _CANDIDATES)]]
    tried = evenly_spaced(vectors.shape[0], _TEXTS_TRIED)
    by_frequency = np.argsort(-np.bincount(vectors.indices, minlength=vectors.shape[1]), kind="stable")
    halves = [unit_length(vectors[:, by_frequency[first::2]]) for first in (0, 1)]
    cosines = [(half[tried] @ half.T).toarray() for half in halves]
    for cosine in cosines:
        cosine[np.arange(len(tried)), tried] = 0
    k = min(_MAX_NEIGHBORS, vectors.shape[0] // _TEXTS_FOR_A_NEIGHBOR)
    scrambled = np.random.default_rng(0).permutation(vectors.shape[0])  # Sorted texts stand next to their like.
    found, chance = np.zeros((2, len(tried)))
    for finding, testing, half in zip(cosines, cosines[::-1], halves[::-1], strict=True):
        each, neighbor = _nearest(finding, k)
        # Long texts are like every other, so chance is taken from texts as long as the neighbour.
        by_length = np.lexsort((scrambled, np.diff(half.indptr)))
        controls = by_length[np.clip(np.argsort(by_length)[neighbor, None] + _CONTROLS, 0, len(by_length) - 1)]
        usual = testing[each[:, None], controls].sum(axis=1) / (controls != tried[each, None]).sum(axis=1)
        found += np.bincount(each, testing[each, neighbor], len(tried))
        chance += np.bincount(each, usual, len(tried))
    if not found.any():
        return 0.0
    # A pair is often counted from both ends, which halves the number of independent trials.
    margin = _STANDARD_ERRORS * np.std(found - chance) / np.sqrt(len(tried) / 2)
    return max(found.mean() - margin, 0) / max(chance.mean(), found.mean() / 1000)


def _nearest(cosines: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of each row's k largest positive entries, with any that tie."""
    least = np.partition(cosines, -k, axis=1)[:, -k, None]
    row, column = np.nonzero(cosines >= np.maximum(least, np.finfo(np.float32).tiny))
    return row, column
