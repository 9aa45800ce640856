"""A database file, from Python."""

import os
from collections.abc import Hashable, Iterable, Sequence
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from graphclust.algorithms import DEFAULT_ALGORITHM
from graphclust.api import analyze_each, pipeline_for
from graphclust.edit.importing import imported, memberships_by_id
from graphclust.model.coerce import ClusteringLike
from graphclust.model.errors import InputError, brief
from graphclust.model.graph import Graph
from graphclust.naming.namer import Namer, check_namer
from graphclust.pipeline import Pipeline, rebuildable
from graphclust.readers import Source
from graphclust.readers.graphs import graph_from_edge_table
from graphclust.recovery import recover_runs
from graphclust.run import Run, load_run, save_runs
from graphclust.runtime.bundled import SAMPLE
from graphclust.search.searching import Search, search
from graphclust.settings import check_options
from graphclust.store import collections, deleting, graphs, guarded, inputs, queries, schema
from graphclust.store.artifacts import StoredArtifacts
from graphclust.store.connection import Store
from graphclust.store.deleting import Deletion
from graphclust.store.tables import single
from graphclust.study.grid import GridLike
from graphclust.study.result import Study, load_study
from graphclust.study.running import run_study
from graphclust.text.settings import TEXT_OPTIONS, TextSettings

if TYPE_CHECKING:
    import pandas


