"""Our own Leiden, NN-descent and minimum cut beside the libraries that could replace them: time and quality.

Compiling is not timed, on either side, nor is building igraph's graph, which is shown apart.
"""

import random

import igraph
import numpy as np
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from timing import column, parser, seconds

import graphclust as gc
from graphclust.algorithms.auto.communities import communities
from graphclust.graph.build import DEFAULT_NEIGHBORS
from graphclust.graph.normalized import NormalizedGraph
from graphclust.neighbors.approximate import approximate_neighbors, approximate_points
from graphclust.neighbors.dense import nearest_points
from graphclust.neighbors.exact import Neighbors
from graphclust.runtime.kernels import thread_count
from graphclust.text.sentence_model import DEFAULT_MODEL, embed_texts


def race(title, entrants, quality, repeats):
    """Take turns, and print the best time and the mean quality of each. An entrant is a function of a seed."""
    times, qualities = ({name: [] for name in entrants} for _ in range(2))
    for seed in range(repeats):
        for name, work in entrants.items():
            found = []
            times[name].append(seconds(lambda work=work, found=found, seed=seed: found.append(work(seed))))
            qualities[name].append(quality(found[0]))
    print(title)
    for name in entrants:
        print(f"  {name}: {min(times[name]):.3g} s, {np.mean(qualities[name]):.4f}", flush=True)


def as_igraph(matrix):
    edges = sparse.triu(matrix, 1).tocoo()
    pairs = zip(edges.row.tolist(), edges.col.tolist(), strict=True)
    return igraph.Graph(matrix.shape[0], pairs, edge_attrs={"weight": edges.data.tolist()})


def leiden(texts, given):
    graph = NormalizedGraph.of(gc.similarity_graph(texts))
    print(f"building igraph's graph: {seconds(lambda: as_igraph(graph.matrix)):.3g} s")
    peer = as_igraph(graph.matrix)

    def ours(seed, resolution, passes):
        labels, generator = None, np.random.default_rng(seed)
        for _ in range(passes):
            labels = communities(graph, resolution, labels, generator)
        return labels

    def theirs(seed, resolution, passes):
        random.seed(seed)
        return peer.community_leiden("modularity", "weight", resolution, n_iterations=passes).membership

    ours(0, 1.0, 1)
    for resolution, passes in ((1.0, 1), (1.0, 2), (8.0, 1)):
        race(
            f"Leiden at resolution {resolution:g}, passes {passes}: time, modularity",
            {
                "ours": lambda seed, at=(resolution, passes): ours(seed, *at),
                "igraph": lambda seed, at=(resolution, passes): theirs(seed, *at),
            },
            lambda labels, at=resolution: peer.modularity(list(labels), "weight", at),
            given.repeats,
        )


def descent(texts, given):
    """A run has the neighbours by words already, so finding them is not timed."""
    import faiss
    from pynndescent import NNDescent

    k, threads = DEFAULT_NEIGHBORS, thread_count()
    vectorizer = TfidfVectorizer(sublinear_tf=True, stop_words="english", dtype=np.float32)
    words = sparse.csr_array(vectorizer.fit_transform(texts))
    words.sort_indices()
    points = (
        embed_texts(texts, DEFAULT_MODEL) if given.embed else TruncatedSVD(128, random_state=0).fit_transform(words)
    )
    points = np.ascontiguousarray(normalize(points - points.mean(axis=0)), np.float32)
    by_words, nothing = approximate_neighbors(words, k), Neighbors.empty(len(points), 1)
    sample = np.random.default_rng(0).permutation(len(points))[:2000]
    last = nearest_points(points, k + 1, points[sample]).weight[:, -1:]

    def recall(index):
        listed = index[sample]
        near = np.einsum("ij,ikj->ik", points[sample], points[listed]) >= last - 1e-5
        return np.minimum((near & (listed >= 0) & (listed != sample[:, None])).sum(axis=1), k).mean() / k

    def by_pynndescent(seed, points=points):
        return NNDescent(points, "dot", n_neighbors=k + 1, random_state=seed, n_jobs=threads).neighbor_graph[0]

    def by_faiss(seed):
        faiss.omp_set_num_threads(threads)
        index = faiss.IndexHNSWFlat(points.shape[1], 32, faiss.METRIC_INNER_PRODUCT)
        index.hnsw.efSearch = 2 * k
        index.add(points)
        return index.search(points, k + 1)[1]

    approximate_points(points[:2000], k, Neighbors.empty(len(points[:2000]), 1))
    print(f"pynndescent's first call in a process: {seconds(lambda: by_pynndescent(0, points[:2000].copy())):.3g} s")
    entrants = {
        "ours": lambda seed: approximate_points(points, k, by_words).index,
        "ours, from random lists": lambda seed: approximate_points(points, k, nothing).index,
        "pynndescent": by_pynndescent,
        "faiss HNSW": by_faiss,
    }
    race(f"{k} neighbours of {len(points):,} x {points.shape[1]}: time, recall", entrants, recall, given.repeats)


def cut(texts, given):
    """Of every cluster of the default clustering, as `partial_connectivity` needs them."""
    graph = gc.similarity_graph(texts)
    clustering = gc.auto(graph)
    members = clustering.vertex_matrix
    parts = [as_igraph(graph.adjacency[each][:, each]) for each in np.split(members.indices, members.indptr[1:-1])]
    gc.partial_connectivity(graph, clustering)
    entrants = {
        "ours": lambda seed: gc.partial_connectivity(graph, clustering),
        "igraph": lambda seed: sum(part.vcount() * part.mincut_value(capacity="weight") for part in parts if part.es),
    }
    race(f"minimum cuts of {len(parts)} clusters: time, sum of size times cut", entrants, float, given.repeats)


def main():
    rivals = {each.__name__: each for each in (leiden, descent, cut)}
    arguments = parser(__doc__)
    arguments.add_argument("--corpus", default="20ng")
    arguments.add_argument("--only", choices=rivals)
    arguments.add_argument("--embed", action="store_true", help="search sentence embeddings, not 128 LSA dimensions")
    arguments.add_argument("--repeats", type=int, default=3)
    given = arguments.parse_args()
    texts = list(dict.fromkeys(column(given.corpora, given.corpus)))
    for name in [given.only] if given.only else rivals:
        rivals[name](texts, given)


if __name__ == "__main__":
    main()
