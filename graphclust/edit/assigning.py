"""Assign new documents to a finished clustering, by a vote of their nearest neighbours weighted by cosine."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from graphclust.analysis import Analysis
from graphclust.edit.nearest import NeighborIndex
from graphclust.export.memberships import with_own_columns
from graphclust.graph.build import DEFAULT_NEIGHBORS
from graphclust.inputs import read_input
from graphclust.model.combining import refuse_mixed_kinds
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError
from graphclust.model.hierarchy import Hierarchy
from graphclust.model.ragged import best_in_each
from graphclust.readers import Source
from graphclust.runtime import progress
from graphclust.settings import check_options

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False, repr=False)
class Assignment:
    """Where new documents go. Every sequence has an entry for each of them, in input order."""

    documents: Documents
    hierarchy: Hierarchy  # the one that they are assigned to
    level_labels: np.ndarray  # levels by documents: the cluster, or -1
    level_strengths: np.ndarray  # likewise: the cluster's share of the vote
    unlike: np.ndarray  # whether it is unlike anything known, and so in no cluster
    similarity: np.ndarray  # the mean cosine with the five nearest known documents
    nearest_row: np.ndarray  # the nearest known document, or -1
    copy_of: np.ndarray  # a known document with the same content, or -1

    def __len__(self) -> int:
        return len(self.unlike)

    def __repr__(self) -> str:
        return f"Assignment({len(self):,} documents, {np.count_nonzero(self.unlike):,} unlike anything known)"

    @property
    def labels(self) -> np.ndarray:
        """The cluster at the chosen level, or -1."""
        return self.level_labels[self.hierarchy.chosen]

    @property
    def strength(self) -> np.ndarray:
        return self.level_strengths[self.hierarchy.chosen]

    @property
    def names(self) -> list[str | None]:
        names = [*self.hierarchy.clustering.names, None]
        return [names[label] for label in self.labels.tolist()]

    @property
    def nearest(self) -> list[Hashable | None]:
        """The id of the nearest known document."""
        ids = self.hierarchy.clustering.items.names
        return [ids[row] if row >= 0 else None for row in self.nearest_row.tolist()]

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


def read_new(analysis: Analysis, source: Source, reading: Mapping[str, Any]) -> Documents:
    """New documents, read with the columns that the known ones were, where they have them."""
    if not analysis.documents.has_text:
        raise InputError("This run clustered a graph with no texts, so new documents cannot be compared with it.")
    check_options(reading, (), "Assigning new documents")
    new = read_input(source, reading, like=analysis.documents.roles)
    if not new.has_text:
        raise InputError("A graph has no texts, so its vertices cannot be assigned among documents.")
    refuse_mixed_kinds(analysis.documents, new)
    return new


def assign(analysis: Analysis, new: Documents) -> Assignment:
    """Only the documents that were clustered vote, so the order and the batches of additions change nothing."""
    levels, chosen = analysis.hierarchy.levels, analysis.level
    with progress.step("Assigning documents"):
        index = NeighborIndex.of(analysis.first_cache, analysis.settings)
        found, similarity, unlike = index.voters(new, DEFAULT_NEIGHBORS)
    copy_of = np.array([index.row_of_content.get(content, -1) for content in new.vertex_contents], np.int64)
    copies = np.flatnonzero(copy_of >= 0)
    unlike &= (copy_of < 0) | (analysis.labels[copy_of] < 0)
    neighbors = np.append(analysis.first_cache.documents.items.first_row, -1)[found.index]
    labels, strength = np.empty((len(levels), len(unlike)), np.int64), np.empty((len(levels), len(unlike)))
    for outwards in (range(chosen, -1, -1), range(chosen, len(levels))):
        weight = found.weight * ~unlike[:, None]
        for level in outwards:
            known = levels[level]
            voted_for = np.append(known.labels, -1)[neighbors]
            labels[level], strength[level] = _vote(voted_for, weight)
            weight = weight * (voted_for == labels[level][:, None])  # So that the levels stay nested.
            labels[level, copies] = known.labels[copy_of[copies]]
            strength[level, copies] = np.append(known.strength, 0)[known.primary[copy_of[copies]]]
    nearest = np.where(copy_of >= 0, copy_of, neighbors[np.arange(len(unlike)), found.weight.argmax(axis=1)])
    by_row = (each[..., new.items.vertex] for each in (labels, strength, unlike, similarity, nearest, copy_of))
    return Assignment(new, analysis.hierarchy, *by_row)


def _vote(voted_for: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's winner, the lower number on a tie and -1 with no votes, and its share of the votes."""
    row, column = np.nonzero((voted_for >= 0) & (weight > 0))
    pairs, pair = np.unique(row * np.int64(2**31) + voted_for[row, column], return_inverse=True)
    votes = np.bincount(pair, weight[row, column])
    winner = best_in_each(pairs >> 31, votes, len(weight))
    total = np.bincount(pairs >> 31, votes, len(weight))
    return np.append(pairs % 2**31, -1)[winner], np.append(votes, 0)[winner] / np.where(total > 0, total, 1)