class Database:
    """A DuckDB file of documents, graphs and runs. The first run creates it.

    The path defaults to GRAPHCLUST_DB, else graphclust.duckdb. No connection stays open, so there is nothing
    to close. If another program holds the file, an operation waits for up to `wait` seconds: by default
    GRAPHCLUST_WAIT, else 60.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None, *, wait: float | None = None):
        self.store = Store(path, wait)
        self.store.version()

    def __repr__(self) -> str:
        return f"Database({str(self.path)!r})"

    @property
    def path(self) -> Path:
        return self.store.path

    @property
    def exists(self) -> bool:
        return self.store.version() > 0

    def run(self, source: Source = None, algorithm: str = DEFAULT_ALGORITHM, **options: Any) -> Run:
        """As `cluster`, and stored. A graph that is stored already is reused. With no source, the sample."""
        return self.run_each(source, [algorithm], **options)[0]

    def run_each(
        self, source: Source, algorithms: Sequence[str], *, namer: Namer | None = None, **options: Any
    ) -> list[Run]:
        """A run for each algorithm, all scored on one graph. Each takes the options that apply to it."""
        if namer is not None:
            check_namer(namer)
        if source is None and (options.get("sql") or options.get("table")):
            source = self.path if self.exists or options.get("table") else None
        elif source is None:
            source, options = SAMPLE, options | ({"label": "topic"} if options.get("label") is None else {})
        runs = save_runs(self.store, analyze_each(source, algorithms, options, StoredArtifacts(self.store)))
        if namer is not None:  # Only now, so that no namer can cost a run.
            for run in runs:
                run.name_with(namer)
        return runs

    def import_clustering(
        self,
        documents: Run | Source,
        clusters: ClusteringLike,
        *,
        table: Source = None,
        table_id: str = "id",
        name: str | None = None,
        **options: Any,
    ) -> Run:
        """Store a clustering made elsewhere as a run, named and scored like any other.

        `documents` is a stored run, whose documents are used, or what `run` takes. `clusters` is a clustering in
        any form or a column's name: a column of the documents or, if it is given, of `table`, which has a row for
        each membership and the documents' ids in `table_id`.
        """
        if isinstance(documents, Run):
            check_options(options, (), "import_clustering on a run", reads=False)
            pipeline, settings = Pipeline(documents.cache), documents.settings.for_scoring()
        else:
            check_options(options, TEXT_OPTIONS, "import_clustering")
            pipeline = pipeline_for(documents, options, StoredArtifacts(self.store))
            settings = TextSettings.of(options, pipeline.documents)
        if table is not None:
            name, clusters = name or clusters, memberships_by_id(table, table_id, clusters, pipeline.documents)
        [run] = save_runs(self.store, [imported(pipeline, settings, clusters, name)])
        if isinstance(table, str | os.PathLike):
            inputs.remember(self.store, run.collection_id, [Path(table).expanduser().absolute()])
        return run

    def search(
        self,
        query: str | None = None,
        algorithm: str = DEFAULT_ALGORITHM,
        *,
        like: Hashable | None = None,
        example: Source = None,
        top: int | None = None,
        run: int | Run | None = None,
        **options: Any,
    ) -> Search:
        """Rank a run's documents, and cluster the `top` 200. Nothing is written until `Search.save`.

        Give a `query`, the id of a stored document to be `like`, or an `example`: a file, or a list with a text.
        By default the run is the latest that is not a saved search. The options are those of `cluster`.
        """
        return search(self.store, query, like, example, algorithm, top, None if run is None else _run_id(run), options)

    def study(self, source: Source = None, grid: GridLike = None, **options: Any) -> Study:
        """Run and store a grid, and find out which internal measure follows the F-measure over it.

        `grid` is a TOML file or a mapping. The other keywords override it: `algorithms`, `measures`, and any option
        of `run` with one value or several. Points that are stored already are not run again.
        """
        return run_study(self.store, source, grid, options)

    def studies(self) -> "pandas.DataFrame":
        """A row for each study, the oldest first."""
        return self.sql(schema.statement("study_list"))

    def get_study(self, study_id: int | None = None) -> Study:
        """A stored study; by default the latest."""
        return load_study(self.store, None if study_id is None else int(study_id))

    def graph_from_sql(self, query: str, parameters: queries.Parameters = None) -> Graph:
        """The graph whose edges a query returns, as source, target and, if it likes, weight."""
        return graph_from_edge_table(
            self.sql_arrow(query, parameters) if self.exists else queries.ask_files(query, parameters)
        )

    def runs(self) -> "pandas.DataFrame":
        """A row for each run, the oldest first."""
        return self.sql(schema.statement("run_list"))

    def get_run(self, run_id: int | None = None) -> Run:
        """A stored run; by default the latest, passing over those of studies if there is another."""
        if run_id is None:
            with self.store.reading() as connection:
                run_id = single(connection, "SELECT chosen_run()")
            if run_id is None:
                raise InputError(f"There are no runs in {self.path.name}.")
        return load_run(self.store, _run_id(run_id))

    def deletion(self, runs: int | Run | Iterable[int | Run] = (), *, study: int | None = None) -> Deletion:
        """What `delete` would remove. It removes nothing itself."""
        with self.store.reading() as connection:
            return deleting.plan(connection, _run_ids(runs), study)

    def delete(self, runs: int | Run | Iterable[int | Run] = (), *, study: int | None = None) -> Deletion:
        """Remove runs, or a study and its runs, for good, with the documents and graphs that nothing else needs."""
        run_ids = _run_ids(runs)
        self.deletion(run_ids, study=study)  # Refused before the file is opened for writing, which would create it.
        with self.store.writing() as connection:
            return deleting.delete(connection, run_ids, study)

    def recover(self) -> list[Run]:
        """Move in the runs that finished while another program held the file."""
        return recover_runs(self.store)

    def graph(self, graph_id: int) -> Graph:
        """A stored graph, read from the edge table."""
        with self.store.reading() as connection:
            collection_id = graphs.collection_of_graph(connection, int(graph_id))
            if collection_id is None:
                raise InputError(f"There is no graph {graph_id} in {self.path.name}.")
            documents = collections.load_documents(connection, collection_id)
            graph = graphs.load_graph(connection, int(graph_id), documents.items)
        if "embed_weight" in graph.parameters:
            return graph
        return rebuildable(graph, documents, TextSettings.of(graph.parameters, documents).for_cosines())

    def sql(self, query: str, parameters: queries.Parameters = None) -> "pandas.DataFrame":
        """The answer to a query, which cannot change the database."""
        return queries.ask(self.store, query, parameters, lambda relation: relation.df())

    def sql_arrow(self, query: str, parameters: queries.Parameters = None) -> pa.Table:
        return queries.ask(self.store, query, parameters, lambda relation: relation.to_arrow_table())

    def sql_guarded(
        self, query: str, *, seconds: float = guarded.DEFAULT_SECONDS, rows: int = guarded.DEFAULT_ROWS
    ) -> guarded.Answer:
        """As `sql_arrow`, but the query cannot reach other files or the network, and its time and rows are limited."""
        return guarded.ask_guarded(self.store, query, seconds, rows)

    def check(self) -> dict[str, int]:
        """Each kind of broken reference in the file, with its count. Empty if all is well."""
        return {row["fault"]: row["count"] for row in self.sql_arrow(schema.statement("integrity")).to_pylist()}


def _run_id(run: Any) -> int:
    number = getattr(run, "run_id", run)
    if isinstance(number, bool) or not isinstance(number, Integral) or abs(int(number)) >= 2**31:
        raise InputError(f"There is no run {brief(run)}; runs go by whole numbers.")
    return int(number)


def _run_ids(runs: Any) -> list[int]:
    return [_run_id(run) for run in (runs if isinstance(runs, Iterable) and not isinstance(runs, str) else [runs])]
