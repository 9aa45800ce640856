"""A clustering's scores, each computed when it is first asked for."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from graphclust.corpus import Corpus
from graphclust.measures import MEASURES, Measure
from graphclust.measures.points import Points
from graphclust.measures.sharing import TOO_COSTLY, sharing
from graphclust.model.clustering import Clustering
from graphclust.model.errors import InputError, UndefinedMeasure
from graphclust.model.score import Score


class Scores(Mapping[str, float | None]):
    """Measure name -> value, or None where it is undefined; `reason` says why.

    It lists the measures that every run gets. A costlier one is computed, and listed, once it is asked for.
    """

    def __init__(self, corpus: Corpus, clustering: Clustering, known: Mapping[str, Score] | None = None):
        self.corpus, self._clustering = corpus, clustering
        self._known = dict(known or {})
        self._shared: dict[Any, Any] = {}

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

    def reason(self, name: str) -> str | None:
        return self.detail(name).reason

    def per_cluster(self, name: str) -> np.ndarray | None:
        """A value for each cluster, by its number; None if the measure has none, or is undefined."""
        return self.detail(name).per_cluster

    def per_document(self, name: str) -> np.ndarray:
        """A value for each input row. These are computed on each call, and never stored."""
        measure = self._usable(name)
        return measure.function(self._evidence(measure), self._clustering, per="document")

    def detail(self, name: str) -> Score:
        if name not in self._known:
            if self._lack(MEASURES[name]):
                raise KeyError(name)
            self._known[name] = self._compute(MEASURES[name], thrifty=not MEASURES[name].on_request)
        return self._known[name]

    def details(self) -> dict[str, Score]:
        found = {name: self.detail(name) for name in self}
        self._shared.clear()
        return found

    def request(self, names: Iterable[str]) -> dict[str, Score]:
        """These measures, whatever they cost. "dunn" stands for all 18 indices."""
        asked = {each: self._usable(each) for name in names for each in measure_family(name)}
        for name, measure in asked.items():
            if name not in self._known or self._known[name].reason == TOO_COSTLY:
                self._known[name] = self._compute(measure, thrifty=False)
        self._shared.clear()
        return {name: self._known[name] for name in asked}

    def _lack(self, measure: Measure) -> str | None:
        """What the measure needs and the collection does not have."""
        if measure.needs == "classes" and self.corpus.classes is None:
            return "reference classes"
        return "vectors" if measure.needs == "vectors" and not self.corpus.has_text else None

    def _usable(self, name: str) -> Measure:
        measure = MEASURES.named(name)
        if lacking := self._lack(measure):
            raise InputError(f"The measure {name} needs {lacking}, and this collection has none.")
        return measure

    def _compute(self, measure: Measure, thrifty: bool) -> Score:
        try:
            evidence = self._evidence(measure)
            with sharing(self._shared, thrifty):
                value = measure.function(evidence, self._clustering)
                return Score(value, None, measure.per_cluster and measure.per_cluster(evidence, self._clustering))
        except UndefinedMeasure as why:
            return Score(None, str(why))

    def _evidence(self, measure: Measure) -> Any:
        corpus = self.corpus
        if measure.needs == "classes":
            return corpus.classes
        if measure.needs == "corpus":
            return corpus
        if measure.needs == "graph" or not corpus.has_text:
            return corpus.graph()
        return corpus.once(lambda: Points.of(corpus.items, corpus.unit_vectors), "points", corpus.for_cosines.settings)


def measure_family(name: str) -> list[str]:
    """The measure of this name; for "dunn", all 18."""
    return [each for each in MEASURES if each.startswith("dunn_")] if name == "dunn" else [name]
