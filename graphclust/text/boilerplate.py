"""Passages that many otherwise different texts repeat: publishers' notices, signatures, the frames of tickets.

A passage is a run of eight words, or a shorter closing clause. Words match by stem, any stop word or number
matches any other, and punctuation is passed over. What remains decides: near-copies and filled-in forms say nothing
without their passages, and are left whole.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy import sparse

from graphclust.model.errors import UndefinedMeasure
from graphclust.model.parameters import Parameter
from graphclust.model.ragged import evenly_spaced, offsets_of, spans
from graphclust.text.tokens import NO_TERM, Tokens
from graphclust.text.topicality import MIN_TOPICALITY, topicality_of
from graphclust.text.weights import weigh
from graphclust.text.words import PAUSE, Words

KEEP_BOILERPLATE = Parameter(
    "keep_boilerplate", bool, "Let notices, signatures and templates that many texts repeat shape the clusters."
)

_RUN, _SHORTEST_CLOSING = 8, 3
_MIN_TERMS_IN_RUN, _MIN_TERMS_IN_CLOSING = 3, 2
_MIN_TEXTS, _MIN_SHARE = 5, 0.01
_OWN_TERMS = 0.25  # of the mean. A text with fewer outside its repeated passages is a near-copy.
_MAX_SLOT_TERMS, _MIN_SHARE_OUTSIDE_SLOTS, _MIN_SHARE_OF_FORMS = 6, 1 / 3, 0.9
_SAMPLED_TEXTS, _SAMPLED_WORDS = 1000, 300_000  # whichever is more
_BATCH_WORDS = 200_000
_EXAMPLES = 3
_ODD = 0x9E3779B97F4A7C15


@dataclass(frozen=True, eq=False)
class Boilerplate:
    """What was found in a collection. `removed` is set once the collection has been stripped and counted."""

    keys: np.ndarray  # sorted hashes of the passages, over the collection's term numbers
    examples: tuple[str, ...] = ()
    removed: sparse.csr_array | None = None  # vertices by terms


@dataclass(frozen=True, eq=False)
class _Passages:
    """Every passage of some texts. A word's rank is its position when pauses are not counted."""

    position: np.ndarray  # rank -> position in the sequence of words
    offsets: np.ndarray  # text -> its first rank
    is_term: np.ndarray
    key: np.ndarray  # of the run that starts at each rank, then of the closing clauses; 0 where there is none
    closing_start: np.ndarray
    closing_length: np.ndarray

    @classmethod
    def of(cls, words: Words, symbols: np.ndarray, texts: np.ndarray) -> "_Passages":
        sizes = np.diff(words.offsets)[texts]
        everything = spans(words.offsets[texts], sizes)
        kept = np.flatnonzero(words.sequence[everything] != PAUSE)
        position, offsets = everything[kept], np.searchsorted(kept, offsets_of(sizes))
        symbol = np.append(symbols[words.sequence[position]], np.zeros(_RUN, np.uint64))
        terms_before, key, width = offsets_of(symbol > 0), symbol, 1
        while width < _RUN:
            key, width = key[:-width] * np.uint64(_ODD + 2 * width) + key[width:], 2 * width
        key = key[:-1] * (terms_before[_RUN:-1] - terms_before[: len(position)] >= _MIN_TERMS_IN_RUN)
        back = offsets[1:, None] - np.arange(1, _RUN)  # the last seven ranks of each text
        key[back[back >= 0]] = 0

        text, length = np.nonzero(back[:, _SHORTEST_CLOSING - 1 :] > offsets[:-1, None])
        length += _SHORTEST_CLOSING
        start = offsets[text + 1] - length
        is_clause = position[start] - position[start - 1] > 1
        is_clause &= terms_before[start + length] - terms_before[start] >= _MIN_TERMS_IN_CLOSING
        closing = np.cumsum(symbol[np.maximum(back, 0)] * np.cumprod(np.full(_RUN - 1, _ODD, np.uint64)), axis=1)
        closing = (closing[text, length - 1] + length.astype(np.uint64))[is_clause]
        is_term = symbol[: len(position)] > 0
        return cls(position, offsets, is_term, np.append(key, closing), start[is_clause], length[is_clause])

    def stretches(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where the chosen passages start, and their lengths."""
        closing = np.maximum(chosen - len(self.position), -1)
        start = np.where(closing < 0, chosen, np.append(self.closing_start, 0)[closing])
        return start, np.append(self.closing_length, _RUN)[closing]

    def text_of(self, ranks: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.offsets, ranks, side="right") - 1

    def among(self, keys: np.ndarray) -> np.ndarray:
        """The passages that have one of these keys."""
        table = np.zeros(2**16, bool)
        table[keys >> np.uint64(48)] = True
        likely = np.flatnonzero(table[(self.key >> np.uint64(48)).view(np.int64)])
        return likely[np.isin(self.key[likely], keys)]

    def covered(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A mask of the ranks inside the chosen passages, and each text's number of terms outside them."""
        covered = np.zeros(len(self.position), bool)
        covered[spans(*self.stretches(chosen))] = True
        return covered, np.diff(offsets_of(self.is_term & ~covered)[self.offsets])


def find_boilerplate(tokens: Tokens) -> Boilerplate:
    """A large collection is judged on evenly spaced texts."""
    words, count = tokens.words, len(tokens.words.offsets) - 1
    wanted = min(count, max(_SAMPLED_TEXTS, count * _SAMPLED_WORDS // max(len(words.sequence), 1)))
    passages = _Passages.of(words, _symbols(tokens), evenly_spaced(count, wanted))
    least = max(_MIN_TEXTS, int(_MIN_SHARE * wanted))
    ordered = np.sort(passages.key[passages.key > 0])
    frequent = ordered[least - 1 :][ordered[least - 1 :] == ordered[: max(len(ordered) - least + 1, 0)]]
    if not len(frequent):
        return Boilerplate(frequent)

    chosen = passages.among(frequent)
    keys, number = np.unique(passages.key[chosen], return_inverse=True)
    holder = passages.text_of(passages.stretches(chosen)[0])
    passage, holder_once = np.divmod(np.unique(number * wanted + holder), wanted)
    holders = np.bincount(passage)
    has_own = _has_own_words(tokens, passages, *passages.covered(chosen[holders[number] >= least]))
    is_boilerplate = (holders >= least) & (2 * np.bincount(passage, has_own[holder_once]) > holders)
    chosen, weight = chosen[is_boilerplate[number]], holders[number[is_boilerplate[number]]]
    return Boilerplate(keys[is_boilerplate], tuple(_examples(words, passages, chosen, weight)))


def _has_own_words(tokens: Tokens, passages: _Passages, covered: np.ndarray, own_terms: np.ndarray) -> np.ndarray:
    """Whether each text says anything without its repeated passages. What fills the slots of a form does not."""
    has_own, count = own_terms >= max(_OWN_TERMS * own_terms.mean(), 2), len(own_terms)
    text = np.repeat(np.arange(count), np.diff(passages.offsets))
    repeated_terms = np.bincount(text, covered & passages.is_term, count)
    is_brief = has_own & (own_terms <= _MAX_SLOT_TERMS) & (repeated_terms > 0)
    if not is_brief.any():
        return has_own
    own = np.flatnonzero(passages.is_term & ~covered)
    terms = tokens.word_term[tokens.words.sequence[passages.position[own]]]
    rest = sparse.csr_array((np.ones(len(own)), (text[own], terms)), (count, len(tokens.terms))).sign()
    # A slot holds a name or a code that no free text uses, or the same word each time.
    is_name = np.array([word != word.lower() or not word.isalpha() for word in tokens.spellings], bool)
    is_slot = (is_name & ((repeated_terms == 0) @ rest == 0)) | (is_brief @ rest > max(is_brief.sum() / 2, 1))
    has_own &= ~is_brief | (rest @ ~is_slot >= _MIN_SHARE_OUTSIDE_SLOTS * own_terms)
    if is_brief.mean() > _MIN_SHARE_OF_FORMS:  # Slots are filled at random, so what remains of forms has no topics.
        with suppress(UndefinedMeasure):
            has_own &= ~is_brief | (topicality_of(weigh(rest)) >= MIN_TOPICALITY)
    return has_own


def without_boilerplate(tokens: Tokens, boilerplate: Boilerplate, vocabulary: Mapping[str, int]) -> Tokens:
    """Any texts, with pauses in place of the boilerplate of the collection that has this vocabulary.

    A text that has no other term keeps it.
    """
    if not len(boilerplate.keys):
        return tokens
    words, symbols = tokens.words, _symbols(tokens, vocabulary)
    sequence = words.sequence.copy()
    cuts = np.flatnonzero(np.diff(words.offsets[:-1] // _BATCH_WORDS)) + 1
    for texts in np.split(np.arange(len(words.offsets) - 1), cuts):
        passages = _Passages.of(words, symbols, texts)
        covered, own_terms = passages.covered(passages.among(boilerplate.keys))
        sequence[passages.position[covered & np.repeat(own_terms > 0, np.diff(passages.offsets))]] = PAUSE
    return replace(tokens, words=replace(words, sequence=sequence))


def own_texts(texts: Sequence[str], affected: np.ndarray, stripped: Words) -> list[str]:
    """The texts as they are, but for those of a mask, which lost passages: what is left of them is spelled out."""
    return [_spelled_out(stripped, number) if affected[number] else text for number, text in enumerate(texts)]


def _spelled_out(words: Words, text: int) -> str:
    """A text as its words alone give it, with a full stop for each pause."""
    start, stop = words.offsets[text : text + 2].tolist()
    pauses = [start - 1, *(start + np.flatnonzero(words.sequence[start:stop] == PAUSE)).tolist()]
    return ". ".join(words.phrase(before + 1, after) for before, after in pairwise(pauses) if after > before + 1)


def _symbols(tokens: Tokens, vocabulary: Mapping[str, int] | None = None) -> np.ndarray:
    """For each word, its term's number in the vocabulary, scrambled; 0 if it is no term."""
    number = np.arange(len(tokens.terms))
    if vocabulary is not None:
        number = np.array([vocabulary.get(term, len(vocabulary)) for term in tokens.terms], np.int64)
    scrambled = (np.append(number, NO_TERM)[tokens.word_term] + 1).astype(np.uint64) * np.uint64(_ODD)
    return scrambled ^ (scrambled >> np.uint64(29))


def _examples(words: Words, passages: _Passages, chosen: np.ndarray, weight: np.ndarray) -> Iterator[str]:
    """The most widespread passages, each with the whole stretch of boilerplate that it stands in."""
    start, _ = passages.stretches(chosen)
    uncovered = np.flatnonzero(~np.concatenate([[False], passages.covered(chosen)[0], [False]])) - 1
    for _ in range(_EXAMPLES):
        if not weight.any():
            return
        rank = start[weight.argmax()]
        after, text = np.searchsorted(uncovered, rank), passages.text_of(rank)
        first = max(uncovered[after - 1] + 1, passages.offsets[text])
        last = min(uncovered[after], passages.offsets[text + 1])
        shown = words.sequence[passages.position[first:last]].tolist()
        yield "".join(words.spellings[word] + words.joints[word] for word in shown).strip()
        weight = weight * ~np.isin(passages.key[chosen], passages.key[chosen[(first <= start) & (start < last)]])
