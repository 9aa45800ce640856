"""Partitions into a given number of groups."""

import numpy as np

from graphclust.graph.communities import communities, local_moving, renumber
from graphclust.graph.ensemble import Ensemble, map_on_threads
from graphclust.graph.normalized import NormalizedGraph


def with_exactly(k: int, ensemble: Ensemble, vertices: np.ndarray, seed: int) -> list[np.ndarray]:
    """Some partitions of these vertices into k groups, merged down from the coarsest ones that have enough.

    Each other vertex is a group of its own.
    """
    graph, random = ensemble.graph.among(vertices), np.random.default_rng(seed)

    def of_vertices(labels: np.ndarray) -> np.ndarray:
        return np.unique(labels[vertices], return_inverse=True)[1].astype(np.int32)

    def of_all(labels: np.ndarray) -> np.ndarray:
        whole = np.arange(len(ensemble.graph.volume)) + len(vertices)
        whole[vertices] = labels
        return np.unique(whole, return_inverse=True)[1].astype(np.int32)

    halves = slice(None, None, ensemble.chains // 2)  # of an octave
    sweep = list(zip(ensemble.resolutions[halves].tolist(), map(of_vertices, ensemble.members[halves]), strict=True))
    while sweep[-1][1].max() + 1 < k:
        resolution = 2 * sweep[-1][0]
        # Past the square of the size, only vertices of next to no volume would still hold together.
        if resolution < len(vertices) ** 2:
            sweep.append((resolution, communities(graph, resolution, None, random)))
        else:
            sweep.append((resolution, np.arange(len(vertices), dtype=np.int32)))
    enough = [(resolution, labels) for resolution, labels in sweep if labels.max() + 1 >= k]
    resolution = enough[0][0]
    agreed = map_on_threads(lambda each: of_vertices(ensemble.consensus(each[0], seed)), enough[:4], graph)
    even = [
        local_moving(graph, resolution, agglomerated(graph, labels, k, resolution))
        for labels in (enough[0][1], *agreed)
        if labels.max() + 1 >= k
    ]
    # Modularity favours equal sizes. Where topics are skewed, it is better to leave the small tight groups apart.
    resolution, finer = next((each for each in enough if each[1].max() + 1 >= 1.5 * k), enough[-1])
    skewed = local_moving(graph, max(resolution / 4, 0.5), agglomerated(graph, finer, k, 1, by_closeness=True))
    return [of_all(labels) for labels in (*even, skewed)]


def agglomerated(
    graph: NormalizedGraph, labels: np.ndarray, k: int, resolution: float, by_closeness: bool = False
) -> np.ndarray:
    """Greedy agglomeration of the pairs that gain most modularity, or most for their size; several in each round."""
    graph, null_weight = graph.contracted(labels, int(labels.max()) + 1), resolution / (graph.volume.sum() or 1)
    while (count := len(graph.volume)) > k:
        # A group with no edge out has no natural partner, so each is also offered the next larger one.
        by_volume = np.argsort(graph.volume, kind="stable")
        one = np.concatenate([np.repeat(np.arange(count), np.diff(graph.indptr)), by_volume[:-1]])
        other = np.concatenate([graph.neighbors, by_volume[1:]])
        gain = np.append(graph.weights, np.zeros(count - 1)) - null_weight * graph.volume[one] * graph.volume[other]
        if by_closeness:
            gain /= np.sqrt(graph.volume[one] * graph.volume[other] + 1e-9)
        target, is_taken = np.arange(count, dtype=np.int32), np.zeros(count, bool)
        best = np.argsort(-gain, kind="stable")[: max((count - k) // 3, 1)]
        for a, b in zip(one[best].tolist(), other[best].tolist(), strict=True):
            if not (is_taken[a] or is_taken[b]):
                target[a], is_taken[a], is_taken[b] = b, True, True
        graph = graph.contracted(target, renumber(target))
        labels = target[labels]
    return labels
