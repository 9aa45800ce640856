"""F and AMI of an algorithm on each corpus of the suite, as the Markdown table of docs/quality.md.

    python benchmarks/quality.py CORPORA [--algorithm NAME] [--embed] [--true-k] [--seeds N] [--db FILE]

CORPORA is a folder of Parquet files with the columns text and label. If it has a peers.csv (corpus, peer,
f_measure, ami), the other tools' scores stand beside ours.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from timing import SUITE

import graphclust as gc


def measured(path, arguments):
    """The number of classes and, as means over the seeds, the number of clusters, F and AMI."""
    classes = len(set(gc.read_table(path)["label"].to_pylist()))
    options = {"text": "text", "label": "label", "embed": arguments.embed or None}
    cluster = gc.Database(arguments.db).run if arguments.db else gc.cluster
    first = cluster(path, arguments.algorithm, k=classes if arguments.true_k else None, **options)
    results = [first, *(first.repeat(seed=seed) for seed in range(1, arguments.seeds))]
    scores = [(each.clustering.cluster_count, each.scores["f_measure"], each.scores["ami"]) for each in results]
    return [classes, *np.mean(scores, axis=0)]


def peer_scores(folder, peers):
    if not (folder / "peers.csv").exists():
        return {}
    with open(folder / "peers.csv", newline="") as file:
        rows = {(row["peer"], row["corpus"]): row for row in csv.DictReader(file)}
    return {
        peer: {corpus: [float(row["f_measure"]), float(row["ami"])] for (by, corpus), row in rows.items() if by == peer}
        for peer in peers
    }


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def pairs(scores):
    return [f"{f:.3f} / {ami:.3f}" for f, ami in np.reshape(scores, (-1, 2))]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--algorithm", default="auto")
    parser.add_argument("--embed", action="store_true")
    parser.add_argument("--true-k", action="store_true", help="give the number of classes as k")
    parser.add_argument("--seeds", type=int, default=1, help="average over so many seeds")
    parser.add_argument("--db", type=Path, help="store a run of each corpus here, and reuse its vectors and graphs")
    parser.add_argument("--only", nargs="+", default=SUITE, metavar="CORPUS")
    parser.add_argument("--peers", nargs="*", default=["bertopic", "evoc", "kmeans_minilm_true_k"], metavar="PEER")
    arguments = parser.parse_args()

    peers = peer_scores(arguments.corpora, arguments.peers)
    print_row("corpus", "classes", "clusters", "F / AMI", *peers)
    print_row(*["---"] * (4 + len(peers)))
    table = []
    for name in arguments.only:
        classes, clusters, *scores = measured(arguments.corpora / f"{name}.parquet", arguments)
        table.append(scores + [score for known in peers.values() for score in known.get(name, [np.nan] * 2)])
        print_row(name, str(classes), f"{clusters:.0f}", *pairs(table[-1]))
    print_row("**mean**", "", "", *pairs(np.mean(table, axis=0)))


if __name__ == "__main__":
    main()
