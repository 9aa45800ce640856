"""A stored study: its tables, its verdict and its figures. All of them come from the SQL views."""

import json
import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphclust.export.destination import check_destination, write_whole
from graphclust.model.errors import InputError, brief
from graphclust.store import queries, studies
from graphclust.store.connection import Store
from graphclust.study.verdict import RANKING_MEASURE, verdict_of

if TYPE_CHECKING:
    import pandas
    import plotly.graph_objects

FIGURE_FORMATS = ("pdf", "svg", "png")
_FIRST_MEASURES = ("expected_density_complete", "expected_density", RANKING_MEASURE)


@dataclass(frozen=True, eq=False)
class Study:
    store: Store = field(repr=False)
    study_id: int
    collection: str
    document_count: int
    point_count: int  # in the grid; fewer are stored if it was interrupted
    grid: dict[str, Any] = field(repr=False)  # in the form that `grid=` takes
    directions: dict[str, str] = field(repr=False)  # internal measure -> "higher" or "lower", whichever is better
    refused: dict[str, int] = field(repr=False)  # why an algorithm refused points -> how many

    @cached_property
    def runs(self) -> "pandas.DataFrame":
        """A row for each point: its run_id, algorithm, weighting, vocabulary, options and every score."""
        return self._view("study_scores", "run_id")

    @cached_property
    def correlations(self) -> "pandas.DataFrame":
        """A row for each subset of the runs, scope and measure, the most trustworthy measure first."""
        return self._view("study_correlations", "subset, scope, agreement DESC, f_lost, measure")

    @cached_property
    def algorithms(self) -> "pandas.DataFrame":
        """The algorithms against the means of cohesion, coupling, silhouette, SSB, SSW and Davies-Bouldin."""
        return self._view("study_algorithms", "algorithm")

    @cached_property
    def ranking(self) -> "pandas.DataFrame":
        """The real clusterings, the best first: by F or, without classes, by clarity."""
        by = "f_measure" if self.has_classes else RANKING_MEASURE
        real = self.runs[~self.runs["uses_labels"]].sort_values([by, "run_id"], ascending=[False, True])
        columns = ["run_id", "algorithm", "weighting", "vocabulary", "settings", "cluster_count", by, RANKING_MEASURE]
        return real[[*dict.fromkeys(columns), "coverage"]].reset_index(drop=True)

    @cached_property
    def verdict(self) -> list[str]:
        """What the study found, in plain sentences. The first is the answer."""
        return verdict_of(self)

    @property
    def has_classes(self) -> bool:
        return bool(self.runs["f_measure"].notna().any())

    @property
    def run_ids(self) -> list[int]:
        return self.runs["run_id"].tolist()

    @property
    def measures(self) -> list[str]:
        """The internal measures that have values, expected density first."""
        names = dict.fromkeys([*_FIRST_MEASURES, *self.directions])
        return [name for name in names if self.runs[name].notna().any()]

    def best_runs(self, count: int = 10) -> "pandas.DataFrame":
        """The top of the ranking, without the runs that repeat one above in an equivalent encoding."""
        return self.ranking.drop_duplicates(self.ranking.columns.drop(["run_id", "weighting"]).tolist()).head(count)

    def figure(self, measure: str | None = None, algorithm: str | None = None) -> "plotly.graph_objects.Figure":
        """F against a measure, with the ideal line, in a panel for each algorithm. `customdata` holds run ids.

        Without classes, it is the measure against the number of clusters.
        """
        from graphclust.charts.study import against_cluster_count, against_f

        measure = measure or (self.measures[0] if self.has_classes else RANKING_MEASURE)
        present = sorted(set(self.runs["algorithm"]))
        for noun, name, known in (("measure", measure, self.measures), ("algorithm", algorithm, present)):
            if name is not None and name not in known:
                raise InputError(f"Study {self.study_id} has no {noun} {brief(name)}; it has {', '.join(known)}.")
        shown = [algorithm] if algorithm else present
        if not self.has_classes:
            return against_cluster_count(self.runs, measure, shown)
        return against_f(self.runs, measure, self.directions[measure], shown)

    def to_html(self) -> str:
        """The report, as one page that needs no network."""
        from graphclust.study.report import report_of  # Plotly is slow to import.

        return report_of(self)

    def save_report(self, path: str | os.PathLike[str]) -> Path:
        path = Path(path).expanduser()
        check_destination(path, ("html", "htm"), (), self.store)
        write_whole(path, self.to_html().encode())
        return path

    def save_figures(self, folder: str | os.PathLike[str], format: str = "pdf") -> list[Path]:
        """A file for each measure and algorithm, the width of a journal's column."""
        from graphclust.charts.study_print import printed

        folder = Path(folder).expanduser()
        check_figures(folder, format)
        folder.mkdir(exist_ok=True)
        pairs = [(measure, name) for measure in self.measures for name in sorted(set(self.runs["algorithm"]))]
        paths = [folder / f"{measure}-{name}.{format}" for measure, name in pairs]
        for path, pair in zip(paths, pairs, strict=True):
            check_destination(path, FIGURE_FORMATS, (), self.store)
            write_whole(path, printed(self.figure(*pair), format))
        return paths

    def _view(self, view: str, order: str) -> "pandas.DataFrame":
        query = f"SELECT * EXCLUDE (study_id) FROM {view} WHERE study_id = {self.study_id} ORDER BY {order}"
        return queries.ask(self.store, query, None, lambda relation: relation.df())


def check_figures(folder: Path, format: str) -> None:
    if format not in FIGURE_FORMATS:
        raise InputError(f"Figures are saved as {', '.join(FIGURE_FORMATS)}, not {brief(format)}.")
    if not (folder if folder.exists() else folder.parent).is_dir():
        raise InputError(f"The figures need a folder, and {folder} cannot be one.")


def load_study(store: Store, study_id: int | None) -> Study:
    with store.reading() as connection:
        about = studies.load(connection, study_id)
    if about is None:
        raise InputError(f"There is no study {'' if study_id is None else f'{study_id} '}in {store.path.name}.")
    return Study(store, **about | {name: json.loads(about[name]) for name in ("grid", "directions", "refused")})
