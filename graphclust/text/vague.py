"""Words such as "home", "free" and "new", which the long stop lists hold. They say little, but not nothing."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from graphclust.text.counts import TermCounts
from graphclust.text.language import broad_stop_words, fold

_MAX_TERMS_IN_A_SHORT_TEXT = 30
_MIN_SNIPPETS, _FADING_SNIPPETS = 30, (300, 600)
_WEIGHT_IN_SNIPPETS = 0.5


def vague_terms(counts: TermCounts, among: np.ndarray) -> np.ndarray:
    """A mask of the vague terms, among those of a mask."""
    vague = np.zeros(len(among), bool)
    spellings = list(map(counts.spellings.__getitem__, among.nonzero()[0].tolist()))
    vague[among] = are_vague(spellings, counts.languages)
    return vague


def are_vague(spellings: list[str], languages: Sequence[str]) -> np.ndarray:
    """A mask of the words that are vague in any of the languages."""
    vague = np.zeros(len(spellings), bool)
    for language in languages:
        forms = spellings
        if language != "en":  # whose list needs no folding but of case
            pairs = zip(spellings, fold(spellings, language), strict=True)
            forms = [word if word.isupper() else folded for word, folded in pairs]
        vague |= np.fromiter(map(_vague_spellings(language).__contains__, forms), bool, len(forms))
    return vague


def are_short(counts: TermCounts) -> bool:
    return bool(counts.matrix.nnz <= _MAX_TERMS_IN_A_SHORT_TEXT * counts.matrix.shape[0])


def idf_factors(counts: TermCounts, weighting: str) -> np.ndarray:
    """What each term's idf is multiplied by: 1, except in something the size of a page of search results.

    A few short texts are too little to show that a vague word is common, so the weighting r, which is ours, halves it.
    """
    if weighting[1] != "r" or not _MIN_SNIPPETS <= counts.text_count < _FADING_SNIPPETS[1] or not are_short(counts):
        return np.ones(len(counts.terms))
    return np.where(
        vague_terms(counts, counts.document_frequency > 0),
        np.interp(counts.text_count, _FADING_SNIPPETS, (_WEIGHT_IN_SNIPPETS, 1)) ** 2,
        1,
    )


@cache
def _vague_spellings(language: str) -> frozenset[str]:
    """Titles capitalise "Home", but "AI" in capitals is no vague word."""
    listed = broad_stop_words(language)
    return listed | set(map(str.capitalize, listed))
