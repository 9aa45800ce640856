"""Many partitions of one graph: Leiden at every quarter octave of resolution, or every half for a small graph.

What they agree on is steady. So they give both a consensus to search from, and each cluster's stability.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from graphclust.graph.communities import communities, modularity
from graphclust.graph.normalized import NormalizedGraph
from graphclust.runtime.kernels import in_parallel, kernel

_MAX_CHAINS = 4
_MIN_RESOLUTION, _MAX_RESOLUTION = 1 / 8, 32
_EDGES_WORTH_A_THREAD = 50_000

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Its members are sorted by resolution."""

    graph: NormalizedGraph
    chains: int
    resolutions: np.ndarray
    members: list[np.ndarray]  # a label for each vertex
    grains: np.ndarray  # each member's effective number of groups, sorted so that they never fall

    @classmethod
    def of(cls, graph: NormalizedGraph, seed: int) -> "Ensemble":
        """Each of several staggered chains descends by octaves, warm-started from its last partition."""
        root = np.sqrt(np.count_nonzero(graph.volume))
        top, chains = np.clip(root / 2, 2, _MAX_RESOLUTION), int(np.clip(root / 4, 2, _MAX_CHAINS))

        def descend(chain: int) -> list[tuple[float, np.ndarray, float]]:
            random, resolution, labels = np.random.default_rng([seed, chain]), top / 2 ** (chain / chains), None
            found: list[tuple[float, np.ndarray, float]] = []
            while resolution >= _MIN_RESOLUTION and not (found and found[-1][2] < 2):
                labels = communities(graph, resolution, labels, random)
                found.append((resolution, labels, grain_of(graph, labels)))
                resolution /= 2
            return found

        members = [each for chain in map_on_threads(descend, range(chains), graph) for each in chain]
        resolutions, labels, grains = zip(*sorted(members, key=lambda member: member[0]), strict=True)
        return cls(graph, chains, np.array(resolutions), list(labels), np.sort(grains))

    def resolution_for(self, grain: float) -> float:
        """The resolution that gives about this effective number of groups."""
        return float(np.exp(np.interp(np.log(grain), np.log(self.grains), np.log(self.resolutions))))

    def grain_at(self, resolution: float) -> float:
        return float(np.exp(np.interp(np.log(resolution), np.log(self.resolutions), np.log(self.grains))))

    def consensus(self, resolution: float, seed: int, within: np.ndarray | None = None) -> np.ndarray:
        """The core groups, which all members around this resolution keep together, are contracted and searched again.

        With `within`, each of its groups is divided by itself.
        """
        graph, random = self.graph if within is None else self.graph.within(within), np.random.default_rng(seed)
        around = self._nearest(self.resolutions / resolution, 2)
        cores = core_groups(around if within is None else [*around, within])
        return communities(graph, resolution, best_merging(graph, cores, resolution, random, self.chains - 1), random)

    def agreement(self, index: int) -> float:
        """How well a member's groups come back in the members next to it, which are of other chains."""
        labels = self.members[index]
        others = [self.members[at] for at in (index - 1, index + 1) if 0 <= at < len(self.members)]
        return self._mean(self._matches(labels, np.arange(len(labels)), others)[labels])

    def stability(self, cluster: np.ndarray, vertex: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Each cluster's Jaccard index with its best match, averaged over the members of about its grain."""
        return self._matches(cluster, vertex, self._nearest(self.grains / grain_of(self.graph, labels), 1.5))

    def mean_stability(self, labels: np.ndarray) -> float:
        """Of a partition of all vertices."""
        return self._mean(self.stability(labels, np.arange(len(labels)), labels)[labels])

    def _mean(self, of_vertices: np.ndarray) -> float:
        return float(of_vertices @ self.graph.volume / (self.graph.volume.sum() or 1))

    def _nearest(self, ratios: np.ndarray, octaves: float) -> list[np.ndarray]:
        """The members whose ratios are nearest to 1: as many as there are in so many octaves."""
        count = round(octaves * self.chains)
        return [self.members[index] for index in np.argsort(abs(np.log(ratios)), kind="stable")[:count]]

    def _matches(self, cluster: np.ndarray, vertex: np.ndarray, members: Sequence[np.ndarray]) -> np.ndarray:
        """Vertices count by their volume."""
        volume, order = self.graph.volume, np.argsort(cluster, kind="stable")
        starts = np.searchsorted(cluster[order], np.arange(cluster.max(initial=-1) + 2))
        total, vertex, shared = np.zeros(len(starts) - 1), vertex[order].astype(np.int32), np.zeros(len(volume))
        for labels in members:
            _add_best_jaccard(starts, vertex, labels, volume, np.bincount(labels, volume), shared, total)
        return np.minimum(total / max(len(members), 1), 1)


def best_merging(
    graph: NormalizedGraph, groups: np.ndarray, resolution: float, random: np.random.Generator, restarts: int
) -> np.ndarray:
    """The partition of highest modularity, over some random restarts, that keeps each of these groups whole."""
    small = graph.contracted(groups, int(groups.max(initial=-1)) + 1)
    attempts = [communities(small, resolution, None, random) for _ in range(restarts)]
    attempts = [communities(small, resolution, labels, random) for labels in attempts]
    return max(attempts, key=lambda labels: modularity(small, resolution, labels))[groups]


def core_groups(partitions: Sequence[np.ndarray]) -> np.ndarray:
    """The groups of vertices that are together in every one of the partitions."""
    order = np.lexsort(partitions)
    labels = np.empty(len(order), np.int32)
    labels[order] = np.append(0, np.diff(np.array(partitions)[:, order]).any(axis=0).cumsum())[: len(order)]
    return labels


def grain_of(graph: NormalizedGraph, labels: np.ndarray) -> float:
    """The effective number of groups: the perplexity of their volumes, which is their number if they are equal."""
    share = np.bincount(labels, graph.volume) / (graph.volume.sum() or 1)
    return float(np.exp(-share[share > 0] @ np.log(share[share > 0])))


def map_on_threads(work: Callable[[Task], Outcome], tasks: Sequence[Task], graph: NormalizedGraph) -> list[Outcome]:
    """On this thread alone if the graph is too small to repay more."""
    return in_parallel(work, tasks) if len(graph.weights) > _EDGES_WORTH_A_THREAD else list(map(work, tasks))


@kernel
def _add_best_jaccard(
    starts: np.ndarray,
    vertices: np.ndarray,
    labels: np.ndarray,
    volume: np.ndarray,
    group_volume: np.ndarray,
    shared: np.ndarray,
    total: np.ndarray,
) -> None:
    for cluster in range(len(total)):
        own = best = 0.0
        for vertex in vertices[starts[cluster] : starts[cluster + 1]]:
            own += volume[vertex]
            shared[labels[vertex]] += volume[vertex]
        for vertex in vertices[starts[cluster] : starts[cluster + 1]]:
            common, shared[labels[vertex]] = shared[labels[vertex]], 0
            if common > 0:
                best = max(best, common / (own + group_volume[labels[vertex]] - common))
        total[cluster] += best
