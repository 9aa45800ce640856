"""Study: which internal measure can be trusted, with a point for each run."""

from typing import Any

import pandas as pd
import streamlit as st

import graphclust as gc
from graphclust.dashboard import address, controls, markup, stored
from graphclust.dashboard.uploads import choose_columns, previewed, rewound

_SHORT_GRID = {"weighting": ["ltc", "ntc", "btc"], "vocabulary": [20, 100]}


def show() -> None:
    db = stored.database()
    studies = db.studies().set_index("study_id").sort_index(ascending=False) if db.exists else pd.DataFrame()
    if not len(studies):
        markup.heading("Which measure can be trusted on these documents?")
        markup.note("A study clusters labelled documents in many ways, and checks which measures tell good from bad.")
        with st.container(width=620):
            _offer_new()
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        ids = studies.index.tolist()

        def title(study_id: int) -> str:
            about = studies.loc[study_id]
            return f"Study {study_id} · {about['collection']} · {markup.counted(about['runs'], 'run')}"

        study_id = address.bound(st.selectbox, "Study", "study", ids, ids[0], ("measure",), format_func=title)
        study = _loaded(str(db.path), study_id, studies.at[study_id, "created_at"], studies.at[study_id, "runs"])
        with st.popover("New study", icon=":material/add:"), st.container(width=480):
            _offer_new()
        controls.downloads(f"study-{study_id}", lambda _: study.to_html().encode(), {"html": "Report, to send"})
    answer, *findings = study.verdict
    markup.notice(answer)
    if study.measures:
        _show_figure(study)
    st.html("".join(["<ul>", *(markup.tag("li", "finding", sentence) for sentence in findings), "</ul>"]))
    tables = {"Measures against F": study.correlations} if study.has_classes else {}
    tables |= {"Algorithms": study.algorithms, "Ranking": study.ranking}
    for tab, table in zip(st.tabs(list(tables)), tables.values(), strict=True):
        formats = {name: st.column_config.NumberColumn(format="%.3f") for name in table.select_dtypes("float")}
        tab.dataframe(table, hide_index=True, column_config=formats, placeholder="–")


@st.cache_resource(max_entries=4, show_spinner="Reading the study")
def _loaded(path: str, study_id: int, created_at: object, run_count: int) -> "gc.Study":
    return gc.Database(path).get_study(study_id)


def _show_figure(study: "gc.Study") -> None:
    def picked(selection: Any) -> None:
        st.session_state["run to open"] = controls.clicked(selection)

    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            measures = list(study.measures)
            settings: dict[str, Any] = {"label_visibility": "collapsed", "width": 260}
            measure = address.bound(st.selectbox, "Measure", "measure", measures, measures[0], **settings)
            markup.note(
                f"{gc.MEASURES[measure].summary if measure in gc.MEASURES else ''} Click a point to open its run."
            )
        controls.chart(study.figure(measure), "study figure", picked)
    if (run_id := st.session_state.pop("run to open", None)) is not None:
        address.open_page("Explore", run=run_id)


def _offer_new() -> None:
    upload = st.file_uploader("A file of documents with their classes; with none, the sample is used")
    reading: dict[str, Any] | None = {}
    if upload:
        reading = None
        with markup.errors_shown():
            reading = choose_columns(previewed([upload], {}), upload.file_id)
    is_short = st.toggle("A short grid", help="Many times quicker, but the verdict rests on few real clusterings.")
    if st.button("Run the study", type="primary", disabled=reading is None):
        with markup.errors_shown():
            with controls.showing_progress():
                source, grid = rewound([upload] if upload else []), _SHORT_GRID if is_short else {}
                study = stored.database().study(source, grid, **(reading or {}))
            address.open_page("Study", study=study.study_id)


if __name__ == "__main__":
    show()
