"""What has been made for a collection. It is the one place where a stage's result is sought in a database."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from graphclust.graph.build import GRAPH_VERSION
from graphclust.model.documents import Documents
from graphclust.model.graph import Graph
from graphclust.model.keys import key_of
from graphclust.store.artifacts import StoredArtifacts
from graphclust.text.corpus import CorpusCounts
from graphclust.text.counts import COUNTS_VERSION

Artifact = TypeVar("Artifact")


@dataclass(frozen=True, eq=False)
class ArtifactCache:
    """Each method looks in memory, then in the database if there is one, and only then calls `make`."""

    documents: Documents
    stored: StoredArtifacts | None = None
    _memory: dict[Hashable, Any] = field(default_factory=dict)
    _embedded: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)  # model -> key of a text -> vector

    def for_documents(self, documents: Documents) -> "ArtifactCache":
        """The cache of another collection. The two share their embeddings, which depend on a text alone."""
        return replace(self, documents=documents, _memory={})

    def fork(self, *, detached: bool = False) -> "ArtifactCache":
        """A copy whose additions are freed with it. A detached one has no database, so it can go to a worker."""
        return replace(self, stored=None if detached else self.stored, _memory=dict(self._memory))

    def memoize(self, key: tuple[Any, ...], make: Callable[[], Artifact]) -> Artifact:
        """For what no database holds. The key is the artefact's type or function, with its frozen settings."""
        if key not in self._memory:
            self._memory[key] = make()
        return self._memory[key]

    def counts(self, language: str | None, make: Callable[[], CorpusCounts]) -> CorpusCounts:
        return self.memoize(
            (CorpusCounts, language),
            lambda: (self.stored and self.stored.counts(self.documents.content_key, language)) or make(),
        )

    def graph(self, key: str, make: Callable[[], Graph]) -> Graph:
        return self.memoize(
            (Graph, key), lambda: (self.stored and self.stored.graph(key, self.documents.items)) or make()
        )

    def remember(self, graph: Graph) -> None:
        self._memory[Graph, graph.key] = graph

    def graph_with(self, parameters: Mapping[str, Any], make: Callable[[], Graph]) -> Graph:
        """The graph that these parameters describe in full."""
        given = {name: value for name, value in parameters.items() if value is not None and value is not False}
        key = key_of(self.documents.content_key, given, COUNTS_VERSION, GRAPH_VERSION)

        def described() -> Graph:
            graph = make()  # It may have derived parameters of its own.
            return replace(graph, parameters={**graph.parameters, **given}, key=key)

        return self.graph(key, described)

    def embeddings(self, model: str, text_keys: Sequence[str]) -> dict[str, np.ndarray]:
        """The known vectors, by the keys of their texts. The caller adds those that it makes."""
        known = self._embedded.setdefault(model, {})
        if self.stored and (lacking := [key for key in text_keys if key not in known]):
            known.update(self.stored.embeddings(model, lacking))
        return known

    def layout(self, graph: Graph, make: Callable[[Graph], np.ndarray]) -> np.ndarray:
        """A map is made after its run was stored, so a new one is saved here too."""
        positions = self.stored.layout(graph.key) if self.stored else None
        if positions is None:
            positions = make(graph)
            if self.stored:
                self.stored.save_layout(graph.key, positions)
        return positions
