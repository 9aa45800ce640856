"""Validity measures. Each declares itself with `@measure`.

An unassigned document counts as a cluster of its own. A measure that has no value for a clustering raises
UndefinedMeasure.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np

from graphclust.core.errors import InputError, brief
from graphclust.core.registry import Registry

Function = TypeVar("Function", bound=Callable[..., float])

# What a measure takes before the clustering: the scoring graph, the unit word vectors, the reference classes,
# or the whole corpus.
Needs = Literal["graph", "vectors", "classes", "corpus"]


@dataclass(frozen=True)
class Measure:
    name: str
    summary: str
    function: Callable[[Any, Any], float]
    needs: Needs
    better: Literal["higher", "lower"] | None  # None: it describes a clustering and does not rank it
    baseline: str  # what a trivial clustering scores, in words
    on_request: bool  # too costly to give to every run
    per_cluster: Callable[[Any, Any], np.ndarray] | None  # one value for each cluster, NaN where undefined


MEASURES: Registry[Measure] = Registry(__name__, "measure")


def measure(
    name: str,
    *,
    needs: Needs = "graph",
    better: Literal["higher", "lower"] | None = "higher",
    baseline: str = "",
    on_request: bool = False,
    per_cluster: Callable[[Any, Any], np.ndarray] | None = None,
) -> Callable[[Function], Function]:
    """Declare a function of (what it needs, clustering) as a measure. Its docstring's first line explains it."""
    if not (name.isascii() and name.isidentifier() and name.islower()):
        raise InputError(f"A measure's name becomes a column, so it must look like my_measure, not {brief(name)}.")

    def declare(function: Function) -> Function:
        summary = (inspect.getdoc(function) or name).splitlines()[0]
        MEASURES.add(name, Measure(name, summary, function, needs, better, baseline, on_request, per_cluster))
        return function

    return declare
