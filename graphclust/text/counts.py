"""How often each term occurs in each text. Every weighting derives from this."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from graphclust.model.ragged import blocks_of, tally
from graphclust.runtime.kernels import in_parallel, kernel
from graphclust.text.tokens import Tokens

# Raise this when the same texts would give other counts, so that stored ones are not reused.
COUNTS_VERSION = 1

_FEW_ENTRIES = 5000


@dataclass(frozen=True, eq=False)
class TermCounts:
    matrix: sparse.csr_array  # vertices by terms, with sorted indices
    terms: list[str]
    spellings: list[str]
    language: str
    languages: tuple[str, ...] = ()  # the main one first; that alone if none are given

    def __post_init__(self) -> None:
        object.__setattr__(self, "languages", self.languages or (self.language,))

    @cached_property
    def column_of(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    @cached_property
    def document_frequency(self) -> np.ndarray:
        return tally(self.matrix.indices, len(self.terms))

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
    _count(words.sequence, words.offsets, tokens.word_term, last_slot, indptr, indices, counts)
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
    return TermCounts(matrix, tokens.terms, tokens.spellings, tokens.language, tokens.languages)


@kernel
def _count(
    sequence: np.ndarray,
    offsets: np.ndarray,
    word_term: np.ndarray,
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
                counts[last_slot[term]] += 1
            else:
                last_slot[term], indices[filled], counts[filled] = filled, term, 1
                filled += 1
        indptr[text + 1] = filled
