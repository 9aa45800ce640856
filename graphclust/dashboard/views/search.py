"""Search: a query, and its results in labelled groups."""

from functools import partial

import streamlit as st

import graphclust as gc
from graphclust.dashboard import address, controls, markup, stored
from graphclust.dashboard.panels import GREY, page_of


def show() -> None:
    listed = stored.runs_or_stop()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        st.session_state["q"] = st.query_params.get("q", "")
        query = st.text_input("Search for", key="q", icon=":material/search:", on_change=_asked)
        run_id = stored.choose_run(listed, "In the documents of", ("group", "doc"), width=400)
        algorithms = controls.algorithm_names()
        algorithm = address.bound(
            st.selectbox, "Grouped by", "algorithm", algorithms, algorithms[0], ("group",), width=160
        )
    if not query.strip():
        _suggest(run_id)
        return
    found = _search(stored.key_of(listed, run_id), query, algorithm)
    if found.result is None:
        markup.notice(f"No document has any word of “{query}”.")
        return
    clusters = found.result.explore().clusters()
    group = address.pick("group", range(-1, len(clusters)))
    left, right = st.columns([1, 2], gap="medium")
    with left, st.container(gap="xsmall"):
        _group_card(None, "All results", len(found), GREY, group)
        for number, about in clusters[:60].iterrows():
            _group_card(number, about["name"], about["size"], about["color"], group)
        if found.unassigned:
            _group_card(-1, "In no group", len(found.unassigned), GREY, group)
    with right:
        hits = [hit for hit in found.hits if group is None or group in (hit.clusters or [-1])]
        with st.container(horizontal=True, vertical_alignment="center"):
            title = "All results" if group is None else "In no group" if group < 0 else clusters.at[group, "name"]
            markup.heading(title, f"{len(hits):,} of the best {len(found):,} for: {', '.join(found.words)}")
            if st.button("Save as a run", icon=":material/bookmark_add:"):
                address.open_page("Explore", run=found.save().run_id)
            controls.downloads("results", lambda ending: gc.table_bytes(found.to_arrow(), ending))
        cards = st.container(gap="xsmall")
        for hit in hits[page_of(len(hits), f"{query} {group}")]:
            with cards:
                color = clusters.at[hit.clusters[0], "color"] if hit.clusters else GREY
                names = " + ".join(clusters.loc[hit.clusters[:3], "name"])
                if markup.card(
                    f"result {hit.rank}", hit.id, None, color=color, aside=names, body=hit.readable_text[:500]
                ):
                    address.open_page("Explore", run=run_id, doc=hit.id)


@st.cache_resource(max_entries=16, show_spinner="Searching")
def _search(key: stored.RunKey, query: str, algorithm: str) -> "gc.Search":
    return stored.database().search(query, algorithm, run=key[1])


def _asked() -> None:
    address.update(q=st.session_state["q"] or None, group=None)


def _group_card(number: int | None, name: str, size: int, color: str, chosen: int | None) -> None:
    choose = partial(address.update, group=number)
    key = "all results" if number is None else f"group {number}"
    markup.card(key, name, choose, color=color, aside=f"{size:,}", share=float(number == chosen))


def _suggest(run_id: int) -> None:
    markup.note("The best matches are found, and then grouped by topic. Type some words, or start from one of these:")
    query = "SELECT name, keywords FROM clusters WHERE run_id = ? ORDER BY cluster_id LIMIT 12"
    clusters, columns = stored.database().sql(query, [run_id]), st.columns(3)
    for place, about in clusters.iterrows():
        with columns[place % 3]:
            ask = partial(address.update, q=about["name"])
            markup.card(f"suggestion {place}", about["name"], ask, color=GREY, body=", ".join(about["keywords"][:5]))


if __name__ == "__main__":
    show()
