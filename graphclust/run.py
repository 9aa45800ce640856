"""A result that lives in a database: putting it there, and getting it back."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from graphclust.algorithms import DEFAULT_ALGORITHM
from graphclust.analysis import Analysis
from graphclust.cache import ArtifactCache
from graphclust.edit.renaming import with_names
from graphclust.measures import MEASURES
from graphclust.measures.scores import Scores
from graphclust.model.clustering import Cluster, Clustering
from graphclust.model.combining import rows_of
from graphclust.model.errors import InputError, StoreBusy
from graphclust.model.names import Name, Place
from graphclust.model.version import VERSION
from graphclust.pipeline import Pipeline, rebuildable
from graphclust.readers import Source
from graphclust.result import Result
from graphclust.runtime import progress
from graphclust.runtime.kernels import in_parallel
from graphclust.store import collections, embeddings, graphs, inputs, names, runs, vocabularies
from graphclust.store.artifacts import StoredArtifacts
from graphclust.store.connection import Store
from graphclust.store.tables import Connection
from graphclust.text.corpus import CorpusCounts
from graphclust.text.embeddings import Embeddings
from graphclust.text.settings import TextSettings


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Run(Result):
    """A result whose names and scores are kept in a database, as are the runs that are made from it."""

    store: Store
    run_id: int
    collection_id: int
    graph_id: int | None
    score_graph_id: int
    parent_id: int | None
    created_at: datetime  # in UTC

    def score(self, *measures: str) -> dict[str, float | None]:
        found = self.scores.request(measures)
        with self.store.writing(MEASURES) as connection:
            self._refuse_if_gone(connection)
            runs.replace_scores(connection, self.run_id, found)
        return super().score(*measures)

    def rename(
        self,
        cluster: int | Cluster | Source,
        name: str | None = None,
        *,
        level: int | None = None,
        encoding: str | None = None,
    ) -> "Run":
        """As for a result, and in the database too. Runs made from this one later inherit the names."""
        super().rename(cluster, name, level=level, encoding=encoding)
        if isinstance(cluster, str | os.PathLike):
            inputs.remember(self.store, self.collection_id, [Path(cluster).expanduser().absolute()])
        return self

    def repeat(self, algorithm: str | None = None, **changes: Any) -> "Run":
        """Make this run again from the stored documents, as a new run."""
        by_number = any("add" not in step for step in self.steps)
        if self.version != VERSION and by_number and algorithm is None and not changes:
            raise InputError(
                f"Run {self.run_id} merged clusters or chose a level in graphclust {self.version}, whose numbers may "
                f"mean others now; to cluster its documents afresh, name an algorithm, such as {DEFAULT_ALGORITHM}."
            )
        return super().repeat(algorithm, **changes)

    def choose_level(self, level: int) -> "Run":
        """A new run in which another of the nested levels is the chosen one. Nothing is clustered again."""
        return self if level == self.level else self._child(self._current().at_level(level))

    def _current(self) -> "Run":
        """Another program may have renamed clusters, or deleted the run, since it was loaded."""
        with self.store.reading() as connection:
            self._refuse_if_gone(connection)
            stored = names.load_names(connection, self.run_id)
        return replace(self, hierarchy=with_names(self.hierarchy, stored))

    def _give(self, given: Mapping[Place, Name]) -> None:
        self._current()  # A deleted run is refused before the file is opened for writing, which would create it.
        with self.store.writing() as connection:
            names.save_names(connection, self.run_id, given)
        object.__setattr__(self, "hierarchy", self._current().hierarchy)

    def _child(self, analysis: Analysis) -> "Run":
        return save_runs(self.store, [analysis], self.run_id)[0]

    def _refuse_if_gone(self, connection: Connection) -> None:
        """If the file was removed and made anew, another run has this one's number."""
        if runs.created_at(connection, self.run_id) != self.created_at:
            raise InputError(f"Run {self.run_id} has been deleted from {self.store.path.name}.")


@dataclass(frozen=True, eq=False)
class StorableFeatures:
    """The counts and the embeddings, which later runs then need not make again."""

    counts: CorpusCounts | None
    is_detected: bool  # the language
    embeddings: Embeddings | None

    @classmethod
    def of(cls, pipeline: Pipeline, settings: TextSettings) -> "StorableFeatures":
        """Call this before the file is opened for writing, since the pipeline may look in it."""
        counts = pipeline.count(settings) if pipeline.documents.has_text else None
        return cls(
            counts, settings.language is None, pipeline.features(settings).embeddings if settings.embed else None
        )

    def save(self, connection: Connection, stored: collections.StoredCollection) -> None:
        if self.counts:
            vocabularies.save_counts(connection, stored, self.counts, self.is_detected)
        if self.embeddings:
            embeddings.save_embeddings(connection, stored.content_id, stored.first_vertex_id, self.embeddings)


