"""The ids that a database gives to documents and vertices."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphclust.model.items import Items


@dataclass(frozen=True, eq=False)
class StoredCollection:
    """How a collection's rows and vertices are numbered in the database."""

    collection_id: int
    content_id: int
    first_doc_id: int
    first_vertex_id: int
    items: Items

    @cached_property
    def rows(self) -> np.ndarray:
        """The rows in order of doc id: the first of each vertex, then the other copies.

        So in the collection that first brought a text, its vertex id is also the doc id of its first copy.
        """
        copies = np.setdiff1d(np.arange(len(self.items)), self.items.first_row, assume_unique=True)
        return np.concatenate([self.items.first_row, copies])

    @cached_property
    def doc_ids(self) -> np.ndarray:
        """Row -> doc id."""
        return self.first_doc_id + np.argsort(self.rows)
