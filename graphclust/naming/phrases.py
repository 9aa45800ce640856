"""The phrases of a cluster's own documents that could name it.

A phrase scores the sum, over its terms, of the term's worth as a keyword times the root of the share of the
term's documents that have the whole phrase. So "credit score" beats "credit" when the two words mostly come
together, and a long phrase that few documents use beats neither.
"""

import numpy as np
from scipy import sparse

from graphclust.runtime.kernels import kernel
from graphclust.runtime.top_k import insert
from graphclust.text.negation import negated_span
from graphclust.text.words import PAUSE, Words

_MAX_WORDS = 4
_WORDS_READ_PER_CLUSTER = 30_000  # Larger clusters are sampled.
_WORDS_READ_PER_DOCUMENT = 200  # A text says what it is about near its start.
_CANDIDATES = 8
_MIN_END_WORTH = 0.1  # of the best keyword's. A phrase starts and ends with a term that is worth this much.
_LENGTH_FACTOR = (0.0, 0.75, 1.0, 0.9, 0.75)  # by the number of words: two say most for their length
_VAGUE_FACTOR = 0.4
_STRIDE = 2_147_483_647  # A prime, so that stepping by it visits every member, spread out.
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # The multiplier of Fibonacci hashing.


def best_phrases(
    members: sparse.csr_array,
    worth: sparse.csr_array,
    words: Words,
    word_term: np.ndarray,
    is_vague: np.ndarray,
    negation: np.ndarray,
) -> np.ndarray:
    """For each cluster, the (start, stop) in `words` of its best phrases, the best first; then (0, 0).

    `is_vague` marks the words that make a poor name on their own. `negation` holds the words' negation roles: a
    phrase that is negated at least half of the time comes with its shortest negation.
    """
    found = np.zeros((members.shape[0], _CANDIDATES, 2), np.int64)
    max_phrases = _MAX_WORDS * min(len(words.sequence), _WORDS_READ_PER_CLUSTER + _WORDS_READ_PER_DOCUMENT)
    _find(
        (members.indptr, members.indices),
        (worth.indptr.astype(np.int64), worth.indices.astype(np.int64), worth.data),
        (words.offsets, words.sequence, word_term, negation),
        is_vague,
        np.zeros((2, worth.shape[1])),
        np.full(1 << (2 * max_phrases).bit_length(), -1, np.int32),
        np.empty((max_phrases, 11), np.int64),
        found,
    )
    return found


# What is kept of each phrase, whose identity is its terms. Its span is that of its usual spelling.
_KEY, _SLOT, _SUPPORT, _LAST_VERTEX, _SPELLING, _VOTES, _START, _STOP = range(8)
_NEGATED_LEAD, _NEGATED_START, _NEGATED_STOP = range(8, 11)  # The lead is of negated occurrences over the others.


@kernel
def _find(
    members: tuple,
    worths: tuple,
    words: tuple,
    is_vague: np.ndarray,
    by_term: np.ndarray,
    table: np.ndarray,
    phrases: np.ndarray,
    found: np.ndarray,
) -> None:
    starts, vertices = members
    _, sequence, word_term, _ = words
    worth, support = by_term[0], by_term[1]
    best, best_scores = np.full(found.shape[:2], -1), np.zeros(found.shape[:2])
    for cluster in range(len(found)):
        entries = range(worths[0][cluster], worths[0][cluster + 1])
        largest = 0.0
        for entry in entries:
            worth[worths[1][entry]] = worths[2][entry]
            largest = max(largest, worths[2][entry])
        count = _count_phrases(
            vertices[starts[cluster] : starts[cluster + 1]], words, worth, largest * _MIN_END_WORTH, table, phrases
        )
        for phrase in phrases[:count]:
            table[phrase[_SLOT]] = -1
            if phrase[_STOP] == phrase[_START] + 1:
                support[word_term[sequence[phrase[_START]]]] = phrase[_SUPPORT]

        for number, phrase in enumerate(phrases[:count]):
            score = 0.0
            for position in range(phrase[_START], phrase[_STOP]):
                term = word_term[sequence[position]]
                if term >= 0 and support[term]:
                    # One document alone is no evidence, so it decides only where nothing is shared.
                    score += worth[term] * np.sqrt((phrase[_SUPPORT] - 0.99) / support[term])
            score *= _LENGTH_FACTOR[phrase[_STOP] - phrase[_START]]
            if phrase[_STOP] == phrase[_START] + 1 and is_vague[sequence[phrase[_START]]]:
                score *= _VAGUE_FACTOR
            insert(best, best_scores, cluster, number, score)
        for rank, number in enumerate(best[cluster]):
            if number >= 0:
                span = _NEGATED_START if phrases[number, _NEGATED_LEAD] >= 0 else _START
                found[cluster, rank, 0], found[cluster, rank, 1] = phrases[number, span], phrases[number, span + 1]
        for entry in entries:
            worth[worths[1][entry]] = support[worths[1][entry]] = 0


