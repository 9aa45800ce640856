"""A collection of documents, as it leaves the readers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from graphclust.model.clustering import Clustering
from graphclust.model.coerce import from_row_labels
from graphclust.model.errors import InputError, brief
from graphclust.model.graph import Graph
from graphclust.model.items import Items
from graphclust.model.keys import key_of_arrays, key_of_texts


@dataclass(frozen=True, eq=False)
class Documents:
    """Every field that is a sequence has one entry for each input row, in input order."""

    texts: Sequence[str]
    ids: Sequence[str] | None = None  # None: the row numbers serve
    classes: Sequence[tuple[str, ...]] | None = None  # reference classes; empty where a row has none
    columns: pa.Table | None = None  # the user's other columns
    name: str = "documents"
    notes: tuple[str, ...] = ()  # what the reader chose or met, for the user to read
    files: tuple[Path, ...] = ()  # those that were read, which no output may overwrite
    roles: Mapping[str, Any] | None = None  # the columns that were read as text, id and label
    structures: Sequence[str] | None = None  # set for process models: see text/structure.py
    vectors: np.ndarray | None = None  # the user's own, as float32
    is_search_result: bool = False  # so that the next search goes through the whole collection again
    graph: Graph | None = None  # set when the documents are just the vertices of this graph, with no text

    def __post_init__(self) -> None:
        if self.ids is not None and len(set(self.ids)) < len(self.ids):
            repeated, times = Counter(self.ids).most_common(1)[0]
            raise InputError(f"The id {brief(repeated)} occurs {times} times, but each document needs its own.")

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def has_text(self) -> bool:
        """False for a collection that is only a graph."""
        return self.graph is None

    @cached_property
    def reference(self) -> Clustering | None:
        """The reference classes. They are for scoring: no stage that leads to a clustering may read them."""
        return from_row_labels(self.classes, self.items) if self.classes and any(self.classes) else None

    @cached_property
    def contents(self) -> Sequence[str]:
        """What makes two rows copies: the same text, with the same structure and vector if it has those."""
        contents = self.texts
        for more in (self.structures, None if self.vectors is None else map(key_of_arrays, self.vectors)):
            if more is not None:
                contents = [f"{content}\0{each}" for content, each in zip(contents, more, strict=True)]
        return contents

    @cached_property
    def items(self) -> Items:
        """The one place where rows get their canonical order: a vertex for each distinct content, sorted."""
        if self.graph:
            return self.graph.items
        vertex_of = {content: vertex for vertex, content in enumerate(sorted(set(self.contents)))}
        vertex = np.fromiter(map(vertex_of.__getitem__, self.contents), np.int32, len(self))
        return Items(range(len(self)) if self.ids is None else self.ids, vertex, len(vertex_of))

    @cached_property
    def vertex_texts(self) -> list[str]:
        return [self.texts[row] for row in self.items.first_row.tolist()]

    @cached_property
    def vertex_contents(self) -> list[str]:
        return [self.contents[row] for row in self.items.first_row.tolist()]

    @cached_property
    def vertex_structures(self) -> list[str] | None:
        structures = self.structures
        return None if structures is None else [structures[row] for row in self.items.first_row.tolist()]

    @cached_property
    def content_key(self) -> str:
        """Changes with the set of distinct inputs, and not with ids, classes, columns or order."""
        if self.graph and self.graph.key:
            return self.graph.key
        return key_of_texts(self.vertex_contents)
