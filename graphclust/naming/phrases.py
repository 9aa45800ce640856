"""The phrases of a cluster's own documents that could name it.

A phrase scores the contrast of its terms, times the number of documents that have it. So "credit score" beats
"credit" when it is nearly as common, and a long phrase that few documents use beats neither.
"""

import numpy as np
from scipy import sparse

from graphclust.core.kernels import kernel
from graphclust.features.tokens import Tokens
from graphclust.features.words import PAUSE

_MOST_WORDS = 4
_WORDS_READ_PER_CLUSTER = 16_000  # Larger clusters are sampled.
_WORDS_READ_PER_DOCUMENT = 200  # A text says what it is about near its start.
_TABLE_SIZE = 1 << 17  # More than the phrases in the words read, so the table never fills.
_CANDIDATES = 8
_SUPPORT_POWER = 0.75  # Below 1, to favour phrases over their commoner single words.
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def best_phrases(
    members: sparse.csr_array, contrasts: sparse.csr_array, tokens: Tokens, word_term: np.ndarray
) -> np.ndarray:
    """For each cluster, the (start, stop) in `tokens.words` of its best phrases, the best first; then (0, 0)."""
    found = np.zeros((members.shape[0], _CANDIDATES + 1, 2), np.int64)
    _find(
        (members.indptr, members.indices),
        (contrasts.indptr.astype(np.int64), contrasts.indices.astype(np.int64), contrasts.data),
        (tokens.words.offsets, tokens.words.sequence, word_term),
        np.zeros(contrasts.shape[1]),
        found,
    )
    return found[:, :_CANDIDATES]


@kernel
def _find(members: tuple, contrasts: tuple, words: tuple, contrast: np.ndarray, found: np.ndarray) -> None:
    starts, vertices = members
    offsets, sequence, word_term = words
    # An open-addressing table of phrases by their terms, whose slots point into the arrays after it.
    table = np.full(_TABLE_SIZE, -1, np.int32)
    key, spelling = np.empty(_TABLE_SIZE, np.uint64), np.empty(_TABLE_SIZE, np.uint64)
    slot_of, support, last_vertex, votes, first, stop = np.empty((6, _TABLE_SIZE), np.int64)
    weight, best_scores = np.empty(_TABLE_SIZE), np.empty(_CANDIDATES + 1)

    for cluster in range(len(found)):
        for entry in range(contrasts[0][cluster], contrasts[0][cluster + 1]):
            contrast[contrasts[1][entry]] = contrasts[2][entry]
        size = starts[cluster + 1] - starts[cluster]
        phrases = words_read = 0
        for visit in range(size):
            if words_read > _WORDS_READ_PER_CLUSTER:
                break
            vertex = vertices[starts[cluster] + visit * 2_147_483_647 % size]  # A prime stride visits all.
            end = min(offsets[vertex + 1], offsets[vertex] + _WORDS_READ_PER_DOCUMENT)
            words_read += end - offsets[vertex]
            for start in range(offsets[vertex], end):
                if word_term[sequence[start]] < 0:
                    continue
                by_terms = by_words = np.uint64(0)
                total = 0.0
                for position in range(start, start + _MOST_WORDS):
                    word = sequence[position]
                    if word == PAUSE:
                        break
                    term = word_term[word]
                    by_terms = (by_terms + np.uint64(2 * term + 2 if term >= 0 else 2 * word + 1)) * _GOLDEN
                    by_terms ^= by_terms >> np.uint64(29)
                    by_words = (by_words + np.uint64(word)) * _GOLDEN
                    if term < 0:
                        continue
                    total += contrast[term]
                    slot = np.int64(by_terms % np.uint64(_TABLE_SIZE))
                    while table[slot] >= 0 and key[table[slot]] != by_terms:
                        slot = (slot + 1) % _TABLE_SIZE
                    if table[slot] < 0:
                        table[slot], slot_of[phrases], key[phrases] = phrases, slot, by_terms
                        support[phrases], last_vertex[phrases], votes[phrases] = 0, -1, 0
                        weight[phrases] = total
                        phrases += 1
                    phrase = table[slot]
                    support[phrase] += last_vertex[phrase] != vertex
                    last_vertex[phrase] = vertex
                    if votes[phrase] == 0:  # A majority vote (Boyer and Moore) picks the usual spelling.
                        spelling[phrase], first[phrase], stop[phrase] = by_words, start, position + 1
                    votes[phrase] += 1 if spelling[phrase] == by_words else -1

        best_scores[:] = 0
        for phrase in range(phrases):
            table[slot_of[phrase]] = -1
            # One document alone is no evidence, so it decides only where nothing is shared.
            score, place = weight[phrase] * (support[phrase] - 0.99) ** _SUPPORT_POWER, _CANDIDATES
            while place and best_scores[place - 1] < score:
                best_scores[place] = best_scores[place - 1]
                found[cluster, place, 0], found[cluster, place, 1] = found[cluster, place - 1]
                place -= 1
            best_scores[place], found[cluster, place, 0], found[cluster, place, 1] = (
                score,
                first[phrase],
                stop[phrase],
            )
        for entry in range(contrasts[0][cluster], contrasts[0][cluster + 1]):
            contrast[contrasts[1][entry]] = 0
