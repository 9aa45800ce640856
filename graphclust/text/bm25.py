"""Okapi BM25 (Robertson and others, 1994), with Lucene's idf, which is never negative."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

_SATURATION = 1.2  # k1
_LENGTH_EFFECT = 0.75  # b


@dataclass(frozen=True, eq=False)
class Bm25:
    postings: sparse.csc_array
    damping: np.ndarray  # of each text's counts, by its length

    @classmethod
    def of(cls, counts: sparse.csr_array) -> "Bm25":
        lengths = counts.sum(axis=1)
        return cls(counts.tocsc(), _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths / lengths.mean()))

    def scores(self, query: Iterable[tuple[int, ...]]) -> np.ndarray:
        """A score for each text: 0 if it has none of the terms. The terms of a group count as one, like synonyms."""
        scores = np.zeros(len(self.damping))
        for group in sorted(set(query)):
            entries = np.concatenate([np.arange(*self.postings.indptr[term : term + 2]) for term in group])
            texts, counts = self.postings.indices[entries], self.postings.data[entries]
            if len(group) > 1:
                texts, text = np.unique(texts, return_inverse=True)
                counts = np.bincount(text, counts)
            idf = np.log1p((len(scores) - len(texts) + 0.5) / (len(texts) + 0.5))
            scores[texts] += idf * counts * (_SATURATION + 1) / (counts + self.damping[texts])
        return scores
