"""Texts that many documents repeat: stock answers such as "None", and templates such as auto-replies.

A repeated text that belongs to a topic stays in it. One that is unlike the other texts stands apart, or it would
join a topic through a stray word, and skew the term weights and the verdict.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphclust.model.documents import Documents
from graphclust.model.ragged import best_in_each, blocks_of, evenly_spaced
from graphclust.text.answers import says_nothing
from graphclust.text.cleaning import clean_texts
from graphclust.text.counts import TermCounts
from graphclust.text.vague import vague_terms
from graphclust.text.weights import weigh

_MIN_DOCUMENTS = 15  # half a list of neighbours
_MIN_COPIES_OF_ANSWER, _MAX_TERMS_IN_ANSWER = 5, 4
_MIN_OTHER_TEXTS = 30
_MIN_TEMPLATE_TERMS = 4
_MIN_TEMPLATE_COVERED, _MIN_TEXT_COVERED = 0.8, 0.5  # The rest of a text fills the template's slots.
_SAMPLED, _COMPARED_WITH = 400, 4000
_NEIGHBORS = 5
_MIN_SHARE_OF_MEDIAN = 0.7  # of the other texts' ties to their nearest neighbours


@dataclass(frozen=True, eq=False)
class StockTexts:
    group: np.ndarray  # vertex -> the repeated text that it is, or -1
    patterns: sparse.csr_array  # groups by terms
    is_flood: np.ndarray  # a mask of the groups that are unlike the other texts; each is a cluster of its own
    is_answer: np.ndarray  # a mask of the vertices that are stock answers; they say nothing, and stay unassigned

    @property
    def flood(self) -> np.ndarray:
        """Vertex -> its group if that is a flood, else -1."""
        return np.where(np.append(self.is_flood, False)[self.group], self.group, -1)

    @property
    def apart(self) -> np.ndarray:
        return self.is_answer | (self.flood >= 0)

    def known_vertex(self, documents: Documents, new: TermCounts, known: TermCounts) -> np.ndarray:
        """For each vertex of new documents, one that stands apart and is the same stock text; or -1."""
        if not self.apart.any():
            return np.full(new.matrix.shape[0], -1)
        floods, first = np.unique(self.flood, return_index=True)
        answers, floods, first = np.flatnonzero(self.is_answer), floods[floods >= 0], first[floods >= 0]
        patterns = _presence(sparse.vstack([known.matrix[answers], self.patterns[floods]], "csr"))
        columns = np.array([known.column_of.get(term, -1) for term in new.terms], np.int64)
        in_new_terms = sparse.csr_array(patterns[:, columns].multiply(columns >= 0))
        found = np.concatenate([answers, first, [-1]])[_matches(new.matrix, in_new_terms, np.diff(patterns.indptr))]
        rows = np.flatnonzero((found >= 0) & self.is_answer[found])
        found[rows[~_say_nothing(documents, new, rows)]] = -1
        return found


def find_stock_texts(documents: Documents, counts: TermCounts) -> StockTexts:
    matrix, copies = counts.matrix, documents.items.copies
    signature = _signatures(matrix)
    is_answer = _answers(documents, counts, signature)
    patterns = sparse.vstack([sparse.csr_array((0, matrix.shape[1]), dtype=np.float32), *_templates(matrix)], "csr")
    group = _matches(matrix, patterns, np.diff(patterns.indptr))
    # Texts that fit no template, and have the very same terms.
    is_repeated = (np.bincount(signature, copies)[signature] >= _MIN_DOCUMENTS) & (group < 0) & ~counts.wordless
    if is_repeated.any():
        _, first, number = np.unique(signature[is_repeated], return_index=True, return_inverse=True)
        group[is_repeated] = patterns.shape[0] + number
        patterns = sparse.vstack([patterns, _presence(matrix[np.flatnonzero(is_repeated)[first]])], "csr")
    group[is_answer] = -1
    group[np.bincount(group + 1, copies)[group + 1] < _MIN_DOCUMENTS] = -1
    others, is_flood = np.flatnonzero((group < 0) & ~is_answer & ~counts.wordless), np.zeros(patterns.shape[0], bool)
    if len(others) >= _MIN_OTHER_TEXTS and len(filled := np.unique(group[group >= 0])):
        is_flood[filled] = _are_unlike(patterns[filled], matrix[others[evenly_spaced(len(others), _COMPARED_WITH)]])
    return StockTexts(group, patterns, is_flood, is_answer)


def _signatures(matrix: sparse.csr_array) -> np.ndarray:
    """A number for each row, the same for equal rows: they are hashed by a random projection."""
    direction = np.random.default_rng(0).random(matrix.shape[1])
    blocks = blocks_of(matrix.indptr)
    projected = np.concatenate([(matrix[rows] if len(blocks) > 1 else matrix) @ direction for rows in blocks])
    return np.unique(projected, return_inverse=True)[1]


def _answers(documents: Documents, counts: TermCounts, signature: np.ndarray) -> np.ndarray:
    """Words that say nothing, and that several documents give as their whole text, in any spelling."""
    is_answer, lengths = np.zeros(len(signature), bool), np.diff(counts.matrix.indptr)
    often = np.bincount(signature, documents.items.copies)[signature] >= _MIN_COPIES_OF_ANSWER
    rows = np.flatnonzero(often & (lengths > 0) & (lengths <= _MAX_TERMS_IN_ANSWER))
    if len(rows):
        is_answer[rows] = _say_nothing(documents, counts, rows)
        is_answer &= np.bincount(signature, documents.items.copies * is_answer)[signature] >= _MIN_COPIES_OF_ANSWER
    return is_answer


def _say_nothing(documents: Documents, counts: TermCounts, rows: np.ndarray) -> np.ndarray:
    terms = counts.matrix[rows]
    is_vague = vague_terms(counts, np.bincount(terms.indices, minlength=terms.shape[1]) > 0)
    texts = clean_texts([documents.vertex_texts[row] for row in rows.tolist()]).own
    return np.fromiter(map(says_nothing, texts, terms @ ~is_vague == 0), bool, len(rows))


def _templates(matrix: sparse.csr_array) -> Iterator[sparse.csr_array]:
    """Leader clustering of a sample, by shared terms. A template is the terms that most of a cluster's texts have."""
    sample = _presence(matrix[evenly_spaced(matrix.shape[0], _SAMPLED)])
    lengths, shared = np.diff(sample.indptr), (sample @ sample.T).toarray()
    are_near = shared >= np.maximum(_MIN_TEXT_COVERED * np.maximum.outer(lengths, lengths), _MIN_TEMPLATE_TERMS)
    least = max(3, _MIN_DOCUMENTS * len(lengths) / matrix.shape[0])
    while (sizes := are_near.sum(axis=1)).max() >= least:
        members = np.flatnonzero(are_near[sizes.argmax()])
        are_near[members], are_near[:, members] = False, False
        is_usual = sample[members].sum(axis=0) >= _MIN_TEMPLATE_COVERED * len(members)
        if is_usual.sum() >= _MIN_TEMPLATE_TERMS:
            yield sparse.csr_array(is_usual[None], dtype=np.float32)


