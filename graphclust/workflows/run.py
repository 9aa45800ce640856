"""A result that lives in a database: putting it there, and getting it back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from graphclust.core import progress
from graphclust.core.errors import InputError
from graphclust.corpus import Corpus
from graphclust.measures import MEASURES
from graphclust.store import collections, graphs, runs, vocabularies
from graphclust.store.connection import Store
from graphclust.store.shelf import StoreShelf
from graphclust.workflows.result import Result
from graphclust.workflows.scoring import Scores


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Run(Result):
    store: Store
    run_id: int
    collection_id: int
    graph_id: int | None
    score_graph_id: int
    parent_id: int | None


def save_results(store: Store, results: Sequence[Result], parent_id: int | None = None) -> list[Run]:
    """Store results over the same documents, all or none."""
    with progress.step("Scoring"):  # Before the file is opened, so that it is held only briefly.
        prepared = [(result, result.score_graph, result.scores.details()) for result in results]
    saved = []
    with progress.step("Storing"), store.writing(MEASURES) as connection:
        stored = collections.save_collection(connection, results[0].documents)
        for result, score_graph, scores in prepared:
            corpus = result.corpus
            if corpus.has_text:
                vocabularies.save_counts(connection, stored, corpus.raw_counts, corpus.options["language"] is None)
            about = runs.RunRecord(
                collection_id=stored.collection_id,
                algorithm=result.algorithm,
                options=result.options,
                parameters=result.parameters,
                score_graph_id=graphs.save_graph(connection, stored, score_graph),
                graph_id=graphs.save_graph(connection, stored, result.graph) if result.graph else None,
                uses_labels=result.uses_labels,
                parent_id=parent_id,
            )
            run_id = runs.save_run(connection, stored, about, result.clustering, scores)
            parts = {"corpus": corpus, "clustering": result.clustering, "scores": result.scores}
            saved.append(Run(store=store, run_id=run_id, **parts, **vars(about)))  # type: ignore[arg-type]
    return saved


def load_run(store: Store, run_id: int) -> Run:
    with store.reading() as connection:
        about = runs.load_record(connection, run_id)
        if about is None:
            raise InputError(f"There is no run {run_id} in {store.path.name}.")
        documents = collections.load_documents(connection, about.collection_id)
        stored = collections.find_collection(connection, about.collection_id, documents.items)
        clustering = runs.load_clustering(connection, run_id, stored)
        graph = None if about.graph_id is None else graphs.load_graph(connection, about.graph_id, documents.items)
        known = runs.load_scores(connection, run_id)
    corpus = Corpus(documents, about.options, StoreShelf(store))
    clustering = replace(clustering, graph=graph, parameters=about.parameters)
    scores = Scores(corpus.for_scoring, clustering, known)
    return Run(store=store, run_id=run_id, corpus=corpus, clustering=clustering, scores=scores, **vars(about))
