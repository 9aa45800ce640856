"""Clustering algorithms, one to a file. Each declares itself with `@algorithm`."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, Literal

from graphclust.corpus import Corpus
from graphclust.graph.foreign import as_graph
from graphclust.model.clustering import Clustering
from graphclust.model.coerce import as_clustering
from graphclust.model.errors import InputError
from graphclust.model.graph import Graph
from graphclust.model.parameters import Parameter, resolve
from graphclust.runtime.registry import Registry

DEFAULT_ALGORITHM = "auto"


@dataclass(frozen=True)
class Algorithm:
    name: str
    summary: str
    function: Callable[..., Clustering]
    parameters: tuple[Parameter, ...]
    takes: Literal["graph", "corpus"]
    own_graph: Callable[[Corpus], Graph] | None  # the graph to use when the user asks for none
    uses_labels: bool
    consults_corpus: bool  # it takes a graph and, where there is one, the Corpus after it
    reads_embeddings: bool  # itself; an algorithm on a neighbour graph gets them through the graph


ALGORITHMS: Registry[Algorithm] = Registry(__name__, "algorithm")


def algorithm(
    name: str,
    *parameters: Parameter,
    takes: Literal["graph", "corpus"] = "graph",
    own_graph: Callable[[Corpus], Graph] | None = None,
    uses_labels: bool = False,
    consults_corpus: bool = False,
    reads_embeddings: bool = False,
) -> Callable[[Callable[..., Any]], Callable[..., Clustering]]:
    """Declare a function as an algorithm, for `cluster`, the command line and the dashboard.

    The function takes a Graph (or a Corpus) and the parameters as keywords, whose defaults come from its
    signature. It returns a Clustering, labels or sets. The first line of its docstring is its summary.
    Called directly, the declared function checks its parameters and accepts any library's graph.
    """

    def declare(function: Callable[..., Any]) -> Callable[..., Clustering]:
        signature = inspect.signature(function).parameters
        declared = tuple(replace(each, default=signature[each.name].default) for each in parameters)

        @wraps(function)
        def checked(source: Any, /, *corpus: Corpus, **options: Any) -> Clustering:
            values = resolve(declared, options)
            for unknown in sorted(options.keys() - values.keys()):
                raise InputError(f"{name} has no parameter {unknown!r}; it takes {', '.join(values) or 'none'}.")
            source = as_graph(source) if takes == "graph" else source
            found = as_clustering(function(source, *corpus, **values), source.items)
            graph = found.graph or (source if takes == "graph" else None)
            return replace(found, parameters=values | dict(found.parameters), graph=graph)

        summary = (inspect.getdoc(function) or name).splitlines()[0]
        traits = (takes, own_graph, uses_labels, consults_corpus, reads_embeddings)
        ALGORITHMS.add(name, Algorithm(name, summary, checked, declared, *traits))
        return checked

    return declare
