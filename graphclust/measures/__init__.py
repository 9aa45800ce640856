"""Validity measures. Each declares itself with `@measure`.

An unassigned document counts as a cluster of its own. A measure that has no value for a clustering raises
UndefinedMeasure.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Literal

import numpy as np

from graphclust.graph.foreign import as_graph
from graphclust.measures.points import as_points, holds_vectors
from graphclust.model.clustering import Clustering
from graphclust.model.coerce import ClusteringLike, as_clustering, as_pair, cluster_numbers
from graphclust.model.errors import InputError, brief
from graphclust.runtime.registry import Registry

# What a measure takes before the clustering: a Graph, Points, either of the two, the reference classes as a
# Clustering, or the Corpus. A run gives its scoring graph and its unit word vectors.
Needs = Literal["graph", "vectors", "similarity", "classes", "corpus"]
Breakdown = Callable[..., np.ndarray]


@dataclass(frozen=True)
class Measure:
    name: str
    summary: str
    function: Callable[..., Any]
    needs: Needs
    better: Literal["higher", "lower"] | None  # None: it describes a clustering and does not rank it
    baseline: str  # what a trivial clustering scores, in words
    on_request: bool  # too costly to give to every run
    per_cluster: Breakdown | None  # one value for each cluster, NaN where undefined
    per_document: Breakdown | None  # one value for each input row, likewise


MEASURES: Registry[Measure] = Registry(__name__, "measure")


def measure(
    name: str,
    *,
    needs: Needs = "graph",
    better: Literal["higher", "lower"] | None = "higher",
    baseline: str = "",
    on_request: bool = False,
    per_cluster: Breakdown | None = None,
    per_document: Breakdown | None = None,
) -> Callable[[Callable[..., float]], Callable[..., Any]]:
    """Declare a function of (what it needs, Clustering) as a measure. Its docstring's first line explains it.

    Called directly, the declared function accepts any library's graph or matrix and any form of clustering.
    With `per="cluster"` it returns {the caller's label: value}, and with `per="document"` an array in input order.
    """
    if not (name.isascii() and name.isidentifier() and name.islower()):
        raise InputError(f"A measure's name becomes a column, so it must look like my_measure, not {brief(name)}.")

    def declare(function: Callable[..., float]) -> Callable[..., Any]:
        ways: dict[str | None, Any] = {None: function, "cluster": per_cluster, "document": per_document}

        @wraps(function)
        def checked(evidence: Any, clustering: ClusteringLike, *more: Any, per: str | None = None, **named: Any) -> Any:
            if not ways.get(per):
                offered = " or ".join(repr(way) for way in ways if ways[way])
                raise InputError(f"For {name}, per must be {offered}, not {brief(per)}.")
            evidence, found = _accepted(needs, evidence, clustering)
            values = ways[per](evidence, found, *more, **named)
            if per == "cluster":
                return {label: float(values[number]) for label, number in cluster_numbers(clustering, found).items()}
            return values if per else float(values)

        summary = (inspect.getdoc(function) or name).splitlines()[0]
        MEASURES.add(
            name, Measure(name, summary, checked, needs, better, baseline, on_request, per_cluster, per_document)
        )
        return checked

    return declare


def _accepted(needs: Needs, evidence: Any, clustering: ClusteringLike) -> tuple[Any, Clustering]:
    if needs == "classes":
        return as_pair(evidence, clustering)
    if needs == "vectors" or (needs == "similarity" and holds_vectors(evidence)):
        evidence = as_points(evidence, clustering)
    elif needs != "corpus":
        evidence = as_graph(evidence)
    return evidence, as_clustering(clustering, evidence.items)
