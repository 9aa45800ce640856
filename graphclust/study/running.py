"""Run what a database still lacks of a grid, and store it as it comes."""

import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from graphclust.algorithms import ALGORITHMS
from graphclust.cache import ArtifactCache
from graphclust.inputs import read_input
from graphclust.measures import MEASURES
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError
from graphclust.model.keys import key_of
from graphclust.model.version import VERSION
from graphclust.pipeline import Pipeline
from graphclust.readers import READING_OPTIONS, Source
from graphclust.run import StorableFeatures
from graphclust.runtime import progress
from graphclust.runtime.bundled import SAMPLE
from graphclust.store import collections, graphs, inputs, runs, studies
from graphclust.store.artifacts import StoredArtifacts
from graphclust.store.collections import StoredCollection
from graphclust.store.connection import Store
from graphclust.store.tables import Connection
from graphclust.study.grid import Grid, GridLike, Point, make_grid, read_grid
from graphclust.study.result import Study, load_study
from graphclust.study.sweep import Batch, prepare, sweep
from graphclust.text.weights import DEFAULT_WEIGHTING

_SECONDS_BETWEEN_SAVES = 3  # A crash loses about this much finished work.


def run_study(store: Store, source: Source, grid: GridLike, options: Mapping[str, Any]) -> Study:
    in_file = read_grid(grid)
    reading = {name: value for name, value in options.items() if name in READING_OPTIONS}
    if source is None and not (reading.get("sql") or reading.get("table")):
        source, reading = SAMPLE, reading | ({"label": "topic"} if reading.get("label") is None else {})
    documents = read_input(store.path if source is None and store.version() else source, reading)
    if not (grid is None or isinstance(grid, Mapping)):  # So that no report overwrites the grid.
        documents = replace(documents, files=(*documents.files, Path(grid).expanduser().resolve()))
    plan = make_grid(in_file, {name: value for name, value in options.items() if name not in reading}, documents)

    keys = {repr(point): _key(point, plan) for point in plan.points}
    study_id = _resume(store, documents, plan, list(keys.values()))
    done = set() if study_id is None else studies.stored_points(store, study_id)
    points = [point for point in plan.points if keys[repr(point)] not in done]
    if done and points:
        progress.remark(f"Carrying on: {len(done):,} of {len(keys):,} points are stored already.")

    pipeline = Pipeline(ArtifactCache(documents, StoredArtifacts(store)))
    features = [StorableFeatures.of(pipeline, settings) for settings in prepare(pipeline, points)]
    waiting: Batch = []

    def save() -> int | None:
        nonlocal waiting
        if not waiting or (study_id is None and all(isinstance(outcome, str) for _, outcome in waiting)):
            return study_id
        batch, waiting = waiting, []
        return _save(store, documents, features, plan, keys, batch)

    finished, saved_at, batches = len(done), time.monotonic(), sweep(pipeline, points, plan.measures)
    try:
        with progress.step(f"Running {len(points):,} points") as advance, closing(batches):
            for batch in batches:
                waiting += batch
                finished += sum(len(equivalents) for equivalents, _ in batch)
                if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                    study_id, saved_at = save(), time.monotonic()
                advance(finished / len(keys))
    finally:
        study_id = save()  # Also on Ctrl-C.
    if study_id is None:
        raise InputError(str(waiting[0][1]))
    return load_study(store, study_id)


def _key(point: Point, plan: Grid) -> str:
    return key_of(point.algorithm, point.options, plan.measures, VERSION)[:20]


def _resume(store: Store, documents: Documents, plan: Grid, keys: list[str]) -> int | None:
    """The study, if any study of these documents has run some of its points."""
    if not store.version():
        return None
    with store.reading() as connection:
        if not studies.has_any(connection, collections.collection_id_of(connection, documents), keys):
            return None
    with store.writing(MEASURES) as connection:
        return _open(connection, documents, plan, keys)[1]


def _open(connection: Connection, documents: Documents, plan: Grid, keys: list[str]) -> tuple[StoredCollection, int]:
    stored = collections.save_collection(connection, documents)
    inputs.save_files(connection, stored.collection_id, documents.files)
    directions = {name: each.better for name, each in MEASURES.items() if each.better and each.needs != "classes"}
    return stored, studies.open_study(connection, stored.collection_id, plan.as_mapping(), keys, directions)


def _save(
    store: Store,
    documents: Documents,
    features: list[StorableFeatures],
    plan: Grid,
    keys: Mapping[str, str],
    batch: Batch,
) -> int:
    with store.writing(MEASURES) as connection:
        stored, study_id = _open(connection, documents, plan, list(keys.values()))
        for each in features:
            each.save(connection, stored)
        done = studies.points_of(connection, study_id)  # Another program may be at the same study.
        entries, entry_keys, refused = [], [], dict[str, str]()
        graph_ids: dict[Any, Any] = {None: None}
        for equivalents, outcome in batch:
            missing = {key: point for point in equivalents if (key := keys[repr(point)]) not in done}
            if isinstance(outcome, str):
                refused |= dict.fromkeys(missing, outcome)
                continue
            for graph in (outcome.score_graph, outcome.graph):
                if graph and graph not in graph_ids:
                    graph_ids[graph] = graphs.save_graph(connection, stored, graph)
            for key, point in missing.items():
                encoding = (
                    {"weighting": point.options.get("weighting", DEFAULT_WEIGHTING)} if documents.has_text else {}
                )
                about = runs.RunRecord(
                    stored.collection_id,
                    point.algorithm,
                    point.options,
                    {**outcome.parameters, **encoding},
                    graph_ids[outcome.graph],
                    graph_ids[outcome.score_graph],
                    ALGORITHMS[point.algorithm].uses_labels,
                )
                entries.append((about, outcome.hierarchy, outcome.scores))
                entry_keys.append(key)
        run_ids = runs.save_runs(connection, stored, entries)
        studies.add_points(connection, study_id, dict(zip(entry_keys, run_ids, strict=True)), refused)
    return study_id
