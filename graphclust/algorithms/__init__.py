"""Clustering algorithms, one to a file. Each declares itself with `@algorithm`."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, Concatenate, Literal, ParamSpec, get_args

from graphclust.graph.foreign import GraphLike, as_graph
from graphclust.graph.rules import DEFAULT_RULE, GraphRule
from graphclust.model.clustering import Clustering
from graphclust.model.coerce import as_clustering, by_row
from graphclust.model.errors import InputError, brief
from graphclust.model.hierarchy import Hierarchy
from graphclust.model.parameters import Parameter, refuse_unknown, resolve
from graphclust.runtime.registry import Registry

DEFAULT_ALGORITHM = "auto"

# What the pipeline can pass to an algorithm: a Graph, the collection's Representation, or its Tokens.
Input = Literal["graph", "representation", "tokens"]
Options = ParamSpec("Options")


@dataclass(frozen=True)
class Algorithm:
    name: str
    summary: str
    function: Callable[..., Clustering]  # of what it takes, and a checked value for each parameter
    parameters: tuple[Parameter, ...]
    takes: tuple[Input, ...]
    own_graph: GraphRule  # for texts, when the user gives no graph option
    uses_labels: bool
    reads_embeddings: bool  # itself; an algorithm on a neighbour graph gets them through the graph


ALGORITHMS: Registry[Algorithm] = Registry(__name__, "algorithm")


def algorithm(
    name: str,
    *parameters: Parameter,
    takes: tuple[Input, ...] = ("graph",),
    own_graph: GraphRule = DEFAULT_RULE,
    uses_labels: bool = False,
    reads_embeddings: bool = False,
) -> Callable[[Callable[Concatenate[Any, Options], Any]], Callable[Concatenate[GraphLike, Options], Clustering]]:
    """Declare a function as an algorithm, for `cluster`, the command line and the dashboard.

    The function gets what it `takes`, and the parameters as keywords, whose defaults come from its signature.
    It returns labels, sets, a Clustering or a Hierarchy. The first line of its docstring is its summary.
    Called directly, the declared function checks its parameters and accepts any library's graph.
    """

    if not set(takes) <= set(get_args(Input)):
        raise InputError(f"takes must be a tuple of {', '.join(get_args(Input))}, not {brief(takes)}.")

    def declare(function: Callable[..., Any]) -> Callable[..., Clustering]:
        signature = inspect.signature(function).parameters
        declared = tuple(replace(each, default=signature[each.name].default) for each in parameters)

        @wraps(function)
        def run(source: Any, *more: Any, **values: Any) -> Clustering:
            found = function(source, *more, **values)
            nested = found if isinstance(found, Hierarchy) else Hierarchy((found,))
            nested = nested.map(lambda _, level: as_clustering(by_row(level, source.items), source.items))
            found = replace(nested.clustering, hierarchy=nested) if len(nested.levels) > 1 else nested.clustering
            graph = found.graph or (source if "graph" in takes else None)
            return replace(found, parameters=values | dict(found.parameters), graph=graph)

        @wraps(function)
        def on_any_graph(graph: GraphLike, /, *unnamed: Any, **options: Any) -> Clustering:
            names = [each.name for each in declared]
            if unnamed:
                raise InputError(f"{name} takes a graph, and its options by name: {', '.join(names) or 'it has none'}.")
            refuse_unknown(options, names, name)
            return run(as_graph(graph), **resolve(declared, options))

        summary = (inspect.getdoc(function) or name).splitlines()[0]
        traits = (takes, own_graph, uses_labels, reads_embeddings)
        ALGORITHMS.add(name, Algorithm(name, summary, run, declared, *traits), function.__module__)
        return on_any_graph

    return declare
