"""Runs in the database: their clusters and memberships at every level, and their scores."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from graphclust.model.clustering import Clustering, Description
from graphclust.model.hierarchy import Hierarchy, Stability
from graphclust.model.ragged import spans
from graphclust.model.score import Score
from graphclust.model.version import VERSION
from graphclust.store.numbering import StoredCollection
from graphclust.store.tables import Connection, insert, now, record, single, take_ids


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
    version: str = VERSION


def save_runs(
    connection: Connection,
    stored: StoredCollection,
    entries: Sequence[tuple[RunRecord, Hierarchy, Mapping[str, Score]]],
) -> range:
    """One statement for each table, however many runs there are."""
    first = take_ids(connection, "run", len(entries))
    run_ids, made = range(first, first + len(entries)), now()
    rows, clusterings = [], []
    for run_id, (about, hierarchy, _) in zip(run_ids, entries, strict=True):
        rows.append(
            vars(about)
            | {
                "run_id": run_id,
                "options": json.dumps(dict(about.options)),
                "parameters": json.dumps(dict(about.parameters)),
                "steps": json.dumps(about.steps),
                "seed": about.parameters.get("seed", 0),
                "level": hierarchy.chosen,
                "theme_level": hierarchy.themes,
                "topic_level": hierarchy.topics,
                "level_count": len(hierarchy.levels),
                "cluster_count": hierarchy.clustering.cluster_count,
            }
        )
        clusterings += [(run_id, level, hierarchy) for level in range(len(hierarchy.levels))]
    if rows:
        insert(connection, "runs", pa.Table.from_pylist(rows), created_at=made)
        _save_levels(connection, stored, *zip(*clusterings, strict=True))
        save_scores(connection, {run_id: entry[2] for run_id, entry in zip(run_ids, entries, strict=True)})
    return run_ids


def _save_levels(
    connection: Connection,
    stored: StoredCollection,
    run_ids: Sequence[int],
    levels: Sequence[int],
    hierarchies: Sequence[Hierarchy],
) -> None:
    pairs = list(zip(hierarchies, levels, strict=True))
    clusterings = [hierarchy.levels[level] for hierarchy, level in pairs]
    parents = np.concatenate([hierarchy.parents[level] for hierarchy, level in pairs])
    stabilities = np.concatenate(
        [
            np.full(hierarchy.levels[level].cluster_count, np.nan)
            if (known := hierarchy.stability(level)) is None
            else known
            for hierarchy, level in pairs
        ]
    )

    def of_each(counts: list[int]) -> dict[str, np.ndarray]:
        return {
            "run_id": np.repeat(np.array(run_ids, np.int32), counts),
            "level": np.repeat(np.array(levels, np.int32), counts),
        }

    described, doc_ids = [about for each in clusterings for about in each.descriptions or ()], stored.doc_ids
    clusters = {
        "cluster_id": np.concatenate([np.arange(each.cluster_count) for each in clusterings]),
        "name": [about.name for about in described],
        "summary": pa.array([about.summary for about in described], pa.string()),
        "named_by": pa.array([about.named_by for about in described], pa.string()),
        "size": np.concatenate([each.sizes for each in clusterings]),
        "keywords": pa.array([about.keywords for about in described], pa.list_(pa.string())),
        "representatives": pa.array(
            [doc_ids[list(about.representatives)] for about in described], pa.list_(pa.int64())
        ),
        "score": pa.array([about.score for about in described], pa.float64()),
        "parent_id": pa.array(parents, mask=parents < 0),
        "stability": pa.array(stabilities, mask=np.isnan(stabilities)),
    }
    insert(connection, "level_clusters", clusters | of_each([each.cluster_count for each in clusterings]))
    memberships = {
        "cluster_id": np.concatenate([each.cluster for each in clusterings]),
        "doc_id": doc_ids[np.concatenate([each.row for each in clusterings])],
        "strength": np.concatenate([each.strength for each in clusterings]),
        "is_primary": np.concatenate([each.labels[each.row] == each.cluster for each in clusterings]),
    }
    insert(connection, "level_memberships", memberships | of_each([len(each.row) for each in clusterings]))


def save_scores(connection: Connection, by_run: Mapping[int, Mapping[str, Score]]) -> None:
    """Add scores that the runs do not have yet."""
    listed = [(run_id, name, score) for run_id, scores in by_run.items() for name, score in scores.items()]
    keys = pa.table({"run_id": [each[0] for each in listed], "measure": [each[1] for each in listed]})
    scores = [each[2] for each in listed]
    totals = {
        "value": pa.array([score.value for score in scores], pa.float64()),
        "reason": pa.array([score.reason for score in scores], pa.string()),
    }
    insert(connection, "scores", {"run_id": keys["run_id"], "measure": keys["measure"], **totals})
    parts = [np.empty(0) if score.per_cluster is None else score.per_cluster for score in scores]
    lengths = np.array(list(map(len, parts)), np.int64)
    if lengths.any():
        rows, values = keys.take(np.repeat(np.arange(len(parts)), lengths)), np.concatenate(parts)
        rows = rows.append_column("cluster_id", pa.array(spans(np.zeros_like(lengths), lengths)))
        insert(connection, "cluster_scores", rows.append_column("value", pa.array(values, mask=np.isnan(values))))


def replace_scores(connection: Connection, run_id: int, scores: Mapping[str, Score]) -> None:
    for table in ("scores", "cluster_scores"):
        connection.execute(f"DELETE FROM {table} WHERE run_id = ? AND measure IN ?", [run_id, list(scores)])
    save_scores(connection, {run_id: scores})


def load_record(connection: Connection, run_id: int) -> RunRecord | None:
    row = record(connection, f"SELECT {', '.join(RunRecord.__annotations__)} FROM runs WHERE run_id = ?", run_id)
    return (
        None
        if row is None
        else RunRecord(**row | {name: json.loads(row[name]) for name in ("options", "parameters", "steps")})
    )


def load_hierarchy(connection: Connection, run_id: int, stored: StoredCollection) -> Hierarchy:
    query = "SELECT level_count, level, theme_level, topic_level FROM runs WHERE run_id = ?"
    count, chosen, themes, topics = connection.execute(query, [run_id]).fetchall()[0]
    levels, stabilities = zip(*(_load_level(connection, run_id, level, stored) for level in range(count)), strict=True)
    return Hierarchy(levels, chosen, themes, topics, stabilities)


def _load_level(
    connection: Connection, run_id: int, level: int, stored: StoredCollection
) -> tuple[Clustering, Stability]:
    where, which = "WHERE run_id = ? AND level = ?", [run_id, level]
    members = connection.execute(
        f"SELECT cluster_id, doc_id, strength FROM level_memberships {where}", which
    ).fetchnumpy()
    clusters = connection.execute(
        "SELECT name, keywords, representatives, score, summary, named_by, stability "
        f"FROM level_clusters {where} ORDER BY cluster_id",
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
            summary=summary,
            named_by=named_by,
        )
        for name, keywords, typical, score, summary, named_by, _ in clusters
    )
    stability = np.array([each[-1] for each in clusters], float)
    found = Clustering(stored.items, row[order], members["cluster_id"][order], members["strength"][order], descriptions)
    return found, Stability(None if np.isnan(stability).all() else stability)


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


def created_at(connection: Connection, run_id: int) -> Any:
    """A datetime, or None if there is no such run."""
    return single(connection, "SELECT created_at FROM runs WHERE run_id = ?", run_id)
