"""The measures on 20ng, each beside the best-known library for it, and all that a run gets together."""

import networkx as nx
import numpy as np
from sklearn import metrics
from timing import column, parser, seconds, side_by_side

import graphclust as gc
from graphclust.measures.scores import Scores


def agreeing(title, ours, peer_name, peer, repeats=3):
    values = [ours()]
    side_by_side(title, ours, peer_name, lambda: values.append(peer()), repeats)
    assert np.allclose(values, values[0], atol=1e-6), values


def every_run(result, vectors, classes):
    corpus, random = result.scores.representation, np.random.default_rng(0)
    count = corpus.items.vertex_count
    labellings = [result.clustering.vertex_labels, *(random.integers(k, size=count) for k in (150, 1500, 15000))]
    for labels in (*labellings, np.arange(count)):
        found = gc.Clustering.from_labels(corpus.items, labels)
        best = min(seconds(Scores(corpus, found).details) for _ in range(3))
        missing = [name for name, value in Scores(corpus, found).items() if value is None]
        print(f"every run's measures, {found.cluster_count:,} clusters: {best:.3f} s; without a value: {missing}")


def silhouette(result, vectors, classes):
    labels = np.unique(classes, return_inverse=True)[1]
    agreeing(
        "exact cosine silhouette",
        lambda: gc.silhouette(vectors, labels),
        "scikit-learn",
        lambda: metrics.silhouette_score(vectors, labels, metric="cosine"),
        repeats=2,
    )


def ami(result, vectors, classes):
    labels = np.random.default_rng(0).integers(1500, size=len(classes))
    agreeing(
        "AMI, 1,500 clusters",
        lambda: gc.ami(classes, labels),
        "scikit-learn",
        lambda: metrics.adjusted_mutual_info_score(classes, labels),
    )


def graph_measures(result, vectors, classes):
    graph, found = result.scores.graph(), result.clustering
    labels = np.where(found.vertex_labels < 0, found.cluster_count, found.vertex_labels)
    theirs, parts = graph.numbered_igraph(), [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]
    membership, plain = labels.tolist(), nx.from_scipy_sparse_array(graph.adjacency)
    for name, peer in (
        ("igraph", lambda: theirs.modularity(membership, "weight")),
        ("NetworkX", lambda: nx.community.modularity(plain, parts)),
    ):
        agreeing("modularity", lambda: gc.modularity(graph, found), name, peer)
    agreeing(
        "partial connectivity",
        lambda: gc.partial_connectivity(graph, found),
        "igraph",
        lambda: sum(len(p) * theirs.subgraph(p).mincut_value(capacity="weight") for p in parts if len(p) > 1),
        repeats=1,
    )


STEPS = {step.__name__: step for step in (every_run, silhouette, ami, graph_measures)}

if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--only", nargs="+", choices=STEPS, default=list(STEPS))
    arguments = options.parse_args()
    classes = column(arguments.corpora, "20ng", "label")
    result = gc.cluster(column(arguments.corpora, "20ng"), "leiden", label=classes)
    for step in arguments.only:
        STEPS[step](result, result.features().unit_vectors[result.documents.items.vertex], classes)
