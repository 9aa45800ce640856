import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import graphclust as gc
from graphclust.neighbors.dense import nearest_points
from graphclust.text import embeddings, sentence_model
from graphclust.text.embeddings import Embeddings
from graphclust.text.sentence_model import DEFAULT_MODEL, embed_texts
from tests.examples import planted

# No two share a word, so only meaning can group them.
ANIMALS = ["dog", "puppy", "kitten", "cat", "horse", "rabbit", "hamster", "pony"]
CITIES = ["Paris", "London", "Berlin", "Madrid", "Rome", "Vienna", "Lisbon", "Prague"]


@pytest.fixture
def model():
    try:
        embed_texts(["a trial"], DEFAULT_MODEL)
    except gc.InputError as error:
        pytest.skip(str(error))


@pytest.fixture
def embedded(monkeypatch):
    """The texts that go through a model."""
    seen = []
    monkeypatch.setattr(embeddings, "embed_texts", lambda texts, name: seen.extend(texts) or embed_texts(texts, name))
    return seen


def blobs(classes, seed=0):
    random = np.random.default_rng(seed)
    return 3 * np.eye(16)[classes] + 0.3 * random.normal(size=(len(classes), 16))


def test_meaning_groups_what_words_cannot(model):
    result = gc.cluster([*ANIMALS, *CITIES, ""], embed=True)
    assert {frozenset(each.members) for each in result.clusters} == {frozenset(range(8)), frozenset(range(8, 16))}
    assert result.parameters["model"] == DEFAULT_MODEL


def test_a_vector_does_not_depend_on_its_batch(model):
    texts = [*ANIMALS, "word " * 500, "A sentence of middling length, about nothing.", "!"]
    alone = np.vstack([embed_texts([text], DEFAULT_MODEL) for text in texts])
    assert np.array_equal(embed_texts(texts, DEFAULT_MODEL), alone)
    assert np.array_equal(embed_texts(CITIES * 8 + texts[::-1], DEFAULT_MODEL)[:63:-1], alone)


def test_nothing_is_embedded_twice(model, embedded, db):
    first = db.run(ANIMALS + CITIES, embed=True)
    assert sorted(embedded) == sorted(ANIMALS + CITIES)
    embedded.clear()
    assert db.run(ANIMALS + CITIES, embed=True, seed=1).graph_id == first.graph_id != first.score_graph_id
    db.run(ANIMALS + CITIES, "kmeans", embed=True, k=2)
    db.run([*ANIMALS, *CITIES[1:], "Oslo"], embed=True, neighbors=5)
    assert embedded == ["Oslo"]
    assert db.sql("SELECT count(*) AS n FROM embeddings")["n"][0] == 32
    db.delete(db.runs()["run_id"])
    assert db.sql("FROM embeddings").empty


def test_new_documents_are_placed_by_meaning(model, embedded, db):
    run = db.run(ANIMALS + CITIES, embed=True)
    embedded.clear()
    grown = run.add(["dogs and foxes", "Amsterdam"])
    assert grown.labels[-2:].tolist() == [run.labels[0], run.labels[8]]
    assert sorted(embedded) == ["Amsterdam", "dogs and foxes"]


def test_the_model_does_not_read_boilerplate(model, embedded):
    texts = planted(each=10, length=5)[0]
    footer = " Delete every copy of this confidential message from your mailbox at once."
    gc.cluster([text + footer * (row % 2) for row, text in enumerate(texts)], embed=True)
    assert sorted(embedded) == sorted(texts)


