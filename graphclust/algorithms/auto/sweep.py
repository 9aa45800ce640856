"""The partitions among which `auto` chooses, and the nested levels around its choice."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from graphclust.algorithms.auto.communities import communities, local_moving, modularity, renumber
from graphclust.graph.normalized import NormalizedGraph
from graphclust.runtime.kernels import in_parallel

_LARGE = 50_000  # vertices
_MIN_RESOLUTION, _MAX_RESOLUTION = 1 / 8, 32
_EDGES_WORTH_A_THREAD = 50_000
_LEVELS_EACH_WAY = 2
_LEVEL_RATIO = 2.5  # of the numbers of clusters at two neighbouring levels
_PARTITIONS_REFINED = 4
_ATTEMPTS_ON_CORES = 3

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


class Partition(NamedTuple):
    resolution: float
    labels: np.ndarray
    groups: int

    @classmethod
    def of(cls, resolution: float, labels: np.ndarray) -> "Partition":
        return cls(resolution, labels, int(labels.max(initial=-1)) + 1)


def resolution_sweep(graph: NormalizedGraph, seed: int) -> list[Partition]:
    """A partition at every half octave of resolution, or for a large graph at every octave. The coarsest is first.

    Each is warm-started from the one two steps finer. That makes two chains, which two cores can descend at once.
    """
    size = len(graph.volume)
    top = 2.0 ** np.floor(np.log2(np.clip(np.sqrt(size) / 2, 2, _MAX_RESOLUTION)))
    octaves = 1 if size >= _LARGE else 0.5

    def descend(chain: int) -> list[Partition]:
        random, resolution, labels = np.random.default_rng([seed, chain]), top / 2 ** (chain * octaves), None
        partitions: list[Partition] = []
        while resolution >= _MIN_RESOLUTION and not (partitions and partitions[-1].groups == 1):
            labels = communities(graph, resolution, labels, random)
            partitions.append(Partition.of(float(resolution), labels))
            resolution /= 4**octaves
        return partitions

    first, second = map_on_threads(descend, range(2), graph)
    return sorted(first + second, key=lambda partition: partition.resolution)


def worth_refining(partitions: list[Partition], clearest_first: list[int]) -> list[int]:
    """On a large graph the coarse partitions come out roughest, so two of them are refined whatever they scored."""
    favoured = [
        index
        for index, partition in enumerate(partitions)
        if partition.resolution in (1, 2) and len(partition.labels) >= _LARGE
    ]
    return list(dict.fromkeys(favoured + clearest_first))[:_PARTITIONS_REFINED]


def consensus_refinement(
    graph: NormalizedGraph, partitions: list[Partition], indices: list[int], seed: int
) -> list[Partition]:
    """Better partitions at the resolutions of these ones, by an ensemble's core groups.

    One pass of Leiden ends in a local optimum. So the groups of vertices that these partitions and the next finer
    ones all keep together are contracted, and that small graph is searched with several random restarts.
    """
    cores = _core_groups(partitions[min(indices) : max(indices) + 3])
    small = graph.contracted(cores, int(cores.max()) + 1)
    attempt_count = 1 if len(cores) >= _LARGE else _ATTEMPTS_ON_CORES

    def search(number: int) -> Partition:
        resolution, random = partitions[indices[number]].resolution, np.random.default_rng([seed, 2 + number])
        attempts = [communities(small, resolution, None, random) for _ in range(attempt_count)]
        attempts = [communities(small, resolution, labels, random) for labels in attempts]
        best = max(attempts, key=lambda labels: modularity(small, resolution, labels))
        return Partition.of(resolution, communities(graph, resolution, best[cores], random))

    return map_on_threads(search, range(len(indices)), graph)


def _core_groups(partitions: list[Partition]) -> np.ndarray:
    """The groups of vertices that are together in every one of the partitions."""
    labels = partitions[0].labels
    for partition in partitions[1:]:
        labels = np.unique(labels * np.int64(partition.groups) + partition.labels, return_inverse=True)[1]
    return labels.astype(np.int32)


def map_on_threads(work: Callable[[Task], Outcome], tasks: Sequence[Task], graph: NormalizedGraph) -> list[Outcome]:
    """On this thread alone if the graph is too small to repay more."""
    return in_parallel(work, tasks) if len(graph.weights) > _EDGES_WORTH_A_THREAD else list(map(work, tasks))


def with_exactly(k: int, graph: NormalizedGraph, partitions: list[Partition], seed: int) -> list[Partition]:
    """Partitions into k groups, merged down from the coarsest partitions that have enough."""
    partitions, size, random = list(partitions), len(graph.volume), np.random.default_rng(seed)
    while partitions[-1].groups < k:
        resolution = 2 * partitions[-1].resolution
        # Past the square of the size, only vertices of next to no volume would still hold together.
        labels = communities(graph, resolution, None, random) if resolution < size**2 else np.arange(size)
        partitions.append(Partition.of(resolution, labels.astype(np.int32)))
    indices = [index for index, partition in enumerate(partitions) if partition.groups >= k][:_PARTITIONS_REFINED]
    resolution = partitions[indices[0]].resolution
    even = [
        Partition.of(resolution, local_moving(graph, resolution, _agglomerated(graph, partition, k, resolution)))
        for partition in (partitions[indices[0]], *consensus_refinement(graph, partitions, indices, seed))
        if partition.groups >= k
    ]
    # Modularity favours equal sizes. Where topics are skewed, it is better to leave the small tight groups apart.
    finer = next((partition for partition in partitions if partition.groups >= 1.5 * k), partitions[-1])
    resolution = max(finer.resolution / 4, 0.5)
    return [
        *even,
        Partition.of(resolution, local_moving(graph, resolution, _agglomerated(graph, finer, k, 1, by_closeness=True))),
    ]


def _agglomerated(
    graph: NormalizedGraph, partition: Partition, k: int, resolution: float, by_closeness: bool = False
) -> np.ndarray:
    """Greedy agglomeration of the pairs that gain most modularity, or most for their size; several in each round."""
    labels, graph, null_weight = (
        partition.labels,
        graph.contracted(partition.labels, partition.groups),
        resolution / (graph.volume.sum() or 1),
    )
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


def coarser_levels(
    graph: NormalizedGraph, chosen: Partition, partitions: list[Partition], random: np.random.Generator
) -> Iterator[np.ndarray]:
    """Each is made of whole groups of the one before."""
    for _ in range(_LEVELS_EACH_WAY):
        lower = [partition for partition in partitions if 1 < partition.groups < chosen.groups]
        if not lower:
            return
        resolution = _nearest(lower, chosen.groups / _LEVEL_RATIO).resolution
        merged = communities(graph.contracted(chosen.labels, chosen.groups), resolution, None, random)
        level = Partition.of(resolution, merged[chosen.labels])
        if not 1 < level.groups < chosen.groups:
            return
        chosen = level
        yield level.labels


def finer_levels(
    graph: NormalizedGraph, chosen: Partition, partitions: list[Partition], random: np.random.Generator
) -> Iterator[np.ndarray]:
    """Each divides the groups of the one before."""
    for _ in range(_LEVELS_EACH_WAY):
        higher = [partition for partition in partitions if partition.groups > chosen.groups]
        if not higher:
            return
        model, graph = _nearest(higher, chosen.groups * _LEVEL_RATIO), graph.within(chosen.labels)
        level = Partition.of(
            model.resolution, communities(graph, model.resolution, _core_groups([chosen, model]), random)
        )
        if level.groups <= chosen.groups:
            return
        chosen = level
        yield level.labels


def _nearest(partitions: list[Partition], groups: float) -> Partition:
    return min(partitions, key=lambda partition: max(partition.groups / groups, groups / partition.groups))
