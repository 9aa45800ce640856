"""What clustering a collection gives, and what can be done with it."""

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

import pyarrow as pa

from graphclust.analysis import Analysis
from graphclust.edit.adding import with_added
from graphclust.edit.asking import Asking, NamingReport, NamingWarning
from graphclust.edit.assigning import Assignment, assign, read_new
from graphclust.edit.merging import merged
from graphclust.edit.name_tables import names_from
from graphclust.edit.renaming import new_name, with_names
from graphclust.edit.repeating import repeated
from graphclust.export.formats import export_bytes, export_file
from graphclust.export.memberships import membership_table
from graphclust.findings import notes_on_texts
from graphclust.model.clustering import Cluster
from graphclust.model.names import Name, Place
from graphclust.model.outline import Outline
from graphclust.naming.namer import Namer, check_namer
from graphclust.pipeline import Pipeline
from graphclust.readers import Source
from graphclust.text.features import Features

if TYPE_CHECKING:
    import pandas

    from graphclust.explore.explorer import Explorer


@dataclass(frozen=True, eq=False, repr=False)
class Result(Analysis):
    """Only its names can change. Any other step gives a new result, which for a stored run is a stored run."""

    origin: "Result | None" = field(default=None, kw_only=True)  # the result that this is another level of

    @staticmethod
    def of(analysis: Analysis) -> "Result":
        return Result(**analysis.parts())

    def at_level(self, level: int) -> "Result":
        """The same result at another of its nested levels. Its names and steps are kept as this one's are."""
        if level == self.level:
            return self
        return Result(**super().at_level(level).parts(), origin=self if self.origin is None else self.origin)

    @property
    def themes(self) -> "Result":
        """The overview: this result at the level of its themes."""
        return self.at_level(self.hierarchy.themes)

    @property
    def topics(self) -> "Result":
        """This result at the level of its topics, which nest in the themes."""
        return self.at_level(self.hierarchy.topics)

    def tree(self) -> Outline:
        """The themes and their topics. It prints as an outline, and shows as one in a notebook."""
        return Outline.of(self.hierarchy)

    def assign(self, source: Source, **reading: Any) -> Assignment:
        """Which cluster each new document would join."""
        return assign(self, read_new(self, source, reading))

    def add(self, source: Source, **reading: Any) -> Self:
        """With these documents assigned to the clusters, which keep their numbers and names."""
        return self._child(with_added(self._current(), read_new(self, source, reading)))

    def merge(self, clusters: Iterable[int | Cluster], name: str | None = None) -> Self:
        """With these clusters as one. All are numbered by size again."""
        return self._child(merged(self._current(), clusters, name))

    def rename(
        self,
        cluster: int | Cluster | Source,
        name: str | None = None,
        *,
        level: int | None = None,
        encoding: str | None = None,
    ) -> Self:
        """Give a cluster a name, in this very object. Results that are made from it later inherit the name.

        For many, give only {cluster: name}, or a file or frame with the columns cluster, name and, if you like, level.
        """
        now, run_id = self._current().hierarchy, getattr(self if self.origin is None else self.origin, "run_id", None)
        self._give(
            names_from(now, cluster, level, run_id, encoding) if name is None else new_name(now, cluster, name, level)
        )
        return self

    def name_with(self, namer: Namer, *, again: bool = False) -> NamingReport:
        """Have a function or a `ChatNamer` name the themes and topics, in this very object.

        A user's names stay, and so do those that the same model gave before, unless it is asked `again`.
        Where no usable answer comes, the name stays too, with a `NamingWarning`.
        """
        check_namer(namer)
        asking = Asking(self._current(), namer, again)
        try:
            asking.run()
        finally:
            if asking.names:
                self._give(asking.names)
        if asking.report.failed:
            warnings.warn(str(asking.report), NamingWarning, stacklevel=2)
        return asking.report

    def repeat(self, algorithm: str | None = None, **changes: Any) -> Self:
        """Make this again from its documents, options and steps.

        With another algorithm or options, all of its documents are clustered afresh, and its steps are dropped.
        """
        return self._child(repeated(self._current(), algorithm, changes))

    def score(self, *measures: str) -> dict[str, float | None]:
        """The named measures, however costly. A stored run keeps them."""
        return {name: score.value for name, score in self.scores.request(measures).items()}

    def features(self) -> Features:
        """The counts and vectors that the documents were compared by. A stored run reads them from its database."""
        return Pipeline(self.cache).features(self.settings)

    def notes(self) -> list[str]:
        """In sentences: what was set aside from the texts, and whether the clusters follow their languages."""
        return notes_on_texts(self)

    def explore(self) -> "Explorer[Result]":
        """Tables and figures of the map, the clusters and the documents."""
        from graphclust.explore.explorer import Explorer  # pandas and Plotly are slow to import.

        return Explorer(self._current())

    def export(self, path: str | os.PathLike[str]) -> Path:
        """Write the clusters, the texts and the documents' own columns, in the format that the ending names."""
        return export_file(self, path)

    def to_bytes(self, format: str = "csv") -> bytes:
        """What `export` writes: csv, tsv, xlsx, parquet, json, jsonl, graphml, gexf or html."""
        return export_bytes(self, format)

    def to_arrow(self) -> pa.Table:
        """A row for each membership, and one with cluster -1 for each unassigned document, in input order."""
        return membership_table(self.hierarchy)

    def to_pandas(self) -> "pandas.DataFrame":
        return self.to_arrow().to_pandas()

    def _current(self) -> Self:
        """This result as it stands now."""
        if self.origin is None:
            return self
        return replace(self, hierarchy=self.origin._current().hierarchy.choose(self.level))

    def _give(self, given: Mapping[Place, Name]) -> None:
        if self.origin is not None:
            self.origin._give(given)
        object.__setattr__(self, "hierarchy", with_names(self.hierarchy, given))

    def _child(self, analysis: Analysis) -> Self:
        return type(self)(**analysis.parts()) if self.origin is None else cast(Self, self.origin._child(analysis))
