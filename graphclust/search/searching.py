"""Rank the stored documents for a query or an example, and cluster the best of them."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from graphclust.algorithms import ALGORITHMS
from graphclust.corpus import Corpus
from graphclust.edit.nearest import nearest_known
from graphclust.inputs import read_input
from graphclust.model.clustering import Cluster
from graphclust.model.combining import rows_of
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError, brief
from graphclust.model.parameters import Parameter, resolve
from graphclust.pipeline import options_of, refuse_unknown, run_algorithm, works_on_words_alone
from graphclust.readers import READING_OPTIONS, Source
from graphclust.result import Result
from graphclust.run import Run, load_run, save_results
from graphclust.search.collections import searched_corpus
from graphclust.store.connection import Store
from graphclust.text.bm25 import Bm25
from graphclust.text.ignored import terms_of

if TYPE_CHECKING:
    import pandas

TOP = Parameter("top", int, "How many of the best documents are clustered.", default=200, minimum=1)

# How to read the texts and what to leave out of them, which holds for any part of a collection.
_INHERITED = ("language", "ignore_words", "ignore_labels", "structure_weight")


@dataclass(frozen=True)
class Hit:
    """One document that a search found."""

    id: Hashable
    rank: int  # from 1
    score: float  # BM25 for a query, the cosine for an example
    clusters: list[int]  # the primary one first; empty if it is unassigned
    text: str = field(repr=False)


@dataclass(frozen=True, eq=False, repr=False)
class Search:
    """The documents that were found, the best first, and their clusters."""

    store: Store
    searched_run_id: int
    words: list[str]  # those of the query that the collection has, as it spells them
    relevance: np.ndarray
    result: Result | None  # of clustering the hits, with a row for each; None if there are none

    def __len__(self) -> int:
        return len(self.relevance)

    def __repr__(self) -> str:
        return f"Search({len(self):,} hits in {len(self.clusters)} clusters)"

    @cached_property
    def hits(self) -> list[Hit]:
        if self.result is None:
            return []
        found, documents = self.result.clustering, self.result.documents
        clusters: list[list[int]] = [[] for _ in documents.texts]
        for membership in np.argsort(-found.strength, kind="stable").tolist():
            clusters[found.row[membership]].append(int(found.cluster[membership]))
        ranks = range(1, len(self) + 1)
        return list(map(Hit, documents.items.names, ranks, self.relevance.tolist(), clusters, documents.texts))

    @property
    def clusters(self) -> list[Cluster]:
        """Each lists its members from the best hit down."""
        return self.result.clusters if self.result else []

    @property
    def labels(self) -> np.ndarray:
        return self.result.labels if self.result else np.empty(0, np.int64)

    @property
    def unassigned(self) -> list[Hashable]:
        return self.result.unassigned if self.result else []

    def save(self) -> Run:
        """Store the hits as a collection, and their clusters as a run of it."""
        if self.result is None:
            raise InputError("The search found nothing, so there is nothing to save.")
        [saved] = save_results(self.store, [self.result], self.searched_run_id)
        return load_run(self.store, saved.run_id)  # As it is stored, where row numbers have become ids.

    def to_arrow(self) -> pa.Table:
        """A row for each membership, and one with cluster -1 for each unassigned hit, the best first."""
        names = {cluster.id: cluster.name for cluster in self.clusters}
        rows = [
            (hit.rank, hit.id, hit.score, cluster, names.get(cluster), hit.text)
            for hit in self.hits
            for cluster in hit.clusters or [-1]
        ]
        header = ("rank", "id", "score", "cluster", "cluster_name", "text")
        return pa.table({name: [row[place] for row in rows] for place, name in enumerate(header)})

    def to_pandas(self) -> "pandas.DataFrame":
        return self.to_arrow().to_pandas()


def search(
    store: Store,
    query: str | None,
    like: Hashable | None,
    example: Source,
    algorithm: str,
    top: int | None,
    run_id: int | None,
    options: Mapping[str, Any],
) -> Search:
    if sum(given is not None for given in (query, like, example)) != 1:
        raise InputError("Search by exactly one of a query, the id of a stored document (like) or an example.")
    accepted, top = options_of(ALGORITHMS.named(algorithm)), TOP.check(top)
    refuse_unknown(options, accepted, algorithm)
    options = {name: value for name, value in {**options, "query": query}.items() if value is not None}
    resolve(accepted, options)
    reading = {name: options.pop(name) for name in READING_OPTIONS if name in options}
    if reading and example is None:
        raise InputError(f"The option {min(reading)!r} is for reading an example, and this search has none.")

    run_id, corpus = searched_corpus(store, run_id)
    if not corpus.has_text:
        raise InputError(f"Run {run_id} clustered a graph with no texts, so there is nothing to search.")
    options = {name: value for name, value in corpus.settings.items() if name in _INHERITED} | options
    corpus = corpus.variant(query=None, structure_weight=options.get("structure_weight"))
    words: list[str] = []
    example_files: tuple[Path, ...] = ()
    if query is not None:
        asked, (scores, words) = brief(query), _query_scores(corpus, query)
    elif like is not None:
        row = _row_with_id(corpus, like, run_id)
        asked, scores = f"like {like}", _example_scores(corpus, rows_of(corpus.documents, [row]), top + 1)
        scores[row] = 0
    else:
        new = _read_example(example, reading, corpus)
        asked, scores = f"like {new.name}", _example_scores(corpus, new, top)
        example_files = new.files

    rows = _best_rows(corpus, scores, top)
    if not rows:
        return Search(store, run_id, words, np.empty(0), None)
    found = replace(_as_results(corpus.documents, rows, scores[rows], asked), files=example_files)
    if works_on_words_alone(ALGORITHMS[algorithm]):
        found = replace(found, vectors=None)
    result = run_algorithm(Corpus(found, options), algorithm, options)
    return Search(store, run_id, words, scores[rows], replace(result, store=store))


def _query_scores(corpus: Corpus, query: str) -> tuple[np.ndarray, list[str]]:
    """Each row's BM25 score, and the words that were looked for."""
    counts = corpus.raw_counts
    [terms] = terms_of([query], counts.terms, counts.language)
    if not terms:
        raise InputError(f"The query {brief(query)} has no usable word; stop words and plain numbers are not indexed.")
    known = [term for term in dict.fromkeys(terms) if term >= 0]
    index = corpus.once(lambda: Bm25.of(counts.matrix), "bm25", counts.language)
    return index.scores(known)[corpus.items.vertex], [counts.spellings[term] for term in known]


