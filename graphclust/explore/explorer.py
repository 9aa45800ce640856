"""A result to look into: tables and figures of its map, clusters and documents."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from graphclust.analysis import Analysis
from graphclust.charts.bars import crosstab_figure
from graphclust.charts.map import map_figure
from graphclust.charts.network import network_figure
from graphclust.charts.style import cluster_color
from graphclust.explore.facets import Facet, facet_of
from graphclust.explore.positions import document_positions, drawn_rows, inside
from graphclust.graph.build import GRAPH_OPTIONS
from graphclust.graph.layout import layout
from graphclust.graph.sparsify import sparsify
from graphclust.model.columns import distinct_names
from graphclust.model.errors import InputError, brief
from graphclust.model.graph import Graph
from graphclust.model.items import Items
from graphclust.model.ragged import best_in_each
from graphclust.pipeline import Pipeline
from graphclust.text.cleaning import readable

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

UNASSIGNED = "Unassigned"
CLASSES = "reference class"
MAX_DRAWN = 20_000

_MIN_NEIGHBORS_FOR_A_MAP = 10
_LINKING_WORDS = 5
_LINKS_DRAWN, _MAX_WITH_LINKS = 4, 1500
_OPENING = 90  # characters of a text that a hover shows


Explored = TypeVar("Explored", bound=Analysis)


class Explorer(Generic[Explored]):
    """Made by `result.explore()`. Documents go by the user's ids, and tables of them are indexed by input row."""

    def __init__(self, result: Explored):
        self.result = result
        self._found, self._items = result.clustering, result.clustering.items
        self.names = self._found.names

    def at_level(self, level: int) -> "Explorer[Explored]":
        return Explorer(cast(Explored, self.result.at_level(level)))

    @cached_property
    def graph(self) -> Graph:
        """Behind the map and the neighbours: the run's own graph of nearest neighbours, else the scoring graph."""
        own = self.result.graph
        rule = own.parameters if own else {}
        is_thinned = any(option.name in rule for option in GRAPH_OPTIONS if option.name != "neighbors")
        is_usable = not is_thinned and rule.get("neighbors", 0) >= _MIN_NEIGHBORS_FOR_A_MAP
        return own if own and is_usable else self.result.scores.graph()

    @property
    def places(self) -> np.ndarray:
        """(x, y) on the map for each input row. A stored run's map is made once and kept in the database."""
        return document_positions(self.graph, self.result.cache)

    @property
    def columns(self) -> list[str]:
        """What the map can be coloured by, and clusters counted over."""
        documents = self.result.documents
        own = [] if documents.columns is None else documents.columns.column_names
        has_other_classes = any(documents.classes or ()) and (documents.roles or {}).get("label") not in own
        return list(dict.fromkeys([*own, *[CLASSES] * has_other_classes]))

    @property
    def overlapping(self) -> np.ndarray:
        """The rows that are in more than one cluster."""
        return np.flatnonzero(self._memberships > 1)

    def clusters(self) -> pd.DataFrame:
        """A row for each cluster. `shared` counts its documents that are also in another."""
        found, density = self._found, self.result.scores.per_cluster("expected_density")
        return pd.DataFrame(
            {
                "name": self.names,
                "size": found.sizes,
                "shared": np.bincount(found.cluster[self._memberships[found.row] > 1], minlength=len(self.names)),
                "density": np.nan if density is None else density,
                "keywords": [list(about.keywords) for about in found.descriptions or ()],
                "color": [cluster_color(number) for number in range(len(self.names))],
            }
        ).rename_axis("cluster")

    def rows_of(self, cluster: int) -> np.ndarray:
        """The input rows of a cluster's documents, the strongest first. Cluster -1 is the unassigned ones."""
        if cluster == -1:
            return np.flatnonzero(self._found.labels < 0)
        held = np.flatnonzero(self._found.cluster == self._found.number_of(cluster))
        return self._found.row[held[np.argsort(-self._found.strength[held], kind="stable")]]

    def rows_within(self, x: Sequence[float], y: Sequence[float]) -> np.ndarray:
        """The input rows inside a polygon on the map, whether they are drawn or not."""
        return inside(self.places, np.column_stack([x, y]))

    def row_of(self, document: Hashable) -> int:
        for name in (document, int(document) if isinstance(document, str) and document.isdecimal() else str(document)):
            if name in self._items.row_of:
                return self._items.row_of[name]
        raise InputError(f"There is no document with the id {brief(document)}.")

    def documents(self, rows: Iterable[int]) -> pd.DataFrame:
        """These input rows: id, primary cluster, their other clusters, readable text and the user's columns."""
        found, rows = self._found, np.fromiter(rows, np.int64)
        labels, others = found.labels[rows], {row: [] for row in rows.tolist()}  # type: ignore[var-annotated]
        further = np.isin(found.row, rows) & (found.labels[found.row] != found.cluster)
        for row, cluster in zip(found.row[further].tolist(), found.cluster[further].tolist(), strict=True):
            others[row].append(cluster)
        documents, names = self.result.documents, [*self.names, UNASSIGNED]
        table = pd.DataFrame(
            {
                "id": [self._items.names[row] for row in rows.tolist()],
                "cluster": labels,
                "cluster_name": [names[label] for label in labels.tolist()],
                "strength": np.append(found.strength, np.nan)[found.primary[rows]].round(6),
                "also_in": [others[row] for row in rows.tolist()],
                "text": [readable(documents.texts[row]) for row in rows.tolist()],
            }
        )
        if documents.columns is not None:
            own = documents.columns.take(rows).to_pandas(integer_object_nulls=True, ignore_metadata=True)
            table = pd.concat([table, own], axis=1)
        return table.set_axis(distinct_names(list(table)), axis=1).set_axis(pd.Index(rows, name="row"))

    def typical(self, cluster: int) -> pd.DataFrame:
        """The documents that are most like the rest of the cluster."""
        return self.documents((self._found.descriptions or ())[self._found.number_of(cluster)].representatives)

    def doubtful(self, cluster: int, count: int = 5) -> pd.DataFrame:
        """The members with the least of their edge weight `inside`, and the `rival` cluster that pulls them most."""
        rows = self._distinct_rows(cluster)
        edges = self.graph.adjacency[self._items.vertex[rows]]
        share = edges @ self._member_mask(cluster) / np.maximum(edges.sum(axis=1), np.finfo(float).tiny)
        worst = np.argsort(share, kind="stable")[:count]
        worst = worst[share[worst] < 1 - 1e-9]
        pulls = self._by_cluster(edges[worst]).tocoo()
        strongest = best_in_each(pulls.row, pulls.data * (pulls.col != cluster), len(worst))
        rival = np.append(np.where(pulls.col == cluster, -1, pulls.col), -1)[strongest]
        return _led_by(self.documents(rows[worst]), inside=share[worst], rival=rival)

    def nearest_clusters(self, cluster: int, count: int = 5) -> pd.DataFrame:
        """The other clusters, by the `share` of this one's edge weight that goes to them."""
        edges = self.graph.adjacency[self._items.vertex[self._distinct_rows(cluster)]]
        pulls = self._by_cluster(edges).sum(axis=0)
        pulls[cluster] = 0
        nearest = np.argsort(-pulls, kind="stable")[: min(count, np.count_nonzero(pulls))]
        table = {"name": [self.names[other] for other in nearest], "share": pulls[nearest] / (edges.sum() or 1)}
        return pd.DataFrame(table, pd.Index(nearest, name="cluster"))

    def neighbors(self, document: Hashable, count: int = 10) -> pd.DataFrame:
        """The most similar documents, each with the `words` that add most to its `similarity`."""
        vertex = int(self._items.vertex[self.row_of(document)])
        edges = self.graph.adjacency[[vertex]]
        best = np.argsort(-edges.data, kind="stable")[:count]
        near = self.documents(self._items.first_row[edges.indices[best]])
        others, similarity = edges.indices[best], edges.data[best]
        if share := self.graph.parameters.get("embed_weight"):  # Its edges weigh no cosines, since it is normalised.
            features = Pipeline(self.result.cache).features(self.result.settings)
            by_words = (features.unit_vectors[others] @ features.unit_vectors[[vertex]].T).toarray().ravel()
            points = features.embeddings.points if features.embeddings else np.zeros((self._items.vertex_count, 1))
            similarity = (1 - share) * by_words + share * (points[others] @ points[vertex])
        near = _led_by(near, similarity=similarity, words=self._linking_words(vertex, others))
        return near.sort_values("similarity", ascending=False, kind="stable")

    def spread(self, cluster: int, column: str) -> pd.DataFrame:
        """For each value or range of a column: the cluster's `documents`, their `share`, and the share `overall`."""
        facet, rows = self._facet(column), self.rows_of(cluster)
        counts = np.bincount(facet.codes[rows], minlength=len(facet.names))
        overall = np.bincount(facet.codes) / len(facet.codes)
        table = {"value": facet.names, "documents": counts, "share": counts / max(len(rows), 1), "overall": overall}
        return pd.DataFrame(table)

    def map(
        self,
        color: str | None = None,
        cluster: int | None = None,
        document: Hashable | None = None,
        most: int = MAX_DRAWN,
    ) -> "Figure":
        """The documents, coloured by cluster or by a column, with `cluster` picked out and `document` ringed.

        Of a large collection `most` are drawn. Each point's `customdata` is its input row.
        """
        rows, ringed = (
            drawn_rows(self._found.labels, most, cluster),
            [] if document is None else [self.row_of(document)],
        )
        rows = np.union1d(rows, np.array(ringed, np.int64))
        points = self._points(rows, self.places[rows]).assign(
            shared=self._memberships[rows] > 1,
            picked=cluster is not None and np.isin(rows, self.rows_of(cluster)),
            ringed=np.isin(rows, ringed),
        )
        links = self._strongest_links() if len(self._items) <= _MAX_WITH_LINKS else None
        if color is None:
            return map_figure(points, links, self.names, cluster)
        facet = self._facet(color)
        legend = (facet.names, facet.proper, facet.is_ordered)
        return map_figure(points.assign(category=facet.codes[rows]), links, self.names, cluster, legend)

    def network(self, cluster: int, most: int = 120) -> "Figure":
        """The subgraph that a cluster induces: of a large one, its `most` best-linked documents."""
        rows = self._distinct_rows(cluster)
        degrees = self.graph.adjacency[self._items.vertex[rows]] @ self._member_mask(cluster)
        rows = rows[np.sort(np.argsort(-degrees, kind="stable")[:most])]
        vertices = self._items.vertex[rows]
        induced = Graph(Items.distinct(range(len(rows))), self.graph.adjacency[vertices][:, vertices])
        return network_figure(self._points(rows, layout(induced)), induced.edges, cluster_color(cluster))

    def spread_chart(self, cluster: int, column: str) -> "Figure":
        return crosstab_figure(self.spread(cluster, column), self._facet(column).is_ordered, cluster_color(cluster))

    @cached_property
    def _memberships(self) -> np.ndarray:
        return np.bincount(self._found.row, minlength=len(self._items))

    def _distinct_rows(self, cluster: int) -> np.ndarray:
        """One row for each of the cluster's vertices, in their order."""
        rows = self.rows_of(self._found.number_of(cluster))
        return rows[np.unique(self._items.vertex[rows], return_index=True)[1]]

    def _member_mask(self, cluster: int) -> np.ndarray:
        return np.bincount(self._items.vertex[self.rows_of(cluster)], minlength=self._items.vertex_count) > 0

    def _by_cluster(self, edges: sparse.csr_array) -> sparse.csr_array:
        """Each row's edge weight into each cluster, an edge counting for the primary cluster of its far end."""
        labels = self._found.vertex_labels
        held = np.flatnonzero(labels >= 0)
        return edges @ sparse.csr_array((np.ones(len(held)), (held, labels[held])), (len(labels), len(self.names)))

    def _strongest_links(self) -> np.ndarray:
        """The two ends, on the map, of each vertex's strongest few edges."""
        source, target, _ = sparsify(self.graph, _LINKS_DRAWN, False, None).edges
        return self.places[self._items.first_row[np.column_stack([source, target])]]

    def _linking_words(self, vertex: int, others: np.ndarray) -> list[list[str]]:
        if not self.result.documents.has_text:
            return [[] for _ in others]
        features = Pipeline(self.result.cache).features(self.result.settings.for_cosines())
        vectors, spellings = features.word_vectors, features.counts.spellings
        products = sparse.csr_array(vectors[others].multiply(vectors[[vertex]]))
        ranked = (row.indices[np.argsort(-row.data, kind="stable")] for row in products)
        return [[spellings[term] for term in terms[:_LINKING_WORDS]] for terms in ranked]

    def _facet(self, column: str) -> Facet:
        if column not in self.columns:
            raise InputError(f"There is no column {brief(column)}; choose from {brief(self.columns, 200)}.")
        documents = self.result.documents

        def make() -> Facet:
            if documents.columns is not None and column in documents.columns.column_names:
                return facet_of(documents.columns.column(documents.columns.column_names.index(column)))
            return facet_of(pa.array(["; ".join(classes) for classes in documents.classes or ()]))

        return self.result.cache.memoize((Facet, column), make)

    def _points(self, rows: np.ndarray, xy: np.ndarray) -> pd.DataFrame:
        texts, names = self.result.documents.texts, self._items.names
        openings = [_opening(readable(texts[row]) or str(names[row])) for row in rows.tolist()]
        columns = {"x": xy[:, 0], "y": xy[:, 1], "cluster": self._found.labels[rows], "text": openings}
        return pd.DataFrame(columns, rows)


def _opening(text: str) -> str:
    return text if len(text) <= _OPENING else text[:_OPENING].rsplit(" ", 1)[0] + "…"


def _led_by(documents: pd.DataFrame, **columns: Any) -> pd.DataFrame:
    """With these columns after the id. A column of the user's with such a name gets the ending _1."""
    renamed = documents.rename(columns={name: f"{name}_1" for name in columns})
    return renamed.assign(**columns)[["id", *columns, *renamed.columns[1:]]]
