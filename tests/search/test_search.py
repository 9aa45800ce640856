import csv
import io
import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import graphclust as gc
from graphclust.runtime.bundled import SAMPLE
from tests.examples import WORDS, planted, sample

PROCESSES = SAMPLE.parent / "processes"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """The sample, for tests that write nothing."""
    db = gc.Database(tmp_path_factory.mktemp("search") / "sample.duckdb")
    db.run()
    return db


def ids(found):
    return [hit.id for hit in found.hits]


def test_scores_are_bm25(db):
    texts = [" ".join(text.split()[: 3 + row % 17]) for row, text in enumerate(planted()[0])]
    db.run(texts, "stc")
    bags, query = [Counter(text.split()) for text in texts], [WORDS[300], WORDS[365], WORDS[7]]
    usual = np.mean([bag.total() for bag in bags])

    def part(bag, word):
        holders = sum(word in other for other in bags)
        idf = math.log(1 + (len(bags) - holders + 0.5) / (holders + 0.5))
        return idf * bag[word] * 2.2 / (bag[word] + 1.2 * (0.25 + 0.75 * bag.total() / usual))

    expected = {row: score for row, bag in enumerate(bags) if (score := sum(part(bag, word) for word in query))}
    hits = db.search(" ".join(query)).hits
    assert {hit.id: hit.score for hit in hits} == pytest.approx(expected)
    assert [hit.score for hit in hits] == pytest.approx(sorted(expected.values(), reverse=True))
    assert db.search(" ".join(query), top=3).hits[2].id == hits[2].id


@pytest.mark.parametrize("algorithm", [name for name, each in gc.ALGORITHMS.items() if not each.uses_labels])
def test_the_hits_are_clustered_as_they_would_be_in_memory(stored, algorithm):
    found = stored.search("Corals, batteries!", algorithm, top=30)
    expected = gc.cluster([hit.text for hit in found.hits], algorithm, query="coral battery")
    assert len(found) == 30
    assert found.labels.tolist() == expected.labels.tolist()
    assert [(hit.clusters or [-1])[0] for hit in found.hits] == expected.labels.tolist()
    assert len(stored.search("coral", algorithm, top=1)) == 1


def test_a_search_writes_nothing(stored):
    before = stored.path.read_bytes()
    dict(stored.search("coral").result.scores)
    stored.search(like="a003")
    assert stored.path.read_bytes() == before
    assert list(stored.path.parent.iterdir()) == [stored.path]


def test_a_saved_search_is_a_run_that_later_searches_pass_over(db):
    whole = db.run()
    found = db.search("coral", "lingo")
    run = found.save()
    assert (run.parent_id, run.options["query"], run.clusters) == (whole.run_id, "coral", found.clusters)
    assert run.documents.columns["search_rank"].to_pylist() == list(range(1, len(found) + 1))
    assert run.repeat().clusters == run.clusters
    assert db.search("lithium").searched_run_id == whole.run_id
    assert set(ids(db.search("temperature", run=run))) < set(ids(found))
    db.delete(whole)
    assert db.check() == {}


def test_a_search_of_numbered_rows_can_be_saved(db):
    db.run(sample()[0])
    found = db.search("coral")
    assert found.save().documents.ids == [str(row) for row in ids(found)]


@pytest.mark.parametrize("algorithm", ["auto", "stc", "stars"])
def test_documents_that_came_with_vectors_can_be_searched(db, algorithm):
    db.run(sample()[0], vectors=np.random.default_rng(0).normal(size=(150, 8)))
    assert db.search("coral", algorithm).clusters


def test_added_documents_are_found(db):
    run = db.run()
    assert not db.search("zebra").hits
    run.add({"id": ["new"], "text": ["Zebra fish graze on the coral reef."]})
    assert ids(db.search("zebras")) == ["new"]


