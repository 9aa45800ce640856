"""Place new documents in a finished clustering: their nearest neighbours vote, each with its cosine."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from graphclust.corpus import Corpus
from graphclust.edit import nearest
from graphclust.export.formats import with_own_columns
from graphclust.graph.build import DEFAULT_NEIGHBORS
from graphclust.model.combining import refuse_mixed_kinds, rows_of
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError
from graphclust.model.ragged import best_in_each
from graphclust.pipeline import read_corpus, refuse_unknown
from graphclust.readers import Source
from graphclust.result import Result
from graphclust.runtime import progress

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False, repr=False)
class Assignment:
    """Every sequence has one entry for each new document, in input order."""

    documents: Documents
    labels: np.ndarray  # the cluster, or -1
    names: list[str | None]  # of that cluster
    strength: np.ndarray  # the cluster's share of the vote
    unlike: np.ndarray  # whether it is unlike anything known, and so in no cluster
    similarity: np.ndarray  # the mean cosine with the five nearest known documents
    nearest: list[Hashable | None]  # the id of the nearest

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"Assignment({len(self):,} documents, {np.count_nonzero(self.unlike):,} unlike anything known)"

    def to_arrow(self) -> pa.Table:
        """A row for each document, with its text and its own columns."""
        ours = {
            "id": pa.array(self.documents.items.names),
            "cluster": self.labels,
            "cluster_name": pa.array(self.names, pa.string()),
            "strength": pa.array(self.strength.round(6), mask=self.labels < 0),
            "unlike": self.unlike,
            "similarity": self.similarity.round(6),
            "nearest": pa.array(self.nearest),
        }
        return with_own_columns(pa.table(ours), self.documents, range(len(self)))

    def to_pandas(self) -> "pandas.DataFrame":
        return self.to_arrow().to_pandas()


@dataclass(frozen=True, eq=False)
class Placement:
    """Where new documents go. The last axis is their rows."""

    labels: np.ndarray  # levels by rows
    strength: np.ndarray  # levels by rows
    unlike: np.ndarray
    similarity: np.ndarray
    nearest: np.ndarray  # a row of the result, or -1
    copy_of: np.ndarray  # a row of the result with the same content, or -1


def read_new(result: Result, source: Source, reading: Mapping[str, Any]) -> Documents:
    """New documents, read with the columns that the result's own were, where they have them."""
    if not result.corpus.has_text:
        raise InputError("This run clustered a graph with no texts, so new documents cannot be compared with it.")
    refuse_unknown(reading, (), "Placing new documents")
    new = read_corpus(source, {"like": result.documents.roles, **reading}).documents
    if new.graph is not None:
        raise InputError("A graph has no texts, so its vertices cannot be placed among documents.")
    refuse_mixed_kinds(result.documents, new)
    return new


def assign(result: Result, new: Documents) -> Assignment:
    placed, level = place(result, new), result.level
    names: list[Any] = [*(about.name for about in result.clustering.descriptions or ()), None]
    ids: Sequence[Hashable] = result.documents.items.names
    return Assignment(
        new,
        placed.labels[level],
        [names[label] for label in placed.labels[level].tolist()],
        placed.strength[level],
        placed.unlike,
        placed.similarity,
        [ids[row] if row >= 0 else None for row in placed.nearest.tolist()],
    )


def place(result: Result, new: Documents) -> Placement:
    """Only the documents that were clustered vote, so the order and the batches of additions change nothing."""
    corpus, rungs, chosen = clustered_corpus(result), result.clustering.levels, result.level
    with progress.step("Placing documents"):
        found = nearest.nearest_known(corpus, new, DEFAULT_NEIGHBORS)
        similarity = nearest.similarity(found.weight)
        row_of = corpus.once(lambda: _first_rows(corpus.documents), "first rows")
        copy_of = np.array([row_of.get(content, -1) for content in new.vertex_contents], np.int64)
        unlike = (similarity == 0) | (similarity < nearest.least_familiar(corpus))
        if corpus.embeddings:
            found, is_far = nearest.joined_by_vectors(corpus, new, found)
            unlike = is_far & (unlike | (corpus.options["embed_weight"] == 1))
    unlike &= (copy_of < 0) | (result.labels[copy_of] < 0)
    neighbors = np.append(corpus.items.first_row, -1)[found.index]
    labels, strength = np.empty((len(rungs), len(unlike)), np.int64), np.empty((len(rungs), len(unlike)))
    for levels in (range(chosen, -1, -1), range(chosen, len(rungs))):
        weight = found.weight * ~unlike[:, None]
        for level in levels:
            rung = rungs[level]
            voted_for = np.append(rung.labels, -1)[neighbors]
            labels[level], strength[level] = _vote(voted_for, weight)
            weight = weight * (voted_for == labels[level][:, None])  # So that the levels stay nested.
            copies = np.flatnonzero(copy_of >= 0)
            labels[level, copies] = rung.labels[copy_of[copies]]
            strength[level, copies] = np.append(rung.strength, 0)[rung.primary[copy_of[copies]]]
    closest = np.where(copy_of >= 0, copy_of, neighbors[np.arange(len(unlike)), found.weight.argmax(axis=1)])
    return Placement(
        *(each[..., new.items.vertex] for each in (labels, strength, unlike, similarity, closest, copy_of))
    )


def _vote(voted_for: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's winner, the lower number on a tie and -1 with no votes, and its share of the votes."""
    row, place = np.nonzero((voted_for >= 0) & (weight > 0))
    pairs, pair = np.unique(row * np.int64(2**31) + voted_for[row, place], return_inverse=True)
    votes = np.bincount(pair, weight[row, place])
    winner = best_in_each(pairs >> 31, votes, len(weight))
    total = np.bincount(pairs >> 31, votes, len(weight))
    return np.append(pairs % 2**31, -1)[winner], np.append(votes, 0)[winner] / np.where(total > 0, total, 1)


def clustered_corpus(result: Result) -> Corpus:
    """The documents that the algorithm saw: the first rows, before any were added."""
    corpus = result.corpus
    count = len(corpus.documents) - sum(step.get("add", 0) for step in result.steps)
    if count == len(corpus.documents):
        return corpus
    return corpus.once(
        lambda: Corpus(rows_of(corpus.documents, range(count)), corpus.options, corpus.shelf), "first", corpus.options
    )


def _first_rows(documents: Documents) -> dict[str, int]:
    return dict(zip(documents.vertex_contents, documents.items.first_row.tolist(), strict=True))
