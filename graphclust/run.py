"""A result that lives in a database: putting it there, and getting it back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from graphclust.corpus import Corpus
from graphclust.edit import adding, assigning, repeating, revising
from graphclust.edit.assigning import Assignment
from graphclust.measures import MEASURES
from graphclust.measures.scores import Scores
from graphclust.model.clustering import Cluster, Clustering
from graphclust.model.errors import InputError, StoreBusy
from graphclust.readers import Source
from graphclust.result import Result
from graphclust.runtime import progress
from graphclust.runtime.kernels import in_parallel
from graphclust.store import collections, embeddings, graphs, inputs, names, runs, vocabularies
from graphclust.store.artifacts import StoreShelf
from graphclust.store.connection import Store
from graphclust.store.tables import Connection

if TYPE_CHECKING:
    from graphclust.explore.explorer import Explorer


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Run(Result):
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

    def rename(self, cluster: int | Cluster, name: str, *, level: int | None = None) -> "Run":
        """Give a cluster a name, in this object and in the database. Runs made from this one later inherit it."""
        rung = self if level is None else self.at_level(level)
        number, name = revising.checked_cluster(rung.clustering, cluster), revising.checked_name(name)
        self._with_stored_names()
        with self.store.writing() as connection:
            names.save_name(connection, self.run_id, rung.level, number, name)
        object.__setattr__(self, "clustering", self._with_stored_names().clustering)
        return self

    def merge(self, clusters: Iterable[int | Cluster], name: str | None = None) -> "Run":
        """A new run in which these clusters are one. Its clusters are numbered by size again."""
        return self._child(revising.merged(self._with_stored_names(), clusters, name))

    def choose_level(self, level: int) -> "Run":
        """A new run in which another of the nested levels is the chosen one. Nothing is clustered again."""
        return self if level == self.level else self._child(self._with_stored_names().at_level(level))

    def assign(self, source: Source, **reading: Any) -> Assignment:
        """Which cluster each new document would join. Nothing is stored."""
        return assigning.assign(self, assigning.read_new(self, source, reading))

    def add(self, source: Source, **reading: Any) -> "Run":
        """A new run, with these documents placed in this one's clusters, which keep their numbers and names."""
        return self._child(adding.with_added(self._with_stored_names(), assigning.read_new(self, source, reading)))

    def repeat(self, algorithm: str | None = None, **changes: Any) -> "Run":
        """Make this run again from the stored documents, as a new run.

        With another algorithm or options, all of its documents are clustered afresh, and its steps are dropped.
        """
        return self._child(repeating.repeated(self, algorithm, changes))

    def explore(self) -> "Explorer":
        from graphclust.explore.explorer import Explorer

        return Explorer(self._with_stored_names(), self.store)

    def _with_stored_names(self) -> "Run":
        """Another program may have renamed clusters, or deleted the run, since it was loaded."""
        with self.store.reading() as connection:
            self._refuse_if_gone(connection)
            stored = names.load_names(connection, self.run_id)
        return replace(self, clustering=revising.with_names(self.clustering, stored))

    def _refuse_if_gone(self, connection: Connection) -> None:
        """If the file was removed and made anew, another run has this one's number."""
        if runs.created_at(connection, self.run_id) != self.created_at:
            raise InputError(f"Run {self.run_id} has been deleted from {self.store.path.name}.")

    def _child(self, result: Result) -> "Run":
        return save_results(self.store, [result], self.run_id)[0]


def save_results(store: Store, results: Sequence[Result], parent_id: int | None = None) -> list[Run]:
    """Store results over the same documents, all or none. If the file stays held, they wait beside it."""
    try:
        return write_results(store, results, parent_id)
    except StoreBusy as busy:
        waiting = store.new_waiting_store()
        write_results(waiting, results, parent_id)
        raise StoreBusy(
            f"{str(busy).removesuffix('.')}, so the finished work is in {waiting.path.name}; "
            "once the database is free, `graphclust recover` or Database.recover() moves it in."
        ) from None


