"""Compute the points of a grid. Nothing here touches the database, so it can run in other processes."""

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
from graphclust.corpus import TEXT_OPTIONS, Corpus
from graphclust.graph.build import GRAPH_OPTIONS
from graphclust.measures import MEASURES
from graphclust.model.clustering import Clustering
from graphclust.model.errors import GraphclustError, InputError
from graphclust.model.graph import Graph
from graphclust.model.score import Score
from graphclust.pipeline import run_algorithm
from graphclust.runtime import progress
from graphclust.runtime.distributed import broadcast, distributed_map, worker_count
from graphclust.runtime.kernels import in_parallel, thread_count
from graphclust.study.grid import Point
from graphclust.text.embeddings import EMBEDDING_OPTIONS

# Points that differ only in encodings of the same cosines, under an algorithm that sees no more than those.
Twins = list[Point]
# All the points that share their cosines, and so their graphs.
Family = list[Twins]

_POINTS_WORTH_PROCESSES = 500  # A process takes about two seconds to start.
_BATCH = 32


@dataclass(frozen=True, eq=False)
class Outcome:
    parameters: Mapping[str, Any]
    clustering: Clustering
    scores: Mapping[str, Score]
    graph: Graph | None
    score_graph: Graph


Batch = list[tuple[Twins, Outcome | str]]  # A text says why the algorithm refused the points.


def prepare(corpus: Corpus, points: Sequence[Point]) -> list[Corpus]:
    """Make once what all encodings share: words, counts, embeddings and, without classes, the scoring graph."""
    own = {option.name for option in TEXT_OPTIONS} - {"weighting", "vocabulary", "term_selection"}
    kinds = dict.fromkeys(tuple(each for each in point.options.items() if each[0] in own) for point in points)
    bases = [corpus.variant(**dict(options)) for options in kinds] if corpus.has_text else []
    for base in bases:
        _ = base.own_tokens, base.counts, base.embeddings
        if corpus.classes is None:
            base.for_scoring.graph()
    return bases


def sweep(corpus: Corpus, points: Sequence[Point], measures: Sequence[str]) -> Generator[Batch, None, None]:
    """The outcomes, as they come."""
    families = _families(corpus, points)
    if worker_count():
        yield from distributed_map(_whole_family, families, broadcast(corpus.apart(None)), measures)
    elif len(points) >= _POINTS_WORTH_PROCESSES and len(families) >= 2 * thread_count() > 2 and _are_ours(points):
        yield from _in_processes(families, corpus.apart(None), measures)
    else:
        for family in families:
            yield from _in_batches(family, corpus.apart(corpus.shelf), measures)


def _families(corpus: Corpus, points: Sequence[Point]) -> list[Family]:
    grouped: dict[str, dict[str, Twins]] = {}
    for point in points:
        algorithm = ALGORITHMS[point.algorithm]
        sees_lengths = algorithm.takes == "corpus" and algorithm.name != "artificial"
        others = {name: value for name, value in point.options.items() if sees_lengths or name != "weighting"}
        family = grouped.setdefault(repr(_variant(corpus, point).for_cosines.options), {})
        family.setdefault(repr((point.algorithm, others)), []).append(point)
    return [list(family.values()) for family in grouped.values()]


def _are_ours(points: Sequence[Point]) -> bool:
    """A new process would not know an algorithm or a measure that the user's program declared."""
    declared: list[Any] = [*MEASURES.values(), *(ALGORITHMS[name] for name in {point.algorithm for point in points})]
    return all(each.function.__module__.startswith("graphclust.") for each in declared)


def _in_processes(families: Sequence[Family], corpus: Corpus, measures: Sequence[str]) -> Iterator[Batch]:
    """A small run is mostly Python, which threads cannot share out. Loky does not import the user's script again."""
    import loky

    one_each = dict.fromkeys(("GRAPHCLUST_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")
    pool = loky.ProcessPoolExecutor(thread_count(), initializer=_follow_parent, initargs=(os.getpid(),), env=one_each)
    pending: deque[Future[Batch]] = deque()
    try:
        for family in families:
            pending.append(pool.submit(_whole_family, family, corpus, measures))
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


def _whole_family(family: Family, corpus: Corpus, measures: Sequence[str]) -> Batch:
    return [each for batch in _in_batches(family, corpus.apart(None), measures) for each in batch]


def _in_batches(family: Family, corpus: Corpus, measures: Sequence[str]) -> Iterator[Batch]:
    """The first point to need a graph goes alone, so that no two threads build the same one."""
    portable: dict[Graph, Graph] = {}

    def compute(twins: Twins) -> tuple[Twins, Outcome | str]:
        try:
            with progress.reporting_to(lambda name, done: None):
                return twins, _outcome(corpus, twins[0], measures, portable)
        except InputError as refusal:
            return twins, str(refusal)

    first: dict[str, Twins] = {}
    rest = [twins for twins in family if first.setdefault(_graph_rule(twins[0]), twins) is not twins]
    yield from ([compute(twins)] for twins in first.values())
    yield from (in_parallel(compute, rest[start : start + _BATCH]) for start in range(0, len(rest), _BATCH))


def _graph_rule(point: Point) -> str:
    return repr([point.algorithm, *(point.options.get(option.name) for option in (*GRAPH_OPTIONS, *EMBEDDING_OPTIONS))])


def _outcome(corpus: Corpus, point: Point, measures: Sequence[str], portable: dict[Graph, Graph]) -> Outcome:
    result = run_algorithm(_variant(corpus, point), point.algorithm, point.options, _scoring(corpus, point))
    result.score(*measures)

    def bare(graph: Graph) -> Graph:
        return portable.setdefault(graph, replace(graph, at_threshold=None))

    return Outcome(
        result.parameters,
        _detached(result.clustering),
        result.scores.details(),
        result.graph and bare(result.graph),
        bare(result.score_graph),
    )


def _detached(found: Clustering) -> Clustering:
    for description in found.descriptions or ():
        description.settle()
    coarser, finer = (tuple(map(_detached, rungs)) for rungs in (found.coarser, found.finer))
    return replace(found, graph=None, coarser=coarser, finer=finer)


def _variant(corpus: Corpus, point: Point) -> Corpus:
    return corpus.variant(**{option.name: point.options.get(option.name) for option in TEXT_OPTIONS})


def _scoring(corpus: Corpus, point: Point) -> Corpus:
    """With classes, a point is scored in its own encoding. Without, all are scored in one, so that they rank."""
    return _variant(corpus, point).for_scoring_in({} if corpus.classes is None else point.options)
