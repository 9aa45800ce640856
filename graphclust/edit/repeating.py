"""Make a result again from its documents, its options and its steps. Its parent is not needed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from graphclust.algorithms import ALGORITHMS
from graphclust.analysis import Analysis
from graphclust.edit.adding import with_added
from graphclust.edit.importing import IMPORTED
from graphclust.edit.merging import merged
from graphclust.edit.renaming import with_inherited_names
from graphclust.model.combining import rows_of
from graphclust.model.errors import InputError
from graphclust.pipeline import Pipeline
from graphclust.settings import RunSettings, check_options, options_of, refuse_inapplicable


def repeated(analysis: Analysis, algorithm: str | None, changes: Mapping[str, Any]) -> Analysis:
    """Clusters that come out the same keep the names that a user or a namer gave. No namer is asked."""
    if algorithm is None and analysis.algorithm == IMPORTED:
        raise InputError(
            "This run was imported, so there is no algorithm to repeat; name one to cluster its documents."
        )
    is_changed = algorithm is not None or changes
    again = _afresh(analysis, algorithm or analysis.algorithm, changes) if is_changed else _with_steps(analysis)
    return replace(again, hierarchy=with_inherited_names(again.hierarchy, analysis.hierarchy))


def _with_steps(analysis: Analysis) -> Analysis:
    first = analysis.first_cache
    scoring = analysis.scores.representation.settings if first is analysis.cache else None
    again = Pipeline(first).run(RunSettings.of(analysis.algorithm, analysis.options, first.documents), scoring)
    for step in analysis.steps:
        if "add" in step:
            start = len(again.documents)
            again = with_added(again, rows_of(analysis.documents, range(start, start + step["add"])))
        elif "merge" in step:
            again = merged(again, step["merge"], step["name"])
        else:
            again = again.at_level(step["level"])
    return again


def _afresh(analysis: Analysis, algorithm: str, changes: Mapping[str, Any]) -> Analysis:
    check_options(changes, options_of(ALGORITHMS.named(algorithm)), f"Repeating with {algorithm}", reads=False)
    refuse_inapplicable(changes, analysis.documents, analysis.options)
    settings = RunSettings.of(algorithm, {**analysis.options, **changes}, analysis.documents)
    return Pipeline(analysis.cache.fork()).run(settings)
