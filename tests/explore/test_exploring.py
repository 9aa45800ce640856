import datetime
import json
import re
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.metrics import adjusted_rand_score

import graphclust as gc
from graphclust.explore import positions
from graphclust.explore.facets import facet_of
from tests.examples import planted, sample, two_triangles

HOSTILE = '</script><img src="x" onerror="document.title=1"> **bold** $x$ &lt; :smile:'


def drawn(figure):
    return sorted(row for trace in figure.data if trace.customdata is not None for row in trace.customdata)


def test_a_map_is_laid_out_once_and_goes_with_its_graph(db, monkeypatch):
    first = db.run().explore().places
    monkeypatch.setattr(positions, "layout", None)
    assert np.array_equal(db.run(algorithm="kmeans", k=3).explore().places, first)
    assert len(db.sql("FROM layouts")) == 150
    db.delete([1, 2])
    assert len(db.sql("FROM layouts")) == 0


def test_the_map_does_not_depend_on_the_order_of_the_rows():
    texts, _ = sample()
    assert np.array_equal(gc.cluster(texts).explore().places, gc.cluster(texts[::-1]).explore().places[::-1])


def test_copies_stand_apart_but_close():
    texts, _ = planted()
    found = gc.cluster(texts + [texts[0]] * 30).explore().places
    assert len(np.unique(found, axis=0)) == len(found)
    assert np.abs(found[-30:] - found[0]).max() < 0.15 * np.ptp(found)


def test_a_sample_keeps_small_clusters_and_is_fair_to_large_ones():
    labels = np.repeat([0, 1, 2, -1], [60_000, 30_000, 10, 5])
    counts = Counter(labels[positions.drawn_rows(labels, 3000)].tolist())
    assert counts.total() == 3000 and (counts[2], counts[-1]) == (10, 5)
    assert counts[0] / counts[1] == pytest.approx(2, rel=0.15)


def test_a_lasso_takes_every_document_inside_it_drawn_or_not():
    explorer = gc.cluster(sample()[0]).explore()
    assert len(drawn(explorer.map(most=40))) == 40
    x, y = explorer.places.T
    assert explorer.rows_within([6, 0, -6, 0], [0, 6, 0, -6]).tolist() == np.flatnonzero(abs(x) + abs(y) < 6).tolist()


def test_doubt_and_nearness_follow_the_edges():
    explorer = gc.cluster(two_triangles(), "majorclust").explore()
    cluster = int(explorer.result.labels[0])
    [doubtful] = explorer.doubtful(cluster).itertuples()
    assert (doubtful.id, doubtful.rival, doubtful.inside) == (2, 1 - cluster, pytest.approx(1.5 / 1.6))
    assert explorer.nearest_clusters(cluster)["share"].to_dict() == {1 - cluster: pytest.approx(0.1 / 4.9)}
    near = explorer.neighbors(2)
    assert (near["id"].tolist(), near["similarity"].tolist()) == ([0, 1, 3], pytest.approx([0.8, 0.7, 0.1]))
    network = explorer.network(cluster)
    assert drawn(network) == [0, 1, 2] and sum(len(trace.x) for trace in network.data[:-1]) == 3 * 3


def test_linking_words_are_in_both_documents():
    texts, _ = planted()
    for near in gc.cluster(texts).explore().neighbors(5).itertuples():
        shared = set(texts[5].split()) & set(near.text.split())
        assert set(near.words) <= shared and len(near.words) == min(5, len(shared))


def test_overlapping_and_unassigned_documents_are_shown_as_such(db):
    texts = ["red apple", "red pear", "green pear", "green plum", "blue sky"]
    explorer = db.import_clustering(texts, [{0, 1, 2}, {2, 3}]).explore()
    assert explorer.overlapping.tolist() == [2] and explorer.rows_of(-1).tolist() == [4]
    assert explorer.clusters()["shared"].tolist() == [1, 1]
    assert explorer.documents([2, 4])[["cluster", "also_in"]].values.tolist() == [[0, [1]], [-1, []]]
    assert [trace.name for trace in explorer.map().data if trace.name] == ["In several clusters", "Unassigned"]


def test_a_spread_counts_a_column_whatever_it_is_called():
    texts, classes = planted()
    frame = pd.DataFrame({"body": texts, "cluster": 2000 + np.arange(len(texts)) % 7, "words": classes})
    result = gc.cluster(frame, text="body")
    explorer, expected = result.explore(), frame["cluster"][result.labels == 1].value_counts().sort_index()
    assert explorer.spread(1, "cluster")[["value", "documents"]].values.tolist() == [
        [str(k), n] for k, n in expected.items()
    ]
    assert {"cluster", "cluster_1", "words", "words_1"} <= set(explorer.neighbors(0))
    with pytest.raises(gc.InputError, match="no column 'year'"):
        explorer.map(color="year")


