"""The counting stage: a collection's terms, with its boilerplate counted apart."""

from dataclasses import dataclass, replace

import numpy as np

from graphclust.text.boilerplate import Boilerplate, find_boilerplate, without_boilerplate
from graphclust.text.counts import TermCounts, count_terms
from graphclust.text.tokens import Tokens


@dataclass(frozen=True, eq=False)
class CorpusCounts:
    """Only the counts without boilerplate are held, since the raw ones follow from them and are as large."""

    stripped: TermCounts
    boilerplate: Boilerplate
    raw_frequency: np.ndarray  # each term's document frequency, boilerplate included

    @classmethod
    def of(cls, raw: TermCounts, boilerplate: Boilerplate) -> "CorpusCounts":
        stripped = raw if boilerplate.removed is None else replace(raw, matrix=raw.matrix - boilerplate.removed)
        return cls(stripped, boilerplate, raw.document_frequency)

    @property
    def language(self) -> str:
        return self.stripped.language

    def raw(self) -> TermCounts:
        removed = self.boilerplate.removed
        return self.stripped if removed is None else replace(self.stripped, matrix=self.stripped.matrix + removed)

    def strip(self, tokens: Tokens) -> Tokens:
        """Any tokens, with pauses in place of this collection's boilerplate."""
        return without_boilerplate(tokens, self.boilerplate, self.stripped.column_of)


def count_corpus(tokens: Tokens, known: CorpusCounts | None = None) -> tuple[CorpusCounts, Tokens]:
    """The counts, and the tokens less boilerplate. New documents lose the boilerplate of the `known` collection."""
    raw, boilerplate = count_terms(tokens), known.boilerplate if known else find_boilerplate(tokens)
    if not len(boilerplate.keys):
        return CorpusCounts.of(raw, boilerplate), tokens
    tokens = known.strip(tokens) if known else without_boilerplate(tokens, boilerplate, raw.column_of)
    stripped = count_terms(tokens)
    removed = (raw.matrix - stripped.matrix).copy()  # The copy frees the room that SciPy reserved for both.
    return CorpusCounts(stripped, replace(boilerplate, removed=removed), raw.document_frequency), tokens
