"""What the pipeline returns. `Result` adds the things that can be done with it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from graphclust.cache import ArtifactCache
from graphclust.measures.scores import Scores
from graphclust.measures.verdict import verdict_on
from graphclust.model.clustering import Cluster, Clustering
from graphclust.model.documents import Documents
from graphclust.model.graph import Graph
from graphclust.model.hierarchy import Hierarchy
from graphclust.model.version import VERSION
from graphclust.store.connection import Store
from graphclust.text.settings import TextSettings


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    cache: ArtifactCache
    first_cache: ArtifactCache  # of the documents that the algorithm saw, which are the rows before any addition
    settings: TextSettings
    algorithm: str
    options: Mapping[str, Any]  # what was asked for
    parameters: Mapping[str, Any]  # every value that was used, the derived ones included
    graph: Graph | None  # the one that was clustered, if the algorithm uses one
    hierarchy: Hierarchy
    scores: Scores
    uses_labels: bool = False  # made from the reference classes, so it must be left out of rankings
    steps: Sequence[Mapping[str, Any]] = ()  # what was done after the algorithm, so that it can be done again
    store: Store | None = None  # the database that it came from, whose inputs no export may overwrite
    version: str = VERSION  # of the graphclust that found the clusters

    def __repr__(self) -> str:
        found = f"{self.clustering.cluster_count} clusters of {len(self.documents):,} documents"
        return f"{type(self).__name__}({self.algorithm}: {found})"

    @property
    def documents(self) -> Documents:
        return self.cache.documents

    @property
    def clustering(self) -> Clustering:
        """The chosen level."""
        return self.hierarchy.clustering

    @property
    def labels(self) -> np.ndarray:
        """One cluster number for each input row, in input order. 0 is the largest, and -1 is unassigned."""
        return self.clustering.labels

    @property
    def clusters(self) -> list[Cluster]:
        return self.hierarchy.clusters

    @property
    def unassigned(self) -> list[Hashable]:
        return self.clustering.unassigned

    @property
    def verdict(self) -> str | None:
        """How far to trust the clusters, in a sentence. None for very few documents."""
        return verdict_on(self.scores, self.hierarchy)

    @property
    def level(self) -> int:
        return self.hierarchy.chosen

    @property
    def levels(self) -> list[int]:
        """The number of clusters at each level, from coarse to fine."""
        return [each.cluster_count for each in self.hierarchy.levels]

    def at_level(self, level: int) -> "Analysis":
        hierarchy = self.hierarchy.choose(level)
        return self if level == self.level else self.after({"level": hierarchy.chosen}, hierarchy)

    def after(self, step: Mapping[str, Any], hierarchy: Hierarchy, **changes: Any) -> "Analysis":
        """What one more step makes of this."""
        scores, steps = Scores(self.scores.representation, hierarchy.clustering), [*self.steps, step]
        return replace(Analysis(**self.parts()), hierarchy=hierarchy, steps=steps, **{"scores": scores, **changes})

    def parts(self) -> dict[str, Any]:
        """The fields above, without those of a subclass."""
        return {each.name: getattr(self, each.name) for each in fields(Analysis)}
