"""The counting stage: a collection's terms, with its boilerplate counted apart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from graphclust.text.boilerplate import Boilerplate, find_boilerplate, without_boilerplate
from graphclust.text.cleaning import CleanedTexts
from graphclust.text.counts import TermCounts, count_terms
from graphclust.text.tokens import Tokens, tokenize


class TextTraits(NamedTuple):
    """For each vertex, the language that it was read in, and masks of what was taken out of it."""

    language: np.ndarray  # an index into the counts' languages
    has_markup: np.ndarray
    has_mail: np.ndarray
    has_links: np.ndarray
    has_boilerplate: np.ndarray


@dataclass(frozen=True, eq=False)
class CorpusCounts:
    """Only the counts without boilerplate are held, since the raw ones follow from them and are as large."""

    stripped: TermCounts
    boilerplate: Boilerplate  # What it removed includes the parts of mail, and the words of links.
    traits: TextTraits

    @property
    def language(self) -> str:
        return self.stripped.language

    def raw(self) -> TermCounts:
        removed = self.boilerplate.removed
        return self.stripped if removed is None else replace(self.stripped, matrix=self.stripped.matrix + removed)

    def strip(self, tokens: Tokens) -> Tokens:
        """Any tokens, with pauses in place of this collection's repeated passages."""
        return without_boilerplate(tokens, self.boilerplate, self.stripped.column_of)


def count_corpus(
    cleaned: CleanedTexts, language: str | None, known: CorpusCounts | None = None
) -> tuple[CorpusCounts, Tokens]:
    """The counts, and the tokens less boilerplate. New documents are read as the `known` collection was."""
    tokens = tokenize(cleaned.own, language, known.stripped.languages if known else ())
    aside = list(cleaned.aside.values())
    of_aside = count_terms(tokenize(aside, language, tokens.languages)) if aside else None
    tokens = _with_terms(tokens, of_aside) if of_aside else tokens
    counts, boilerplate = count_terms(tokens), known.boilerplate if known else find_boilerplate(tokens)

    removed = sparse.csr_array(counts.matrix.shape, dtype=counts.matrix.dtype)
    if len(boilerplate.keys):
        tokens = known.strip(tokens) if known else without_boilerplate(tokens, boilerplate, counts.column_of)
        whole, counts = counts.matrix, count_terms(tokens)
        removed = (whole - counts.matrix).copy()  # The copy frees the room that SciPy reserved for both.
    masks = (cleaned.has_markup, cleaned.has_mail, cleaned.has_links, np.diff(removed.indptr) > 0)
    if of_aside:
        removed = removed + _aligned(of_aside, list(cleaned.aside), counts)
    boilerplate = replace(boilerplate, removed=removed if removed.nnz else None)
    return CorpusCounts(counts, boilerplate, TextTraits(tokens.text_language, *masks)), tokens


def _with_terms(tokens: Tokens, more: TermCounts) -> Tokens:
    """The same tokens, numbered in a vocabulary that also has these terms."""
    spelling = dict(zip([*more.terms, *tokens.terms], [*more.spellings, *tokens.spellings], strict=True))
    if len(spelling) == len(tokens.terms):
        return tokens
    terms = sorted(spelling)
    number = dict(zip(terms, range(len(terms)), strict=True))
    renumbered = np.array([*map(number.__getitem__, tokens.terms), -1], np.int32)
    return replace(
        tokens, word_term=renumbered[tokens.word_term], terms=terms, spellings=[*map(spelling.__getitem__, terms)]
    )


def _aligned(some: TermCounts, rows: Sequence[int], whole: TermCounts) -> sparse.csr_array:
    """The counts of some of the texts, in the rows and columns of all."""
    entries, columns = some.matrix.tocoo(), np.array([whole.column_of[term] for term in some.terms], np.int32)
    return sparse.csr_array(
        (entries.data, (np.array(rows, np.int32)[entries.row], columns[entries.col])), whole.matrix.shape
    )
