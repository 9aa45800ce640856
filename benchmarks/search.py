"""Clustering search results: quality and time on AMBIENT, and the time of a whole search of arxiv_large."""

import tempfile
from pathlib import Path
from statistics import mean, median

import pyarrow.parquet as pq
from timing import parser, seconds

import graphclust as gc

QUERIES = [
    "graph neural network", "reinforcement learning robot", "image segmentation", "language model reasoning",
    "privacy", "speech recognition", "diffusion", "federated learning", "protein", "autonomous driving",
]  # fmt: skip


def ambient(corpora):
    """(query, texts, classes), by query. The defaults were tuned on every second one, starting with the first."""
    by_query = {}
    for row in pq.read_table(corpora / "ambient.parquet").to_pylist():
        by_query.setdefault(row["query"], []).append(row)
    return [
        (query, [row["text"] for row in rows], [(row["labels"] or "").split(";") for row in rows])
        for query, rows in sorted(by_query.items())
    ]


def quality(corpora, algorithms):
    print("algorithm  queries   F      BCubed  coverage  clusters")
    queries = ambient(corpora)
    for algorithm in algorithms:
        results = [gc.cluster(texts, algorithm, query=query, label=classes) for query, texts, classes in queries]
        for part, chosen in {"tuning": results[::2], "held out": results[1::2], "all": results}.items():
            f, bcubed, coverage = (mean(r.scores[name] for r in chosen) for name in ("f_measure", "bcubed", "coverage"))
            clusters = mean(len(result.clusters) for result in chosen)
            print(f"{algorithm:<10} {part:<9} {f:.3f}  {bcubed:.3f}   {coverage:.3f}     {clusters:.1f}")


def speed(corpora, algorithms):
    """Stems are remembered, so a query is timed both when its results are new and when they come again."""
    from graphclust.text import tokens

    def time_of(algorithm, query, texts):
        return 1000 * seconds(lambda: [cluster.name for cluster in gc.cluster(texts, algorithm, query=query).clusters])

    queries = [(query, texts) for query, texts, _ in ambient(corpora)]
    for algorithm in algorithms:
        new, again = [], []
        for _ in range(5):
            tokens._remembered.clear()
            for query in queries[::2]:
                time_of(algorithm, *query)
            new.append(mean(time_of(algorithm, *query) for query in queries[1::2]))
            again.append(mean(time_of(algorithm, *query) for query in queries[1::2]))
        print(f"{algorithm}: {median(new):.2f} ms for 100 new results, {median(again):.2f} ms for 100 seen before")


def whole_search(corpora, algorithms, database):
    with tempfile.TemporaryDirectory() as folder:
        db = gc.Database(database or Path(folder) / "arxiv.duckdb")
        if not db.exists:
            db.run(corpora / "arxiv_large.parquet", "majorclust")
        print(f"first search: {seconds(lambda: db.search('sparse attention')):.2f} s")

        def time_of(**asked):
            return 1000 * seconds(lambda: (lambda found: (found.hits, found.clusters))(db.search(**asked)))

        for algorithm in algorithms:
            time_of(query="sparse attention", algorithm=algorithm)
            print(f"{algorithm}: {median(time_of(query=query, algorithm=algorithm) for query in QUERIES):.0f} ms")
        ids = [db.search(query).hits[0].id for query in QUERIES]
        time_of(like=ids[0])
        print(f"by example: {median(time_of(like=each) for each in ids):.0f} ms")


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("part", choices=["quality", "speed", "search"])
    options.add_argument("--algorithms", nargs="+", default=["auto", "lingo", "stc"])
    options.add_argument("--db", type=Path, help="keep arxiv_large here between runs")
    asked = options.parse_args()
    if asked.part == "search":
        whole_search(asked.corpora, asked.algorithms, asked.db)
    else:
        (quality if asked.part == "quality" else speed)(asked.corpora, asked.algorithms)