def test_a_model_in_a_folder(model, cli):
    network, tokenizer, _ = sentence_model._files(DEFAULT_MODEL)
    Path("mine").mkdir()
    shutil.copy(network, "mine/model.onnx"), shutil.copy(tokenizer, "mine")
    mean = gc.cluster(ANIMALS, model="mine").features().embeddings
    assert np.array_equal(mean.vectors, embed_texts(sorted(ANIMALS), DEFAULT_MODEL))
    Path("mine/1_Pooling").mkdir()
    Path("mine/1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    first_token = gc.cluster(ANIMALS, model="mine").features().embeddings
    assert first_token.model != mean.model
    assert not np.allclose(first_token.vectors, mean.vectors)
    Path("mine/model.onnx").write_text("broken")
    with pytest.raises(gc.InputError, match="cannot be used"):
        gc.cluster(ANIMALS, model="mine")
    with pytest.raises(gc.InputError, match="Found no model"):
        gc.cluster(ANIMALS, model=str(Path("absent").absolute()))


def test_without_the_extra(monkeypatch):
    monkeypatch.setattr(sentence_model, "find_spec", lambda name: None)
    with pytest.raises(gc.InputError, match=r'pip install "\.\[embed\]"'):
        gc.cluster(ANIMALS, model="any/model")


@pytest.mark.parametrize("algorithm", ["auto", "leiden", "majorclust", "kmeans"])
def test_own_vectors_decide_where_words_say_nothing(algorithm):
    texts, classes = planted(noise=1)
    assert (
        gc.cluster(texts, algorithm, vectors=blobs(classes), embed_weight=0.9, label=classes).scores["f_measure"] > 0.95
    )


def test_own_vectors_are_part_of_a_document(db):
    classes = np.arange(90) % 3
    vectors, order = blobs(classes), np.random.default_rng(0).permutation(90)
    run = db.run(["same words"] * 45 + [""] * 45, vectors=vectors, label=classes)
    assert run.scores["f_measure"] == 1
    moved = gc.cluster([run.documents.texts[row] for row in order], vectors=pd.Series(list(vectors[order])))
    assert np.array_equal(moved.labels, run.labels[order])
    assert np.array_equal(db.get_run().repeat().labels, run.labels)
    assert run.add(["new", "newer"], vectors=blobs([2, 0], 1)).labels[-2:].tolist() == run.labels[[2, 0]].tolist()
    with pytest.raises(gc.InputError, match="came with vectors of 16 numbers"):
        run.assign(["new"])


def test_own_vectors_from_a_file(cli, db):
    texts, classes = planted(noise=1)
    Path("texts.txt").write_text("\n".join(texts))
    np.save("vectors.npy", blobs(classes))
    cli("run", "texts.txt", "--vectors", "vectors.npy")
    assert gc.f_measure(classes, db.get_run().labels) > 0.95


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vectors": np.ones((7, 3))}, "7 vectors for 8 documents"),
        ({"vectors": np.ones(8)}, "a row of numbers"),
        ({"vectors": [[1, 2]] * 7 + [[1]]}, "a row of numbers"),
        ({"vectors": [["a", "b"]] * 8}, "a row of numbers"),
        ({"vectors": [[1, 2]] * 7 + [[1, np.nan]]}, "row 7"),
        ({"vectors": "absent.npy"}, "cannot be read"),
        ({"vectors": np.eye(8), "embed": True}, "vectors of their own"),
        ({"vectors": np.eye(8), "threshold": 0.5}, "no threshold"),
        ({"vectors": np.eye(8), "algorithm": "stc"}, "words alone"),
        ({"embed": True, "algorithm": "stars"}, "words alone"),
        ({"embed_weight": 0.3}, "needs embed or vectors"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(gc.InputError, match=message):
        gc.cluster(ANIMALS, **options)


def test_the_search_is_exact_whatever_the_order_of_summing():
    points = Embeddings(np.random.default_rng(0).normal(size=(2500, 24)).astype(np.float32)).points
    scores = points.astype(np.float64) @ points.T.astype(np.float64)
    np.fill_diagonal(scores, -1)
    expected, found = np.argsort(-scores, axis=1, kind="stable")[:, :10], nearest_points(points, 10)
    assert np.array_equal(found.index, expected)
    assert np.array_equal(found.weight, np.take_along_axis(scores, expected, axis=1))


def test_a_study_or_another_weighting_embeds_nothing_again(model, embedded, db):
    texts = ANIMALS + CITIES
    db.study(texts, label=[0] * 8 + [1] * 8, embed=True, algorithms="leiden", weighting="ltc,ntc", vocabulary=100)
    gc.cluster(texts, embed=True).repeat(weighting="ltc")
    assert len(embedded) == 2 * len(texts)
