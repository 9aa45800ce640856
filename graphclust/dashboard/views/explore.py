"""Explore: the map of a run, and whatever is picked on it."""

from functools import partial
from typing import Any

import streamlit as st

import graphclust as gc
from graphclust.dashboard import address, controls, markup, stored
from graphclust.dashboard.live_map import show_map
from graphclust.dashboard.panels import Panels, open_cluster, open_document

_FORMATS = controls.TABLE_FORMATS | {"html": "Web page, to send", "graphml": "GraphML", "gexf": "GEXF, for Gephi"}
_HEIGHT = 686
_MAX_IN_NETWORK = 120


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
    row, selected = _document_row(explorer), _selected_rows(run)
    left, right = st.columns([3, 2], gap="medium")
    with right, st.container(height=_HEIGHT, border=False, key="panel"):
        if row is not None:
            panels.document(row)
        elif selected is not None:
            panels.selection(selected)
        elif cluster is not None:
            panels.cluster(cluster)
        else:
            panels.overview()
    with left, st.container(gap="xsmall"):
        picked = explorer.rows_of(cluster) if selected is None and cluster is not None else selected
        show_map(
            explorer, stored.key_of(listed, run.run_id), color or None, picked, cluster, row, partial(_on_map, panels)
        )
    if cluster is not None and cluster >= 0:
        _show_details(panels, cluster, color)


def _choose_level(run: "gc.Run") -> int:
    sizes, themes, topics = run.levels, run.hierarchy.themes, run.hierarchy.topics
    nouns = {themes: "theme", topics: "topic"} if themes != topics else {}
    return address.bound(
        st.select_slider,
        "Coarse to fine",
        "level",
        range(len(sizes)),
        run.level,
        ("cluster",),
        # Sizes may repeat, and the labels must differ.
        format_func=lambda level: markup.counted(sizes[level], nouns.get(level, "cluster")) + "\u200b" * level,
        width=300,
    )


def _document_row(explorer: "gc.Explorer") -> int | None:
    if "doc" in st.query_params:
        with markup.errors_shown():
            return explorer.row_of(st.query_params["doc"])
        open_document(None)
    return None


def _selected_rows(run: "gc.Run") -> Any:
    selected_in, rows = st.session_state.get("selection", (None, None))
    return rows if selected_in is run else None


def _on_map(panels: Panels, event: dict[str, Any]) -> None:
    if "outline" in event:
        open_cluster(None)
        st.session_state["selection"] = (panels.run, panels.explorer.rows_within(**event["outline"]))
    elif "cluster" in event:
        open_cluster(event["cluster"])
    elif event.get("row") is not None:
        open_document(panels.explorer.documents([event["row"]])["id"].iloc[0])


def _show_details(panels: Panels, cluster: int, color: str) -> None:
    explorer = panels.explorer
    boxes = st.columns(3 if explorer.columns else 2, border=True)
    with boxes[0]:
        is_cut = panels.clusters.at[cluster, "size"] > _MAX_IN_NETWORK
        drawn = f"Its {_MAX_IN_NETWORK} best-linked documents" if is_cut else "Its documents"
        _title("Network", f"{drawn} and the edges among them")
        controls.chart(
            explorer.network(cluster, _MAX_IN_NETWORK),
            "network",
            lambda selection: _on_map(panels, {"row": controls.clicked(selection)}),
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
            usual = color or next((name for name in explorer.columns if "year" in name.lower()), explorer.columns[0])
            column = address.bound(st.selectbox, "**Spread over**", "spread", explorer.columns, usual)
            controls.chart(explorer.spread_chart(cluster, column), "spread chart")


def _title(title: str, below: str) -> None:
    st.html(markup.tag("p", "subheading", title) + markup.tag("p", "quiet", below))


if __name__ == "__main__":
    show()
