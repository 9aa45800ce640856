"""Validity measures. Each declares itself with `@measure`, or with `@contextual_measure` to share work with others.

An unassigned document counts as a cluster of its own. A measure that has no value for a clustering raises
UndefinedMeasure.
"""

import inspect
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any, Literal, Protocol, cast, get_args, overload

import numpy as np

from graphclust.graph.foreign import as_graph
from graphclust.measures.context import ScoringContext
from graphclust.measures.points import as_points, holds_vectors
from graphclust.model.clustering import Clustering
from graphclust.model.coerce import ClusteringLike, as_clustering, as_pair, by_row, cluster_numbers
from graphclust.model.errors import InputError, brief
from graphclust.model.graph import Graph
from graphclust.model.parameters import refuse_unknown
from graphclust.runtime.registry import Registry

# What a measure takes first: a Graph, Points, either of the two, the reference classes as a Clustering, or the
# collection's Representation. A run gives its scoring graph and its unit word vectors.
Needs = Literal["graph", "vectors", "similarity", "classes", "corpus"]
Better = Literal["higher", "lower"] | None  # None: it describes a clustering and does not rank it
Breakdown = Callable[..., np.ndarray]


class MeasureFunction(Protocol):
    """A measure as a plain function, of any library's graph or matrix and any form of clustering."""

    @overload
    def __call__(
        self, data: Any, clustering: ClusteringLike, /, *more: Any, per: None = None, **named: Any
    ) -> float: ...
    @overload
    def __call__(
        self, data: Any, clustering: ClusteringLike, /, *more: Any, per: Literal["cluster"], **named: Any
    ) -> dict[Hashable, float]: ...
    @overload
    def __call__(
        self, data: Any, clustering: ClusteringLike, /, *more: Any, per: Literal["document"], **named: Any
    ) -> np.ndarray: ...


@dataclass(frozen=True)
class Measure:
    """Its three functions take what it needs, and a ScoringContext."""

    name: str
    summary: str
    function: Callable[..., float]
    needs: Needs
    better: Better
    baseline: str  # what a trivial clustering scores, in words
    on_request: bool  # too costly to give to every run
    per_cluster: Breakdown | None  # one value for each cluster, NaN where undefined
    per_document: Breakdown | None  # one value for each input row, likewise

    def of(self, data: Any, clustering: ClusteringLike, /, *more: Any, per: str | None = None, **named: Any) -> Any:
        """With `per="cluster"` {the caller's label: value}, and with `per="document"` an array in input order."""
        ways: dict[str | None, Any] = {None: self.function, "cluster": self.per_cluster, "document": self.per_document}
        if not ways.get(per):
            offered = " or ".join(repr(way) for way in ways if ways[way])
            raise InputError(f"For {self.name}, per must be {offered}, not {brief(per)}.")
        clustering = by_row(clustering, data.items) if isinstance(data, Graph) else clustering
        data, found = _coerced(self.needs, data, clustering)
        values = ways[per](data, ScoringContext(found), *more, **named)
        if per == "cluster":
            return {label: float(values[number]) for label, number in cluster_numbers(clustering, found).items()}
        return values if per else float(values)


MEASURES: Registry[Measure] = Registry(__name__, "measure")


def measure(
    name: str,
    *,
    needs: Needs = "graph",
    better: Better = "higher",
    baseline: str = "",
    on_request: bool = False,
    per_cluster: Breakdown | None = None,
    per_document: Breakdown | None = None,
    takes_context: bool = False,
) -> Callable[[Callable[..., float]], MeasureFunction]:
    """Declare a function of (what it needs, Clustering) as a measure. Its docstring's first line explains it.

    With `takes_context` it gets a ScoringContext in the place of the Clustering, and so do its two breakdowns.
    """
    if not (name.isascii() and name.isidentifier() and name.islower()):
        raise InputError(f"A measure's name becomes a column, so it must look like my_measure, not {brief(name)}.")

    if needs not in get_args(Needs):
        raise InputError(f"needs must be one of {', '.join(get_args(Needs))}, not {brief(needs)}.")

    def of_context(function: Any) -> Any:
        if takes_context or function is None:
            return function
        return lambda data, context, *more, **named: function(data, context.clustering, *more, **named)

    def declare(function: Callable[..., float]) -> MeasureFunction:
        summary, breakdowns = (inspect.getdoc(function) or name).splitlines()[0], (per_cluster, per_document)
        traits = (needs, better, baseline, on_request)
        declared = Measure(name, summary, of_context(function), *traits, *map(of_context, breakdowns))
        MEASURES.add(name, declared, function.__module__)

        own = list(inspect.signature(function).parameters.values())[2:]

        def plain(data: Any, clustering: ClusteringLike, *more: Any, per: str | None = None, **named: Any) -> Any:
            refuse_unknown(named, [each.name for each in own], name)
            return declared.of(data, clustering, *more, per=per, **named)

        wraps(function)(plain)
        first = [inspect.Parameter(each, inspect.Parameter.POSITIONAL_ONLY) for each in (needs, "clustering")]
        per = inspect.Parameter("per", inspect.Parameter.KEYWORD_ONLY, default=None)
        plain.__signature__ = inspect.Signature(sorted([*first, *own, per], key=lambda each: each.kind))  # type: ignore[attr-defined]
        return cast(MeasureFunction, plain)

    return declare


contextual_measure = partial(measure, takes_context=True)


def _coerced(needs: Needs, data: Any, clustering: ClusteringLike) -> tuple[Any, Clustering]:
    if needs == "classes":
        return as_pair(data, clustering)
    if needs == "vectors" or (needs == "similarity" and holds_vectors(data)):
        data = as_points(data, clustering)
    elif needs != "corpus":
        data = as_graph(data)
    return data, as_clustering(clustering, data.items)