def write_results(store: Store, results: Sequence[Result], parent_id: int | None = None) -> list[Run]:
    with progress.step("Scoring"):  # Before the file is opened, so that it is held only briefly.
        in_parallel(_settle_descriptions, [rung for result in results for rung in result.clustering.levels])
        for result in results:
            settle_features(result.corpus)
        results[0].corpus.release("tokens", "own", "label tokens", "term usage")
        prepared = [(each, each.score_graph, each.scores.details()) for each in results]
        results[0].corpus.release("points", "words", "flow", "vectors")
        _ = [result.corpus.raw_counts for result in results if result.corpus.has_text]  # They may have been released.
        results[0].corpus.release("counts")
    saved = []
    with progress.step("Storing"), store.writing(MEASURES) as connection:
        is_grown = any("add" in step for step in results[0].steps[-1:])
        parent = runs.load_record(connection, parent_id) if parent_id and is_grown else None
        stored = collections.save_collection(connection, results[0].documents, parent.collection_id if parent else None)
        inputs.save_files(connection, stored.collection_id, results[0].documents.files)
        for result, score_graph, scores in prepared:
            corpus = result.corpus
            save_features(connection, stored, corpus)
            about = runs.RunRecord(
                collection_id=stored.collection_id,
                algorithm=result.algorithm,
                options=result.options,
                parameters=result.parameters,
                score_graph_id=graphs.save_graph(connection, stored, score_graph),
                graph_id=graphs.save_graph(connection, stored, result.graph) if result.graph else None,
                uses_labels=result.uses_labels,
                parent_id=parent_id,
                steps=result.steps,
            )
            run_id = runs.save_run(connection, stored, about, result.clustering, scores)
            parts: dict[str, Any] = {"corpus": corpus, "clustering": result.clustering, "scores": result.scores}
            parts["created_at"] = runs.created_at(connection, run_id)
            saved.append(Run(store=store, run_id=run_id, **parts, **vars(about)))
    return saved


def _settle_descriptions(rung: Clustering) -> None:
    for description in rung.descriptions or ():
        description.settle()


def settle_features(corpus: Corpus) -> None:
    """Call this before opening the file for `save_features`: making them looks in that file, which would be held."""
    _ = corpus.has_text and corpus.boilerplate, corpus.embeddings


def save_features(connection: Connection, stored: collections.StoredCollection, corpus: Corpus) -> None:
    """The counts and the embeddings, which later runs then need not make again."""
    if corpus.has_text:
        detected = corpus.options["language"] is None
        vocabularies.save_counts(connection, stored, corpus.raw_counts, corpus.boilerplate, detected)
    if (dense := corpus.embeddings) and dense.model:
        embeddings.save_embeddings(connection, stored.content_id, stored.first_vertex_id, dense)


def load_run(store: Store, run_id: int) -> Run:
    with store.reading() as connection:
        about = runs.load_record(connection, run_id)
        if about is None:
            raise InputError(f"There is no run {run_id} in {store.path.name}.")
        created_at = runs.created_at(connection, run_id)
        documents = collections.load_documents(connection, about.collection_id)
        documents = replace(documents, files=inputs.load_files(connection, about.collection_id))
        stored = collections.find_collection(connection, about.collection_id, documents.items)
        clustering = runs.load_clustering(connection, run_id, stored)
        graph = None if about.graph_id is None else graphs.load_graph(connection, about.graph_id, documents.items)
        known, encoding = runs.load_scores(connection, run_id), graphs.parameters_of(connection, about.score_graph_id)
    corpus = Corpus(documents, about.options, StoreShelf(store))
    clustering = replace(clustering, graph=graph and corpus.rebuildable(graph), parameters=about.parameters)
    scores = Scores(corpus.for_scoring_in(encoding), clustering, known)
    return Run(
        store=store,
        run_id=run_id,
        corpus=corpus,
        clustering=clustering,
        scores=scores,
        created_at=created_at,
        **vars(about),
    )
