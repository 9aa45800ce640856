"""Compute the points of a grid. Nothing here writes to the database, and workers do not even read it."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any

from graphclust.algorithms import ALGORITHMS
from graphclust.graph.build import GRAPH_OPTIONS
from graphclust.measures import MEASURES
from graphclust.model.errors import GraphclustError, InputError
from graphclust.model.graph import Graph
from graphclust.model.hierarchy import Hierarchy
from graphclust.model.score import Score
from graphclust.pipeline import Pipeline
from graphclust.runtime import progress
from graphclust.runtime.distributed import broadcast, distributed_map, worker_count
from graphclust.runtime.kernels import in_parallel, thread_count
from graphclust.settings import RunSettings
from graphclust.study.grid import Point
from graphclust.text.embeddings import EMBEDDING_OPTIONS
from graphclust.text.settings import TextSettings

# Points that differ only in encodings of the same cosines, under an algorithm that sees no more than those.
Equivalents = list[Point]
# All the points that share their cosines, and so their graphs.
Family = list[Equivalents]

_POINTS_WORTH_PROCESSES = 500  # A process takes about two seconds to start.
_BATCH = 32


@dataclass(frozen=True, eq=False)
class Outcome:
    parameters: Mapping[str, Any]
    hierarchy: Hierarchy
    scores: Mapping[str, Score]
    graph: Graph | None
    score_graph: Graph


Batch = list[tuple[Equivalents, Outcome | str]]  # A text says why the algorithm refused the points.


def prepare(pipeline: Pipeline, points: Sequence[Point]) -> list[TextSettings]:
    """Make once what all encodings share: tokens, counts, embeddings and, without classes, the scoring graph."""
    documents, no_encoding = pipeline.documents, dict.fromkeys(("weighting", "vocabulary", "term_selection"))
    bases = list(dict.fromkeys(TextSettings.of({**point.options, **no_encoding}, documents) for point in points))
    for settings in bases if documents.has_text else ():
        pipeline.tokens(settings)
        pipeline.features(settings)
        if documents.reference is None:
            pipeline.graph(settings.for_scoring())
    return bases


def sweep(pipeline: Pipeline, points: Sequence[Point], measures: Sequence[str]) -> Generator[Batch, None, None]:
    """The outcomes, as they come."""
    families = _families(pipeline, points)
    if worker_count():
        yield from distributed_map(_whole_family, families, broadcast(pipeline.fork(detached=True)), measures)
    elif len(points) >= _POINTS_WORTH_PROCESSES and len(families) >= 2 * thread_count() > 2 and _are_ours(points):
        yield from _in_processes(families, pipeline.fork(detached=True), measures)
    else:
        for family in families:
            yield from _in_batches(family, pipeline.fork(), measures)


def _families(pipeline: Pipeline, points: Sequence[Point]) -> list[Family]:
    grouped: dict[TextSettings, dict[str, Equivalents]] = {}
    for point in points:
        algorithm = ALGORITHMS[point.algorithm]
        sees_lengths = "graph" not in algorithm.takes and algorithm.name != "artificial"
        others = {name: value for name, value in point.options.items() if sees_lengths or name != "weighting"}
        family = grouped.setdefault(TextSettings.of(point.options, pipeline.documents).for_cosines(), {})
        family.setdefault(repr((point.algorithm, others)), []).append(point)
    return [list(family.values()) for family in grouped.values()]


def _are_ours(points: Sequence[Point]) -> bool:
    """A new process would not know an algorithm or a measure that the user's program declared."""
    declared: list[Any] = [*MEASURES.values(), *(ALGORITHMS[name] for name in {point.algorithm for point in points})]
    return all(each.function.__module__.startswith("graphclust.") for each in declared)


def _in_processes(families: Sequence[Family], pipeline: Pipeline, measures: Sequence[str]) -> Iterator[Batch]:
    """A small run is mostly Python, which threads cannot share out. Loky does not import the user's script again."""
    import loky  # Only a large study needs it.

    one_each = dict.fromkeys(("GRAPHCLUST_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")
    pool = loky.ProcessPoolExecutor(thread_count(), initializer=_follow_parent, initargs=(os.getpid(),), env=one_each)
    pending: deque[Future[Batch]] = deque()
    try:
        for family in families:
            pending.append(pool.submit(_whole_family, family, pipeline, measures))
            if len(pending) > 4 * thread_count():
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except loky.BrokenProcessPool:
        raise GraphclustError("A worker died, perhaps short of memory; set GRAPHCLUST_THREADS=1 and go on.") from None
    finally:
        pool.shutdown(kill_workers=bool(pending))


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def watch() -> None:
        while os.getppid() == first_parent:
            time.sleep(1)
        os._exit(1)

    first_parent = parent if os.name == "posix" else os.getppid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _whole_family(family: Family, pipeline: Pipeline, measures: Sequence[str]) -> Batch:
    return [each for batch in _in_batches(family, pipeline.fork(detached=True), measures) for each in batch]


def _in_batches(family: Family, pipeline: Pipeline, measures: Sequence[str]) -> Iterator[Batch]:
    """The first point to need a graph goes alone, so that no two threads build the same one."""
    portable: dict[Graph, Graph] = {}

    def compute(equivalents: Equivalents) -> tuple[Equivalents, Outcome | str]:
        try:
            with progress.reporting_to(lambda name, done: None):
                return equivalents, _outcome(pipeline, equivalents[0], measures, portable)
        except InputError as refusal:
            return equivalents, str(refusal)

    first: dict[str, Equivalents] = {}
    rest = [
        equivalents
        for equivalents in family
        if first.setdefault(_graph_rule(equivalents[0]), equivalents) is not equivalents
    ]
    yield from ([compute(equivalents)] for equivalents in first.values())
    yield from (in_parallel(compute, rest[start : start + _BATCH]) for start in range(0, len(rest), _BATCH))


def _graph_rule(point: Point) -> str:
    return repr([point.algorithm, *(point.options.get(option.name) for option in (*GRAPH_OPTIONS, *EMBEDDING_OPTIONS))])


def _outcome(pipeline: Pipeline, point: Point, measures: Sequence[str], portable: dict[Graph, Graph]) -> Outcome:
    """With classes, a point is scored in its own encoding. Without, all are scored in one, so that they rank."""
    settings = RunSettings.of(point.algorithm, point.options, pipeline.documents)
    analysis = pipeline.run(
        settings, settings.text.for_scoring(point.options if pipeline.documents.reference else None)
    )
    analysis.scores.request(measures)

    def bare(graph: Graph) -> Graph:
        return portable.setdefault(graph, replace(graph, at_threshold=None))

    for level in analysis.hierarchy.levels:
        level.evaluate()
    return Outcome(
        analysis.parameters,
        replace(analysis.hierarchy.map(lambda _, level: replace(level, graph=None)), stabilities=()),
        analysis.scores.details(),
        analysis.graph and bare(analysis.graph),
        bare(analysis.scores.graph()),
    )
