"""The whole job on one large file, and how the approximate neighbour search compares with the exact one."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from timing import process, seconds

import graphclust as gc
from graphclust.neighbors.exact import nearest_neighbors

SAMPLED = 1000


def recall(result):
    """The share of sampled texts' 30 true neighbours to which the graph has an edge."""
    vectors, adjacency = result.features().unit_vectors, result.graph.adjacency
    sample = np.random.default_rng(0).permutation(vectors.shape[0])[:SAMPLED]
    true = nearest_neighbors(vectors, 31, queries=vectors[sample]).index
    wanted = (true >= 0) & (true != sample[:, None])
    return np.mean(adjacency[np.repeat(sample, wanted.sum(axis=1)), true[wanted]] > 0)


def whole_job(file, database):
    taken, memory, printed = process("-m", "graphclust", "run", file, "--label", "label", "--db", database)
    print(printed, f"{file.name}: {taken:.0f} s in {memory:.2f} GB; {database.stat().st_size / 1e9:.2f} GB stored")
    db = gc.Database(database)
    for query in (
        "FROM run_scores",
        "FROM clusters",
        "SELECT cluster_id, avg(length(text)) FROM memberships JOIN documents USING (doc_id) GROUP BY ALL",
    ):
        print(f"{seconds(lambda query=query: db.sql(query)):.2f} s  {query}", flush=True)
    run = db.get_run()
    print(f"search: {run.parameters['search']}, recall {recall(run):.3f}")


def both_searches(file, database, seeds):
    db = gc.Database(database)
    for exact in (True, False):
        runs = [db.run(file, label="label", exact=exact, seed=seed) for seed in range(seeds)]
        scores = ", ".join(f"{run.scores['f_measure']:.3f}" for run in runs)
        print(f"{file.name}, {runs[0].parameters['search']}: recall {recall(runs[0]):.3f}, F {scores}", flush=True)


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("files", type=Path, nargs="+", help="Parquet files with the columns id, text and label")
    options.add_argument("--both", action="store_true", help="compare the two searches instead of timing the job")
    options.add_argument("--seeds", type=int, default=1)
    options.add_argument("--keep", type=Path, help="leave the databases in this folder")
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for file in arguments.files:
            database = Path(arguments.keep or scratch, f"{file.stem}.duckdb")
            if arguments.both:
                both_searches(file, database, arguments.seeds)
            else:
                whole_job(file, database)
