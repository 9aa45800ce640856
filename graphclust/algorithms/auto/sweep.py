"""The partitions among which `auto` chooses, and the nested levels around its choice."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from graphclust.algorithms.auto.communities import communities, modularity, renumber, settled
from graphclust.graph.normalized import NormalizedGraph
from graphclust.runtime.kernels import in_parallel

_LARGE = 50_000  # vertices
_LOWEST, _HIGHEST = 1 / 8, 32
_EDGES_WORTH_A_THREAD = 50_000
_LEVELS_EACH_WAY = 2
_LEVEL_RATIO = 2.5  # of the numbers of clusters at two neighbouring levels
_RUNGS_SHARPENED = 4
_ATTEMPTS_ON_CORES = 3

Outcome = TypeVar("Outcome")


class Rung(NamedTuple):
    resolution: float
    labels: np.ndarray
    groups: int

    @classmethod
    def of(cls, resolution: float, labels: np.ndarray) -> "Rung":
        return cls(resolution, labels, int(labels.max(initial=-1)) + 1)


def ladder(flow: NormalizedGraph, seed: int) -> list[Rung]:
    """A partition at every half octave of resolution, or for a large graph at every octave. The coarsest is first.

    Each starts from the one two rungs finer. That makes two chains, which two cores can descend at once.
    """
    size = len(flow.volume)
    top = 2.0 ** np.floor(np.log2(np.clip(np.sqrt(size) / 2, 2, _HIGHEST)))
    octaves = 1 if size >= _LARGE else 0.5

    def descend(chain: int) -> list[Rung]:
        random, resolution, labels = np.random.default_rng([seed, chain]), top / 2 ** (chain * octaves), None
        rungs: list[Rung] = []
        while resolution >= _LOWEST and not (rungs and rungs[-1].groups == 1):
            labels = communities(flow, resolution, labels, random)
            rungs.append(Rung.of(float(resolution), labels))
            resolution /= 4**octaves
        return rungs

    first, second = each_of(descend, 2, flow)
    return sorted(first + second, key=lambda rung: rung.resolution)


def worth_sharpening(rungs: list[Rung], clearest_first: list[int]) -> list[int]:
    """On a large graph the coarse rungs come out roughest, so two of them get a second chance whatever they scored."""
    favoured = [place for place, rung in enumerate(rungs) if rung.resolution in (1, 2) and len(rung.labels) >= _LARGE]
    return list(dict.fromkeys(favoured + clearest_first))[:_RUNGS_SHARPENED]


def sharpened(flow: NormalizedGraph, rungs: list[Rung], places: list[int], seed: int) -> list[Rung]:
    """Better partitions at the resolutions of these rungs.

    One pass of Leiden is easily stuck, and where depends on luck. So the groups of vertices that these rungs and the
    next finer ones all keep together are contracted, and that small graph is searched several times from scratch.
    """
    cores = _common(rungs[min(places) : max(places) + 3])
    small = flow.contracted(cores, int(cores.max()) + 1)
    attempt_count = 1 if len(cores) >= _LARGE else _ATTEMPTS_ON_CORES

    def search(number: int) -> Rung:
        resolution, random = rungs[places[number]].resolution, np.random.default_rng([seed, 2 + number])
        attempts = [communities(small, resolution, None, random) for _ in range(attempt_count)]
        attempts = [communities(small, resolution, labels, random) for labels in attempts]
        best = max(attempts, key=lambda labels: modularity(small, resolution, labels))
        return Rung.of(resolution, communities(flow, resolution, best[cores], random))

    return each_of(search, len(places), flow)


def _common(rungs: list[Rung]) -> np.ndarray:
    """The groups of vertices that are together in every one of the rungs."""
    labels = rungs[0].labels
    for rung in rungs[1:]:
        labels = np.unique(labels * np.int64(rung.groups) + rung.labels, return_inverse=True)[1]
    return labels.astype(np.int32)


def each_of(work: Callable[[int], Outcome], count: int, flow: NormalizedGraph) -> list[Outcome]:
    """`work` of each number below `count`, on threads if the graph is large enough to repay them."""
    is_large = len(flow.weights) > _EDGES_WORTH_A_THREAD
    return in_parallel(work, range(count)) if is_large else list(map(work, range(count)))


def with_exactly(k: int, flow: NormalizedGraph, rungs: list[Rung], seed: int) -> list[Rung]:
    """Partitions into k groups, merged down from the coarsest rungs that have enough."""
    rungs, size, random = list(rungs), len(flow.volume), np.random.default_rng(seed)
    while rungs[-1].groups < k:
        resolution = 2 * rungs[-1].resolution
        # Past the square of the size, only vertices of next to no volume would still hold together.
        labels = communities(flow, resolution, None, random) if resolution < size**2 else np.arange(size)
        rungs.append(Rung.of(resolution, labels.astype(np.int32)))
    places = [place for place, rung in enumerate(rungs) if rung.groups >= k][:_RUNGS_SHARPENED]
    resolution = rungs[places[0]].resolution
    even = [
        Rung.of(resolution, settled(flow, resolution, _merged_down(flow, rung, k, resolution)))
        for rung in (rungs[places[0]], *sharpened(flow, rungs, places, seed))
        if rung.groups >= k
    ]
    # Modularity favours equal sizes. Where topics are skewed, it is better to leave the small tight groups apart.
    finer = next((rung for rung in rungs if rung.groups >= 1.5 * k), rungs[-1])
    resolution = max(finer.resolution / 4, 0.5)
    return [*even, Rung.of(resolution, settled(flow, resolution, _merged_down(flow, finer, k, 1, by_closeness=True)))]


def _merged_down(
    flow: NormalizedGraph, rung: Rung, k: int, resolution: float, by_closeness: bool = False
) -> np.ndarray:
    """Merge the pairs that gain most modularity, or most for their size; a part of the surplus in each round."""
    labels, flow, price = rung.labels, flow.contracted(rung.labels, rung.groups), resolution / (flow.volume.sum() or 1)
    while (count := len(flow.volume)) > k:
        # A group with no edge out has no natural partner, so each is also offered the next larger one.
        by_volume = np.argsort(flow.volume, kind="stable")
        one = np.concatenate([np.repeat(np.arange(count), np.diff(flow.indptr)), by_volume[:-1]])
        other = np.concatenate([flow.neighbors, by_volume[1:]])
        gain = np.append(flow.weights, np.zeros(count - 1)) - price * flow.volume[one] * flow.volume[other]
        if by_closeness:
            gain /= np.sqrt(flow.volume[one] * flow.volume[other] + 1e-9)
        target, is_taken = np.arange(count, dtype=np.int32), np.zeros(count, bool)
        best = np.argsort(-gain, kind="stable")[: max((count - k) // 3, 1)]
        for a, b in zip(one[best].tolist(), other[best].tolist(), strict=True):
            if not (is_taken[a] or is_taken[b]):
                target[a], is_taken[a], is_taken[b] = b, True, True
        flow = flow.contracted(target, renumber(target))
        labels = target[labels]
    return labels


def coarser_levels(
    flow: NormalizedGraph, chosen: Rung, rungs: list[Rung], random: np.random.Generator
) -> Iterator[np.ndarray]:
    """Each is made of whole groups of the one before."""
    for _ in range(_LEVELS_EACH_WAY):
        lower = [rung for rung in rungs if 1 < rung.groups < chosen.groups]
        if not lower:
            return
        resolution = _nearest(lower, chosen.groups / _LEVEL_RATIO).resolution
        merged = communities(flow.contracted(chosen.labels, chosen.groups), resolution, None, random)
        level = Rung.of(resolution, merged[chosen.labels])
        if not 1 < level.groups < chosen.groups:
            return
        chosen = level
        yield level.labels


def finer_levels(
    flow: NormalizedGraph, chosen: Rung, rungs: list[Rung], random: np.random.Generator
) -> Iterator[np.ndarray]:
    """Each divides the groups of the one before."""
    for _ in range(_LEVELS_EACH_WAY):
        higher = [rung for rung in rungs if rung.groups > chosen.groups]
        if not higher:
            return
        model, flow = _nearest(higher, chosen.groups * _LEVEL_RATIO), flow.within(chosen.labels)
        level = Rung.of(model.resolution, communities(flow, model.resolution, _common([chosen, model]), random))
        if level.groups <= chosen.groups:
            return
        chosen = level
        yield level.labels


def _nearest(rungs: list[Rung], groups: float) -> Rung:
    return min(rungs, key=lambda rung: max(rung.groups / groups, groups / rung.groups))
