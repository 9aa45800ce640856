"""The database's runs, and the choosing of one."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import pandas as pd
import streamlit as st

import graphclust as gc
from graphclust.dashboard import address, markup

RunKey = tuple[str, int, datetime]


def database() -> "gc.Database":
    return gc.Database()


def runs() -> pd.DataFrame:
    """By run id, the newest first."""
    db = database()
    return db.runs().set_index("run_id").sort_index(ascending=False) if db.exists else pd.DataFrame()


def runs_or_stop() -> pd.DataFrame:
    listed = runs()
    if not len(listed):
        markup.heading("No runs yet", "Cluster the sample or a file of your own, and it will appear here.")
        st.page_link(address.page_file("Start"), label="Go to Start", icon=":material/arrow_forward:")
        rerun_on_change()
        st.stop()
    return listed


def key_of(listed: pd.DataFrame, run_id: int) -> RunKey:
    """For caches. The time tells apart the runs of a file that was removed and made again."""
    return str(database().path), run_id, listed.at[run_id, "created_at"]


def load(listed: pd.DataFrame, run_id: int) -> "gc.Run":
    return _loaded(key_of(listed, run_id))


@st.cache_resource(max_entries=4, show_spinner="Reading the run")
def _loaded(key: RunKey) -> "gc.Run":
    return database().get_run(key[1])


def offered(listed: pd.DataFrame) -> pd.DataFrame:
    """The runs for a menu. A study's thousands are reached through its figures."""
    return listed[listed["study_id"].isna()] if listed["study_id"].isna().any() else listed[:1]


def title(listed: pd.DataFrame, run_id: int) -> str:
    about = listed.loc[run_id]
    return (
        f"Run {run_id} · {about['collection']} · {about['algorithm']} · {markup.counted(about['clusters'], 'cluster')}"
    )


def choose_run(listed: pd.DataFrame, label: str = "Run", clears: Sequence[str] = (), **settings: Any) -> int:
    """The run in the address, else the last one that this tab looked at, else the newest."""
    ids, usual = listed.index.tolist(), offered(listed).index.tolist()
    last = st.session_state.get("last run")
    chosen = address.pick("run", ids, last if last in ids else usual[0])
    if st.query_params.get("run", str(chosen)) != str(chosen):
        st.toast("The run in the address is not in this database, so another is shown.")
        address.update(**dict.fromkeys(clears))
    address.update(run=chosen)
    st.session_state["last run"] = chosen
    options = sorted({chosen, *usual}, reverse=True)
    return address.bound(
        st.selectbox, label, "run", options, chosen, clears, format_func=lambda each: title(listed, each), **settings
    )


def rerun_on_change() -> None:
    """Draw the page again when another program writes to the database."""
    path = database().path

    def stamp() -> int | None:
        return path.stat().st_mtime_ns if path.exists() else None

    drawn_at = stamp()

    @st.fragment(run_every=2)
    def watch() -> None:
        if stamp() != drawn_at:
            st.rerun()

    watch()
