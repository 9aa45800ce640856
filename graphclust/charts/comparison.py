"""Two clusterings as a flow or a matrix, from a table of source, target, their names and documents."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from graphclust.charts.style import PALETTE, axis, cluster_color, figure, tint
from graphclust.charts.text import plain

_REST = -2
_LONGEST_NAME = 34


def _counts(pairs: pd.DataFrame, most: int) -> tuple[pd.DataFrame, list[str], list[str]]:
    """Sources by targets, and the names of both. Targets follow their main source, so that few bands cross."""
    names = {}
    for side in ("source", "target"):
        largest = pairs.groupby(side)["documents"].sum().sort_values(ascending=False, kind="stable").index
        names[side] = dict(zip(pairs[side], pairs[f"{side}_name"], strict=True))
        if len(largest) > most + 1:
            names[side][_REST] = f"{len(largest) - most:,} others"
            pairs = pairs.assign(**{side: pairs[side].where(pairs[side].isin(largest[:most]), _REST)})
    counts = pairs.pivot_table("documents", "source", "target", "sum", fill_value=0)
    counts = counts.iloc[np.argsort(counts.index < 0, kind="stable")]
    values = counts.to_numpy()
    counts = counts.iloc[:, np.lexsort((-values.max(axis=0), values.argmax(axis=0), counts.columns < 0))]
    return counts, [names["source"][c] for c in counts.index], [names["target"][c] for c in counts.columns]


def _middles(sizes: np.ndarray, gap: float) -> np.ndarray:
    heights = sizes / sizes.sum() * (1 - gap * (len(sizes) - 1))
    return np.cumsum(heights + gap) - gap - heights / 2


def flow_figure(pairs: pd.DataFrame, most: int) -> go.Figure:
    counts, sources, targets = _counts(pairs, most)
    values, tallest = counts.to_numpy(), max(counts.shape)
    source, target = np.nonzero(values)
    colors = [cluster_color(cluster) for cluster in counts.index]
    height, pad = max(400, 30 * tallest), 15
    spare = pad / height * (tallest - 1)  # Both sides are drawn to one scale, so they leave the same room for gaps.
    middles = [_middles(sizes, spare / max(len(sizes) - 1, 1)) for sizes in (values.sum(axis=1), values.sum(axis=0))]
    nodes = {
        "label": [plain(name, _LONGEST_NAME) for name in (*sources, *targets)],
        "color": colors + [colors[main] for main in values.argmax(axis=0)],
        "x": [0.001] * len(sources) + [0.999] * len(targets),
        "y": np.concatenate(middles),
        "pad": pad,
        "thickness": 14,
        "line": {"width": 0},
    }
    # The thinnest bands are still drawn a pixel wide, so they are paler instead.
    opacities = np.clip(values[source, target] / values.sum() * height * 0.2, 0.04, 0.35).round(2)
    links = {
        "source": source,
        "target": len(sources) + target,
        "value": values[source, target],
        "color": list(map(tint, [colors[place] for place in source], opacities.tolist())),
    }
    font = {"size": 13, "shadow": "none"}
    flow = go.Sankey(node=nodes, link=links, arrangement="fixed", valueformat=",d", textfont=font)
    return figure([flow], height + 20, margin={"l": 12, "r": 12, "t": 10, "b": 10})


def matrix_figure(pairs: pd.DataFrame, most: int) -> go.Figure:
    """A cell is as dark as its share of its row."""
    counts, sources, targets = _counts(pairs, most)
    values = counts.to_numpy()
    cells = go.Heatmap(
        z=values / values.sum(axis=1, keepdims=True),
        hovertext=[[f"{plain(source, 60)} → {plain(target, 60)}" for target in targets] for source in sources],
        hovertemplate="%{hovertext}<br>%{z:.0%} of the row<extra></extra>",
        colorscale=[tint(PALETTE[0], 0.04), tint(PALETTE[0], 0.7)],
        zmin=0,
        zmax=1,
        showscale=False,
        xgap=2,
        ygap=2,
    )
    # A heat map picks its text's colour as if its cells were opaque, so the counts are a layer of their own.
    row, column = np.nonzero(values)
    shown = [f"{count:,}" for count in values[row, column].tolist()]
    numbers = go.Scatter(x=column, y=row, text=shown, mode="text", hoverinfo="skip", textfont={"size": 12})

    def ticks(names: list[str], **more: object) -> dict[str, object]:
        labels = [plain(name, _LONGEST_NAME) for name in names]
        return axis(
            tickvals=list(range(len(names))), ticktext=labels, showgrid=False, ticklabeloverflow="allow", **more
        )

    axes = {
        "xaxis": ticks(targets, range=[-0.5, len(targets) - 0.5]),
        "yaxis": ticks(sources, range=[len(sources) - 0.5, -0.5]),
    }
    return figure([cells, numbers], max(400, 160 + 24 * len(sources)), dragmode=False, **axes)