def _matches(matrix: sparse.csr_array, patterns: sparse.csr_array, sizes: np.ndarray) -> np.ndarray:
    """Each row's pattern with the most terms in common, or -1. One too short for a template must match exactly."""
    found, by_term = np.full(matrix.shape[0], -1), patterns.T.tocsr()
    for rows in blocks_of(matrix.indptr) if len(sizes) else ():
        block = _presence(matrix[rows])
        hits = (block @ by_term).sorted_indices().tocoo()
        size, length = sizes[hits.col], np.diff(block.indptr)[hits.row]
        fits = (hits.data >= _MIN_TEMPLATE_COVERED * size) & (hits.data >= _MIN_TEXT_COVERED * length)
        fits &= (size >= _MIN_TEMPLATE_TERMS) | (length == size)
        found[rows] = np.append(hits.col[fits], -1)[best_in_each(hits.row[fits], hits.data[fits], block.shape[0])]
    return found


def _are_unlike(patterns: sparse.csr_array, others: sparse.csr_array) -> np.ndarray:
    """Whether each pattern is tied to its nearest other texts much less than those are to theirs.

    A tie is the cosine, times the cube root of the number of shared terms: a short text gets a high one from one word.
    """
    vectors, count = weigh(sparse.vstack([others, patterns], "csr")), others.shape[0]
    tried = evenly_spaced(count, _SAMPLED)
    rows = np.append(tried, np.arange(count, vectors.shape[0]))
    cosines, shared = ((each[rows] @ each[:count].T).toarray() for each in (vectors, _presence(vectors)))
    cosines[np.arange(len(tried)), tried] = 0
    ties = np.partition(cosines * np.cbrt(shared), -_NEIGHBORS, axis=1)[:, -_NEIGHBORS:].mean(axis=1)
    return ties[len(tried) :] <= _MIN_SHARE_OF_MEDIAN * np.median(ties[: len(tried)])


def _presence(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array((np.ones(matrix.nnz, np.float32), matrix.indices, matrix.indptr), matrix.shape)
