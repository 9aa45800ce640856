"""Colours and settings that read well on a light page and on a dark one."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

PALETTE = (
    "#4c7ef3", "#f08a24", "#21a67a", "#e5486b", "#9b6bf2", "#14a8c9", "#d4a716", "#e368c4", "#7aab2e", "#b5714b",
    "#6a62d6", "#f2705a", "#2f8f9d", "#c2459a", "#5aa9f0", "#a39433", "#3fbf5f", "#c98ae6", "#c9502e", "#5f83a8",
)  # fmt: skip
RAMP = ("#5b4bd6", "#3f8fe8", "#1db5a6", "#8cc03a", "#f2b01e", "#ee6a35")  # for ordered values
GREY = "#8d94a1"


def cluster_color(cluster: int) -> str:
    return GREY if cluster < 0 else PALETTE[cluster % len(PALETTE)]


def tint(color: str, opacity: float, brightness: float = 1.0) -> str:
    red, green, blue = (round(part * brightness) for part in hex_to_rgb(color))
    return f"rgba({red},{green},{blue},{opacity})"


def figure(traces: list[Any], height: int, **layout: Any) -> go.Figure:
    """With no background, so that it takes the page's."""
    shared = {
        "template": "none",
        "height": height,
        "margin": {"l": 4, "r": 4, "t": 4, "b": 4},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "showlegend": False,
        "legend": {"orientation": "h", "x": 0, "y": 0, "yanchor": "top", "itemsizing": "constant"},
        "hoverlabel": {"align": "left", "bgcolor": "#232733", "bordercolor": "#232733", "font": {"color": "white"}},
        "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": GREY, "activecolor": PALETTE[0]},
    }
    return go.Figure(traces, shared | layout)


def axis(**settings: Any) -> dict[str, Any]:
    return {"automargin": True, "zeroline": False, "gridcolor": tint(GREY, 0.2), **settings}


def lines_trace(ends: np.ndarray, color: str, width: float) -> go.Scatter:
    """Separate lines, from an array of lines by their two ends by (x, y)."""
    x, y = np.pad(ends, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2).T
    line = {"color": color, "width": width}
    return go.Scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip", showlegend=False)