def test_ties_do_not_depend_on_the_order_of_rows(db):
    texts = [f"zebra {word}" for word in WORDS[:10]] * 2
    table = {"id": [f"d{row:02}" for row in range(20)], "text": texts}
    runs = [db.run({name: values[::step] for name, values in table.items()}, "stc") for step in (1, -1)]
    assert ids(db.search("zebra", top=7, run=runs[0])) == ids(db.search("zebra", top=7, run=runs[1]))


def test_the_query_is_read_in_the_language_of_the_run(db):
    db.run(["canciones tristes", "una canción alegre", "perros grandes"], "stc", language="es")
    assert set(ids(db.search("las canciones"))) == {0, 1}


def test_like_finds_the_same_topic_and_not_the_document_itself(stored):
    run = stored.get_run()
    topic = dict(zip(run.documents.ids, run.documents.classes, strict=True))
    found = stored.search(like="a003", top=5)
    assert len(found) == 5
    assert "a003" not in ids(found)
    assert {topic[each] for each in ids(found)} == {topic["a003"]}


def test_a_text_file_is_one_example(stored, tmp_path):
    documents = stored.get_run().documents
    (tmp_path / "example.txt").write_text(documents.texts[5].replace(". ", ".\n"), encoding="utf-8")
    for example in (tmp_path / "example.txt", [documents.texts[5]]):
        best = stored.search(example=example).hits[0]
        assert (best.id, best.score) == (documents.ids[5], pytest.approx(1, abs=1e-5))


def test_process_models_are_found_by_text_and_structure(db):
    db.run(PROCESSES)
    example = PROCESSES / "library-loan" / "basic.bpmn"
    assert all(each.startswith("library-loan") for each in ids(db.search(example=example, top=3)))
    assert ids(db.search(example=["Return the borrowed book"]))[0].startswith("library-loan")
    text, structure, mixed = (
        Counter({hit.id: hit.score for hit in db.search(example=example, structure_weight=weight).hits})
        for weight in (0, 1, 0.3)
    )
    assert text != structure
    assert mixed == pytest.approx({each: 0.7 * text[each] + 0.3 * structure[each] for each in mixed}, abs=1e-5)


def test_finding_nothing_is_no_error(stored):
    found = stored.search("xylophone")
    assert (found.hits, found.clusters, found.words, len(found.to_pandas())) == ([], [], [], 0)
    with pytest.raises(gc.InputError, match="nothing to save"):
        found.save()


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({}, "exactly one"),
        ({"query": "coral", "like": "a003"}, "exactly one"),
        ({"query": "the 12"}, "no usable word"),
        ({"query": ""}, "no usable word"),
        ({"query": 3}, "query must be text"),
        ({"query": "coral", "top": 0}, "top must be"),
        ({"query": "coral", "run": 9}, "no run 9"),
        ({"query": "coral", "colour": 1}, "no option 'colour'"),
        ({"query": "coral", "text": "title"}, "for reading an example"),
        ({"like": "nobody"}, "no document with the id"),
    ],
)
def test_mistakes_are_named(stored, asked, message):
    with pytest.raises(gc.InputError, match=message):
        stored.search(**asked)


def test_searching_creates_no_database(db):
    with pytest.raises(gc.StoreError, match="no database"):
        db.search("coral")
    assert not db.path.exists()


def test_searches_from_many_threads_agree(db):
    db.run()
    queries = ["coral", "sleep", "traffic", "planet"] * 3
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda query: db.search(query).hits, queries))
    assert found == [db.search(query).hits for query in queries]


def test_the_command(db, cli):
    db.run({"text": ["coral reef \x1b[31mfish", "coral reef algae", "coral necklace", "city traffic"]})
    shown = cli("search", "corals", "--algorithm", "stc")
    assert "3 results for coral" in shown
    assert "reef (2)" in shown
    assert "Unassigned (1)" in shown
    assert "\x1b" not in shown
    assert len(db.runs()) == 1
    rows = list(csv.DictReader(io.StringIO(cli("search", "--like", 0, "--format", "csv", "--save"))))
    assert [row["id"] for row in rows] == ["1", "2"]
    assert len(db.runs()) == 2