def save_runs(store: Store, analyses: Sequence[Analysis], parent_id: int | None = None) -> list[Run]:
    """Store analyses of the same documents, all or none. If the file stays held, they wait beside it."""
    try:
        return write_runs(store, analyses, parent_id)
    except StoreBusy as busy:
        waiting = store.new_waiting_store()
        write_runs(waiting, analyses, parent_id)
        raise StoreBusy(
            f"{str(busy).removesuffix('.')}, so the finished work is in {waiting.path.name}; "
            "once the database is free, `graphclust recover` or Database.recover() moves it in."
        ) from None


def write_runs(store: Store, analyses: Sequence[Analysis], parent_id: int | None = None) -> list[Run]:
    with progress.step("Scoring"):  # Before the file is opened, so that it is held only briefly.
        in_parallel(Clustering.evaluate, [level for each in analyses for level in each.hierarchy.levels])
        for each in analyses:
            each.hierarchy.evaluate()
        prepared = [
            (each, StorableFeatures.of(Pipeline(each.cache), each.settings), each.scores.graph(), each.scores.details())
            for each in analyses
        ]
    saved, documents = [], analyses[0].documents
    with progress.step("Storing"), store.writing(MEASURES) as connection:
        is_grown = any("add" in step for step in analyses[0].steps[-1:])
        parent = runs.load_record(connection, parent_id) if parent_id and is_grown else None
        stored = collections.save_collection(connection, documents, parent.collection_id if parent else None)
        inputs.save_files(connection, stored.collection_id, documents.files)
        for analysis, features, score_graph, scores in prepared:
            features.save(connection, stored)
            about = runs.RunRecord(
                collection_id=stored.collection_id,
                algorithm=analysis.algorithm,
                options=analysis.options,
                parameters=analysis.parameters,
                score_graph_id=graphs.save_graph(connection, stored, score_graph),
                graph_id=graphs.save_graph(connection, stored, analysis.graph) if analysis.graph else None,
                uses_labels=analysis.uses_labels,
                parent_id=parent_id,
                steps=analysis.steps,
                version=analysis.version,
            )
            [run_id] = runs.save_runs(connection, stored, [(about, analysis.hierarchy, scores)])
            own: dict[str, Any] = {"store": store, "run_id": run_id, "created_at": runs.created_at(connection, run_id)}
            own["cache"] = replace(analysis.cache, stored=StoredArtifacts(store))  # It may have come from another file.
            if analysis.first_cache is analysis.cache:
                own["first_cache"] = own["cache"]
            saved.append(Run(**analysis.parts() | vars(about) | own))
    return saved


def load_run(store: Store, run_id: int) -> Run:
    with store.reading() as connection:
        about = runs.load_record(connection, run_id)
        if about is None:
            raise InputError(f"There is no run {run_id} in {store.path.name}.")
        created_at = runs.created_at(connection, run_id)
        documents = collections.load_documents(connection, about.collection_id)
        documents = replace(documents, files=inputs.load_files(connection, about.collection_id))
        stored = collections.find_collection(connection, about.collection_id, documents.items)
        hierarchy = runs.load_hierarchy(connection, run_id, stored)
        graph = None if about.graph_id is None else graphs.load_graph(connection, about.graph_id, documents.items)
        known = runs.load_scores(connection, run_id)
        score_key, encoding = graphs.key_and_parameters(connection, about.score_graph_id)

    cache, settings = ArtifactCache(documents, StoredArtifacts(store)), TextSettings.of(about.options, documents)
    graph = graph and rebuildable(graph, documents, settings)
    representation = Pipeline(cache).representation(settings.for_scoring(encoding))
    if graph and graph.key:
        cache.remember(graph)
    # By its key, since a graph that an earlier version built may differ from the one that this version would.
    representation = replace(representation, graph=partial(cache.graph, score_key, representation.graph))
    added = sum(step.get("add", 0) for step in about.steps)
    return Run(
        cache=cache,
        first_cache=cache.for_documents(rows_of(documents, range(len(documents) - added))) if added else cache,
        settings=settings,
        graph=graph,
        hierarchy=hierarchy,
        scores=Scores(representation, hierarchy.clustering, known),
        store=store,
        run_id=run_id,
        created_at=created_at,
        **vars(about),
    )
