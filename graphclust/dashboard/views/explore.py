"""Explore: the map of a run, and whatever is picked on it."""

from functools import partial
from typing import Any

import streamlit as st

import graphclust as gc
from graphclust.dashboard import address, controls, markup, stored
from graphclust.dashboard.panels import Panels, open_cluster, open_document

_FORMATS = controls.TABLE_FORMATS | {"html": "Web page, to send", "graphml": "GraphML", "gexf": "GEXF, for Gephi"}
_HEIGHT = 650
_MOST_DRAWN, _MOST_IN_NETWORK = 20_000, 120


def show() -> None:
    listed = stored.runs_or_stop()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        run = stored.load(listed, stored.choose_run(listed, clears=("level", "cluster", "doc", "color")))
        explorer = run.explore()
        color = address.bound(
            st.selectbox,
            "Colour by",
            "color",
            ["", *explorer.columns],
            "",
            format_func=lambda column: column or "cluster",
            width=220,
        )
        if len(run.levels) > 1:
            explorer = explorer.at_level(_choose_level(run))
        controls.downloads(f"run-{run.run_id}", explorer.result.to_bytes, _FORMATS)

    panels, cluster = Panels(run, explorer), address.pick("cluster", range(-1, len(explorer.names)))
    left, right = st.columns([3, 2], gap="medium")
    with right, st.container(height=_HEIGHT + 36, border=False, key="panel"):
        _show_panel(panels, cluster)
    with left, st.container(gap="xsmall"):
        _show_map(run, explorer, color, cluster)
    if cluster is not None and cluster >= 0:
        _show_details(panels, cluster, color)


def _choose_level(run: "gc.Run") -> int:
    sizes = run.levels
    return address.bound(
        st.select_slider,
        "Coarse to fine",
        "level",
        range(len(sizes)),
        run.level,
        ("cluster",),
        format_func=lambda level: markup.counted(sizes[level], "cluster") + "\u200b" * level,  # Sizes may repeat.
        width=300,
    )


def _show_panel(panels: Panels, cluster: int | None) -> None:
    run_id, rows = st.session_state.get("selection", (None, None))
    if "doc" in st.query_params:
        with markup.errors_shown():
            return panels.document(panels.explorer.row_of(st.query_params["doc"]))
        open_document(None)
    if run_id == panels.run.run_id:
        return panels.selection(rows)
    return panels.overview() if cluster is None else panels.cluster(cluster)


def _show_map(run: "gc.Run", explorer: "gc.Explorer", color: str, cluster: int | None) -> None:
    # Any change to the figure resets its zoom, so a point that was clicked on the map gets no ring.
    ringed = st.query_params.get("doc")
    ringed = None if ringed == st.session_state.get("clicked on the map") else ringed
    with st.container(border=True, key="map-box"):
        place = st.empty()
        with st.spinner("Laying out the map"):
            figure = explorer.map(color or None, cluster, ringed, _MOST_DRAWN)
        with place:
            controls.chart(figure, "map", partial(_picked, run.run_id, explorer, True), tools=True)
    drawn = f"A sample of {_MOST_DRAWN:,} is drawn. " if len(run.labels) > _MOST_DRAWN else ""
    markup.note(f"{drawn}Click a name or a point. Scroll to zoom, and use the lasso at the top to select many.")


def _picked(run_id: int, explorer: "gc.Explorer", is_map: bool, selection: Any) -> None:
    outlines = [(lasso["x"], lasso["y"]) for lasso in selection.get("lasso", ())]
    outlines += [
        ([*box["x"], *box["x"][::-1]], [y for y in box["y"] for _ in "ab"]) for box in selection.get("box", ())
    ]
    if outlines:
        st.session_state["selection"] = (run_id, explorer.rows_within(*outlines[-1]))
        open_document(None)
    elif (point := controls.clicked(selection)) is not None:
        if point < 0:
            open_cluster(-1 - point)
        else:
            open_document(explorer.documents([point])["id"].iloc[0])
            st.session_state["clicked on the map"] = st.query_params["doc"] if is_map else None


def _show_details(panels: Panels, cluster: int, color: str) -> None:
    explorer = panels.explorer
    boxes = st.columns(3 if explorer.columns else 2, border=True)
    with boxes[0]:
        is_cut = panels.clusters.at[cluster, "size"] > _MOST_IN_NETWORK
        drawn = f"Its {_MOST_IN_NETWORK} best-linked documents" if is_cut else "Its documents"
        _title("Network", f"{drawn} and the edges among them")
        controls.chart(
            explorer.network(cluster, _MOST_IN_NETWORK), "network", partial(_picked, panels.run.run_id, explorer, False)
        )
    with boxes[1]:
        _title("Nearest clusters", "By the share of its edge weight that goes to each")
        nearest = explorer.nearest_clusters(cluster, 6)
        with st.container(gap="xsmall"):
            for other, share in nearest["share"].items():
                panels.cluster_card(
                    "nearest cluster", other, aside=f"{share:.1%}", share=share / nearest["share"].max()
                )
        if not len(nearest):
            markup.note("None: no edge leads to another cluster.")
    if explorer.columns:
        with boxes[2]:
            usual = color or next((name for name in explorer.columns if name.lower() == "year"), explorer.columns[0])
            column = address.bound(st.selectbox, "**Spread over**", "spread", explorer.columns, usual)
            controls.chart(explorer.spread_chart(cluster, column), "spread chart")


def _title(title: str, below: str) -> None:
    st.html(markup.tag("p", "subheading", title) + markup.tag("p", "quiet", below))


if __name__ == "__main__":
    show()
