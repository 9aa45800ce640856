"""An option has its effect, or is refused."""

import networkx as nx
import numpy as np
import pytest

import graphclust as gc
from tests.examples import planted

TEXTS, CLASSES = planted()
CLUB = nx.karate_club_graph()


@pytest.mark.parametrize(
    ("source", "options", "named"),
    [
        (CLUB, {"mutual": True}, "mutual"),
        (CLUB, {"weighting": "ltc"}, "weighting"),
        (CLUB, {"language": "en"}, "language"),
        (CLUB, {"weight": None}, "weight"),
        (TEXTS, {"nonsense": None}, "nonsense"),
        (TEXTS, {"term_selection": "document-frequency"}, "term_selection"),
        (gc.SAMPLE, {"like": "a001"}, "like"),
    ],
)
def test_an_option_with_no_effect_is_refused(db, source, options, named):
    for call in (gc.cluster, gc.similarity_graph, db.run):
        with pytest.raises(gc.InputError, match=named):
            call(source, **options)
    assert not db.exists


def test_so_it_is_in_a_repeat_and_in_a_study(db):
    run = db.run(CLUB, label="club")
    for options in ({"weighting": "ltc"}, {"mutual": True}):
        with pytest.raises(gc.InputError, match=min(options)):
            run.repeat(**options)
        with pytest.raises(gc.InputError, match=min(options)):
            db.study(CLUB, label="club", **options)
    assert run.repeat(neighbors=2).repeat(mutual=True).graph.edge_count < run.repeat(neighbors=2).graph.edge_count


def test_another_algorithms_option_may_be_left_empty():
    assert "k" not in gc.cluster(TEXTS, "leiden", k=None).parameters


def test_an_empty_label_means_no_classes(db):
    assert "f_measure" in db.run().scores and "f_measure" not in db.run(label="").scores


def test_an_algorithms_options_go_by_name():
    with pytest.raises(gc.InputError, match="by name: k"):
        gc.auto(CLUB, 3)


@pytest.mark.parametrize(
    "declaration", ['gc.algorithm("leiden")(lambda graph: [])', 'gc.measure("modularity")(lambda graph, found: 0)']
)
def test_a_built_in_name_is_refused_even_before_the_built_ins_are_loaded(process, declaration):
    assert "InputError: There is a built-in" in process("-c", f"import graphclust as gc; {declaration}").stderr


@pytest.mark.parametrize(
    "answer",
    [
        lambda graph: nx.community.louvain_communities(graph.to_networkx(), seed=0),
        lambda graph: {name: CLASSES[name - 1 if name else 50] for name in graph.names},
        lambda graph: [CLASSES[name - 1 if name else 50] for name in graph.names],
        lambda graph: gc.leiden(graph.to_networkx()),
    ],
    ids=["sets", "mapping", "labels", "clustering"],
)
def test_copies_follow_their_vertex_in_another_librarys_answer(answer):
    texts, classes = [TEXTS[50], *TEXTS, TEXTS[0], TEXTS[0]], [CLASSES[50], *CLASSES, 0, 0]
    gc.algorithm("mine")(lambda graph: answer(graph))
    try:
        result = gc.cluster(texts, "mine")
    finally:
        gc.ALGORITHMS.remove("mine")
    assert not result.unassigned and gc.ari(classes, result) == 1
    theirs = answer(result.graph)
    assert gc.modularity(result.graph, theirs) == gc.modularity(result.graph, np.array(classes))
    assert len(gc.modularity(result.graph, theirs, per="cluster")) == 4


def test_but_a_list_that_is_too_short_for_the_documents_is_refused():
    result = gc.cluster([TEXTS[0], *TEXTS])
    with pytest.raises(gc.InputError, match="160 labels for 161"):
        gc.ari(result, result.labels[:-1])


def test_searches_studies_and_measures_refuse_them_too(db):
    run = db.run()
    for call in (lambda: db.search("coral", embed_weight=0.7), lambda: db.study(embed_weight=[0.2, 0.8])):
        with pytest.raises(gc.InputError, match="embed_weight"):
            call()
    with pytest.raises(gc.InputError, match="takes resolution"):
        gc.modularity(run.graph, run, weight=None)
