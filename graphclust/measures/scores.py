"""A clustering's scores, each computed when it is first asked for."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from graphclust.measures import MEASURES, Measure
from graphclust.measures.context import TOO_COSTLY, ScoringContext
from graphclust.measures.representation import Representation
from graphclust.model.clustering import Clustering
from graphclust.model.errors import InputError, UndefinedMeasure
from graphclust.model.graph import Graph
from graphclust.model.score import Score


class Scores(Mapping[str, float | None]):
    """Measure name -> value, or None where it is undefined; `reason` says why.

    It lists the measures that every run gets. A costlier one is computed, and listed, once it is asked for.
    """

    def __init__(self, representation: Representation, clustering: Clustering, known: Mapping[str, Score] = {}):
        self.representation = representation
        self._context = ScoringContext(clustering, has_budget=True)
        self._known = dict(known)

    def __getitem__(self, name: str) -> float | None:
        return self.detail(name).value

    def __contains__(self, name: object) -> bool:
        return name in list(self)

    def __iter__(self) -> Iterator[str]:
        usual = {name for name, measure in MEASURES.items() if not measure.on_request and not self._lack(measure)}
        return iter(sorted(usual | self._known.keys()))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))

    def graph(self) -> Graph:
        """The scoring graph. It is built, or read from the run's database, when it is first needed."""
        return self.representation.graph()

    def reason(self, name: str) -> str | None:
        return self.detail(name).reason

    def per_cluster(self, name: str) -> np.ndarray | None:
        """A value for each cluster, by its number; None if the measure has none, or is undefined."""
        return self.detail(name).per_cluster

    def per_document(self, name: str) -> np.ndarray:
        """A value for each input row. These are computed on each call, and never stored."""
        measure = self._usable(name)
        return measure.of(self._data_for(measure), self._context.clustering, per="document")

    def detail(self, name: str) -> Score:
        if name not in self._known:
            if self._lack(measure := MEASURES[name]):
                raise KeyError(name)
            context = replace(self._context, has_budget=False) if measure.on_request else self._context
            self._known[name] = self._compute(measure, context)
        return self._known[name]

    def details(self) -> dict[str, Score]:
        """Every listed score. What they were computed from is let go."""
        found = {name: self.detail(name) for name in self}
        self.representation, self._context = replace(self.representation), replace(self._context, memo={})
        return found

    def request(self, names: Iterable[str]) -> dict[str, Score]:
        """These measures, whatever they cost. "dunn" stands for all 18 indices."""
        asked = {each: self._usable(each) for name in names for each in measure_family(name)}
        context = ScoringContext(self._context.clustering)
        for name, measure in asked.items():
            if name not in self._known or self._known[name].reason == TOO_COSTLY:
                self._known[name] = self._compute(measure, context)
        return {name: self._known[name] for name in asked}

    def _lack(self, measure: Measure) -> str | None:
        """What the measure needs and the collection does not have."""
        documents = self.representation.documents
        if measure.needs == "classes" and documents.reference is None:
            return "reference classes"
        return "vectors" if measure.needs == "vectors" and not documents.has_text else None

    def _usable(self, name: str) -> Measure:
        measure = MEASURES.named(name)
        if lacking := self._lack(measure):
            raise InputError(f"The measure {name} needs {lacking}, and this collection has none.")
        return measure

    def _compute(self, measure: Measure, context: ScoringContext) -> Score:
        try:
            data = self._data_for(measure)
            value = float(measure.function(data, context))
            return Score(value, None, measure.per_cluster and measure.per_cluster(data, context))
        except UndefinedMeasure as why:
            return Score(None, str(why))

    def _data_for(self, measure: Measure) -> Any:
        collection = self.representation
        if measure.needs == "classes":
            return collection.documents.reference
        if measure.needs == "corpus":
            return collection
        return (
            collection.graph() if measure.needs == "graph" or not collection.documents.has_text else collection.points
        )


def measure_family(name: str) -> list[str]:
    """The measure of this name; for "dunn", all 18."""
    return [each for each in MEASURES if each.startswith("dunn_")] if name == "dunn" else [name]
