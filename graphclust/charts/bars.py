"""Charts of small tables: a cluster over a column, and the answer to a query."""

import pandas as pd
import plotly.graph_objects as go

from graphclust.charts.style import GREY, PALETTE, axis, figure, tint
from graphclust.charts.text import plain
from graphclust.model.errors import InputError, brief

CHART_KINDS = ("bar", "line", "scatter")
_MAX_SPREAD_BARS = 8
_MAX_BARS, _MAX_POINTS = 60, 5000


def crosstab_figure(spread: pd.DataFrame, is_ordered: bool, color: str) -> go.Figure:
    """The cluster's share of each value as bars, and that of all documents as marks."""
    if not is_ordered:
        spread = spread.sort_values(["documents", "overall"], ascending=False, kind="stable")[:_MAX_SPREAD_BARS]
    along, up = ("x", "y") if is_ordered else ("y", "x")
    places, names = list(range(len(spread))), [plain(value, 24) for value in spread["value"]]
    bars = go.Bar(
        {along: places, up: spread["share"]},
        name="This cluster",
        orientation="v" if is_ordered else "h",
        marker={"color": color, "cornerradius": 3},
        hovertext=[f"{plain(row.value, 70)}: {row.documents:,} ({row.share:.0%})" for row in spread.itertuples()],
        hoverinfo="text",
    )
    marks = go.Scatter(
        {along: places, up: spread["overall"]},
        name="All documents",
        mode="lines+markers" if is_ordered else "markers",
        marker={"color": GREY, "size": 6 if is_ordered else 8},
        hovertemplate=f"%{{{up}:.0%}} of all documents<extra></extra>",
    )
    step = len(places) // 7 + 1 if is_ordered else 1
    values = axis(tickvals=places[::step], ticktext=names[::step], showgrid=False, ticklabeloverflow="allow")
    axes = {f"{along}axis": values if is_ordered else values | {"autorange": "reversed"}}
    axes[f"{up}axis"] = axis(tickformat=".0%", rangemode="tozero")
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
    return figure([bars, marks], 260, showlegend=True, legend=legend, dragmode=False, **axes)


def table_chart(table: pd.DataFrame, x: str, y: str, kind: str = "bar") -> go.Figure:
    """One column against another, as bar, line or scatter: the first 60 rows as bars, or 5,000 as points."""
    if kind not in CHART_KINDS or not {x, y} <= set(table.columns):
        raise InputError(f"A chart needs two of the table's columns and a kind from {brief(CHART_KINDS)}.")
    table = table[: _MAX_BARS if kind == "bar" else _MAX_POINTS]
    across, up = (_drawable(table[name]) for name in (x, y))
    below = axis(title={"text": plain(x)}, showgrid=kind != "bar")
    if kind == "bar":
        # Bars stand at positions, or rows with equal names would be piled into one.
        names = [plain(value, 28) for value in table[x]]
        below |= {"tickvals": list(range(len(table))), "ticktext": names, "ticklabeloverflow": "allow"}
        hover = {"hovertext": names, "hoverinfo": "y+text"}
        trace = go.Bar(y=up, marker={"color": PALETTE[0], "cornerradius": 3}, **hover)
    else:
        mode = "markers" if kind == "scatter" else "lines+markers"
        trace = go.Scatter(x=across, y=up, mode=mode, marker={"color": tint(PALETTE[0], 0.8), "size": 7})
    return figure([trace], 380, xaxis=below, yaxis=axis(title={"text": plain(y)}))


def _drawable(column: pd.Series) -> pd.Series:
    return column if column.dtype.kind in "iufM" else column.map(lambda value: plain(value, 40))
