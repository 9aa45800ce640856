"""Documents with their options, and the memory of what has been derived from them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from graphclust.model.clustering import Clustering
from graphclust.model.coerce import from_row_labels
from graphclust.model.documents import Documents
from graphclust.model.graph import Graph
from graphclust.model.items import Items
from graphclust.model.parameters import Parameter, resolve
from graphclust.neighbors.approximate import EXACT
from graphclust.text.boilerplate import (
    KEEP_BOILERPLATE,
    Boilerplate,
)
from graphclust.text.counts import TermCounts
from graphclust.text.embeddings import EMBEDDING_OPTIONS, embedding_options
from graphclust.text.ignored import IGNORING_OPTIONS
from graphclust.text.language import language_code
from graphclust.text.selection import TERM_SELECTION, VOCABULARY, selection_options
from graphclust.text.structure import DEFAULT_STRUCTURE_WEIGHT, STRUCTURE_WEIGHT
from graphclust.text.weights import DEFAULT_WEIGHTING, WEIGHTINGS

Part = TypeVar("Part")

_MAX_VERTICES_TO_KEEP_ALL = 200_000

TEXT_OPTIONS = (
    Parameter("language", str, "Language of the stop words and stems, such as en or es; detected if not given."),
    Parameter("weighting", str, "SMART code of the term weights.", default=DEFAULT_WEIGHTING, choices=WEIGHTINGS),
    VOCABULARY,
    TERM_SELECTION,
    *IGNORING_OPTIONS,
    KEEP_BOILERPLATE,
    *EMBEDDING_OPTIONS,
    STRUCTURE_WEIGHT,
    EXACT,
)


class Shelf(Protocol):
    """Where earlier work may be found. A database is one."""

    def counts(self, content_key: str, language: str | None) -> TermCounts | None: ...

    def boilerplate(self, content_key: str, counts: TermCounts) -> Boilerplate | None: ...

    def embeddings(self, model: str, text_keys: Sequence[str]) -> dict[str, np.ndarray]: ...

    def graph(self, key: str, items: Items) -> Graph | None: ...


class Parts:
    def __init__(self, documents: Documents, options: Mapping[str, Any] | None = None, shelf: Shelf | None = None):
        self.documents = documents
        self.options = resolve(TEXT_OPTIONS, options or {})
        if self.options["language"] is not None:
            self.options["language"] = language_code(self.options["language"])
        if documents.structures is None:
            self.options["structure_weight"] = None
        elif self.options["structure_weight"] is None:
            self.options["structure_weight"] = DEFAULT_STRUCTURE_WEIGHT
        self.options |= selection_options(self.options["vocabulary"], self.options["term_selection"])
        self.options |= embedding_options(self.options, documents.vectors is not None)
        self.shelf = shelf
        self._parts: dict[str, Any] = {}

    def variant(self, **options: Any) -> Self:
        """The same documents under other options (None for a default). The two share all that they can."""
        other = type(self)(self.documents, self.options | options, self.shelf)
        other._parts = self._parts
        return other

    def apart(self, shelf: Shelf | None) -> Self:
        """The same with what is made so far. What it makes from now on is its own, and is freed with it."""
        other = type(self)(self.documents, self.options, shelf)
        other._parts = dict(self._parts)
        return other

    def once(self, make: Callable[[], Part], *depends_on: Any) -> Part:
        """What `make` returns, made at most once for the same `depends_on` among all variants."""
        key = repr(depends_on)
        if key not in self._parts:
            self._parts[key] = make()
        return self._parts[key]

    def made(self, *depends_on: Any) -> Any:
        """The part if it is at hand, else None."""
        return self._parts.get(repr(depends_on))

    def release(self, *kinds: str) -> None:
        """In a large collection, free the parts whose `depends_on` starts with one of these. They can be made again."""
        if self.items.vertex_count > _MAX_VERTICES_TO_KEEP_ALL:
            for key in [key for key in self._parts if key.startswith(tuple(f"({kind!r}" for kind in kinds))]:
                del self._parts[key]

    @property
    def items(self) -> Items:
        return self.documents.items

    @property
    def has_text(self) -> bool:
        """False for a collection that is only a graph. Asking it for words or vectors raises NeedsText."""
        return self.documents.graph is None

    @property
    def classes(self) -> Clustering | None:
        """The reference classes. They are for scoring: no stage that leads to a clustering may read them."""
        classes = self.documents.classes
        if classes is None or not any(classes):
            return None
        return self.once(lambda: from_row_labels(classes, self.items), "classes")
