"""How good and how steady auto's themes and topics are. For docs/quality.md.

    python benchmarks/tree.py CORPORA [--embed] [--draw N] [--only CORPUS...]
    python benchmarks/tree.py --graphs

Each corpus is clustered whole, without a random 1%, and as a random 80%. --draw picks other random documents.
--graphs compares auto with leiden on LFR graphs instead.
"""

import argparse
from pathlib import Path

import networkx as nx
import numpy as np
from quality import print_row
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score
from timing import SUITE, column

import graphclust as gc
from graphclust.model.hierarchy import grade_of

RETURNS = 0.7  # the Jaccard index from which a cluster has come back


def best_jaccard(labels, rows, others):
    """For each cluster of `labels`, with its best match among `others`, which label only these rows."""
    shared = np.zeros((labels.max() + 2, others.max() + 2))
    np.add.at(shared, (labels[rows], others), 1)
    union = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    return (shared / np.maximum(union, 1))[:-1, :-1].max(axis=1)


def measured(texts, classes, random, **options):
    """A row of the table, and for each shown cluster its grade and whether it came back."""

    def shown(rows):
        result = gc.cluster([texts[row] for row in rows], **options)
        return result, [result.themes, result.topics]

    def sample(share):
        return np.sort(random.permutation(len(texts))[: round(share * len(texts))])

    most, some = sample(0.99), sample(0.8)
    (result, whole), (_, nearly), (_, afresh) = shown(range(len(texts))), shown(most), shown(some)
    counts = np.array([[len(level.clusters) for level in levels] for levels in (whole, nearly)])
    row = [
        *counts[0],
        gc.f_measure(classes, result.labels),
        max(gc.f_measure(classes, level.labels) for level in whole),
        *(adjusted_rand_score(one.labels[most], other.labels) for one, other in zip(whole, nearly, strict=True)),
        (counts.max(axis=0) > 1.5 * counts.min(axis=0)).any(),
    ]
    levels = {one.level: (one, other) for one, other in zip(whole, afresh, strict=True)}
    clusters = [
        (grade_of(cluster.stability), jaccard >= RETURNS)
        for one, other in levels.values()
        for cluster, jaccard in zip(one.clusters, best_jaccard(one.labels, some, other.labels), strict=True)
        if cluster.stability is not None
    ]
    return row, clusters, result.verdict.split(" structure")[0]


def on_graphs():
    print_row("vertices", "mixing", "AMI of auto", "of leiden")
    print_row(*["---"] * 4)
    for size, communities in ((1000, (20, 100)), (5000, (20, 100)), (5000, (100, 500))):
        for mixing in (0.4, 0.5):
            scores = []
            for seed in range(3):
                shape = {"min_community": communities[0], "max_community": communities[1]}
                graph = nx.LFR_benchmark_graph(
                    size, 2.5, 1.5, mixing, average_degree=20, max_degree=50, seed=seed, **shape
                )
                graph.remove_edges_from(list(nx.selfloop_edges(graph)))
                planted = [min(graph.nodes[vertex]["community"]) for vertex in graph]
                scores.append(
                    [adjusted_mutual_info_score(planted, find(graph).labels) for find in (gc.auto, gc.leiden)]
                )
            name = f"{size:,} in groups of {communities[0]} to {communities[1]}"
            print_row(name, str(mixing), *(f"{score:.3f}" for score in np.mean(scores, axis=0)))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, nargs="?")
    parser.add_argument("--graphs", action="store_true")
    parser.add_argument("--embed", action="store_true")
    parser.add_argument("--draw", type=int, default=0)
    parser.add_argument("--only", nargs="+", default=SUITE, metavar="CORPUS")
    arguments = parser.parse_args()
    if arguments.graphs:
        return on_graphs()

    print_row("corpus", "themes", "topics", "F", "better of the two", "ARI of themes", "of topics", "jumps", "verdict")
    print_row(*["---"] * 9)
    table, clusters = [], []
    for name in arguments.only:
        texts, classes = column(arguments.corpora, name), column(arguments.corpora, name, "label")
        row, own, verdict = measured(
            texts, classes, np.random.default_rng(arguments.draw), embed=arguments.embed or None
        )
        table.append(row)
        clusters += own
        print_row(name, *map(str, row[:2]), *(f"{each:.3f}" for each in row[2:6]), "yes" if row[6] else "", verdict)
    print_row(
        "**mean**",
        "",
        "",
        *(f"{each:.3f}" for each in np.mean(table, axis=0)[2:6]),
        str(sum(row[6] for row in table)),
        "",
    )
    for grade in ("solid", "fair", "fragile"):
        returned = [came_back for each, came_back in clusters if each == grade]
        print(f"Of {len(returned):,} {grade} clusters, {np.mean(returned):.0%} came back.")
    return None


if __name__ == "__main__":
    main()
