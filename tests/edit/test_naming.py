"""Names from a function and from a table, and whose name wins."""

import gzip
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import graphclust as gc
from tests.examples import planted, two_triangles

TEXTS, CLASSES = planted(each=12)


@pytest.fixture(params=["in memory", "stored"])
def tree(request, db):
    """Two themes: one of three topics, and one that is its only topic."""

    @gc.algorithm("nested")
    def nested(graph):
        topic = np.arange(graph.vertex_count) % 4
        levels = tuple(gc.Clustering.from_labels(graph.items, labels) for labels in (topic // 3, topic))
        return gc.Hierarchy(levels, chosen=1, themes=0, topics=1)

    yield (db.run if request.param == "stored" else gc.cluster)(TEXTS, "nested")
    gc.ALGORITHMS.remove("nested")


def counting(asked=None):
    numbers = count()

    def namer(facts):
        if asked is not None:
            asked.append(facts)
        number = next(numbers)
        return f"N{number}", f"S{number}."

    return namer


def given(result):
    return [(c.name, c.summary, c.named_by) for level in (result.themes, result.topics) for c in level.clusters]


def test_names_go_from_the_leaves_up_and_a_users_name_wins(tree):
    asked = []
    report = tree.rename(1, "Mine").name_with(counting(asked))
    assert tree.clustering.names == ["N0", "Mine", "N1", "N2"]
    assert tree.themes.clustering.names == ["N3", "N2"]
    assert (asked[1].siblings, asked[3].children, asked[3].size) == (("N0", "Mine"), ("N0", "Mine", "N1"), 36)
    assert (len(report.named), report.kept) == (4, [(1, 1)])
    tree.rename(0, "Later").name_with(lambda facts: f"Again {facts.name}")
    assert given(tree)[2:4] == [("Later", "S0.", "user"), ("Mine", None, "user")]


def test_later_steps_keep_what_was_given(tree):
    tree.name_with(counting())
    before = given(tree.rename(2, "Mine"))
    assert given(tree.repeat()) == given(tree.add(planted(1)[0][::20])) == before
    merged = tree.merge([0, 1])
    assert given(merged) == [*before[:2], ("N0 + N1", None, None), *before[4:]]
    assert given(merged.repeat()) == given(merged)
    assert tree.merge([0, 1], "Both").clusters[0].named_by == tree.merge([1, 2]).clusters[0].named_by == "user"


def test_an_interruption_keeps_the_answers_so_far(tree):
    def namer(facts):
        if "First" in facts.siblings:
            raise KeyboardInterrupt
        return "First"

    with pytest.raises(KeyboardInterrupt):
        tree.name_with(namer)
    assert tree.clusters[0].name == "First"


@pytest.mark.parametrize(
    ("namer", "reason"),
    [(lambda f: 1 / 0, "ZeroDivision"), (lambda f: 7, "not text"), (lambda f: f.siblings[0], "that of a sibling")],
)
def test_a_function_that_fails_costs_no_run(db, namer, reason):
    with pytest.warns(gc.NamingWarning, match=reason):
        db.run(TEXTS, "leiden", namer=namer)
    assert db.get_run().clustering.names == gc.cluster(TEXTS, "leiden").clustering.names


def test_what_cannot_be_named(db):
    with pytest.raises(gc.InputError, match="must be a function"):
        db.run(TEXTS, namer="llama")
    assert not db.exists
    with pytest.warns(gc.NamingWarning, match="only a graph"):
        gc.cluster(two_triangles(), "leiden", namer=counting())
    assert not db.import_clustering(TEXTS, [f"class {each}" for each in CLASSES]).name_with(counting()).named


def test_a_name_given_elsewhere_while_the_namer_works_wins(db):
    run, namer = db.run(TEXTS, "leiden"), counting()
    run.name_with(lambda facts: db.get_run().rename(0, "Mine") and namer(facts))
    assert run.clustering.names[:2] == ["Mine", "N1"]


def test_names_from_format_1_may_be_the_users_and_so_stay():
    packed = Path(__file__).parents[1] / "store" / "formats" / "format_1.duckdb.gz"
    Path("old.duckdb").write_bytes(gzip.decompress(packed.read_bytes()))
    old = gc.Database("old.duckdb")
    run = old.get_run(old.sql("SELECT min(run_id) AS id FROM clusters WHERE name = 'Renamed'")["id"][0])
    with pytest.warns(gc.NamingWarning, match="earlier graphclust"):
        run.name_with(counting())
    assert run.clusters[0].name == "Renamed"
    assert run.repeat().name_with(counting()).named


@pytest.mark.parametrize("form", ["csv", "xlsx", "frame", "dict"])
def test_many_names_at_once(tree, form):
    frame = pd.DataFrame({"Level": [None, 1, 0, 1], "cluster": [0, 2, 0, 1], "name": ["007", "Ça, là", "Top", None]})
    frame.to_csv("names.csv", index=False)
    frame.to_excel("names.xlsx", index=False)
    untouched = tree.clusters[1].name
    if form == "dict":
        tree.rename({0: "007", 2: "Ça, là"}).rename({0: "Top"}, level=0)
    else:
        tree.rename(frame if form == "frame" else f"names.{form}")
    assert [*tree.clustering.names[:3], tree.themes.clusters[0].name] == ["007", untouched, "Ça, là", "Top"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,9,b", "no cluster 9"),
        ("1,x,b", "no cluster 'x'"),
        ("1,,b", "no cluster"),
        ("7,1,b", "no level 7"),
        ("1,0,b", "also named 'a'"),
        ("1,3,b\n0,1,c", "also named 'b'"),
        ("1,1," + "b" * 501, "1 to 500"),
    ],
)
def test_one_bad_row_renames_nothing(tree, rows, message):
    before = given(tree)
    Path("names.csv").write_text(f"level,cluster,name\n1,0,a\n{rows}\n")
    with pytest.raises(gc.InputError, match=f"Nothing was renamed.*names.csv.*{message}"):
        tree.rename("names.csv")
    assert given(tree) == given(tree.repeat()) == before


def test_the_command_takes_a_file_and_no_export_overwrites_it(db, cli):
    db.run(TEXTS, "leiden")
    Path("names.csv").write_text("cluster,name\n0,Zero\n1,One\n")
    Path("other.csv").write_text("number,name\n0,Zero\n")
    assert "One" in cli("rename", 1, "--file", "names.csv")
    assert db.get_run().clustering.names[:2] == ["Zero", "One"]
    for arguments, message in ((["--file", "other.csv"], "columns cluster and name"), ([0], "either"), ([], "either")):
        with pytest.raises(gc.InputError, match=message):
            cli("rename", 1, *arguments)
    with pytest.raises(gc.InputError, match="no file of names"):
        cli("rename", 1, "--file", "missing.csv")
    with pytest.raises(gc.InputError):
        db.get_run().export("names.csv")


def test_only_the_edited_rows_of_a_table_become_the_users(db, cli):
    run = db.run(TEXTS, "leiden")
    run.merge([0, 1])
    table, exported = db.sql("SELECT * FROM clusters ORDER BY run_id, cluster_id"), run.to_pandas()
    table.loc[1, "name"] = "Болезни"
    table.to_csv("names.csv", index=False, encoding="cp1251")
    assert cli("rename", 1, "--file", "names.csv", "--encoding", "cp1251").count("is now") == 1
    with pytest.raises(gc.InputError, match="of run 2, not of run 1"):
        run.rename(table[table.run_id == 2])

    exported = exported[exported.cluster != 1].assign(name="A customer").reset_index(drop=True)
    exported.loc[exported.cluster.eq(2).idxmax(), "cluster_name"] = "Two"
    users = {each.id: each.name for each in run.rename(exported).clusters if each.named_by == "user"}
    assert users == {1: "Болезни", 2: "Two"}
