"""A study's figures, from a table with a row for each run."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import plotly.graph_objects as go

from graphclust.charts import style
from graphclust.charts.text import plain

if TYPE_CHECKING:
    import pandas

_PANELS_ACROSS, _PANEL_HEIGHT = 3, 330


def ideal_line(runs: "pandas.DataFrame", measure: str, better: str) -> tuple[list[float], list[float]]:
    """From (worst value, least F) to (best value, greatest F), over all of a study's runs."""
    ends = [float(runs[measure].min()), float(runs[measure].max())]
    return ends[:: 1 if better == "higher" else -1], [float(runs["f_measure"].min()), float(runs["f_measure"].max())]


def against_f(runs: "pandas.DataFrame", measure: str, better: str, algorithms: Sequence[str]) -> go.Figure:
    x, y = ideal_line(runs, measure, better)
    line = {"color": style.GREY, "dash": "dash", "width": 1.5}
    ideal = {"x": x, "y": y, "mode": "lines", "name": "ideal line", "line": line, "hoverinfo": "skip"}
    return _panels(runs, measure, "f_measure", algorithms, [ideal])


def against_cluster_count(runs: "pandas.DataFrame", measure: str, algorithms: Sequence[str]) -> go.Figure:
    return _panels(runs, "cluster_count", measure, algorithms, [])


def _panels(
    runs: "pandas.DataFrame", x: str, y: str, algorithms: Sequence[str], lines: list[dict[str, Any]]
) -> go.Figure:
    across, colors = min(len(algorithms), _PANELS_ACROSS), sorted(set(runs["algorithm"]))
    down = -(-len(algorithms) // across)
    titles = {"f_measure": "F-measure", "cluster_count": "clusters"}
    traces, layout, headings = [], {}, []
    for place, algorithm in enumerate(algorithms):
        number = str(place + 1) if place else ""
        axes = {"xaxis": f"x{number}", "yaxis": f"y{number}"}
        # Runs in equivalent encodings coincide, and one dot stands for them.
        shown = runs[runs["algorithm"] == algorithm].dropna(subset=[x, y]).drop_duplicates([x, y])
        dots = {
            "x": shown[x].tolist(),
            "y": shown[y].tolist(),
            "customdata": shown["run_id"].tolist(),
            "text": [_told(run) for run in shown[["weighting", "vocabulary", "settings", "cluster_count"]].values],
            "hovertemplate": "run %{customdata}<br>%{text}<br>%{x:.3f}, %{y:.3f}<extra></extra>",
            "mode": "markers",
            "name": plain(algorithm),
            "marker": {"color": style.cluster_color(colors.index(algorithm)), "size": 6, "opacity": 0.6},
        }
        traces += [{"type": "scatter", **trace, **axes} for trace in (dots, *lines)]
        x_title, y_title = (titles.get(name, name.replace("_", " ")) for name in (x, y))
        layout[f"xaxis{number}"] = style.axis(title={"text": x_title, "standoff": 6}, matches="x" if place else None)
        layout[f"yaxis{number}"] = style.axis(title="" if place % across else y_title, matches="y" if place else None)
        top = {"xref": f"x{number} domain", "yref": f"y{number} domain", "x": 0.5, "y": 1, "yanchor": "bottom"}
        headings.append({"text": f"<b>{plain(algorithm)}</b>", "showarrow": False, **top})
    grid = {"rows": down, "columns": across, "pattern": "independent", "xgap": 0.14, "ygap": 0.3}
    margin = {"l": 56, "r": 12, "t": 44, "b": 48}
    return style.figure(traces, down * _PANEL_HEIGHT, grid=grid, annotations=headings, margin=margin, **layout)


def _told(run: Sequence[Any]) -> str:
    weighting, vocabulary, settings, clusters = run
    encoding = f"{weighting}, {vocabulary:g}% of the terms, " if isinstance(weighting, str) else ""
    return plain(f"{encoding}{clusters} clusters {settings}", 100)
