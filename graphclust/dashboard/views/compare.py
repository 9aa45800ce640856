"""Compare: two runs, or a run and its reference classes."""

import pandas as pd
import streamlit as st

import graphclust as gc
from graphclust.dashboard import address, controls, markup, stored

_CLASSES = "classes"
_MAX_LISTED = 1000


def show() -> None:
    listed = stored.runs_or_stop()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        run = stored.load(listed, stored.choose_run(listed, clears=("other", "from", "to")))
        other = _choose_other(listed, run)
        view = address.bound(st.segmented_control, "Show as", "view", ["Flow", "Matrix"], "Flow", required=True)
    if other is None:
        markup.notice("There is nothing to compare with yet: make a second run, or one with reference classes.")
        return
    comparison = gc.compare(
        run.explore().result, None if other == _CLASSES else stored.load(listed, int(other)).explore().result
    )
    moves = comparison.pairs[comparison.pairs["moved"]]
    count, agreement = moves["documents"].sum(), comparison.agreement
    markup.figures(
        {
            "documents in both": f"{len(comparison):,}",
            "moved": f"{count:,} ({count / len(comparison):.0%})",
            "ARI (1 is the same, 0 is chance)": markup.number(agreement["ari"]),
            "AMI (likewise)": markup.number(agreement["ami"]),
        }
    )
    with st.container(border=True):
        controls.chart(comparison.flow() if view == "Flow" else comparison.matrix(), "comparison")
    _show_moved(comparison, moves)


def _choose_other(listed: pd.DataFrame, run: "gc.Run") -> int | str | None:
    """Runs of the same documents come first."""
    others = stored.offered(listed).drop(run.run_id, errors="ignore")
    is_same = others["collection_id"] == run.collection_id
    options = [*others.index[is_same], *[_CLASSES] * any(run.documents.classes or ()), *others.index[~is_same]]
    asked = address.pick("other", [*listed.index, *options], options[0] if options else None)
    if asked is None:
        return None
    return address.bound(
        st.selectbox,
        "Compared with",
        "other",
        list(dict.fromkeys([*options, asked])),
        asked,
        ("from", "to"),
        format_func=lambda other: "The reference classes" if other == _CLASSES else stored.title(listed, other),
    )


def _show_moved(comparison: "gc.Comparison", moves: pd.DataFrame) -> None:
    def choose(label: str, side: str) -> int | None:
        names = dict(zip(moves[side].tolist(), moves[f"{side}_name"], strict=True))
        shown = {"": "any cluster"} | {cluster: f"{cluster} · {name}" for cluster, name in sorted(names.items())}
        chosen = address.bound(st.selectbox, label, label.lower(), list(shown), "", format_func=shown.get, width=280)
        return None if chosen == "" else chosen

    with st.container(horizontal=True, vertical_alignment="bottom"):
        markup.heading("Documents that moved", "They did not go where the largest part of their cluster went.")
        if not len(moves):
            markup.notice("None moved.")
            return
        source, target = choose("From", "source"), choose("To", "target")
        controls.frame_downloads("moved", lambda: comparison.moved(source, target))
    moved = comparison.moved(source, target, _MAX_LISTED)
    shown = moved.filter(["id", "cluster_name", "moved_to", "text"]).rename(
        columns={"cluster_name": "from", "moved_to": "to"}
    )
    if "text" in shown:
        shown["text"] = shown["text"].str[:1000]
    st.dataframe(shown, hide_index=True, column_config={"text": st.column_config.TextColumn(width="large")})
    if len(moved) == _MAX_LISTED:
        markup.note(f"The first {_MAX_LISTED:,} are listed, and the download has all.")


if __name__ == "__main__":
    show()
