"""Our own Leiden and minimum cut beside the libraries that could replace them: time and quality.

Compiling is not timed, on either side, nor is building igraph's graph, which is shown apart.
"""

import random

import igraph
import numpy as np
from scipy import sparse
from timing import column, parser, seconds

import graphclust as gc
from graphclust.graph.communities import communities
from graphclust.graph.normalized import NormalizedGraph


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
    rivals = {each.__name__: each for each in (leiden, cut)}
    arguments = parser(__doc__)
    arguments.add_argument("--corpus", default="20ng")
    arguments.add_argument("--only", choices=rivals)
    arguments.add_argument("--repeats", type=int, default=3)
    given = arguments.parse_args()
    texts = list(dict.fromkeys(column(given.corpora, given.corpus)))
    for name in [given.only] if given.only else rivals:
        rivals[name](texts, given)


if __name__ == "__main__":
    main()
