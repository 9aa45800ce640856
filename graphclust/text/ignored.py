"""Words that must not shape clusters or names: those of the query, and those that the user lists."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from graphclust.model.parameters import Parameter
from graphclust.text.coded_terms import query_readings
from graphclust.text.counts import TermCounts
from graphclust.text.selection import only_terms
from graphclust.text.tokens import NO_STEM, NO_TERM, Tokens, stems_of
from graphclust.text.words import PAUSE, split_words

IGNORING_OPTIONS = (
    Parameter("query", str, "The search that found these documents. Its words shape neither clusters nor names."),
    Parameter("ignore_words", tuple, "Words to leave out of clusters and names, in all their forms."),
    Parameter("ignore_labels", tuple, "Phrases that no cluster may have as its name."),
)


def terms_of(texts: Sequence[str], vocabulary: list[str], languages: Sequence[str]) -> list[list[int]]:
    """For each text, the indices of its distinct terms in a sorted vocabulary; NO_TERM for one that it lacks.

    A word is looked up in each of the languages, unless it is a stop word in those that fit its text best.
    """

    def index_of(term: str) -> int:
        at = bisect_left(vocabulary, term)
        return at if vocabulary[at : at + 1] == [term] else NO_TERM

    def coded_in(text: str) -> list[str]:
        """The coded terms and one-letter names that it may mean, and that the vocabulary has."""
        coded, names = query_readings(text)
        known = [each for each in coded if any(index_of(stems_of([each], code)[0]) != NO_TERM for code in languages)]
        marks = " ".join(known).upper().split()  # The c of "vitamin c" is not the language.
        return [*known, *(name for name in names if name not in marks)]

    def indices_in(text: str) -> list[int]:
        spellings = text.split()
        # Most queries are plain words, for which the tokeniser is slow to start.
        if not (text.isascii() and all(len(word) > 1 and word.isalpha() for word in spellings)):
            spellings = [*split_words([text]).spellings, *coded_in(text)]
        readings = [stems_of(spellings, language) for language in languages]
        indices = {term: index_of(term) for reading in readings for term in reading if term != NO_STEM}
        lacking = [sum(indices.get(term) == NO_TERM for term in reading) for reading in readings]
        fitting = [at for at, count in enumerate(lacking) if count == min(lacking)]
        terms: set[str] = set()
        for stems in zip(*readings, strict=True):
            if own := [stems[at] for at in fitting if stems[at] != NO_STEM]:
                terms.update([term for term in stems if indices.get(term, NO_TERM) != NO_TERM] or own[:1])
        return sorted(map(indices.__getitem__, terms))

    return list(map(indices_in, texts))


def counts_without(counts: TermCounts, texts: Sequence[str]) -> TermCounts:
    """The counts, with an empty column for each term of the texts."""
    if not texts:
        return counts
    ignored = np.zeros(len(counts.terms) + 1, bool)  # The last entry takes NO_TERM.
    ignored[[term for terms in terms_of(texts, counts.terms, counts.languages) for term in terms]] = True
    return only_terms(counts, ~ignored)


def counted_tokens(tokens: Tokens, counts: TermCounts) -> Tokens:
    """The tokens in the terms of `counts`, with a pause for each term that those lack, so that no phrase holds it."""
    column = tokens.word_term
    if tokens.terms is not counts.terms and tokens.terms != counts.terms:
        number = {term: place for place, term in enumerate(counts.terms)}
        column = np.array([*(number.get(term, NO_TERM) for term in tokens.terms), NO_TERM], np.int32)[column]
    lacking = (np.append(counts.document_frequency, 0)[column] == 0) & (tokens.word_term != NO_TERM)
    words = tokens.words
    if lacking.any() and (is_lacking := lacking[words.sequence]).any():
        words = replace(words, sequence=np.where(is_lacking, PAUSE, words.sequence))
    word_term = np.where(lacking, NO_TERM, column)
    return replace(tokens, words=words, word_term=word_term, terms=counts.terms, spellings=counts.spellings)