def _read_example(example: Source, reading: Mapping[str, Any], corpus: Corpus) -> Documents:
    usual: dict[str, Any] = {"like": corpus.documents.roles}
    if str(getattr(example, "name", example)).lower().endswith(".txt"):
        usual["input_format"] = "text"  # One document, where other commands would read one from each line.
    documents = read_input(example, usual | dict(reading))
    if documents.graph is not None:
        raise InputError("A graph has no texts, so it cannot serve as an example.")
    return documents


def _example_scores(corpus: Corpus, examples: Documents, top: int) -> np.ndarray:
    """Each row's cosine with the nearest of the examples, where that could put it among the top."""
    if corpus.documents.structures is not None and examples.structures is None:
        corpus = corpus.variant(structure_weight=0)
    found = nearest_known(corpus, examples, top)
    scores = np.zeros(corpus.items.vertex_count + 1)  # The last place takes the -1 of short lists.
    np.maximum.at(scores, found.index.ravel(), np.minimum(found.weight.ravel(), 1))
    return scores[corpus.items.vertex]


def _row_with_id(corpus: Corpus, wanted: Hashable, run_id: int) -> int:
    if (row := corpus.items.find(str(wanted))) is None:
        raise InputError(f"Run {run_id} has no document with the id {brief(wanted)}.")
    return row


def _best_rows(corpus: Corpus, scores: np.ndarray, top: int) -> list[int]:
    """Ties go by content and then by id, so the order of the stored rows does not matter."""
    least = np.partition(scores, -top)[-top] if top < len(scores) else 0
    rows = np.flatnonzero((scores >= least) & (scores > 0))
    names = np.array([corpus.items.names[row] for row in rows.tolist()])
    return rows[np.lexsort((names, corpus.items.vertex[rows], -scores[rows]))[:top]].tolist()


def _as_results(documents: Documents, rows: list[int], scores: np.ndarray, asked: str) -> Documents:
    found = rows_of(documents, rows)
    ranking = {"search_rank": np.arange(1, len(rows) + 1), "search_score": scores}
    own = {} if found.columns is None else dict(zip(found.columns.column_names, found.columns.columns, strict=True))
    return replace(
        found,
        ids=[documents.items.names[row] for row in rows],  # type: ignore[misc]
        columns=pa.table(own | ranking),
        name=f"{documents.name}, search {asked}",
        is_search_result=True,
    )