@pytest.mark.parametrize(
    ("values", "names", "codes"),
    [
        (["10", "9", None, "9"], ["9", "10", "(empty)"], [1, 0, 2, 0]),
        (["b", "a", "b", ""], ["b", "a", "(empty)"], [0, 1, 0, 2]),
        ([None, None], ["(empty)"], [0, 0]),
        ([True, False, True], ["True", "False"], [0, 1, 0]),
        ([["a"], []], ["['a']", "(empty)"], [0, 1]),
        (list(range(100)), [f"{n} to {n + 9}" for n in range(0, 100, 10)], [n // 10 for n in range(100)]),
        (
            [datetime.date(2020, 1, 1) + datetime.timedelta(n) for n in range(45)],
            ["2020-01", "2020-02"],
            [0] * 31 + [1] * 14,
        ),
    ],
)
def test_columns_become_categories(values, names, codes):
    facet = facet_of(pa.array(values))
    assert (facet.names, facet.codes.tolist()) == (names, codes)


@pytest.mark.parametrize(
    "source", [["one lonely text"], ["same words"] * 3, ["red apple", "blue sky"], nx.grid_2d_graph(3, 3)]
)
def test_the_least_of_inputs_can_be_explored(source):
    result = gc.cluster(source)
    explorer = result.explore()
    assert drawn(explorer.map()) == list(range(len(result.labels)))
    assert len(explorer.neighbors(result.documents.items.names[0])) < len(result.labels)
    for cluster in explorer.clusters().index:
        assert drawn(explorer.network(cluster)) and len(explorer.typical(cluster))
        assert cluster not in explorer.nearest_clusters(cluster).index
        assert set(explorer.doubtful(cluster)["cluster"]) <= {cluster}
    assert result.to_bytes("html").startswith(b"<!doctype html>")


def test_users_text_stays_text_in_every_figure_and_in_the_page(db):
    texts, _ = planted()
    run = db.run(
        pd.DataFrame({"text": [f"<p>&lt;img src=x&gt; {text}</p>" for text in texts], "<img>": "<img src=x>"}),
        text="text",
    )
    explorer = run.rename(0, HOSTILE).explore()
    table, comparison = pd.DataFrame({"<img>": ["<img src=x>"], "n": [1]}), gc.compare(run, run)
    figures = [explorer.map("<img>"), explorer.network(0), explorer.spread_chart(0, "<img>"), comparison.flow()]
    for figure in [
        *figures,
        comparison.matrix(),
        *(gc.table_chart(table, "<img>", "n", kind) for kind in ("bar", "line")),
    ]:
        spec = json.dumps(json.loads(figure.to_json()))
        assert "&lt;img" in spec and "<img" not in spec and "$" not in spec
    held = re.search(r'id="run">(.*?)</script>', run.to_bytes("html").decode())[1]
    assert "<" not in held and json.loads(held)["clusters"][0]["name"] == HOSTILE


def test_a_comparison_finds_the_documents_that_moved(db):
    texts = planted(topics=1, each=8)[0]
    frame = pd.DataFrame({"id": list("abcdefgh"), "text": texts})
    before, after = [0, 0, 0, 0, 1, 1, 1, -1], [5, 5, 5, 6, 6, 6, -1, -1]
    first = db.import_clustering(frame, before, text="text", id="id")
    second = db.import_clustering(frame[::-1], after[::-1], text="text", id="id")
    comparison = gc.compare(first, second.rename(second.labels[4], "six"))
    assert comparison.moved()[["id", "moved_to"]].values.tolist() == [["d", "six"], ["g", "Unassigned"]]
    assert comparison.moved(target=-1)["id"].tolist() == ["g"]
    assert comparison.agreement["ari"] == pytest.approx(adjusted_rand_score(before, [*after[:7], -2]))
    assert sum(comparison.flow().data[0].link.value) == 8


def test_a_comparison_needs_something_in_common():
    def numbered(seed):
        return gc.cluster(pd.DataFrame({"id": range(160), "text": planted(seed)[0]}), text="text", id="id")

    with pytest.raises(gc.InputError, match="no document in common"):
        gc.compare(numbered(0), numbered(1))
    with pytest.raises(gc.InputError, match="no reference classes"):
        gc.compare(numbered(0))


def test_the_map_of_a_run_on_vectors_follows_the_vectors():
    texts, _ = planted(noise=1)
    result = gc.cluster(texts, vectors=np.random.default_rng(0).normal(size=(len(texts), 8)))
    assert result.explore().graph is result.graph
