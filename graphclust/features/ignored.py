"""Words that must not shape clusters or names: those of the query, and those that the user lists."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy import sparse

from graphclust.core.parameters import Parameter
from graphclust.core.ragged import offsets_of
from graphclust.features.counts import TermCounts
from graphclust.features.tokens import NO_TERM, Tokens, tokenize
from graphclust.features.words import PAUSE

IGNORING_OPTIONS = (
    Parameter("query", str, "The search that found these documents. Its words shape neither clusters nor names."),
    Parameter("ignore_words", tuple, "Words to leave out of clusters and names, in all their forms."),
    Parameter("ignore_labels", tuple, "Phrases that no cluster may have as its name."),
)


def terms_of(texts: Sequence[str], vocabulary: list[str], language: str) -> list[list[int]]:
    """For each text, the place of each of its terms in a sorted vocabulary, or NO_TERM where that lacks it."""
    if not texts:
        return []
    tokens = tokenize(texts, language)
    places = [bisect_left(vocabulary, term) for term in tokens.terms]
    known = [
        at if vocabulary[at : at + 1] == [term] else NO_TERM for at, term in zip(places, tokens.terms, strict=True)
    ]
    sequence = tokens.word_term[tokens.words.sequence].tolist()
    return [
        [known[term] for term in sequence[start:stop] if term != NO_TERM]
        for start, stop in pairwise(tokens.words.offsets.tolist())
    ]


def counts_without(counts: TermCounts, texts: Sequence[str]) -> TermCounts:
    """The counts, with an empty column for each term of the texts."""
    if not texts:
        return counts
    matrix = counts.matrix
    kept = ~_mask(texts, counts.terms, counts.language)[matrix.indices]
    indptr = offsets_of(kept)[matrix.indptr].astype(matrix.indptr.dtype)
    return replace(counts, matrix=sparse.csr_array((matrix.data[kept], matrix.indices[kept], indptr), matrix.shape))


def tokens_without(tokens: Tokens, texts: Sequence[str]) -> Tokens:
    """The tokens, with a pause in place of each term of the texts, so that no phrase holds one."""
    if not texts:
        return tokens
    sequence = tokens.words.sequence
    ignored = _mask(texts, tokens.terms, tokens.language)[tokens.word_term][sequence]
    return replace(tokens, words=replace(tokens.words, sequence=np.where(ignored, PAUSE, sequence)))


def _mask(texts: Sequence[str], vocabulary: list[str], language: str) -> np.ndarray:
    mask = np.zeros(len(vocabulary) + 1, bool)
    mask[[term for terms in terms_of(texts, vocabulary, language) for term in terms]] = True
    mask[NO_TERM] = False
    return mask
