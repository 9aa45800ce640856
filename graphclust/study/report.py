"""What goes into a study's report, and in which order."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphclust.charts import study_page as page
from graphclust.measures import MEASURES
from graphclust.study.verdict import RANKING_MEASURE, evidence

if TYPE_CHECKING:
    import pandas

    from graphclust.study.result import Study

_SUBSETS = {"real": "Real clusterings", "all": "All runs"}
_SCOPES = {"within": "within each graph", "pooled": "pooled over all graphs"}


def report_of(study: "Study") -> str:
    graphs = study.runs["score_graph_id"].nunique()
    about = (
        f"Validity study {study.study_id} of {study.collection}. Documents: {study.document_count:,}. "
        f"Runs: {len(study.runs):,}. Scoring graphs: {graphs:,}."
    )
    return page.page(f"Validity study of {study.collection}", about, study.verdict, list(_parts(study)))


def correlation_table(rows: "pandas.DataFrame") -> tuple[list[str], list[list[object]]]:
    def with_interval(row: dict[str, float], name: str) -> str | None:
        value, low, high = row[name], row[f"{name}_low"], row[f"{name}_high"]
        return None if value != value else f"{value:.2f}" + (f" ({low:.2f} to {high:.2f})" if low == low else "")

    return ["measure", "better", "Spearman", "Kendall", "Pearson", "F lost"], [
        [
            row["measure"],
            row["better"],
            *(with_interval(row, name) for name in ("spearman", "kendall", "pearson")),
            row["f_lost"],
        ]
        for row in rows.to_dict("records")
    ]


def _parts(study: "Study") -> Iterator[str]:
    measures = study.measures if study.has_classes else [RANKING_MEASURE]
    densities = [name for name in measures if name.startswith("expected_density")]
    if study.has_classes:
        yield page.heading("F against expected density")
        yield page.note(
            "Each dot is a run. The dashed ideal line joins the extremes of the whole study and is not a fit. "
            "The camera above a figure saves it as SVG."
        )
        yield from (_figure(study, name) for name in densities)
        yield from _correlations(study)
    if len(study.ranking):
        yield page.heading("The best real clusterings")
        yield page.frame(study.best_runs())
        yield page.heading("The algorithms compared")
        yield page.note("Means over each algorithm's runs. Lower is better for coupling, ssw and davies_bouldin.")
        yield page.frame(study.algorithms.dropna(axis="columns", how="all"))
    yield page.heading("F against the other measures" if study.has_classes else "Clarity by the number of clusters")
    yield from (_figure(study, name) for name in measures if name not in densities and name in study.measures)
    yield page.heading("The grid")
    rows = [
        [algorithm, option, ", ".join(f"{value:g}" if type(value) is float else str(value) for value in values)]
        for algorithm, axes in study.grid["algorithms"].items()
        for option, values in axes.items()
    ]
    yield page.table(["algorithm", "option", "values"], rows)


def _figure(study: "Study", name: str) -> str:
    summary = MEASURES[name].summary.replace("`", "") if name in MEASURES else ""
    return page.figure(study.figure(name), name, f"{summary} {study.directions[name].capitalize()} is better.")


def _correlations(study: "Study") -> Iterator[str]:
    yield page.heading("How each measure follows F")
    yield page.note(
        "Correlations have 95% intervals, and should be negative where lower is better. F lost is the best F less that "
        "of the run which the measure picks. Values from different graphs do not compare, so the means within each "
        "graph are the fairer test."
    )
    leading = set(evidence(study)[1].index)
    groups = sorted(
        study.correlations.groupby(["subset", "scope"]), key=lambda group: leading.isdisjoint(group[1].index)
    )
    for (subset, scope), rows in groups:
        if rows["agreement"].notna().any():
            title = f"{_SUBSETS.get(subset, subset)}, {_SCOPES[scope]}"
            chance = page.note(f"A blind pick loses {rows['f_lost_by_chance'].max():.3f}.")
            yield page.folded(title, page.table(*correlation_table(rows)) + chance, not leading.isdisjoint(rows.index))
