"""Runs in the database: their clusters and memberships at every level, and their scores."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from graphclust import __version__
from graphclust.core.clustering import Clustering, Description
from graphclust.core.score import Score
from graphclust.store.collections import StoredCollection
from graphclust.store.tables import Connection, insert, insert_row, now, record, take_ids


@dataclass(frozen=True)
class RunRecord:
    """A row of `runs`, less what follows from the clustering."""

    collection_id: int
    algorithm: str
    options: Mapping[str, Any]
    parameters: Mapping[str, Any]
    graph_id: int | None
    score_graph_id: int
    uses_labels: bool = False
    parent_id: int | None = None
    steps: Sequence[Mapping[str, Any]] = ()


def save_run(
    connection: Connection,
    stored: StoredCollection,
    about: RunRecord,
    clustering: Clustering,
    scores: Mapping[str, Score],
) -> int:
    """Store a clustering that is described at every level."""
    run_id = take_ids(connection, "run")
    as_json = {"options": json.dumps(dict(about.options)), "parameters": json.dumps(dict(about.parameters))}
    as_json["steps"] = json.dumps(about.steps)
    insert_row(
        connection,
        "runs",
        run_id=run_id,
        **(vars(about) | as_json),
        seed=about.parameters.get("seed", 0),
        level=clustering.level,
        level_count=len(clustering.levels),
        cluster_count=clustering.cluster_count,
        version=__version__,
        created_at=now(),
    )
    for level, rung in enumerate(clustering.levels):
        insert(connection, "level_clusters", _cluster_columns(rung, stored), run_id=run_id, level=level)
        insert(connection, "level_memberships", _membership_columns(rung, stored), run_id=run_id, level=level)
    save_scores(connection, run_id, scores)
    return run_id


def _cluster_columns(clustering: Clustering, stored: StoredCollection) -> dict[str, Any]:
    described = clustering.descriptions or ()
    representatives = [stored.doc_ids[list(about.representatives)] for about in described]
    return {
        "cluster_id": np.arange(clustering.cluster_count),
        "name": [about.name for about in described],
        "size": clustering.sizes,
        "keywords": pa.array([about.keywords for about in described], pa.list_(pa.string())),
        "representatives": pa.array(representatives, pa.list_(pa.int64())),
        "score": pa.array([about.score for about in described], pa.float64()),
    }


def _membership_columns(clustering: Clustering, stored: StoredCollection) -> dict[str, Any]:
    return {
        "cluster_id": clustering.cluster,
        "doc_id": stored.doc_ids[clustering.row],
        "strength": clustering.strength,
        "is_primary": clustering.labels[clustering.row] == clustering.cluster,
    }


def save_scores(connection: Connection, run_id: int, scores: Mapping[str, Score]) -> None:
    """Add scores that the run does not have yet."""
    totals = {
        "measure": list(scores),
        "value": pa.array([score.value for score in scores.values()], pa.float64()),
        "reason": pa.array([score.reason for score in scores.values()], pa.string()),
    }
    insert(connection, "scores", totals, run_id=run_id)
    parts = [
        pa.table(
            {
                "measure": [name] * len(values),
                "cluster_id": np.arange(len(values)),
                "value": pa.array(values, mask=np.isnan(values)),
            }
        )
        for name, score in scores.items()
        if (values := score.per_cluster) is not None and len(values)
    ]
    if parts:
        insert(connection, "cluster_scores", pa.concat_tables(parts), run_id=run_id)


def replace_scores(connection: Connection, run_id: int, scores: Mapping[str, Score]) -> None:
    for table in ("scores", "cluster_scores"):
        connection.execute(f"DELETE FROM {table} WHERE run_id = ? AND measure IN ?", [run_id, list(scores)])
    save_scores(connection, run_id, scores)


def load_record(connection: Connection, run_id: int) -> RunRecord | None:
    row = record(connection, f"SELECT {', '.join(RunRecord.__annotations__)} FROM runs WHERE run_id = ?", run_id)
    return (
        None
        if row is None
        else RunRecord(**row | {name: json.loads(row[name]) for name in ("options", "parameters", "steps")})
    )


def load_clustering(connection: Connection, run_id: int, stored: StoredCollection) -> Clustering:
    chosen, count = connection.execute("SELECT level, level_count FROM runs WHERE run_id = ?", [run_id]).fetchall()[0]
    rungs = tuple(_load_level(connection, run_id, level, stored) for level in range(count))
    return replace(rungs[chosen], coarser=rungs[:chosen], finer=rungs[chosen + 1 :])


def _load_level(connection: Connection, run_id: int, level: int, stored: StoredCollection) -> Clustering:
    where, which = "WHERE run_id = ? AND level = ?", [run_id, level]
    members = connection.execute(
        f"SELECT cluster_id, doc_id, strength FROM level_memberships {where}", which
    ).fetchnumpy()
    clusters = connection.execute(
        f"SELECT name, keywords, representatives, score FROM level_clusters {where} ORDER BY cluster_id",
        which,
    ).fetchall()
    row = stored.rows[members["doc_id"] - stored.first_doc_id].astype(np.int32)
    order = np.lexsort((row, members["cluster_id"]))
    descriptions = tuple(
        Description(
            name,
            tuple(keywords),
            tuple(int(stored.rows[doc - stored.first_doc_id]) for doc in typical),
            score,
        )
        for name, keywords, typical, score in clusters
    )
    return Clustering(stored.items, row[order], members["cluster_id"][order], members["strength"][order], descriptions)


def load_scores(connection: Connection, run_id: int) -> dict[str, Score]:
    rows = connection.execute(
        "SELECT measure, scores.value, reason, per_cluster FROM scores LEFT JOIN ("
        "SELECT measure, list(value ORDER BY cluster_id) AS per_cluster FROM cluster_scores "
        "WHERE run_id = $1 GROUP BY ALL) USING (measure) WHERE run_id = $1",
        [run_id],
    ).fetchall()
    return {
        name: Score(value, reason, None if per_cluster is None else np.array(per_cluster, np.float64))
        for name, value, reason, per_cluster in rows
    }
