"""A small graph, drawn with its edges."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from graphclust.charts.style import figure, lines_trace, tint
from graphclust.charts.text import plain

_SHADES = ((0.0, 0.6, 0.16, 0.6), (0.6, 0.9, 0.36, 0.9), (0.9, 1.0, 0.7, 1.5))  # shares by weight, opacity, width


def network_figure(points: pd.DataFrame, edges: tuple[np.ndarray, np.ndarray, np.ndarray], color: str) -> go.Figure:
    """`points` has x, y and text, and `edges` is (source, target, weight) by position. Heavier edges are darker."""
    source, target, weight = edges
    x, y, by_weight = points["x"].to_numpy(), points["y"].to_numpy(), np.argsort(weight, kind="stable")
    traces = []
    for start, stop, opacity, width in _SHADES:
        part = by_weight[int(start * len(weight)) : int(stop * len(weight))]
        ends = np.column_stack([x, y])[np.column_stack([source[part], target[part]])]
        traces.append(lines_trace(ends, tint(color, opacity if len(weight) > 30 else 0.7), width))
    degrees = np.bincount(np.append(source, target), np.tile(weight, 2), len(points))
    nodes = go.Scatter(
        x=x,
        y=y,
        mode="markers",
        customdata=points.index.to_numpy(),
        hovertext=[plain(text, 60) for text in points["text"]],
        hoverinfo="text",
        marker={"color": color, "opacity": 1, "size": 4 + 9 * degrees / (degrees.max() or 1), "line": {"width": 0}},
    )
    hidden = {"visible": False}
    return figure([*traces, nodes], 300, xaxis=hidden, yaxis=hidden, dragmode="pan", hovermode="closest")
