"""Two clusterings of the same documents, side by side."""

from collections import Counter
from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from graphclust.analysis import Analysis
from graphclust.charts.comparison import flow_figure, matrix_figure
from graphclust.explore.explorer import UNASSIGNED, Explorer
from graphclust.measures.external.f_measure import f_measure
from graphclust.measures.external.information import ami
from graphclust.measures.external.pairs import ari
from graphclust.model.clustering import Clustering
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError
from graphclust.model.items import Items

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def compare(first: Analysis, second: Analysis | None = None) -> "Comparison":
    """Compare two results on the documents that they share or, with no second, one with its reference classes.

    Each document counts for its primary cluster. Documents are matched by id, or by text where there are no ids.
    """
    if second is None:
        classes = first.documents.reference
        if classes is None:
            raise InputError("These documents have no reference classes; give a second run to compare with.")
        rows = np.flatnonzero(classes.labels >= 0)
        return Comparison(first, rows, classes, rows)
    rows, other_rows = _matched(first.documents, second.documents)
    if not len(rows):
        raise InputError("These two runs have no document in common.")
    return Comparison(first, rows, second.clustering, other_rows)


class Comparison:
    """A document has moved if it did not go where the largest part of its cluster went."""

    def __init__(self, first: Analysis, rows: np.ndarray, second: Clustering, second_rows: np.ndarray):
        self._explorer, self._rows = Explorer(first), rows
        self._source, self._target = first.labels[rows], second.labels[second_rows]
        self._target_names = np.array([*second.names, UNASSIGNED], object)

    def __len__(self) -> int:
        return len(self._rows)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """The number of `documents` that go from each `source` cluster to each `target`, and whether they `moved`."""
        counts = pd.DataFrame({"source": self._source, "target": self._target}).value_counts(sort=False)
        pairs = counts.rename("documents").reset_index()
        pairs = pairs.sort_values(["documents", "source", "target"], ascending=[False, True, True], ignore_index=True)
        return pairs.assign(
            source_name=np.array([*self._explorer.names, UNASSIGNED], object)[pairs["source"]],
            target_name=self._target_names[pairs["target"]],
            # The unassigned are no cluster, so to join them or to leave them is always a move.
            moved=np.where(
                (pairs["source"] < 0) | (pairs["target"] < 0),
                pairs["source"] != pairs["target"],
                pairs["source"].where(pairs["target"] >= 0).duplicated(),
            ),
        )

    @cached_property
    def agreement(self) -> dict[str, float]:
        """ARI, AMI and the F-measure, with the second clustering in the place of the classes."""
        items, alone = Items.distinct(range(len(self))), len(self._target_names) + np.arange(len(self))
        classes = Clustering.from_labels(items, np.where(self._target < 0, alone, self._target))
        found = Clustering.from_labels(items, self._source)
        return {"ari": ari(classes, found), "ami": ami(classes, found), "f_measure": f_measure(classes, found)}

    def moved(self, source: int | None = None, target: int | None = None, most: int | None = None) -> pd.DataFrame:
        """The documents that moved, with where they went in `moved_to`; if asked, only from or to one cluster."""
        moves, width = self.pairs[self.pairs["moved"]], np.int64(len(self._target_names))
        for side, wanted in (("source", source), ("target", target)):
            moves = moves if wanted is None else moves[moves[side] == wanted]
        chosen = np.isin(self._source * width + self._target, moves["source"] * width + moves["target"])
        indices = np.flatnonzero(chosen)[:most]
        documents = self._explorer.documents(self._rows[indices]).drop(columns=["strength", "also_in"])
        documents = documents.rename(columns={"moved_to": "moved_to_1"})
        documents.insert(3, "moved_to", self._target_names[self._target[indices]])
        return documents

    def flow(self, most: int = 24) -> "Figure":
        """A Sankey diagram of the `most` largest clusters on each side, and the rest as one."""
        return flow_figure(self.pairs, most)

    def matrix(self, most: int = 24) -> "Figure":
        return matrix_figure(self.pairs, most)


def _matched(first: Documents, second: Documents) -> tuple[np.ndarray, np.ndarray]:
    """Two files may both number their rows 1, 2, 3, so equal ids with other texts count only if some texts agree."""
    by_id = first.ids is not None and second.ids is not None
    if by_id and first.graph is None and second.graph is None:
        by_id = not set(zip(first.ids or (), first.texts, strict=True)).isdisjoint(
            zip(second.ids or (), second.texts, strict=True)
        )
    row_of = {key: row for row, key in enumerate(_keys(second, by_id))}
    others = np.array([row_of.get(key, -1) for key in _keys(first, by_id)], np.int64)
    return np.flatnonzero(others >= 0), others[others >= 0]


def _keys(documents: Documents, by_id: bool) -> list[Hashable]:
    if by_id:
        return list(documents.ids or ())
    seen: Counter[str] = Counter()
    keys: list[Hashable] = []
    for text in documents.texts:
        seen[text] += 1
        keys.append((text, seen[text]))
    return keys
