"""Join clusters of a finished clustering. Nothing is clustered again."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from graphclust.analysis import Analysis
from graphclust.edit.renaming import LONGEST_NAME, checked_name
from graphclust.model.clustering import Clustering, Description
from graphclust.model.errors import InputError
from graphclust.model.hierarchy import Hierarchy
from graphclust.model.ragged import best_in_each
from graphclust.pipeline import Pipeline

_NAMES_JOINED = 3


def merged(analysis: Analysis, clusters: Iterable[Any], name: str | None = None) -> Analysis:
    """The clusters as one. All are numbered by size again, and the others keep their names.

    Finer levels stay. Coarser ones go, since the merged cluster may lie across two of theirs.
    """
    found = analysis.clustering
    given = clusters if isinstance(clusters, Iterable) and not isinstance(clusters, str) else [clusters]
    numbers = sorted({found.number_of(cluster) for cluster in given})
    if len(numbers) < 2:
        raise InputError("A merge needs at least two different clusters.")
    descriptions = list(found.descriptions or ())
    name = _joined([descriptions[number].name for number in numbers]) if name is None else checked_name(name)
    descriptions[numbers[0]] = Description(name)

    # A document that was in several of them keeps its strongest membership.
    is_merged = np.isin(found.cluster, numbers)
    strongest = best_in_each(found.row[is_merged], found.strength[is_merged], len(found.items))
    kept = np.concatenate([np.flatnonzero(~is_merged), np.flatnonzero(is_merged)[strongest[strongest >= 0]]])
    cluster = np.where(is_merged, numbers[0], found.cluster)
    joined = Clustering.from_rows(found.items, found.row[kept], cluster[kept], found.strength[kept], descriptions)
    joined = Pipeline(analysis.cache).describe(Hierarchy((joined,)), analysis.settings).clustering
    finer = analysis.hierarchy.levels[analysis.level + 1 :]
    return analysis.after({"merge": numbers, "name": name}, Hierarchy((joined, *finer)))


def _joined(names: list[str]) -> str:
    more = [f"{len(names) - _NAMES_JOINED} more"] if len(names) > _NAMES_JOINED else []
    return " + ".join(names[:_NAMES_JOINED] + more)[:LONGEST_NAME]
