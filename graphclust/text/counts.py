"""How often each term occurs in each text. Every weighting derives from this."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from graphclust.model.ragged import blocks_of, tally
from graphclust.runtime.kernels import in_parallel, kernel
from graphclust.text.coded_terms import word_weights
from graphclust.text.tokens import Tokens

# Raise this when the same texts would give other counts, so that stored ones are not reused.
COUNTS_VERSION = 3

_FEW_ENTRIES = 5000


@dataclass(frozen=True, eq=False)
class TermCounts:
    matrix: sparse.csr_array  # vertices by terms, with sorted indices
    terms: list[str]
    spellings: list[str]
    languages: tuple[str, ...]  # the main one first
    left_out: int = 0  # empty rows that are no documents

    @property
    def language(self) -> str:
        return self.languages[0]

    @cached_property
    def column_of(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    @cached_property
    def document_frequency(self) -> np.ndarray:
        return tally(self.matrix.indices, len(self.terms))

    @property
    def idf(self) -> np.ndarray:
        """A term that no text has counts as the rarest."""
        return np.log(max(self.text_count, 1) / np.maximum(self.document_frequency, 1))

    @property
    def text_count(self) -> int:
        return self.matrix.shape[0] - self.left_out

    @property
    def wordless(self) -> np.ndarray:
        """A mask of the vertices with no usable word."""
        return self.matrix.indptr[1:] == self.matrix.indptr[:-1]


def count_terms(tokens: Tokens) -> TermCounts:
    words = tokens.words
    indptr = np.zeros(len(words.offsets), np.int32)
    # Pages that are never written cost no memory.
    indices, counts = np.empty(len(words.sequence), np.int32), np.empty(len(words.sequence), np.int32)
    last_slot = np.full(len(tokens.terms), -1, np.int32)
    weights = word_weights(words.spellings)
    _count(words.sequence, words.offsets, tokens.word_term, weights, last_slot, indptr, indices, counts)
    for array in (indices, counts):
        array.resize(indptr[-1], refcheck=False)
    matrix = sparse.csr_array((counts, indices, indptr), shape=(len(indptr) - 1, len(tokens.terms)))

    def sort(rows: slice) -> None:
        block = matrix[rows].tocsc().tocsr()  # Two transposes sort every row in linear time.
        entries = slice(indptr[rows.start], indptr[rows.stop])
        matrix.indices[entries], matrix.data[entries] = block.indices, block.data

    if indptr[-1] < _FEW_ENTRIES:
        matrix.sort_indices()
    else:
        in_parallel(sort, blocks_of(indptr))
    return TermCounts(matrix, tokens.terms, tokens.spellings, tokens.languages)


@kernel
def _count(
    sequence: np.ndarray,
    offsets: np.ndarray,
    word_term: np.ndarray,
    weights: np.ndarray,
    last_slot: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    counts: np.ndarray,
) -> None:
    filled = 0
    for text in range(len(offsets) - 1):
        for position in range(offsets[text], offsets[text + 1]):
            term = word_term[sequence[position]]
            if term < 0:
                continue
            if last_slot[term] >= indptr[text]:
                counts[last_slot[term]] += weights[sequence[position]]
            else:
                last_slot[term], indices[filled], counts[filled] = filled, term, weights[sequence[position]]
                filled += 1
        indptr[text + 1] = filled
