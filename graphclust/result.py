"""What clustering a collection gives."""

import os
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from graphclust.corpus import Corpus
from graphclust.export import formats as export
from graphclust.measures.scores import Scores
from graphclust.measures.verdict import verdict_on
from graphclust.model.clustering import Cluster, Clustering
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError
from graphclust.model.graph import Graph
from graphclust.store.connection import Store

if TYPE_CHECKING:
    import pandas

    from graphclust.explore.explorer import Explorer


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    corpus: Corpus
    algorithm: str
    options: Mapping[str, Any]  # what was asked for
    parameters: Mapping[str, Any]  # every value that was used, the derived ones included
    clustering: Clustering
    scores: Scores
    uses_labels: bool = False  # made from the reference classes, so it must be left out of rankings
    steps: Sequence[Mapping[str, Any]] = ()  # what was done after the algorithm, so that it can be done again
    store: Store | None = None  # the database that it came from, whose inputs no export may overwrite

    def __repr__(self) -> str:
        found = f"{self.clustering.cluster_count} clusters of {len(self.documents):,} documents"
        return f"{type(self).__name__}({self.algorithm}: {found})"

    @property
    def documents(self) -> Documents:
        return self.corpus.documents

    @property
    def labels(self) -> np.ndarray:
        """One cluster number for each input row, in input order. 0 is the largest, and -1 is unassigned."""
        return self.clustering.labels

    @property
    def clusters(self) -> list[Cluster]:
        return self.clustering.clusters

    @property
    def unassigned(self) -> list[Hashable]:
        return self.clustering.unassigned

    @property
    def graph(self) -> Graph | None:
        """The graph that was clustered, if the algorithm uses one."""
        return self.clustering.graph

    @property
    def score_graph(self) -> Graph:
        """The graph on which the scores are taken."""
        return self.scores.corpus.graph()

    @property
    def verdict(self) -> str | None:
        """How far to trust the clusters, in a sentence. None for a bare graph, or for very few texts."""
        return verdict_on(self.scores)

    @property
    def level(self) -> int:
        return self.clustering.level

    @property
    def levels(self) -> list[int]:
        """The number of clusters at each level, from coarse to fine."""
        return [rung.cluster_count for rung in self.clustering.levels]

    def at_level(self, level: int) -> "Result":
        """The same result at another of its nested levels. Nothing is clustered again."""
        if level not in range(len(self.levels)):
            raise InputError(f"There is no level {level}; the levels run from 0 to {len(self.levels) - 1}.")
        if level == self.level:
            return self
        return self.derived(self.clustering.at_level(level), {"level": int(level)})

    def derived(self, found: Clustering, step: Mapping[str, Any], corpus: Corpus | None = None) -> "Result":
        """What one more step made of this result. `corpus` is for a step that changed the documents."""
        scores = Scores(corpus.for_scoring if corpus else self.scores.corpus, found)
        origin = (self.algorithm, self.options, self.parameters)
        return Result(corpus or self.corpus, *origin, found, scores, self.uses_labels, [*self.steps, step], self.store)

    def explore(self) -> "Explorer":
        """Tables and figures of the map, the clusters and the documents."""
        from graphclust.explore.explorer import Explorer

        return Explorer(self)

    def export(self, path: str | os.PathLike[str]) -> Path:
        """Write the clusters, the texts and the documents' own columns, in the format that the ending names."""
        return export.export_file(self, path)

    def to_bytes(self, format: str = "csv") -> bytes:
        """What `export` writes: csv, tsv, xlsx, parquet, json, jsonl, graphml, gexf or html."""
        return export.export_bytes(self, format)

    def score(self, *measures: str) -> dict[str, float | None]:
        """The named measures, however costly. A stored run keeps them."""
        return {name: score.value for name, score in self.scores.request(measures).items()}

    def to_arrow(self) -> pa.Table:
        """A row for each membership, and one with cluster -1 for each unassigned document, in input order."""
        found, alone = self.clustering, np.flatnonzero(self.labels < 0)
        row = np.concatenate([found.row, alone])
        cluster = np.concatenate([found.cluster, np.full(len(alone), -1)])
        strength = np.concatenate([found.strength, np.zeros(len(alone), np.float32)])
        order = np.lexsort((cluster, -strength, row))
        row, cluster = row[order], cluster[order]
        names = pa.array([about.name for about in found.descriptions or ()], pa.string())
        ids = found.items.names
        if not all(isinstance(name, int | np.integer) and abs(int(name)) < 2**63 for name in ids):
            ids = list(map(str, ids))  # A graph's vertices can be any objects.
        return pa.table(
            {
                "id": pa.array(ids).take(row),
                "cluster": cluster,
                "cluster_name": names.take(pa.array(cluster, mask=cluster < 0)),
                "strength": pa.array(strength[order], mask=cluster < 0),
            }
        )

    def to_pandas(self) -> "pandas.DataFrame":
        return self.to_arrow().to_pandas()
