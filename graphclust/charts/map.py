"""The map of the documents, with the clusters' names on it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from graphclust.charts.style import GREY, PALETTE, RAMP, cluster_color, figure, lines_trace, tint
from graphclust.charts.text import plain
from graphclust.naming.headings import short_names

# The categories' names, how many of them stand for values (the rest are grey), and whether they are in order.
Legend = tuple[Sequence[str], int, bool]

_MAX_WITHOUT_WEBGL = 1500
_CIRCLE, _DIAMOND, _CROSS = 0, 2, 4  # as Plotly numbers them
_MAX_NAMES = 30
_SHORT_NAME, _LONGEST_NAME = 20, 30  # A name loses whole phrases to fit the first, and is cut off at the second.
_WIDTH, _HEIGHT, _LETTER, _LINE = 760, 600, 6.6, 25  # in pixels, to judge whether two names would collide


def map_figure(
    points: pd.DataFrame,
    links: np.ndarray | None,
    names: Sequence[str],
    chosen: int | None = None,
    legend: Legend | None = None,
) -> go.Figure:
    """`points` has x, y, cluster, text, shared, picked, ringed and, with a legend, category.

    Its index is the customdata. Each annotation's `name` is its cluster, and the one shape is the ring.
    """
    titles = [f"<b>{plain(name, 70)}</b><br>" for name in (*names, "Unassigned")]
    lines = zip(points["cluster"].tolist(), points["text"].tolist(), strict=True)
    points = points.assign(hover=[titles[cluster] + plain(text) for cluster, text in lines])
    size = float(np.clip(45 / len(points) ** 0.28, 3, 11))
    kind = "scatter" if len(points) <= _MAX_WITHOUT_WEBGL else "scattergl"

    traces = [] if links is None else [lines_trace(links, tint(GREY, 0.3 if len(points) < 400 else 0.16), 0.7)]
    groups = list(_by_category(points, legend) if legend else _by_cluster(points))
    for group, name, color in groups:
        picked = None if chosen is None else np.flatnonzero(group["picked"]).tolist()
        traces.append({"type": kind, "legendgroup": name, "selectedpoints": picked} | _dots(group, color, size))
    keys = [(name, color, _CIRCLE) for _, name, color in groups if name]
    keys += [("In several clusters", GREY, _DIAMOND)] * bool(points["shared"].any())
    keys += [("Unassigned", GREY, _CROSS)] * bool((points["cluster"] < 0).any())
    for name, color, symbol in keys:
        marker = {"color": color, "symbol": symbol}
        traces.append(go.Scatter(x=[None], y=[None], mode="markers", name=name, legendgroup=name, marker=marker))

    short = short_names(names, _SHORT_NAME)
    spots = list(_name_spots(points, short, chosen))
    return figure(
        traces,
        640,
        annotations=[_name(*spot, short, legend is None, chosen not in (None, spot[0])) for spot in spots],
        shapes=[_ring(points[points["ringed"]])],
        showlegend=bool(keys),
        dragmode="pan",
        hovermode="closest",
        xaxis={"visible": False, "range": _padded(points["x"], 0.07)},
        yaxis={"visible": False, "range": _padded(points["y"], 0.06)},
    )


def _dots(points: pd.DataFrame, color: str, size: float) -> dict[str, Any]:
    symbols = np.select([points["shared"], points["cluster"] < 0], [_DIAMOND, _CROSS], _CIRCLE)
    marker = {"color": color, "size": size, "opacity": 0.9, "line": {"width": 0}}
    return {
        "mode": "markers",
        "x": points["x"].to_numpy(),
        "y": points["y"].to_numpy(),
        "customdata": points.index.to_numpy(np.int32),
        "hovertext": points["hover"].to_numpy(object),
        "hoverinfo": "text",
        "showlegend": False,
        "marker": marker | ({"symbol": symbols} if symbols.any() else {}),
        "unselected": {"marker": {"opacity": round(size / 28, 2)}},
    }


def _ring(points: pd.DataFrame) -> dict[str, Any]:
    box = {"xsizemode": "pixel", "ysizemode": "pixel", "x0": -11, "x1": 11, "y0": -11, "y1": 11}
    place = {"xanchor": float(points["x"].sum()), "yanchor": float(points["y"].sum()), "visible": len(points) == 1}
    return {"type": "circle", "line": {"color": "#ff3d5a", "width": 3}, **box, **place}


def _padded(values: pd.Series, share: float) -> list[float]:
    room = share * float(np.ptp(values)) or 1
    return [float(values.min()) - room, float(values.max()) + room]


def _by_cluster(points: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, str | None, str]]:
    """A trace for each colour, since a trace for each of thousands of clusters would be slow."""
    for slot, part in points.groupby(points["cluster"].where(points["cluster"] < 0, points["cluster"] % len(PALETTE))):
        yield part, None, cluster_color(slot)


def _by_category(points: pd.DataFrame, legend: Legend) -> Iterator[tuple[pd.DataFrame, str | None, str]]:
    names, proper, is_ordered = legend
    colors = sample_colorscale(list(RAMP), max(proper, 2)) if is_ordered else PALETTE
    for code, part in points.groupby("category"):
        hover = part["hover"] + f"<br><i>{plain(names[code], 70)}</i>"
        yield part.assign(hover=hover), plain(names[code], _LONGEST_NAME), colors[code] if code < proper else GREY


def _name_spots(points: pd.DataFrame, names: Sequence[str], chosen: int | None) -> Iterator[tuple[int, float, float]]:
    """Each name stands where its cluster is thickest, or a line off. Larger clusters choose first."""
    scale = np.array([_WIDTH, _HEIGHT]) / np.maximum(np.ptp(points[["x", "y"]].to_numpy(), axis=0), 1e-9)
    pixels, labels = points[["x", "y"]].to_numpy() * scale, points["cluster"].to_numpy()
    taken: list[tuple[float, float, float]] = []
    for cluster in dict.fromkeys([*([] if chosen in (None, -1) else [chosen]), *range(min(len(names), 150))]):
        own = pixels[labels == cluster]
        if not len(own) or len(taken) == _MAX_NAMES:
            continue
        x, y = _thickest(own[:: len(own) // 200 + 1])
        half = _LETTER * min(len(names[cluster]), _LONGEST_NAME) / 2 + 10
        x = np.clip(x, pixels[:, 0].min() + half - 40, pixels[:, 0].max() - half + 40)
        for moved in (y, y + _LINE, y - _LINE):
            if all(abs(x - x0) > half + half0 or abs(moved - y0) >= _LINE for x0, y0, half0 in taken):
                taken.append((x, moved, half))
                yield cluster, float(x / scale[0]), float(moved / scale[1])
                break


def _thickest(places: np.ndarray) -> np.ndarray:
    closeness = np.exp(-np.square(places[:, None] - places).sum(axis=2) / (2 * 40**2))
    return np.average(places, axis=0, weights=closeness[closeness.sum(axis=1).argmax()])


def _name(cluster: int, x: float, y: float, names: Sequence[str], is_colored: bool, is_faint: bool) -> dict[str, Any]:
    return {
        "x": x,
        "y": y,
        "text": f" {plain(names[cluster], _LONGEST_NAME)} ",
        "name": str(cluster),
        "captureevents": True,
        "showarrow": False,
        "font": {"size": 13, "color": "white", "weight": 600},
        "bgcolor": tint(cluster_color(cluster), 0.9, 0.68) if is_colored else tint(GREY, 0.85, 0.45),
        "opacity": 0.6 if is_faint else 1,
        "borderpad": 2,
    }
