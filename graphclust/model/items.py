"""The link between the user's rows and the vertices that the algorithms see."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class Items:
    """The documents of a collection, or the nodes of a user's graph, in the user's order.

    Vertices are numbered in a canonical order that does not depend on the order of the rows, and every
    tie is broken by that number. Copies share one vertex.
    """

    names: Sequence[Hashable]
    vertex: np.ndarray  # row -> vertex
    vertex_count: int

    @classmethod
    def distinct(cls, names: Sequence[Hashable]) -> "Items":
        """One vertex for each name, in the order given."""
        return cls(names, np.arange(len(names), dtype=np.int32), len(names))

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def row_of(self) -> dict[Hashable, int]:
        return {name: row for row, name in enumerate(self.names)}

    def find(self, name: Hashable) -> int | None:
        """The row with this name, else with one that is spelt the same: ids are stored as text, so 7 finds "7"."""
        return self.row_of[name] if name in self.row_of else self._row_of_spelling.get(str(name))

    @cached_property
    def _row_of_spelling(self) -> dict[str, int]:
        return {str(name): row for row, name in enumerate(self.names)}

    @cached_property
    def copies(self) -> np.ndarray:
        """How many rows each vertex stands for."""
        return np.bincount(self.vertex, minlength=self.vertex_count)

    @cached_property
    def rows_by_vertex(self) -> np.ndarray:
        """All rows, grouped by vertex."""
        return np.argsort(self.vertex, kind="stable")

    @cached_property
    def first_row(self) -> np.ndarray:
        """The first row of each vertex."""
        return self.rows_by_vertex[np.cumsum(self.copies) - self.copies]

    @cached_property
    def input_order(self) -> np.ndarray:
        """The vertices in the order in which the user's rows first meet them."""
        return np.argsort(self.first_row)
