import pytest

import graphclust as gc
from tests.examples import planted


def test_planted_topics_are_found_and_nothing_is_written(tmp_path):
    texts, classes = planted()
    result = gc.cluster(texts, label=classes)
    assert result.scores["f_measure"] == gc.f_measure(classes, result) > 0.98
    assert result.scores["f_measure_baseline"] == pytest.approx(0.4)
    assert [result.labels[cluster.members].tolist() for cluster in result.clusters] == [
        [cluster.id] * cluster.size for cluster in result.clusters
    ]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "nope"}, "no algorithm 'nope'; choose from"),
        ({"neighbours": 3}, "takes no option 'neighbours'"),
        ({"neighbors": 0}, "neighbors must be a whole number from 1 up, not 0"),
        ({"seed": 1.5}, "seed must be a whole number"),
        ({"threshold": float("nan")}, "threshold must be a number"),
        ({"algorithm": "majorclust", "resolution": 2}, "majorclust takes no option 'resolution'"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(gc.GraphclustError, match=message):
        gc.cluster(["red apples", "green pears"], **options)


def test_users_can_declare_an_algorithm_and_a_measure(db):
    @gc.algorithm("stripes", gc.Parameter("count", int, "How many.", minimum=1))
    def stripes(graph, *, count=2):
        return [row % count for row in range(len(graph.items))]

    @gc.measure("largest", better="lower")
    def largest(graph, clustering):
        return clustering.sizes[0]

    try:
        db.run(planted()[0], "stripes", count=4)
    finally:
        gc.ALGORITHMS.remove("stripes")
        gc.MEASURES.remove("largest")
    db.run(planted()[0])
    assert db.sql("SELECT largest FROM run_scores WHERE algorithm = 'stripes'").largest.tolist() == [40]
