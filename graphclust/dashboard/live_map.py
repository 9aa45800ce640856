"""The map on the Explore page, which keeps its zoom while things are picked on it."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

import graphclust as gc
from graphclust.dashboard import controls, markup

_MAX_DRAWN = 20_000
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def show_map(
    explorer: "gc.Explorer",
    run_key: Hashable,
    color: str | None,
    picked: np.ndarray | None,
    cluster: int | None,
    ringed: int | None,
    on_event: Callable[[dict[str, Any]], None],
) -> None:
    """`picked` and `ringed` are input rows. An event has one of cluster, row and outline."""
    with st.container(border=True, key="map-box", gap=None):
        place = st.empty()
        figure = _figure(explorer, run_key, explorer.result.level, "\n".join(explorer.names), color)
        with place:
            controls.chart(figure, "map", tools=True)
        rows: list[Any] = [[] if trace.customdata is None else trace.customdata for trace in figure.data]
        marks = {
            "points": None if picked is None else [np.flatnonzero(np.isin(each, picked)).tolist() for each in rows],
            "cluster": cluster,
            "ring": None if ringed is None else explorer.places[ringed].tolist(),
        }
        script = st.components.v2.component("live_map", js=_SCRIPT)
        script(key="marks", data=marks, on_event_change=lambda: on_event(st.session_state["marks"]["event"] or {}))
    sampled = f"A sample of {_MAX_DRAWN:,} is drawn. " if len(explorer.places) > _MAX_DRAWN else ""
    markup.note(f"{sampled}Click a name or a point. Scroll to zoom, and use the lasso at the top to select many.")


@st.cache_resource(max_entries=24, show_spinner="Drawing the map")
def _figure(_explorer: "gc.Explorer", run_key: Hashable, level: int, names: str, color: str | None) -> Any:
    return _explorer.map(color, most=_MAX_DRAWN)
