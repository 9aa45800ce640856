"""Term selection: keep a percentage of the vocabulary."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from graphclust.model.parameters import Parameter
from graphclust.model.ragged import offsets_of
from graphclust.text.counts import TermCounts

TRANSITION_POINT, DOCUMENT_FREQUENCY = "transition-point", "document-frequency"
VOCABULARY = Parameter("vocabulary", float, "The percentage of the terms to keep.", minimum=0.01, maximum=100)
TERM_SELECTION = Parameter(
    "term_selection",
    str,
    "How the terms of a cut vocabulary are chosen; by transition point if not given.",
    choices=(TRANSITION_POINT, DOCUMENT_FREQUENCY),
)


def selection_options(percent: float | None, method: str | None) -> dict[str, Any]:
    """One spelling for each selection, so that equal ones share a graph."""
    is_cut = percent is not None and percent < 100
    return {
        "vocabulary": percent if is_cut else None,
        "term_selection": (method or TRANSITION_POINT) if is_cut else None,
    }


def selected(counts: TermCounts, percent: float | None, method: str | None) -> TermCounts:
    """The counts, with an empty column for each term that is not kept. A text may be left with none."""
    if percent is None:
        return counts
    frequency = counts.document_frequency
    ranked = np.argsort(-frequency, kind="stable") if method == DOCUMENT_FREQUENCY else _by_transition_point(counts)
    is_kept = np.zeros(len(frequency), bool)
    is_kept[ranked[: math.ceil(round(np.count_nonzero(frequency) * percent / 100, 6))]] = True
    return only_terms(counts, is_kept)


def only_terms(counts: TermCounts, is_kept: np.ndarray) -> TermCounts:
    matrix = counts.matrix
    kept = is_kept[matrix.indices]
    indptr = offsets_of(kept)[matrix.indptr].astype(matrix.indptr.dtype)
    return replace(counts, matrix=sparse.csr_array((matrix.data[kept], matrix.indices[kept], indptr), matrix.shape))


def _by_transition_point(counts: TermCounts) -> np.ndarray:
    """After Pinto, Jiménez-Salazar and Rosso (2006): a text's best terms are those whose count is nearest to tp.

    tp = (sqrt(8 I1 + 1) - 1) / 2, where I1 is the number of its terms that occur once. The merging of the texts'
    lists is ours: in round r each proposes its r-th term, and those most often proposed go first.
    """
    matrix, term_count = counts.matrix, len(counts.terms)
    text = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    point = (np.sqrt(8 * np.bincount(text, matrix.data == 1) + 1) - 1) / 2
    proposed = matrix.indices[np.lexsort((abs(point[text] - matrix.data), text))]
    turn = np.arange(matrix.nnz) - matrix.indptr[text]
    first_turn = np.full(term_count, matrix.nnz)
    np.minimum.at(first_turn, proposed, turn)
    votes = np.bincount(proposed[turn == first_turn[proposed]], minlength=term_count)
    return np.lexsort((-votes, first_turn))
