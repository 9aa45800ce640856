"""The map of the documents, with the clusters' names on it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from graphclust.charts.style import GREY, PALETTE, RAMP, cluster_color, figure, tint
from graphclust.charts.text import plain

# The categories' names, how many of them stand for values (the rest are grey), and whether they are in order.
Legend = tuple[Sequence[str], int, bool]

_MOST_WITHOUT_WEBGL = 1500
_MOST_NAMES = 30
_LONGEST_NAME = 30
_WIDTH, _HEIGHT, _LETTER, _LINE = 760, 600, 6.6, 25  # in pixels, to judge whether two names would collide


def map_figure(
    points: pd.DataFrame, names: Sequence[str], chosen: int | None = None, legend: Legend | None = None
) -> go.Figure:
    """`points` has x, y, cluster, text and shared, and may have faint and category. Its index is the customdata.

    The last trace lies unseen under the names, so that they can be clicked. Its customdata is -1 - cluster.
    """
    titles = [f"<b>{plain(name, 70)}</b><br>" for name in (*names, "Unassigned")]
    lines = zip(points["cluster"].tolist(), points["text"].tolist(), strict=True)
    points = points.assign(hover=[titles[cluster] + plain(text) for cluster, text in lines])
    size = float(np.clip(150 / len(points) ** 0.42 - len(points) ** -0.5 * 90, 3, 11))
    kind = "scatter" if len(points) <= _MOST_WITHOUT_WEBGL else "scattergl"

    def trace(part: pd.DataFrame, name: str | None, **marker: Any) -> dict[str, Any]:
        return {
            "type": kind,
            "mode": "markers",
            "x": part["x"].to_numpy(),
            "y": part["y"].to_numpy(),
            "customdata": part.index.to_numpy(np.int32),
            "hovertext": part["hover"].to_numpy(object),
            "hoverinfo": "text",
            "name": name,
            "showlegend": name is not None,
            "marker": {"size": size, "opacity": 0.85, "line": {"width": 0}} | marker,
            "unselected": {"marker": {"opacity": marker.get("opacity", 0.85) * 0.55}},
        }

    traces, bright = [], points
    if "faint" in points:
        bright = points[~points["faint"]]
        traces.append(trace(points[points["faint"]], None, color=GREY, opacity=0.22))
    for part, name, color in _by_category(bright, legend) if legend else _by_cluster(bright):
        symbols = np.select([part["shared"], part["cluster"] < 0], [2, 4], 0)  # Plotly's diamond, cross and circle
        marked = {"symbol": symbols, "size": np.where(symbols == 2, 1.2 * size, size)} if symbols.any() else {}
        traces.append(trace(part, name, color=color, **marked))
    for name, symbol, occurs in (
        ("In several clusters", 2, points["shared"]),
        ("Unassigned", 4, points["cluster"] < 0),
    ):
        if occurs.any():
            traces.append(trace(points[:1].assign(x=np.nan), name, color=GREY, symbol=symbol))

    spots = list(_name_spots(points, names, chosen))
    return figure(
        [*traces, _name_targets(spots, points, names)],
        640,
        annotations=[
            _name(cluster, x, y, names, legend is None and chosen in (None, cluster)) for cluster, x, y in spots
        ],
        showlegend=True,
        dragmode="pan",
        hovermode="closest",
        xaxis={"visible": False, "range": _padded(points["x"], 0.07)},
        yaxis={"visible": False, "range": _padded(points["y"], 0.05)},
    )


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
        if not len(own) or len(taken) == _MOST_NAMES:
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


def _name(cluster: int, x: float, y: float, names: Sequence[str], is_colored: bool) -> dict[str, Any]:
    return {
        "x": x,
        "y": y,
        "text": f" {plain(names[cluster], _LONGEST_NAME)} ",
        "showarrow": False,
        "font": {"size": 13, "color": "white", "weight": 600},
        "bgcolor": tint(cluster_color(cluster), 0.9, 0.68) if is_colored else tint(GREY, 0.72, 0.55),
        "borderpad": 2,
    }


def _name_targets(spots: list[tuple[int, float, float]], points: pd.DataFrame, names: Sequence[str]) -> dict[str, Any]:
    step = 14 * float(np.ptp(points["x"])) / _WIDTH
    targets = [
        (cluster, x + step * offset, y)
        for cluster, x, y in spots
        for reach in [int(_LETTER * min(len(names[cluster]), _LONGEST_NAME) / 28)]
        for offset in range(-reach, reach + 1)
    ]
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [x for _, x, _ in targets],
        "y": [y for _, _, y in targets],
        "customdata": [-1 - cluster for cluster, _, _ in targets],
        "hovertext": [f"<b>{plain(names[cluster], 120)}</b>" for cluster, _, _ in targets],
        "hoverinfo": "text",
        "showlegend": False,
        "marker": {"size": 22, "color": "rgba(0,0,0,0)"},
    }
