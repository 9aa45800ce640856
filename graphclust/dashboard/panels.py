"""What stands beside the map: all clusters, one cluster, one document or a selection."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import graphclust as gc
from graphclust.dashboard import address, controls, markup

GREY = "#8d94a1"
_PAGE = 20
_OWN_COLUMNS = {"id", "cluster", "cluster_name", "strength", "also_in", "text"}


def open_cluster(cluster: int | None) -> None:
    st.session_state.pop("selection", None)
    address.update(cluster=cluster, doc=None)


def open_document(document: Any) -> None:
    address.update(doc=document)


def page_of(count: int, key: str) -> slice:
    """A pager, where there is more than a page."""
    pages = -(-count // _PAGE)
    page = st.number_input(f"Page, of {pages:,}", 1, pages, key=f"page {key} {count}") if pages > 1 else 1
    return slice((page - 1) * _PAGE, page * _PAGE)


class Panels:
    def __init__(self, run: "gc.Run", explorer: "gc.Explorer"):
        self.run, self.explorer, self.clusters = run, explorer, explorer.clusters()

    def overview(self) -> None:
        result, alone, shared = self.explorer.result, len(self.explorer.rows_of(-1)), len(self.explorer.overlapping)
        values = {"documents": f"{len(result.labels):,}", "clusters": f"{len(self.clusters):,}"}
        if shared:
            values["in several"] = f"{shared:,}"
        values["expected density"] = markup.number(result.scores["expected_density"])
        if "f_measure" in result.scores:
            values["F-measure"] = markup.number(result.scores["f_measure"])
        is_stored_level = result.level == self.run.level  # At another, these two would take a while to work out.
        if is_stored_level and "clarity" in result.scores:
            values["clarity"] = markup.number(result.scores["clarity"])
        markup.figures(values)
        if is_stored_level and result.verdict:
            markup.note(result.verdict)
        listed = self.clusters
        if len(listed) > _PAGE:
            wanted = st.text_input("Find a cluster", placeholder="Find a cluster by name or keyword", **_UNLABELLED)
            words = listed["name"] + " " + listed["keywords"].str.join(" ")
            listed = listed[words.str.contains(wanted.strip(), case=False, regex=False)]
        cards = st.container(gap="xsmall")
        shown = listed[page_of(len(listed), "clusters")]
        with cards:
            for cluster, about in shown.iterrows():
                body, share = ", ".join(about["keywords"][:7]), about["size"] / self.clusters["size"].max()
                self.cluster_card("cluster", cluster, aside=f"{about['size']:,}", body=body, share=share)
            if alone:
                self.cluster_card("cluster", -1, aside=f"{alone:,}", body="Documents that are in no cluster")

    def cluster(self, cluster: int) -> None:
        rows = self.explorer.rows_of(cluster)
        self._bar("All clusters", partial(open_cluster, None), rows, cluster)
        if cluster < 0:
            markup.heading("Unassigned", f"{markup.counted(len(rows), 'document')} in no cluster")
            self._all(rows, "unassigned")
            return
        about = self.clusters.loc[cluster]
        markup.heading(about["name"])
        if summary := self.explorer.result.clusters[cluster].summary:
            markup.paragraph(summary)
        if about["keywords"]:
            st.html(markup.chips(about["keywords"]))
        share = about["size"] / len(self.explorer.result.labels)
        values = {
            "documents": f"{about['size']:,}",
            "of all": f"{share:.1%}",
            "density": markup.number(about["density"]),
        }
        result = self.explorer.result
        if (stability := result.hierarchy.stability_of(result.level, cluster)) is not None:
            values["stability"] = f"{stability:.2f}"
        markup.figures(values | ({"also in others": f"{about['shared']:,}"} if about["shared"] else {}))
        which = st.segmented_control("Documents", ["Typical", "Doubtful", "All"], default="Typical", **_SWITCH)
        if which == "Typical":
            self._cards(self.explorer.typical(cluster), "typical document")
        elif which == "All":
            self._all(rows, f"cluster {cluster}")
        elif len(doubtful := self.explorer.doubtful(cluster)):
            self._cards(doubtful, "doubtful document", self._doubt)
        else:
            markup.note("None: every link of every document stays inside this cluster.")

    def document(self, row: int) -> None:
        about = self.explorer.documents([row]).iloc[0]
        st.button("Back", icon=":material/arrow_back:", type="tertiary", on_click=open_document, args=[None])
        markup.heading(f"Document {about['id']}")
        if about.get("text"):
            markup.paragraph(about["text"])
        with st.container(gap="xsmall"):
            for cluster in (about["cluster"], *about["also_in"]):
                self.cluster_card(
                    "its cluster", cluster, aside="its cluster" if cluster == about["cluster"] else "also in"
                )
        own = about.drop(list(_OWN_COLUMNS), errors="ignore").dropna()
        if len(own):
            with st.expander("Its other columns", expanded=len(own) <= 3, type="compact"):
                markup.table([], [(name, str(value)[:500]) for name, value in own.items()])
        neighbors = self.explorer.neighbors(about["id"])
        st.html(markup.tag("p", "subheading", "Nearest documents, and the words that link them"))
        if not len(neighbors):
            markup.note("None: the graph links it to no other document.")
        self._cards(neighbors, "neighbour", lambda near: f"{near['cluster_name']} · {near['similarity']:.2f}", True)

    def selection(self, rows: np.ndarray) -> None:
        self._bar("Clear the selection", lambda: st.session_state.pop("selection", None), rows)
        markup.heading(f"{markup.counted(len(rows), 'document')} selected")
        counts = pd.Series(self.explorer.result.labels[rows]).value_counts()[:6]
        st.html(markup.chips(f"{self._name(cluster)}: {count:,}" for cluster, count in counts.items()))
        self._all(rows, "selection")

    def cluster_card(self, kind: str, cluster: int, **details: Any) -> None:
        markup.card(
            f"{kind} {cluster}",
            self._name(cluster),
            partial(open_cluster, cluster),
            color=self._color(cluster),
            **details,
        )

    def _name(self, cluster: int) -> str:
        return "Unassigned" if cluster < 0 else self.explorer.names[cluster]

    def _color(self, cluster: int) -> str:
        return GREY if cluster < 0 else self.clusters.at[cluster, "color"]

    def _doubt(self, document: pd.Series) -> str:
        rival = f" · drawn to {self._name(document['rival'])}" if document["rival"] >= 0 else ""
        return f"{document['inside']:.0%} of its links inside{rival}"

    def _all(self, rows: np.ndarray, key: str) -> None:
        cards = st.container()
        shown = rows[page_of(len(rows), key)]
        with cards:
            self._cards(self.explorer.documents(shown), "document", self._memberships)

    def _memberships(self, document: pd.Series) -> str:
        return " + ".join(map(self._name, (document["cluster"], *document["also_in"])))

    def _cards(
        self, documents: pd.DataFrame, kind: str, aside: Callable[[Any], str] = lambda _: "", linked: bool = False
    ) -> None:
        with st.container(gap="xsmall"):
            for row, document in documents.iterrows():
                markup.card(
                    f"{kind} {row}",
                    document["id"] if isinstance(document["id"], str) else f"Document {document['id']}",
                    partial(open_document, document["id"]),
                    color=self._color(document["cluster"]),
                    aside=aside(document),
                    body=str(document.get("text", ""))[:400],
                    words=document["words"] if linked else (),
                )

    def _bar(self, back: str, go_back: Callable[[], Any], rows: np.ndarray, cluster: int = -1) -> None:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.button(back, icon=":material/arrow_back:", type="tertiary", on_click=go_back)
            st.space("stretch")
            if cluster >= 0:
                self._edit(cluster)
            controls.frame_downloads("documents", lambda: self.explorer.documents(rows))

    def _edit(self, cluster: int) -> None:
        level, name = self.explorer.result.level, self._name(cluster)
        which = f"{self.run.run_id} {level} {cluster} {name}"  # Fields start afresh for each cluster and name.
        with st.popover("Rename", icon=":material/edit:", key=f"renaming {which}"), st.form("rename", border=False):
            new_name = st.text_input("Name", name, key=f"name {which}", width=320)
            if st.form_submit_button("Save the name", type="primary"):
                with markup.errors_shown():
                    self.run.rename(cluster, new_name, level=level)
                    st.rerun()
        with st.popover("Merge", icon=":material/merge:", key=f"merging {which}"), st.form("merge", border=False):
            others = st.multiselect(
                "Merge with",
                self._merge_order(cluster),
                format_func=lambda other: f"{other} · {self._name(other)}",
                key=f"others {which}",
                width=320,
            )
            markup.note("This makes a new run, and leaves this one as it is.")
            if st.form_submit_button("Merge the clusters", type="primary"):
                with markup.errors_shown(), st.spinner("Merging"):
                    self._merge([cluster, *others], level)

    def _merge_order(self, cluster: int) -> list[int]:
        nearest = self.explorer.nearest_clusters(cluster).index
        return [other for other in dict.fromkeys([*nearest, *self.clusters.index]) if other != cluster]

    def _merge(self, clusters: Sequence[int], level: int) -> None:
        if len(clusters) < 2:
            raise gc.InputError("Choose at least one other cluster.")
        merged = self.run.choose_level(level).merge(clusters)
        # Clusters are numbered by size again, so the new one is found by its members.
        rows = np.unique(np.concatenate([self.explorer.rows_of(each) for each in clusters]))
        overlap = merged.clustering.matrix[:, rows].sum(axis=1) / np.maximum(merged.clustering.sizes, len(rows))
        address.update(run=merged.run_id, cluster=int(overlap.argmax()), level=None, doc=None)
        st.rerun()


_UNLABELLED: dict[str, Any] = {"label_visibility": "collapsed"}
_SWITCH: dict[str, Any] = {"key": "which documents", "required": True, "width": "stretch", **_UNLABELLED}
