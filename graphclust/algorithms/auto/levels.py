"""The grain of the themes and of the topics, and the nesting of levels."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from graphclust.algorithms.auto.exact_k import agglomerated
from graphclust.graph.ensemble import Ensemble, best_merging, grain_of, map_on_threads
from graphclust.model.hierarchy import FRAGILE

MAX_THEMES = 15
# Effective numbers of groups. The topics of a small collection need be no more than a third of the root of its size.
_THEME_GRAIN, _TOPIC_GRAIN = 10, 26
_MIN_TOPIC_SIZE = 15  # on average. A collection that is too small for that has one level.
_SHARPNESS = 8  # of the soft maximum
_FLAT = 0.4  # A level is not there if it has less than this of the other's clarity, or of agreement.


class Resolutions(NamedTuple):
    """The same for both if the collection has one level."""

    themes: float
    topics: float

    @property
    def is_flat(self) -> bool:
        return self.themes == self.topics


def choose_resolutions(ensemble: Ensemble, clarity: Callable[[np.ndarray], float]) -> Resolutions:
    """Soft maxima of clarity times agreement. Unlike the best member, they move little when the collection does."""
    tried = np.arange(0, len(ensemble.members), ensemble.chains // 2)
    judged = map_on_threads(
        lambda at: (clarity(ensemble.members[at]), ensemble.agreement(at)), tried.tolist(), ensemble.graph
    )
    clarities, agreements = np.transpose(judged)
    grains, octaves = ensemble.grains[tried], np.log2(ensemble.resolutions[tried])
    if not clarities.any():
        return Resolutions(1.0, 1.0)
    size = np.count_nonzero(ensemble.graph.volume)
    topic_grain = min(_TOPIC_GRAIN, np.sqrt(size) / 3)
    # Two or three huge groups are easy to tell apart, and are no overview.
    merit = clarities * agreements * np.minimum(6 * grains / topic_grain, 1) ** 2

    def soft_maximum(margin: np.ndarray) -> float:
        """Among the members whose margin, a ratio of grains, is above 1. It fades in, so that there is no cliff."""
        weights = np.clip(0.5 + 3 * np.log(margin), 0, 1) * (merit / merit.max()) ** _SHARPNESS
        return float(2 ** (np.average(octaves, weights=weights) if weights.any() else octaves[margin.argmax()]))

    clearest, themes = soft_maximum(np.full(len(grains), np.inf)), soft_maximum(_THEME_GRAIN / grains)
    topic_grain = max(topic_grain, 2 * ensemble.grain_at(themes))
    topics = max(soft_maximum(grains / topic_grain), ensemble.resolution_for(topic_grain))
    theme_clarity, theme_agreement = (np.interp(np.log2(themes), octaves, each) for each in (clarities, agreements))
    is_fine = grains >= topic_grain
    has_topics = ((clarities >= _FLAT * theme_clarity) | (agreements >= FRAGILE))[is_fine].any()
    # Themes that are faint beside the topics are still an overview. Clear ones that never come back are chance.
    has_themes = (
        grains[0] < 1.2 * _THEME_GRAIN and theme_agreement >= _FLAT
    ) or theme_clarity < _FLAT * clarities.max()
    if has_topics and has_themes and size >= _MIN_TOPIC_SIZE * topic_grain:
        return Resolutions(themes, topics)
    return Resolutions(clearest, clearest)


def themes_and_topics(ensemble: Ensemble, resolutions: Resolutions, seed: int) -> list[np.ndarray]:
    """Each theme is divided at the topics' resolution. There is one partition if the collection has one level."""
    themes = ensemble.consensus(resolutions.themes, seed)
    if resolutions.is_flat:
        return [themes]
    themes = at_most(ensemble, themes, MAX_THEMES)
    topics = ensemble.consensus(resolutions.topics, seed, within=themes)
    return [themes, topics] if 1 < group_count(ensemble, themes) < group_count(ensemble, topics) else [topics]


def nested_with(
    labels: np.ndarray, k: int, ensemble: Ensemble, resolutions: Resolutions, seed: int
) -> tuple[list[np.ndarray], int]:
    """The levels to show, and which of them is this partition into k: the themes if k is small, else the topics."""
    if resolutions.is_flat:
        return [labels], 0
    if k <= MAX_THEMES:
        finer = max(resolutions.topics, ensemble.resolution_for(2 * grain_of(ensemble.graph, labels)))
        other = ensemble.consensus(finer, seed, within=labels)
    else:
        other = coarser(ensemble, labels, resolutions.themes, seed)
    if group_count(ensemble, other) in (1, group_count(ensemble, labels)):
        return [labels], 0
    return ([labels, other], 0) if k <= MAX_THEMES else ([other, labels], 1)


def group_count(ensemble: Ensemble, labels: np.ndarray) -> int:
    """Less the isolated vertices."""
    return int(np.count_nonzero(np.bincount(labels, ensemble.graph.volume)))


def coarser(ensemble: Ensemble, labels: np.ndarray, resolution: float, seed: int) -> np.ndarray:
    """Whole groups, merged into no more than an overview can hold."""
    merged = best_merging(ensemble.graph, labels, resolution, np.random.default_rng(seed), ensemble.chains - 1)
    return at_most(ensemble, merged, MAX_THEMES)


def at_most(ensemble: Ensemble, labels: np.ndarray, count: int) -> np.ndarray:
    """The isolated vertices stay alone."""
    if group_count(ensemble, labels) <= count:
        return labels
    linked = np.flatnonzero(ensemble.graph.volume)
    labels, own = labels + count, np.unique(labels[linked], return_inverse=True)[1].astype(np.int32)
    labels[linked] = agglomerated(ensemble.graph.among(linked), own, count, 1)
    return np.unique(labels, return_inverse=True)[1].astype(np.int32)


def outer_levels(ensemble: Ensemble, shown: list[np.ndarray], seed: int) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """A level above the shown ones and one below, each with about half or twice the groups, where there is one."""
    top, bottom = (grain_of(ensemble.graph, shown[at]) for at in (0, -1))
    above = coarser(ensemble, shown[0], ensemble.resolution_for(top / 2), seed)
    below = ensemble.consensus(ensemble.resolution_for(bottom * 2.5), seed, within=shown[-1])
    counts = [group_count(ensemble, labels) for labels in (above, shown[0], shown[-1], below)]
    return [above] if 1 < counts[0] < counts[1] else [], [below] if counts[3] > counts[2] else []
