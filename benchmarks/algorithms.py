"""The star and clique methods beside reading their graph into igraph, and k-means beside scikit-learn's."""

import tempfile
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from timing import SUITE, column, parser, representation, side_by_side

import graphclust as gc

SEEDS = range(3)


def stars(corpora):
    """A stored threshold graph of a million edges. Both sides are timed from memory, then from the file."""
    with tempfile.TemporaryDirectory() as folder:
        db = gc.Database(Path(folder) / "stars.duckdb")
        graph_id = db.run(column(corpora, "20ng"), algorithm="stars", threshold=0.12).graph_id
        graph = db.graph(graph_id)
        print(graph)
        for method in (gc.stars, gc.cliques, gc.full_star, gc.best_star):
            method(graph)
            side_by_side(method.__name__, lambda method=method: method(graph).labels, "to_igraph", graph.to_igraph)
            side_by_side(
                f"{method.__name__}, with reading the file",
                lambda method=method: method(db.graph(graph_id)).labels,
                "to_igraph",
                lambda: db.graph(graph_id).to_igraph(),
            )


def kmeans(corpora, name):
    """Both get the same unit vectors, the number of classes, and their defaults. Returns each one's mean F."""
    corpus, classes = representation(column(corpora, name)), column(corpora, name, "label")
    vectors, k = sparse.csr_matrix(corpus.features().unit_vectors[corpus.items.vertex]), len(set(classes))
    methods = [
        lambda: [gc.kmeans(vectors, k, seed=seed).labels for seed in SEEDS],
        lambda: [KMeans(k, random_state=seed).fit(vectors).labels_ for seed in SEEDS],
    ]
    scores = [np.mean([gc.f_measure(classes, labels) for labels in method()]) for method in methods]
    title = f"{name}, F {scores[0]:.3f} against {scores[1]:.3f}, {len(SEEDS)} seeds"
    side_by_side(title, methods[0], "KMeans", methods[1], repeats=1 if vectors.nnz > 100_000 else 3)
    return scores


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--only", nargs="+", choices=["stars", *SUITE], default=["stars", *SUITE])
    arguments = options.parse_args()
    if "stars" in arguments.only:
        stars(arguments.corpora)
    if found := [kmeans(arguments.corpora, name) for name in arguments.only if name in SUITE]:
        print("k-means, mean F {:.3f} against {:.3f}".format(*np.mean(found, axis=0)))
