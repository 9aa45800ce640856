"""Runs: every stored run with its measures, and what the measures mean."""

import json
from typing import Any

import pandas as pd
import streamlit as st

import graphclust as gc
from graphclust.dashboard import address, controls, markup, stored

_LEADING = (
    "clarity",
    "f_measure",
    "f_measure_baseline",
    "ami",
    "expected_density",
    "modularity",
    "silhouette",
    "coverage",
)
_ARROWS = {"higher": " ↑", "lower": " ↓", None: ""}


def show() -> None:
    listed = stored.runs_or_stop()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        markup.heading("Runs", "Tick one run to explore it, or two to compare them.")
        in_study = listed["study_id"].notna()
        if 0 < in_study.sum() < len(listed) and not st.toggle("Runs of studies"):
            listed = listed[~in_study]
        every = st.toggle("All measures")
        buttons = st.container(horizontal=True, width="content")
    scores = stored.database().sql("FROM run_scores").set_index("run_id").reindex(listed.index)
    known = [name for name in gc.MEASURES if name in scores and scores[name].notna().any()]
    known.sort(key=lambda name: _LEADING.index(name) if name in _LEADING else len(_LEADING))
    st.space("xsmall")  # for the grid's own toolbar
    measures = known if every else [name for name in known if name in _LEADING]
    table = _table(listed).join(scores[measures]).reset_index(names="run")
    picked = st.dataframe(
        table,
        key=f"runs {len(table)} {listed.index[0]}",  # Ticks go by position, so they must not outlive the list.
        hide_index=True,
        on_select="rerun",
        placeholder="–",
        column_config={name: _column(gc.MEASURES[name]) for name in measures}
        | {name: st.column_config.NumberColumn(format="localized") for name in ("documents", "clusters")}
        | {"made (UTC)": st.column_config.DatetimeColumn(format="D MMM YYYY, HH:mm")},
    )
    ticked = table["run"].iloc[picked["selection"]["rows"]].tolist()
    with buttons:
        if st.button("Explore", type="primary", icon=":material/scatter_plot:", disabled=len(ticked) != 1):
            address.open_page("Explore", run=ticked[0])
        if st.button("Compare", icon=":material/compare_arrows:", disabled=len(ticked) != 2):
            address.open_page("Compare", run=ticked[0], other=ticked[1])
        controls.frame_downloads("runs", lambda: table)

    st.html(
        markup.tag("p", "subheading", "What the measures mean")
        + markup.tag(
            "p", "quiet", "Values compare only among runs of the same documents that were scored on the same graph."
        )
    )
    markup.table(["Measure", "Better", "What it tells", "A trivial clustering scores"], map(_explained, measures))
    stored.rerun_on_change()


def _table(listed: pd.DataFrame) -> pd.DataFrame:
    table = listed[["collection", "documents", "algorithm", "clusters"]].copy()
    table.insert(3, "options", list(map(_options, listed["options"], listed["steps"], listed["uses_labels"])))
    return table.assign(**{"made (UTC)": listed["created_at"], "scored on graph": listed["score_graph_id"]})


def _options(options: str, steps: str, uses_labels: bool) -> str:
    asked = [f"{name}={value}" for name, value in json.loads(options).items()]
    done = [f"then {next(iter(step))}" for step in json.loads(steps)]
    return ", ".join([*asked, *done, *["made from the classes"] * uses_labels])


def _column(measure: Any) -> Any:
    return st.column_config.NumberColumn(measure.name + _ARROWS[measure.better], help=measure.summary, format="%.3f")


def _explained(name: str) -> tuple[str, ...]:
    measure = gc.MEASURES[name]
    return name, measure.better or "neither", measure.summary, measure.baseline or "–"


if __name__ == "__main__":
    show()
