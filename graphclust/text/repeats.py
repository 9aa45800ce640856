"""The phrases that several texts share: the inner nodes of their generalised suffix tree.

The suffixes are sorted one word at a time, and only while two texts still share them. That leaves a suffix array
in which each node is one stretch. Words match by stem, and no phrase runs across punctuation.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from graphclust.model.ragged import spans
from graphclust.runtime.kernels import kernel
from graphclust.text.negation import negation_roles, usual_negation
from graphclust.text.tokens import Tokens, fold
from graphclust.text.words import PAUSE

_MAX_WORDS = 32  # Or a passage that texts share would cost the square of its length.
_END = -1


@dataclass(frozen=True, eq=False)
class Repeats:
    """One entry for each phrase that starts and ends with a term and is in two texts or more.

    A node that ends in stop words stands for the phrase without them, unless that is a node already.
    """

    tokens: Tokens
    suffixes: np.ndarray  # positions in the sequence of words
    text_at: np.ndarray  # position -> text
    first: np.ndarray  # The phrase starts at each of suffixes[first:last].
    last: np.ndarray
    length: np.ndarray  # in words
    support: np.ndarray  # the number of texts that have it
    is_complete: np.ndarray  # not always preceded by the same term

    def labels(self, phrases: np.ndarray) -> list[str]:
        """The phrases, each in the spelling that the texts use most, and negated if they mostly negate it."""
        words, lengths = self.tokens.words, self.length[phrases]
        starts = _usual_starts(words.sequence, self.suffixes, self.first[phrases], self.last[phrases], lengths)
        return [
            self._negated(self.suffixes[self.first[phrase] : self.last[phrase]], length)
            or words.phrase(start, start + length)
            for phrase, start, length in zip(phrases.tolist(), starts.tolist(), lengths.tolist(), strict=True)
        ]

    def term_labels(self, terms: np.ndarray) -> list[str]:
        """The same for single terms."""
        tokens = self.tokens
        is_wanted = np.zeros(len(tokens.terms) + 1, bool)  # The last place takes NO_TERM.
        is_wanted[terms] = True
        starts = is_wanted[tokens.word_term].take(tokens.words.sequence).nonzero()[0].astype(np.int32)
        term_at = tokens.word_term[tokens.words.sequence[starts]]
        return [self._negated(starts[term_at == term], 1) or tokens.spellings[term] for term in terms.tolist()]

    def _negated(self, starts: np.ndarray, length: int) -> str | None:
        start, stop = usual_negation(self.tokens.words.sequence, self._negation_roles, starts, length)
        return self.tokens.words.phrase(start, stop) if stop else None

    @cached_property
    def _negation_roles(self) -> np.ndarray:
        return negation_roles(self.tokens.words, self.tokens.language)

    def terms(self, phrases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(place in `phrases`, term) for each of their words that is a term."""
        lengths = self.length[phrases]
        terms = self.tokens.word_term[self.tokens.words.sequence[spans(self.suffixes[self.first[phrases]], lengths)]]
        return np.repeat(np.arange(len(phrases)), lengths)[terms >= 0], terms[terms >= 0]

    def texts(self, phrases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(place in `phrases`, text) for each text that has one of them."""
        place = np.arange(len(phrases)).repeat(self.support[phrases])
        texts, holder = np.empty(len(place), np.int64), np.full(len(self.tokens.words.offsets), -1)
        _list_texts(self.suffixes, self.text_at, self.first[phrases], self.last[phrases], holder, texts)
        return place, texts

    def count_terms(self, mask: np.ndarray) -> np.ndarray:
        """For each phrase, how many of its words are among the terms of a mask."""
        words = (self.tokens.words.sequence, self.tokens.word_term)
        return _count_terms(*words, self.suffixes.take(self.first), self.length, mask)

    def consist_of(self, labels: set[frozenset[int]]) -> np.ndarray:
        """A mask of the phrases whose terms are one of these sets."""
        found = np.zeros(len(self.first), bool)
        if labels:
            others = np.ones(len(self.tokens.terms), bool)
            others[[term for label in labels for term in label if term >= 0]] = False
            for phrase in np.flatnonzero(self.count_terms(others) == 0):
                found[phrase] = frozenset(self.terms(np.array([phrase]))[1].tolist()) in labels
        return found


def find_repeats(tokens: Tokens) -> Repeats:
    words = tokens.words
    # Stop words and numbers are symbols too, numbered after the terms.
    others = (tokens.word_term < 0).nonzero()[0]
    folded = fold(list(map(words.spellings.__getitem__, others.tolist())))
    number = dict(zip(folded, count(len(tokens.terms))))
    symbol = tokens.word_term.copy()
    symbol[others] = np.fromiter(map(number.__getitem__, folded), np.int32, len(folded))
    symbol[PAUSE] = _END
    symbols = symbol.take(words.sequence)
    suffixes = ((symbols != _END) & (symbols < len(tokens.terms))).nonzero()[0].astype(np.int32)
    text_at = np.arange(len(words.offsets) - 1, dtype=np.int32).repeat(words.offsets[1:] - words.offsets[:-1])
    nodes = np.empty((5, len(suffixes)), np.int32)  # A tree has fewer inner nodes than leaves.
    buckets = np.zeros((2, len(tokens.terms) + len(others) + 1), np.int32)
    stack = np.empty((len(suffixes) + 1, 5), np.int32)
    found = _find_nodes(symbols, text_at, len(tokens.terms), suffixes, suffixes.copy(), buckets, stack, nodes)
    first, last, length, support, is_complete = nodes[:, :found].copy()
    return Repeats(tokens, suffixes, text_at, first, last, length, support, is_complete > 0)


@kernel
def _find_nodes(
    symbols: np.ndarray,
    text_at: np.ndarray,
    term_count: int,
    suffixes: np.ndarray,
    spare: np.ndarray,
    buckets: np.ndarray,
    stack: np.ndarray,
    nodes: np.ndarray,
) -> int:
    """Split each stretch of suffixes by its next symbol. Within a stretch they stay in the order of the texts."""
    place, met = buckets[0], buckets[1]
    # A stretch, the words that it shares, how many of them end in a term since its parent, and its texts.
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3], stack[0, 4] = 0, len(suffixes), 0, 0, 0
    waiting, found = 1, 0
    while waiting:
        waiting -= 1
        first, last, depth = stack[waiting, 0], stack[waiting, 1], stack[waiting, 2]
        length, support, kinds = stack[waiting, 3], stack[waiting, 4], 0
        for slot in range(first, last):
            symbol = symbols[suffixes[slot] + depth] if depth < _MAX_WORDS else _END
            met[kinds] = symbol
            kinds += place[symbol] == 0
            place[symbol] += 1
        is_node = kinds > 1 or met[0] == _END
        if is_node and length:
            nodes[0, found], nodes[1, found], nodes[2, found], nodes[3, found] = first, last, length, support
            nodes[4, found] = _is_complete(symbols, term_count, suffixes[first:last])
            found += 1

        start = first
        for kind in range(kinds):
            place[met[kind]], start = start, start + place[met[kind]]
        for slot in range(first, last):
            spare[slot] = suffixes[slot]
        for slot in range(first, last):
            symbol = symbols[spare[slot] + depth] if depth < _MAX_WORDS else _END
            suffixes[place[symbol]] = spare[slot]
            place[symbol] += 1

        start = first
        for kind in range(kinds):
            symbol, texts = met[kind], 1
            stop, place[symbol] = place[symbol], 0
            for slot in range(start + 1, stop):
                texts += text_at[suffixes[slot]] != text_at[suffixes[slot - 1]]
            if symbol != _END and texts > 1:
                stack[waiting, 0], stack[waiting, 1], stack[waiting, 2] = start, stop, depth + 1
                stack[waiting, 3] = depth + 1 if symbol < term_count else 0 if is_node else length
                stack[waiting, 4] = texts
                waiting += 1
            start = stop
    return found


@kernel
def _is_complete(symbols: np.ndarray, term_count: int, starts: np.ndarray) -> bool:
    back = 1
    while True:
        symbol = symbols[starts[0] - back]  # Before the first text, this wraps round to the end of the last.
        for start in starts:
            if symbol == _END or symbols[start - back] != symbol:
                return True
        if symbol < term_count:
            return False
        back += 1


@kernel
def _usual_starts(
    sequence: np.ndarray, suffixes: np.ndarray, first: np.ndarray, last: np.ndarray, lengths: np.ndarray
) -> np.ndarray:
    """A majority vote (Boyer and Moore) among the spellings of each phrase."""
    usual = first.copy()
    for phrase in range(len(first)):
        votes = 0
        for start in suffixes[first[phrase] : last[phrase]]:
            usual[phrase], same = usual[phrase] if votes else start, True
            for word in range(lengths[phrase]):
                same &= sequence[start + word] == sequence[usual[phrase] + word]
            votes += 1 if same else -1
    return usual


@kernel
def _count_terms(
    sequence: np.ndarray, word_term: np.ndarray, starts: np.ndarray, lengths: np.ndarray, mask: np.ndarray
) -> np.ndarray:
    counts = lengths.copy()
    for phrase in range(len(starts)):
        for word in sequence[starts[phrase] : starts[phrase] + lengths[phrase]]:
            counts[phrase] -= word_term[word] < 0 or not mask[word_term[word]]
    return counts


@kernel
def _list_texts(
    suffixes: np.ndarray,
    text_at: np.ndarray,
    first: np.ndarray,
    last: np.ndarray,
    holder: np.ndarray,
    texts: np.ndarray,
) -> None:
    filled = 0
    for phrase in range(len(first)):
        for start in suffixes[first[phrase] : last[phrase]]:
            if holder[text_at[start]] != phrase:
                holder[text_at[start]], texts[filled] = phrase, text_at[start]
                filled += 1
