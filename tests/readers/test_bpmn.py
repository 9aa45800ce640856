import math
import random
import shutil
from collections import Counter
from pathlib import Path

import networkx as nx
import pytest

import graphclust as gc
from graphclust.readers import read_documents
from graphclust.text.structure import structure_of

SAMPLE = Path(__file__).parents[2] / "data" / "processes"
NAMESPACE = "http://www.omg.org/spec/BPMN/20100524/MODEL"


def model(path, *steps, extra=""):
    """A chain of steps, each "kind" or "kind:name"."""
    nodes = [
        f'<{kind} id="n{at}" name="{name}"/>' for at, (kind, _, name) in enumerate(s.partition(":") for s in steps)
    ]
    flows = [f'<sequenceFlow id="f{at}" sourceRef="n{at - 1}" targetRef="n{at}"/>' for at in range(1, len(steps))]
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(
        f'<definitions xmlns="{NAMESPACE}"><process>{"".join(nodes + flows)}{extra}</process></definitions>'
    )


def bag(structure):
    return {path: int(count) for path, count in (entry.split(":") for entry in structure.split())}


def test_text_is_the_names_and_structure_is_the_paths():
    extra = '<lane name="Desk"/><boundaryEvent id="b" attachedToRef="p:n1"/><sequenceFlow name="Sequence Flow_7"/>'
    model("a.bpmn", "startEvent", "userTask:Check&#10;the&amp;#xA;bill", "endEvent:Paid?", extra=extra)
    documents = read_documents("a.bpmn")
    assert documents.texts == ["Check the bill.\nDesk.\nPaid?"]
    paths = ["start>task", "task>end", "task>boundary", "start>task>end", "start>task>boundary"]
    assert bag(documents.structures[0]) == dict.fromkeys(paths, 1)


@pytest.mark.parametrize("seed", range(10))
def test_paths_are_every_walk_of_up_to_three_flows(seed):
    graph = nx.gnp_random_graph(7, 0.3, seed, directed=True)
    types = dict(zip(graph, random.Random(seed).choices(["task", "xor"], k=7), strict=True))
    walks, expected = [[node] for node in graph], Counter()
    for _ in range(3):
        walks = [[*walk, node] for walk in walks for node in graph[walk[-1]]]
        expected.update(">".join(map(types.get, walk)) for walk in walks)
    assert bag(structure_of(types, graph.edges)) == expected


@pytest.mark.parametrize("weight", [0, 0.3, 1])
def test_similarity_is_the_weighted_mix_of_two_cosines(weight):
    model("m/a.bpmn", "startEvent", "task:apples", "endEvent")
    model("m/b.bpmn", "startEvent", "task:apples pears")
    graph = gc.similarity_graph("m", threshold=0.01, structure_weight=weight, weighting="nnc")
    text, structure = 1 / math.sqrt(2), 1 / math.sqrt(3)
    assert graph.to_scipy()[0, 1] == pytest.approx((1 - weight) * text + weight * structure)


def test_models_with_the_same_names_are_copies_only_if_their_flows_agree(db):
    model("m/a.bpmn", "startEvent", "task:pay")
    model("m/b.bpmn", "task:pay", "endEvent")
    model("m/c.bpmn", "startEvent", "manualTask:pay")
    run = db.run("m")
    vertex = run.documents.items.vertex
    assert vertex[0] == vertex[2] != vertex[1]
    stored = db.get_run().documents
    assert stored.structures == ["start>task:1", "task>end:1", "start>task:1"]
    assert stored.content_key == run.documents.content_key


def test_models_with_no_names_are_clustered_by_structure(db):
    for length in (3, 4):
        model(f"m/chain{length}.bpmn", *["task"] * length)
        model(f"m/gates{length}.bpmn", *["parallelGateway"] * length)
    labels = db.run("m").labels.tolist()
    assert labels in ([0, 0, 1, 1], [1, 1, 0, 0])


def test_the_sample_processes_come_apart_with_the_defaults():
    assert gc.cluster(SAMPLE).scores["f_measure"] == 1


@pytest.mark.parametrize("algorithm", gc.ALGORITHMS)
def test_every_algorithm_and_measure_works_on_models(algorithm):
    result = gc.cluster(SAMPLE, algorithm)
    scores = dict(result.scores)
    assert scores["f_measure"] >= scores["f_measure_baseline"]
    assert scores["coverage"] > 0.5
    assert result.parameters["structure_weight"] == 0.3


def test_a_weight_has_its_own_graph_and_shares_the_scoring_graph(db):
    usual, other = db.run(SAMPLE, "leiden"), db.run(SAMPLE, "leiden", structure_weight=0)
    assert usual.graph_id != other.graph_id
    assert usual.score_graph_id == other.score_graph_id
    assert db.get_run(other.run_id).settings.structure_weight == 0
    with pytest.raises(gc.InputError, match="for process models"):
        gc.cluster(["red apples"], structure_weight=0.5)


def test_a_new_model_joins_its_process(db):
    shutil.copytree(SAMPLE, "m")
    new = Path("m/library-loan/basic.bpmn").rename("new.bpmn")
    run = db.run("m").add(new)
    assert run.labels[-1] == run.labels[run.documents.ids.index("library-loan/lanes.bpmn")]
    with pytest.raises(gc.InputError, match="cannot be in one collection"):
        run.add(["borrow a book"])


def test_a_broken_file_is_named_with_its_line_and_the_rest_are_read():
    model("m/good.bpmn", "task:pay")
    Path("m/cut.bpmn").write_text(f'<definitions xmlns="{NAMESPACE}">\n\n<process></definitions>')
    Path("m/other.bpmn").write_text("<html/>")
    Path("secret.txt").write_text("secret")
    declaration = f'<!DOCTYPE d [\n<!ENTITY e SYSTEM "{Path("secret.txt").absolute().as_uri()}">]>'
    Path("m/entity.bpmn").write_text(f'{declaration}<definitions xmlns="{NAMESPACE}">&e;</definitions>')
    documents = read_documents("m")
    assert documents.ids == ["good.bpmn"]
    assert documents.notes[1:] == (
        "Left out: Line 3 of cut.bpmn is broken XML: mismatched tag.",
        "Left out: Line 2 of entity.bpmn declares an XML entity, which is not allowed.",
        "Left out: Line 1 of other.bpmn does not start a BPMN 2.0 model.",
    )
    with pytest.raises(gc.InputError, match=r"Line 3 of cut\.bpmn"):
        read_documents("m/cut.bpmn")


@pytest.mark.parametrize("encoding", ["UTF-16", "ISO-8859-1"])
def test_a_model_declares_its_own_encoding(encoding):
    body = f'<b:definitions xmlns:b="{NAMESPACE}"><b:task name="Prüfen"/></b:definitions>'
    Path("a.bpmn").write_text(f'<?xml version="1.0" encoding="{encoding}"?>{body}', encoding)
    assert read_documents("a.bpmn").texts == ["Prüfen."]


def test_stc_does_not_chain_the_sample_processes_into_one():
    result = gc.cluster(SAMPLE, "stc")
    assert result.clusters[0].size < 12
    assert result.scores["f_measure"] > result.scores["f_measure_baseline"] + 0.2
