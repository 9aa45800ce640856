"""Studies in the database: a grid, and for each of its points a run or the reason why there is none."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from graphclust.model.keys import key_of
from graphclust.store import schema
from graphclust.store.connection import Store
from graphclust.store.tables import Connection, insert, insert_row, now, record, select, single, take_ids


def has_any(connection: Connection, collection_id: int | None, points: Sequence[str]) -> bool:
    known = select(
        connection,
        "SELECT point FROM study_runs JOIN studies USING (study_id) WHERE collection_id = ? AND run_id IS NOT NULL",
        collection_id,
    )
    return not set(points).isdisjoint(known["point"].to_pylist())


def open_study(
    connection: Connection,
    collection_id: int,
    grid: Mapping[str, Any],
    points: Sequence[str],
    directions: Mapping[str, Any],
) -> int:
    """Find or make the study of these points, and give it the runs that other studies have made of them."""
    key = key_of(collection_id, sorted(points))
    study_id = single(connection, "SELECT study_id FROM studies WHERE key = ?", key)
    if study_id is None:
        study_id = take_ids(connection, "study")
        insert_row(
            connection,
            "studies",
            study_id=study_id,
            collection_id=collection_id,
            key=key,
            grid=json.dumps(grid),
            point_count=len(points),
            directions=json.dumps(directions),
            created_at=now(),
        )
    others = connection.execute(
        "SELECT point, run_id FROM study_runs JOIN studies USING (study_id) "
        "WHERE collection_id = ? AND study_id <> ? AND run_id IS NOT NULL",
        [collection_id, study_id],
    ).fetchall()
    missing = set(points) - points_of(connection, study_id)
    add_points(connection, study_id, {point: run_id for point, run_id in others if point in missing}, {})
    return study_id


def points_of(connection: Connection, study_id: int) -> set[str]:
    return set(select(connection, "SELECT point FROM study_runs WHERE study_id = ?", study_id)["point"].to_pylist())


def stored_points(store: Store, study_id: int) -> set[str]:
    with store.reading() as connection:
        return points_of(connection, study_id)


def add_points(connection: Connection, study_id: int, run_ids: Mapping[str, int], refused: Mapping[str, str]) -> None:
    for points, column in ((run_ids, "run_id"), (refused, "refusal")):
        rows = {"point": pa.array(list(points), pa.string()), column: list(points.values())}
        insert(connection, "study_runs", rows, study_id=study_id)


def load(connection: Connection, study_id: int | None) -> dict[str, Any] | None:
    """By default the latest. A study whose runs have all been deleted is gone."""
    return record(connection, schema.statement("study"), study_id)
