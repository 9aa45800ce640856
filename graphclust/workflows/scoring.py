"""A clustering's scores, each computed when it is first asked for."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from graphclust.core.clustering import Clustering
from graphclust.core.errors import UndefinedMeasure
from graphclust.core.score import Score
from graphclust.corpus import Corpus
from graphclust.measures import MEASURES, Measure


class Scores(Mapping[str, float | None]):
    """Measure name -> value, or None where it is undefined; `reason` says why.

    It lists the measures that every run gets. A costlier one is computed, and listed, once it is asked for.
    """

    def __init__(self, corpus: Corpus, clustering: Clustering, known: Mapping[str, Score] | None = None):
        self.corpus, self._clustering = corpus, clustering
        self._known = dict(known or {})

    def __getitem__(self, name: str) -> float | None:
        return self.detail(name).value

    def __contains__(self, name: object) -> bool:
        return name in list(self)

    def __iter__(self) -> Iterator[str]:
        usual = {name for name, measure in MEASURES.items() if self._applies(measure) and not measure.on_request}
        return iter(sorted(usual | self._known.keys()))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))

    def reason(self, name: str) -> str | None:
        return self.detail(name).reason

    def per_cluster(self, name: str) -> np.ndarray | None:
        return self.detail(name).per_cluster

    def detail(self, name: str) -> Score:
        if name not in self._known:
            if not self._applies(MEASURES[name]):
                raise KeyError(name)
            self._known[name] = self._compute(MEASURES[name])
        return self._known[name]

    def details(self) -> dict[str, Score]:
        return {name: self.detail(name) for name in self}

    def _applies(self, measure: Measure) -> bool:
        return measure.needs != "classes" or self.corpus.classes is not None

    def _compute(self, measure: Measure) -> Score:
        try:
            evidence = self._evidence(measure)
            value = float(measure.function(evidence, self._clustering))
        except UndefinedMeasure as why:
            return Score(None, str(why))
        return Score(value, None, measure.per_cluster(evidence, self._clustering) if measure.per_cluster else None)

    def _evidence(self, measure: Measure) -> Any:
        match measure.needs:
            case "graph":
                return self.corpus.graph()
            case "vectors":
                return self.corpus.unit_vectors
            case "classes":
                return self.corpus.classes
        return self.corpus