@kernel
def _count_phrases(
    vertices: np.ndarray, words: tuple, worth: np.ndarray, min_worth: float, table: np.ndarray, phrases: np.ndarray
) -> int:
    """Fill `phrases` from a sample of the vertices, through a hash table with linear probing. Returns their number."""
    offsets, sequence, word_term, negation = words
    count = words_read = 0
    for visit in range(len(vertices)):
        if words_read > _WORDS_READ_PER_CLUSTER:
            break
        vertex = vertices[visit * _STRIDE % len(vertices)]
        end = min(offsets[vertex + 1], offsets[vertex] + _WORDS_READ_PER_DOCUMENT)
        words_read += end - offsets[vertex]
        for start in range(offsets[vertex], end):
            if word_term[sequence[start]] < 0 or worth[word_term[sequence[start]]] <= min_worth:
                continue
            by_terms = by_words = np.uint64(0)
            for position in range(start, start + _MAX_WORDS):
                word = sequence[position]
                term = word_term[word]
                if word == PAUSE or (position > start and term == word_term[sequence[start]]):
                    break
                by_terms = (by_terms + np.uint64(2 * term + 2 if term >= 0 else 2 * word + 1)) * _GOLDEN
                by_terms ^= by_terms >> np.uint64(29)
                by_words = (by_words + np.uint64(word)) * _GOLDEN
                if term < 0 or worth[term] <= min_worth:
                    continue
                key, spelling = np.int64(by_terms), np.int64(by_words)
                slot = key & (len(table) - 1)
                while table[slot] >= 0 and phrases[table[slot], _KEY] != key:
                    slot = (slot + 1) & (len(table) - 1)
                if table[slot] < 0:
                    table[slot], phrases[count, _KEY], phrases[count, _SLOT] = count, key, slot
                    phrases[count, _SUPPORT], phrases[count, _LAST_VERTEX], phrases[count, _VOTES] = 0, -1, 0
                    phrases[count, _NEGATED_LEAD], phrases[count, _NEGATED_START] = 0, 0
                    phrases[count, _NEGATED_STOP] = len(sequence)
                    count += 1
                at = table[slot]
                phrases[at, _SUPPORT] += phrases[at, _LAST_VERTEX] != vertex
                phrases[at, _LAST_VERTEX] = vertex
                if phrases[at, _VOTES] == 0:  # A majority vote (Boyer and Moore) finds the usual spelling.
                    phrases[at, _SPELLING], phrases[at, _START], phrases[at, _STOP] = spelling, start, position + 1
                phrases[at, _VOTES] += 1 if phrases[at, _SPELLING] == spelling else -1
                first, last = negated_span(sequence, negation, start, position + 1)
                is_negated = last - first > position + 1 - start
                phrases[at, _NEGATED_LEAD] += 1 if is_negated else -1
                if is_negated and last - first < phrases[at, _NEGATED_STOP] - phrases[at, _NEGATED_START]:
                    phrases[at, _NEGATED_START], phrases[at, _NEGATED_STOP] = first, last
    return count
