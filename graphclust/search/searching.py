"""Rank the stored documents for a query or an example, and cluster the best of them."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from graphclust.algorithms import ALGORITHMS
from graphclust.cache import ArtifactCache
from graphclust.edit.nearest import NeighborIndex
from graphclust.inputs import read_input
from graphclust.model.clustering import Cluster
from graphclust.model.combining import rows_of
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError, brief
from graphclust.model.items import Items
from graphclust.model.parameters import Parameter
from graphclust.pipeline import Pipeline
from graphclust.readers import READING_OPTIONS, Source
from graphclust.result import Result
from graphclust.run import Run, load_run, save_runs
from graphclust.search.collections import searched_collection
from graphclust.settings import RunSettings, check_options, options_of, refuse_inapplicable, works_on_words_alone
from graphclust.store.connection import Store
from graphclust.text.bm25 import Bm25
from graphclust.text.cleaning import readable
from graphclust.text.corpus import CorpusCounts
from graphclust.text.heads import HeadIndex
from graphclust.text.ignored import terms_of
from graphclust.text.settings import TextSettings
from graphclust.text.stock import StockTexts

if TYPE_CHECKING:
    import pandas

TOP = Parameter("top", int, "How many of the best documents are clustered.", default=200, minimum=1)

# With the language, these hold for any part of a collection.
_INHERITED = ("ignore_words", "ignore_labels", "structure_weight")


@dataclass(frozen=True)
class Hit:
    """One document that a search found."""

    id: Hashable
    rank: int  # from 1
    score: float  # BM25 for a query, the cosine for an example
    clusters: list[int]  # the primary one first; empty if it is unassigned
    text: str = field(repr=False)

    @property
    def readable_text(self) -> str:
        """Without its markup."""
        return readable(self.text)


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
        [saved] = save_runs(self.store, [self.result], self.searched_run_id)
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
        return pa.table({name: [row[at] for row in rows] for at, name in enumerate(header)})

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
    check_options({**options, "query": query}, accepted, algorithm)
    options = {name: value for name, value in {**options, "query": query}.items() if value is not None}
    reading = {name: options.pop(name) for name in READING_OPTIONS if name in options}
    if reading and example is None:
        raise InputError(f"The option {min(reading)!r} is for reading an example, and this search has none.")

    run_id, cache, settings = searched_collection(store, run_id)
    documents = cache.documents
    if not documents.has_text:
        raise InputError(f"Run {run_id} clustered a graph with no texts, so there is nothing to search.")
    refuse_inapplicable(options, documents)
    inherited = {name: getattr(settings, name) for name in _INHERITED}
    corpus = Pipeline(cache).count(settings)
    options = inherited | {"language": corpus.language if len(corpus.stripped.languages) == 1 else None} | options
    structure_weight = TextSettings.of(options, documents).structure_weight
    settings = replace(settings, query=None, structure_weight=structure_weight).for_cosines()
    words: list[str] = []
    example_files: tuple[Path, ...] = ()
    if query is not None:
        asked, (scores, words) = brief(query), _query_scores(cache, corpus, query)
    elif like is not None:
        if (row := documents.items.find(str(like))) is None:
            raise InputError(f"Run {run_id} has no document with the id {brief(like)}.")
        asked, scores = f"like {like}", _example_scores(cache, settings, rows_of(documents, [row]), top + 1)
        scores[row] = 0
    else:
        new = _read_example(example, reading, documents)
        asked, scores = f"like {new.name}", _example_scores(cache, settings, new, top)
        example_files = new.files

    rows = _best_rows(documents.items, scores, top, Pipeline(cache).stock_texts(corpus))
    if not rows:
        return Search(store, run_id, words, np.empty(0), None)
    found = replace(_as_results(documents, rows, scores[rows], asked), files=example_files)
    if works_on_words_alone(ALGORITHMS[algorithm]):
        found = replace(found, vectors=None)
    analysis = Pipeline(ArtifactCache(found)).run(RunSettings.of(algorithm, options, found))
    return Search(store, run_id, words, scores[rows], Result.of(replace(analysis, store=store)))


def _query_scores(cache: ArtifactCache, corpus: CorpusCounts, query: str) -> tuple[np.ndarray, list[str]]:
    """Each row's BM25 score, and the words that were looked for."""
    [terms] = terms_of([query], corpus.stripped.terms, corpus.stripped.languages)
    if not terms:
        raise InputError(f"The query {brief(query)} has no usable word; stop words and plain numbers are not indexed.")
    known = [term for term in dict.fromkeys(terms) if term >= 0]
    index = cache.memoize((Bm25, corpus), lambda: Bm25.of(corpus.raw().matrix))
    groups = cache.memoize((HeadIndex, corpus), lambda: HeadIndex.of(corpus.stripped)).expanded(query, known)
    shown = known or sorted({term for group in groups for term in group})
    return index.scores(groups)[cache.documents.items.vertex], [corpus.stripped.spellings[term] for term in shown]


def _read_example(example: Source, reading: Mapping[str, Any], searched: Documents) -> Documents:
    # One document, where other commands would read one from each line.
    is_text = str(getattr(example, "name", example)).lower().endswith(".txt")
    documents = read_input(example, {"input_format": "text", **reading} if is_text else reading, like=searched.roles)
    if not documents.has_text:
        raise InputError("A graph has no texts, so it cannot serve as an example.")
    return documents


def _example_scores(cache: ArtifactCache, settings: TextSettings, examples: Documents, top: int) -> np.ndarray:
    """Each row's cosine with the nearest of the examples, where that could put it among the top."""
    if settings.structure_weight and examples.structures is None:
        settings = replace(settings, structure_weight=0.0)
    found, items = NeighborIndex.of(cache, settings).nearest(examples, top), cache.documents.items
    scores = np.zeros(items.vertex_count + 1)  # The last entry takes the -1 of short lists.
    np.maximum.at(scores, found.index.ravel(), np.minimum(found.weight.ravel(), 1))
    return scores[items.vertex]


def _best_rows(items: Items, scores: np.ndarray, top: int, stock: StockTexts) -> list[int]:
    """A text that many documents repeat counts once. Its repeats get what room is left, unless it is a stock text."""
    rows = np.flatnonzero(scores > 0)
    vertex = items.vertex[rows]
    group = np.where(stock.is_answer[vertex], len(stock.is_flood), stock.group[vertex])
    repeated = _ranked(items, scores, rows[group >= 0], len(rows))
    is_first = np.zeros(len(repeated), bool)
    is_first[np.unique(group[np.searchsorted(rows, repeated)], return_index=True)[1]] = True
    best = _ranked(items, scores, np.append(rows[group < 0], repeated[is_first]), top)
    spare = repeated[~is_first & ~stock.apart[items.vertex[repeated]]][: top - len(best)]
    return _ranked(items, scores, np.append(best, spare), top).tolist()


def _ranked(items: Items, scores: np.ndarray, rows: np.ndarray, top: int) -> np.ndarray:
    """Ties go by content and then by id, so the order of the stored rows does not matter."""
    rows = rows[scores[rows] >= np.partition(scores[rows], -top)[-top]] if top < len(rows) else rows
    names = np.array([items.names[row] for row in rows.tolist()])
    return rows[np.lexsort((names, items.vertex[rows], -scores[rows]))[:top]]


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
