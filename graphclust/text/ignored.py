"""Words that must not shape clusters or names: those of the query, and those that the user lists."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from graphclust.model.parameters import Parameter
from graphclust.text.coded_terms import query_readings
from graphclust.text.counts import TermCounts
from graphclust.text.selection import only_terms
from graphclust.text.tokens import NO_STEM, NO_TERM, Tokens, stems_of, tokenize
from graphclust.text.words import PAUSE

IGNORING_OPTIONS = (
    Parameter("query", str, "The search that found these documents. Its words shape neither clusters nor names."),
    Parameter("ignore_words", tuple, "Words to leave out of clusters and names, in all their forms."),
    Parameter("ignore_labels", tuple, "Phrases that no cluster may have as its name."),
)


def terms_of(texts: Sequence[str], vocabulary: list[str], language: str) -> list[list[int]]:
    """For each text, the places of its distinct terms in a sorted vocabulary; NO_TERM for one that it lacks."""

    def place(term: str) -> int:
        at = bisect_left(vocabulary, term)
        return at if vocabulary[at : at + 1] == [term] else NO_TERM

    def terms_in(text: str) -> list[str]:
        words = text.split()
        # Most queries, for which the tokeniser is slow to start.
        if text.isascii() and all(len(word) > 1 and word.isalpha() for word in words):
            return list(set(stems_of(words, language)) - {NO_STEM}) if words else []
        terms, (coded, names) = tokenize([text], language).terms, query_readings(text)
        stems = stems_of(coded, language)
        known = {spelling: term for spelling, term in zip(coded, stems, strict=False) if place(term) != NO_TERM}
        marks = " ".join(known).upper().split()  # The c of "vitamin c" is not the language.
        names = [name for name in names if name not in marks]
        return list({*terms, *known.values(), *(stems_of(names, language) if names else ())})

    return [sorted(map(place, terms_in(text))) for text in texts]


def counts_without(counts: TermCounts, texts: Sequence[str]) -> TermCounts:
    """The counts, with an empty column for each term of the texts."""
    if not texts:
        return counts
    ignored = np.zeros(len(counts.terms) + 1, bool)  # The last place takes NO_TERM.
    ignored[[term for terms in terms_of(texts, counts.terms, counts.language) for term in terms]] = True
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
