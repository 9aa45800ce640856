"""Join clusters of a finished clustering. Nothing is clustered again."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from graphclust.analysis import Analysis
from graphclust.edit.renaming import LONGEST_NAME, checked_name, description_at, name_of, new_name, with_names
from graphclust.model.clustering import Clustering, Description
from graphclust.model.errors import InputError
from graphclust.model.hierarchy import Hierarchy, Stability
from graphclust.model.names import USER, Name, Place
from graphclust.model.ragged import best_in_each
from graphclust.pipeline import Pipeline

_NAMES_JOINED = 3


def merged(analysis: Analysis, clusters: Iterable[Any], name: str | None = None) -> Analysis:
    """The clusters as one. All are numbered by size again, and the others keep their names.

    At the levels above, the merged cluster goes where its largest part was.
    """
    given = list(clusters) if isinstance(clusters, Iterable) and not isinstance(clusters, str) else [clusters]
    own_levels = {analysis.hierarchy.choose_for(cluster).chosen for cluster in given}
    if len(own_levels) > 1:
        raise InputError("The clusters of a merge must all be of one level.")
    analysis = Analysis.at_level(analysis, own_levels.pop() if own_levels else analysis.level)
    hierarchy, found = analysis.hierarchy, analysis.clustering
    numbers = sorted({found.number_of(cluster) for cluster in given})
    if len(numbers) < 2:
        raise InputError("A merge needs at least two different clusters.")
    is_named = name is not None
    is_users = is_named or any(description_at(hierarchy, (hierarchy.chosen, at)).named_by == USER for at in numbers)
    name = checked_name(name) if is_named else _joined([found.names[number] for number in numbers])
    rows = np.unique(found.row[np.isin(found.cluster, numbers)])

    levels, stabilities = list(hierarchy.levels), list(hierarchy.stabilities)
    target, pipeline = numbers[0], Pipeline(analysis.cache)
    kept: dict[Place, Name] = {}
    for level in range(hierarchy.chosen, -1, -1):
        old = levels[level]
        is_moved = np.isin(old.cluster, numbers) if old is found else np.isin(old.row, rows)
        if target < 0 or (old.cluster[is_moved] == target).all():
            break
        new, was = _moved(old, is_moved, target)
        levels[level] = pipeline.describe(Hierarchy((new,)), analysis.settings).clustering
        kept |= {(level, at): name_of(description_at(hierarchy, (level, before))) for at, before in enumerate(was)}
        if stabilities:
            stabilities[level] = Stability(partial(_stability, analysis, levels[level], old, was, stabilities[level]))
        if old is found:
            number = int(np.flatnonzero(was == target)[0])
            del kept[level, number]  # Its summary was of one part.
        target = int(hierarchy.parents[level][target])
    hierarchy = with_names(replace(hierarchy, levels=tuple(levels), stabilities=tuple(stabilities)), kept)
    # A name that is only the old ones joined does not replace one that the same documents have at another level.
    names = new_name(hierarchy, number, name, None, USER if is_users else None)
    if not is_named:
        names = {place: each for place, each in names.items() if not description_at(hierarchy, place).named_by}
    return analysis.after({"merge": numbers, "name": name}, with_names(hierarchy, names))


def _moved(old: Clustering, is_moved: np.ndarray, target: int) -> tuple[Clustering, np.ndarray]:
    """With the memberships of a mask in the target cluster; and for each of its clusters, the number that it had."""
    # A document that had several of them keeps the strongest.
    moved = np.flatnonzero(is_moved)
    strongest = best_in_each(old.row[moved], old.strength[moved], len(old.items))
    kept = np.concatenate([np.flatnonzero(~is_moved), moved[strongest[strongest >= 0]]])
    described = [
        Description(about.name, score=None if at == target else about.score)
        for at, about in enumerate(old.descriptions or ())
    ]
    cluster = np.where(is_moved, target, old.cluster)
    new = Clustering.from_rows(old.items, old.row[kept], cluster[kept], old.strength[kept], described)
    number_of = {id(about): number for number, about in enumerate(described)}
    return new, np.array([number_of[id(about)] for about in new.descriptions or ()])


def _stability(analysis: Analysis, new: Clustering, old: Clustering, was: np.ndarray, known: Stability) -> np.ndarray:
    """Only the clusters that changed are assessed again."""
    fresh = analysis.scores.representation.stability(new, analysis.parameters.get("seed", 0))
    return fresh if known.values is None else np.where(new.sizes == old.sizes[was], known.values[was], fresh)


def _joined(names: list[str]) -> str:
    more = [f"{len(names) - _NAMES_JOINED} more"] if len(names) > _NAMES_JOINED else []
    return " + ".join(names[:_NAMES_JOINED] + more)[:LONGEST_NAME]
