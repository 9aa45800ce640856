"""The phrases that name a cluster between them.

Keywords are picked by greedy weighted set cover: the next is the one whose worth lies most in the documents that
the earlier ones missed. Each then grows into the phrase in which the cluster's documents usually have it.
"""

import numpy as np
from scipy import sparse

from graphclust.runtime.kernels import kernel
from graphclust.text.negation import usual_negation
from graphclust.text.tokens import Tokens
from graphclust.text.words import PAUSE

_COVERED_WEIGHT = 0.3  # What a document counts for shrinks by this with each picked keyword that it has.
_MIN_GAIN = 0.08  # of the first keyword's
_MIN_SHARE, _MIN_KEYWORD_SHARE = 0.5, 0.25  # of a keyword's uses, for a neighbour to join it; less for another keyword
_MAX_WORDS, _CORE_WORDS = 3, 2  # in a phrase, without its negation
_WORDS_READ_PER_CLUSTER = 30_000  # Larger clusters are sampled,
_WORDS_READ_PER_DOCUMENT = 200  # from the start of their texts.
_LOWER_CASE_VOTES = 3  # Headings and first words are capitalised by accident.
_STRIDE = 2_147_483_647  # A prime, so that stepping by it visits every member, spread out.
_RANK, _DOCUMENT, _POSITION = range(3)  # the columns of a use of a keyword


def covering_phrases(
    members: sparse.csr_array,
    keywords: np.ndarray,
    worth: np.ndarray,
    tokens: Tokens,
    negation: np.ndarray,
    is_lower: np.ndarray,
    count: int,
) -> np.ndarray:
    """For each cluster, up to `count` phrases with no keyword in common; then zeros.

    A phrase is its start and stop in the words, and the percentage of the documents that have it.
    `negation` holds the words' negation roles: a phrase that is mostly negated comes with its negation.
    """
    found = np.zeros((members.shape[0], count, 3), np.int64)
    words = (tokens.words.offsets, tokens.words.sequence, tokens.word_term, negation, is_lower)
    _cover((members.indptr, members.indices), keywords, worth, words, len(tokens.terms), found)
    return found


@kernel
def _cover(
    members: tuple, keywords: np.ndarray, worth: np.ndarray, words: tuple, term_count: int, found: np.ndarray
) -> None:
    starts, vertices = members
    offsets, sequence, word_term, negation, is_lower = words
    rank_of = np.full(term_count + 1, -1)  # The last entry takes NO_TERM.
    votes = np.zeros(len(word_term), np.int64)
    uses = np.empty((min(len(sequence), 2 * _WORDS_READ_PER_CLUSTER), 3), np.int64)
    for cluster in range(len(found)):
        for rank, term in enumerate(keywords[cluster]):
            rank_of[term] = rank if term >= 0 else -1
        own = vertices[starts[cluster] : starts[cluster + 1]]
        use_count, read = _find_last_uses(own, offsets, sequence, word_term, rank_of, keywords.shape[1], uses)
        last_uses = uses[:use_count]
        uncovered, is_used, first_gain = np.ones(len(own)), np.zeros(keywords.shape[1], np.bool_), 0.0
        for slot in range(found.shape[1]):
            rank, gain = _best_keyword(last_uses, worth[cluster], uncovered, is_used)
            first_gain = max(first_gain, gain)
            if gain <= _MIN_GAIN * first_gain:
                break
            places = np.empty(len(last_uses), np.int64)
            count = 0
            for use in last_uses:
                if use[_RANK] == rank:
                    uncovered[use[_DOCUMENT]] *= _COVERED_WEIGHT
                    places[count] = use[_POSITION]
                    count += 1
            whole, length = _grow(places[:count], _MAX_WORDS + 1, sequence, word_term, rank_of, is_used)
            if length > _MAX_WORDS:  # It is a title or a set formula, of which only the core is a phrase.
                whole, length = _grow(places[:count], _CORE_WORDS, sequence, word_term, rank_of, is_used)
            start, stop = usual_negation(sequence, negation, whole, length)
            if not stop:
                start = _usual_spelling(whole, length, sequence, is_lower, votes)
                stop = start + length
            found[cluster, slot, 0], found[cluster, slot, 1] = start, stop
            found[cluster, slot, 2] = 100 * len(whole) // read
            for word in sequence[start:stop]:
                if rank_of[word_term[word]] >= 0:
                    is_used[rank_of[word_term[word]]] = True
        for term in keywords[cluster]:
            rank_of[term] = -1


