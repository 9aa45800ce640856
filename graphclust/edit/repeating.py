"""Make a result again from its documents, its options and its steps. Its parent is not needed."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from graphclust.algorithms import ALGORITHMS
from graphclust.corpus import Corpus
from graphclust.edit.adding import with_added
from graphclust.edit.assigning import clustered_corpus
from graphclust.edit.importing import IMPORTED
from graphclust.edit.revising import merged
from graphclust.model.clustering import Clustering
from graphclust.model.combining import rows_of
from graphclust.model.errors import InputError
from graphclust.pipeline import options_of, run_algorithm
from graphclust.result import Result


def repeated(result: Result, algorithm: str | None, changes: Mapping[str, Any]) -> Result:
    if algorithm is None and result.algorithm == IMPORTED:
        raise InputError(
            "This run was imported, so there is no algorithm to repeat; name one to cluster its documents."
        )
    if algorithm is not None or changes:
        return _afresh(result, algorithm or result.algorithm, changes)
    corpus = clustered_corpus(result)
    scoring = result.scores.corpus if corpus is result.corpus else None
    again = run_algorithm(corpus, result.algorithm, result.options, scoring)
    for step in result.steps:
        if "add" in step:
            start = len(again.documents)
            again = with_added(again, rows_of(result.documents, range(start, start + step["add"])))
        elif "merge" in step:
            again = merged(again, step["merge"], step["name"])
        else:
            again = again.at_level(step["level"])
    return again


def _afresh(result: Result, algorithm: str, changes: Mapping[str, Any]) -> Result:
    accepted = [option.name for option in options_of(ALGORITHMS.named(algorithm))]
    for name in sorted(changes.keys() - set(accepted)):
        raise InputError(f"Repeating with {algorithm} takes no option {name!r}; it takes {', '.join(accepted)}.")
    options = {**result.options, **changes}
    return run_algorithm(Corpus(result.documents, options, result.corpus.shelf), algorithm, options)


def same_clusters(one: Clustering, other: Clustering) -> bool:
    return np.array_equal(one.row, other.row) and np.array_equal(one.cluster, other.cluster)
