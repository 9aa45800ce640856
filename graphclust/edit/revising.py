"""Changes that a person makes to a finished clustering. None of them clusters anything again."""

from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from graphclust.model.clustering import Clustering, Description
from graphclust.model.errors import InputError, brief
from graphclust.model.ragged import best_in_each
from graphclust.naming.describe import describe
from graphclust.result import Result

LONGEST_NAME = 500
_NAMES_JOINED = 3


def checked_cluster(clustering: Clustering, cluster: Any) -> int:
    """A cluster's number, from that or from the Cluster itself."""
    number = getattr(cluster, "id", cluster)
    if isinstance(number, bool) or not isinstance(number, Integral) or not 0 <= int(number) < clustering.cluster_count:
        raise InputError(f"There is no cluster {brief(cluster)}; they run from 0 to {clustering.cluster_count - 1}.")
    return int(number)


def checked_name(name: Any) -> str:
    """The name on one line."""
    if not isinstance(name, str) or not name.strip() or len(name) > LONGEST_NAME:
        raise InputError(f"A cluster's name must be text of 1 to {LONGEST_NAME} characters, not {brief(name)}.")
    return " ".join(name.encode(errors="replace").decode().split())


def with_names(clustering: Clustering, names: list[list[str]]) -> Clustering:
    """The same ladder, with `names[level][cluster]` as the names."""
    rungs = [
        replace(rung, descriptions=tuple(map(_named, rung.descriptions or (), own)))
        for rung, own in zip(clustering.levels, names, strict=True)
    ]
    level = clustering.level
    return replace(rungs[level], coarser=tuple(rungs[:level]), finer=tuple(rungs[level + 1 :]))


def _named(description: Description, name: str) -> Description:
    return replace(description, name=name)


def merged(result: Result, clusters: Iterable[Any], name: str | None = None) -> Result:
    """The clusters as one. All are numbered by size again, and the others keep their names.

    Finer levels stay. Coarser ones go, since the merged cluster may lie across two of theirs.
    """
    found = result.clustering
    given = clusters if isinstance(clusters, Iterable) and not isinstance(clusters, str) else [clusters]
    numbers = sorted({checked_cluster(found, cluster) for cluster in given})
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
    joined = Clustering.from_rows(
        found.items, found.row[kept], cluster[kept], found.strength[kept], descriptions, graph=found.graph
    )
    joined = replace(describe(joined, result.corpus), parameters=found.parameters, finer=found.finer)
    return result.derived(joined, {"merge": numbers, "name": name})


def _joined(names: list[str]) -> str:
    more = [f"{len(names) - _NAMES_JOINED} more"] if len(names) > _NAMES_JOINED else []
    return " + ".join(names[:_NAMES_JOINED] + more)[:LONGEST_NAME]
