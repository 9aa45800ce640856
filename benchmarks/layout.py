"""The map layout beside umap-learn: time, and the share of each point's ten nearest on the map that are of its class.

Both start from the same word vectors. umap-learn runs twice: as users call it, finding its own neighbours, and
given our exact neighbours, which leaves only the layout. It has no fixed seed, so that it uses every core.
"""

import time

import numpy as np
from scipy.spatial import KDTree
from timing import column, parser, representation

from graphclust.graph.layout import layout
from graphclust.model.documents import Documents


def agreement(places, classes):
    nearest = KDTree(places).query(places, 11)[1][:, 1:]
    return (classes[nearest] == classes[:, None]).mean()


def report(title, work, classes):
    started = time.perf_counter()
    places = work()
    seconds = time.perf_counter() - started
    print(f"{title}: {seconds:.2f} s, agreement {agreement(np.nan_to_num(places), classes):.3f}", flush=True)


def neighbor_arrays(graph, k=15):
    """Each vertex and its nearest, with cosine distances, as umap-learn takes them."""
    indptr, neighbors, weights = graph.arrays
    nearest, distances = np.full((graph.vertex_count, k), -1), np.full((graph.vertex_count, k), np.inf, np.float32)
    nearest[:, 0], distances[:, 0] = np.arange(graph.vertex_count), 0
    for vertex in range(graph.vertex_count):
        edges = indptr[vertex] + np.argsort(-weights[indptr[vertex] : indptr[vertex + 1]])[: k - 1]
        nearest[vertex, 1 : len(edges) + 1] = neighbors[edges]
        distances[vertex, 1 : len(edges) + 1] = np.maximum(1 - weights[edges], 0)
    return nearest, distances


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--corpus", default="20ng")
    arguments.add_argument("--no-umap", action="store_true", help="measure our layout alone")
    given = arguments.parse_args()
    documents = Documents(column(given.corpora, given.corpus))
    classes = np.array(column(given.corpora, given.corpus, "label"))[documents.items.first_row]
    layout(representation(documents.texts[:500]).graph())  # Compiling is not timed, on either side.
    corpus = representation(documents)
    vectors = corpus.features().unit_vectors
    report("graph and layout", lambda: layout(corpus.graph()), classes)
    report("layout alone", lambda: layout(corpus.graph()), classes)
    if not given.no_umap:
        from scipy.sparse import csr_matrix
        from umap import UMAP

        vectors, known = csr_matrix(vectors), neighbor_arrays(corpus.graph())
        UMAP(metric="cosine", force_approximation_algorithm=True).fit(vectors[:300])
        report("umap-learn", lambda: UMAP(metric="cosine").fit_transform(vectors), classes)
        report("umap-learn, layout alone", lambda: UMAP(precomputed_knn=known).fit_transform(vectors), classes)


if __name__ == "__main__":
    main()
