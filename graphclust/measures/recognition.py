"""Can a text's cluster be told from its words alone? A naive Bayes classifier tries, with the text itself left out.

Each term is taken to come half from the cluster and half from the whole collection, so a term is evidence of
ln(1 + its rate in the cluster / its rate in the collection). Only presence counts, and only terms of two texts or more.
Dense vectors are told by the nearest centroid instead.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphclust.model.ragged import evenly_spaced, offsets_of, tally
from graphclust.runtime.kernels import kernel

# A large collection is judged on evenly spaced texts: so many, or more while they hold no more than so many terms.
_MIN_SAMPLE, _SAMPLED_TERMS = 2000, 100_000
_SCORES_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False)
class WordRecognizer:
    sample: np.ndarray  # the vertices that are tried
    rows: sparse.csr_array  # their terms
    postings: sparse.csc_array  # every vertex that has one of those terms
    lengths: np.ndarray  # each vertex's number of terms

    @classmethod
    def of(cls, counts: sparse.csr_array, counted: np.ndarray) -> "WordRecognizer":
        """Only the vertices of the mask `counted` are learnt from, and tried."""
        sizes = np.diff(counts.indptr)
        terms = counts.indices if counted.all() else counts.indices[np.repeat(counted, sizes)]
        indptr = offsets_of(sizes * counted).astype(counts.indptr.dtype)
        present = sparse.csr_array((np.ones(len(terms), bool), terms, indptr), counts.shape)
        is_shared = tally(terms, counts.shape[1]) > 1
        lengths = (present @ is_shared.astype(np.int32)).astype(np.float64)
        sample = np.flatnonzero(lengths)
        wanted = max(_MIN_SAMPLE, int(len(sample) * _SAMPLED_TERMS / max(lengths.sum(), 1)))
        if wanted < len(sample):
            sample = sample[evenly_spaced(len(sample), wanted)]
            is_shared &= np.bincount(present[sample].indices, minlength=counts.shape[1]) > 0
        rows = present[:, np.flatnonzero(is_shared)]
        return cls(sample, rows[sample], rows.tocsc(), lengths)

    def guesses(self, labels: np.ndarray) -> np.ndarray:
        """For each text of the sample, the likeliest group."""
        group_lengths = np.bincount(labels, self.lengths).astype(np.float64)
        postings, group_count = self.postings, len(group_lengths)
        table = (  # Unsigned indices spare the kernels a test for negative ones.
            np.zeros(postings.shape[1] + 1, np.uint64),
            np.empty(postings.nnz + 1, np.uint32),
            *np.empty((2, postings.nnz), np.float32),
        )
        scratch = np.zeros(group_count, np.float32)
        shares = group_lengths / max(group_lengths.sum(), 1)
        _tabulate(postings.indptr, postings.indices, labels.astype(np.uint32), shares, scratch, *table)
        own = labels[self.sample]
        shares_without = shares[own] - self.lengths[self.sample] / max(group_lengths.sum(), 1)
        guesses = np.empty(len(own), np.int32)
        _guess(self.rows.indptr, self.rows.indices, postings.indptr, own, shares_without, *table, scratch, guesses)
        return guesses


@dataclass(frozen=True, eq=False)
class PointRecognizer:
    sample: np.ndarray
    points: np.ndarray

    @classmethod
    def of(cls, points: np.ndarray, counted: np.ndarray) -> "PointRecognizer":
        points = points if counted.all() else points * counted[:, None]
        filled = np.flatnonzero(points.any(axis=1))
        return cls(filled[evenly_spaced(len(filled), _MIN_SAMPLE)], points)

    def guesses(self, labels: np.ndarray) -> np.ndarray:
        members = sparse.csc_array((np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)))
        sums = (members @ self.points).astype(np.float64)
        squares, guesses = np.square(sums).sum(axis=1), []
        for tried in np.array_split(self.sample, len(self.sample) * len(sums) // _SCORES_AT_ONCE + 1):
            points, own, each = self.points[tried], labels[tried], np.arange(len(tried))
            others = sums[own] - points
            scores = points @ sums.T / np.sqrt(squares + 1e-12)
            scores[each, own] = (points * others).sum(axis=1) / np.sqrt(np.square(others).sum(axis=1) + 1e-12)
            guesses.append(scores.argmax(axis=1))
        return np.concatenate(guesses)


Recognizer = WordRecognizer | PointRecognizer


@kernel
def _tabulate(
    indptr: np.ndarray,
    holders: np.ndarray,
    labels: np.ndarray,
    shares: np.ndarray,
    tally: np.ndarray,
    starts: np.ndarray,
    groups: np.ndarray,
    counts: np.ndarray,
    evidence: np.ndarray,
) -> None:
    """For each term, the groups that have it, how many of their texts do, and the evidence that it gives."""
    filled = 0
    for term in range(len(indptr) - 1):
        for holder in holders[indptr[term] : indptr[term + 1]]:
            group = labels[np.uint32(holder)]
            groups[filled] = group
            filled += tally[group] == 0
            tally[group] += 1
        for slot in range(np.int64(starts[term]), filled):
            group = groups[slot]
            counts[slot], tally[group] = tally[group], 0
            evidence[slot] = np.log(np.float32(1 + counts[slot] / (shares[group] * (indptr[term + 1] - indptr[term]))))
        starts[term + 1] = filled


@kernel
def _guess(
    indptr: np.ndarray,
    terms: np.ndarray,
    posting_starts: np.ndarray,
    own: np.ndarray,
    own_shares: np.ndarray,
    starts: np.ndarray,
    groups: np.ndarray,
    counts: np.ndarray,
    evidence: np.ndarray,
    score: np.ndarray,
    guesses: np.ndarray,
) -> None:
    for text in range(len(own)):
        best, best_score = own[text], 0.0
        for term in terms[indptr[text] : indptr[text + 1]]:
            own_count = np.float32(0)
            for slot in range(starts[term], starts[term + 1]):
                score[groups[slot]] += evidence[slot]
                own_count += counts[slot] if groups[slot] == best else np.float32(0)
            if own_count > 1:
                frequency = posting_starts[term + 1] - posting_starts[term]
                best_score += np.log(np.float32(1 + (own_count - 1) / (own_shares[text] * frequency)))
        score[best] = 0
        for group in range(len(score)):
            if score[group] > best_score:
                best, best_score = group, score[group]
            score[group] = 0
        guesses[text] = best