@kernel
def _find_last_uses(
    vertices: np.ndarray,
    offsets: np.ndarray,
    sequence: np.ndarray,
    word_term: np.ndarray,
    rank_of: np.ndarray,
    keyword_count: int,
    uses: np.ndarray,
) -> tuple[int, int]:
    """Fill `uses` with each keyword's last use in each document of a sample. Returns the size of both.

    The first use would often be in a subject line, which a whole thread repeats.
    """
    last_document = np.full(keyword_count, -1)
    count = words_read = 0
    for document in range(len(vertices)):
        if words_read > _WORDS_READ_PER_CLUSTER:
            return count, document
        vertex = vertices[document * _STRIDE % len(vertices)]
        limit = max(_WORDS_READ_PER_DOCUMENT, _WORDS_READ_PER_CLUSTER // len(vertices))
        end = min(offsets[vertex + 1], offsets[vertex] + limit)
        words_read += end - offsets[vertex]
        for position in range(end - 1, offsets[vertex] - 1, -1):
            rank = rank_of[word_term[sequence[position]]]
            if rank >= 0 and last_document[rank] != document:
                last_document[rank] = document
                uses[count, _RANK], uses[count, _DOCUMENT], uses[count, _POSITION] = rank, document, position
                count += 1
    return count, len(vertices)


@kernel
def _best_keyword(uses: np.ndarray, worth: np.ndarray, uncovered: np.ndarray, is_used: np.ndarray) -> tuple[int, float]:
    """The rank of the keyword with the largest gain, and that gain."""
    documents, fresh = np.zeros(len(worth)), np.zeros(len(worth))
    for use in uses:
        documents[use[_RANK]] += 1
        fresh[use[_RANK]] += uncovered[use[_DOCUMENT]]
    best, best_gain = 0, 0.0
    for rank in range(len(worth)):
        if documents[rank] and not is_used[rank]:
            # One document alone is no evidence, so it decides only where nothing is shared.
            evidence = documents[rank] - 0.99
            gain = worth[rank] * fresh[rank] * evidence / documents[rank] ** 2
            if gain > best_gain:
                best, best_gain = rank, gain
    return best, best_gain


@kernel
def _grow(
    uses: np.ndarray,
    max_words: int,
    sequence: np.ndarray,
    word_term: np.ndarray,
    rank_of: np.ndarray,
    is_used: np.ndarray,
) -> tuple[np.ndarray, int]:
    """Extend a keyword by its commonest neighbours, perhaps across a stop word.

    Returns where the whole phrase starts, in the uses that have it, and its length.
    """
    places, count, length = uses.copy(), len(uses), 1
    neighbors, tallies = np.empty(len(places), np.int64), np.zeros(len(rank_of), np.int32)
    while True:
        best_tally, best_term, best_step = 1, -1, 0
        for step in (1, -1, 2, -2):
            if length + abs(step) > max_words:
                break
            for at in range(count):
                neighbors[at] = _neighbor(places[at], length, step, sequence, word_term)
                tallies[neighbors[at]] += 1
            for term in neighbors[:count]:
                rank = rank_of[term]
                is_free = term >= 0 and not (rank >= 0 and is_used[rank])
                if is_free and tallies[term] > max(
                    best_tally, len(places) * (_MIN_KEYWORD_SHARE if rank >= 0 else _MIN_SHARE)
                ):
                    best_tally, best_term, best_step = tallies[term], term, step
                tallies[term] = 0
        if not best_step:
            return places[:count], length
        kept = 0
        for start in places[:count]:
            if _neighbor(start, length, best_step, sequence, word_term) == best_term:
                places[kept] = start + min(best_step, 0)
                kept += 1
        count, length = kept, length + abs(best_step)


@kernel
def _neighbor(start: int, length: int, step: int, sequence: np.ndarray, word_term: np.ndarray) -> int:
    """The term `step` words after a phrase, or before it, with no pause or term between; else -1."""
    edge = start + length - 1 if step > 0 else start
    between = sequence[edge + (1 if step > 0 else -1)]  # Before the first text, this wraps round to the last pause.
    if abs(step) == 2 and (between == PAUSE or word_term[between] >= 0):
        return -1
    term = word_term[sequence[edge + step]]
    for word in sequence[start : start + length]:
        if word_term[word] == term:
            return -1
    return term


@kernel
def _usual_spelling(
    starts: np.ndarray, length: int, sequence: np.ndarray, is_lower: np.ndarray, votes: np.ndarray
) -> int:
    """The start of the use whose words get the most votes. `votes` is all zeros, before and after."""
    for start in starts:
        for word in sequence[start : start + length]:
            votes[word] += _LOWER_CASE_VOTES if is_lower[word] else 1
    best, most = 0, 0
    for start in starts:
        total = 0
        for word in sequence[start : start + length]:
            total += votes[word]
        if total > most:
            best, most = start, total
    for start in starts:
        for word in sequence[start : start + length]:
            votes[word] = 0
    return best
