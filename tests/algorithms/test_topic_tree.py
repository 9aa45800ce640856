import networkx as nx
import numpy as np
import pandas as pd
import pytest

import graphclust as gc
from tests.examples import WORDS, planted, sample

THEMES, TOPICS_IN_EACH, EACH = 4, 5, 40
THEME_OF = np.repeat(np.arange(THEMES), TOPICS_IN_EACH * EACH)
TOPIC_OF = np.repeat(np.arange(THEMES * TOPICS_IN_EACH), EACH)


def nested_texts():
    """Each text has words of its theme, of its topic, and of all."""
    random = np.random.default_rng(0)

    def text(theme, topic):
        words = [random.integers(300, size=6), 300 + 40 * theme + random.integers(40, size=12)]
        words.append(500 + 40 * topic + random.integers(40, size=8))
        return " ".join(WORDS[word] for word in random.permutation(np.concatenate(words)))

    return list(map(text, THEME_OF, TOPIC_OF))


TEXTS = nested_texts()


@pytest.fixture(scope="module")
def result():
    return gc.cluster(TEXTS)


def test_planted_themes_and_topics_are_found_and_solid(result):
    assert gc.f_measure(THEME_OF, result.themes.labels) > 0.98
    assert gc.f_measure(TOPIC_OF, result.topics.labels) > 0.95
    assert result.level in (result.themes.level, result.topics.level)
    assert result.verdict == "Clear structure: 4 of 4 themes are solid, and 20 of 20 topics."


def test_parents_and_children_follow_the_members(result):
    topics = result.topics.clusters
    for theme in result.themes.clusters:
        assert sorted(row for child in theme.children for row in topics[child].members) == sorted(theme.members)
        assert {topics[child].parent for child in theme.children} == {theme.id}


@pytest.mark.parametrize(("k", "noun"), [(3, "themes"), (25, "topics")])
def test_k_is_the_number_of_themes_or_of_topics(k, noun):
    result = gc.cluster(TEXTS, k=k)
    assert len(getattr(result, noun).clusters) == len(result.clusters) == k
    assert len(set(zip(result.themes.labels, result.topics.labels, strict=True))) == len(result.topics.clusters)
    assert len(result.themes.clusters) < len(result.topics.clusters)


@pytest.mark.parametrize("texts", [sample()[0], planted(topics=6, each=150)[0]], ids=["small", "flat"])
def test_one_level_is_both(texts):
    result = gc.cluster(texts)
    assert result.themes.level == result.topics.level == result.level
    assert [theme.topics for theme in result.tree()] == [()] * 6


def test_the_halves_of_a_topic_are_fragile_and_whole_topics_solid(db):
    texts, classes = planted(topics=4, each=60)
    halved = [4 if row < 30 else topic for row, topic in enumerate(classes)]
    for cluster in db.import_clustering(texts, halved).clusters:
        jaccard = cluster.size / 60  # with the topic that other partitions find
        assert cluster.stability == pytest.approx(jaccard * cluster.size / (cluster.size + 1), abs=0.06)


def test_no_cluster_of_a_random_graph_is_solid():
    assert gc.cluster(nx.gnp_random_graph(400, 0.04, seed=0)).verdict.startswith("Blurred structure: 0 of")


def test_the_outline_is_printed_exported_and_in_sql(cli, db):
    pd.DataFrame({"text": TEXTS}).to_csv("texts.csv", index=False)
    printed, run = cli("run", "texts.csv", "--out", "out.csv"), db.get_run()
    assert "4 themes and 20 topics" in printed
    assert all(line in printed and line in cli("show", 1) for line in repr(run.tree()).splitlines())

    stored = db.sql("SELECT * FROM document_topics JOIN documents USING (doc_id) ORDER BY row_number")
    for table in (pd.read_csv("out.csv"), stored):
        for noun, level in (("theme", run.themes), ("topic", run.topics)):
            assert table[f"{noun}_id"].tolist() == level.labels.tolist()
            assert table[f"{noun}_name"].tolist() == [level.clusters[label].name for label in level.labels]
    tree = db.sql("SELECT * FROM topic_tree ORDER BY topic_id")
    assert tree.theme_id.tolist() == [topic.parent for topic in run.topics.clusters]
    assert tree.topic_stability.tolist() == pytest.approx([t.stability for t in gc.cluster(TEXTS).topics.clusters])


def test_a_long_outline_is_cut_and_says_what_it_leaves_out(result):
    lines = result.tree().lines(16)
    assert len(lines) == 16 and sum("and 3 more" in line for line in lines) == THEMES


def test_a_name_stays_text_in_the_outline():
    outline = gc.cluster(sample()[0]).rename(0, "<b>\x1b[2J").tree()
    assert "<b><b>" not in outline._repr_html_() and "&lt;b&gt;" in outline._repr_html_()
    assert "\x1b" not in repr(outline)


def test_a_name_goes_to_every_level_where_its_cluster_recurs(db):
    run = db.run(nx.disjoint_union(nx.ring_of_cliques(30, 6), nx.complete_graph(12)))
    run.rename(int(run.labels[-1]), "The island")
    levels = [db.get_run().at_level(level) for level in range(len(run.levels))]
    recurring = [
        cluster for level in levels for cluster in level.clusters if set(cluster.members) == {*range(180, 192)}
    ]
    assert len(recurring) > 1 and {cluster.name for cluster in recurring} == {"The island"}


def test_a_merge_across_themes_keeps_the_levels_above_nested(result):
    themes, topics = result.themes.clusters, result.topics
    merged = topics.merge([themes[0].children[0], themes[1].children[0]], "Both")
    assert len(merged.themes.clusters) == THEMES and len(merged.topics.clusters) == len(topics.clusters) - 1
    assert len(set(zip(merged.themes.labels, merged.labels, strict=True))) == len(merged.clusters)
    assert {theme.name for theme in merged.themes.clusters} == {theme.name for theme in themes}
    assert merged.clusters[0].name == "Both" and merged.clusters[0].stability < 0.6


def test_a_cluster_is_edited_at_its_own_level():
    result = gc.cluster(TEXTS)
    for view in (result.themes, result.topics):
        one, other = view.clusters[1:3]
        assert result.rename(one, "Mine").at_level(view.level).clusters[1].name == "Mine"
        assert set(result.merge([one, other]).clusters[0]) == {*one, *other}
    with pytest.raises(gc.InputError, match="one level"):
        result.merge([result.themes.clusters[0], result.topics.clusters[1]])


def test_edits_through_either_level_are_stored(db, cli):
    run = db.run(TEXTS)
    for view in (run.themes, run.topics):
        view.rename(3, f"At {view.level}")
        assert db.get_run(1).at_level(view.level).clusters[3].name == f"At {view.level}"
        assert run.at_level(view.level).clusters[3].name == f"At {view.level}"
        assert view.merge([0, 1]).parent_id == 1
    cli("merge", 1, 0, 1, "--level", run.topics.level)
    assert len(db.get_run().topics.clusters) == 19 and db.get_run().repeat().levels == db.get_run().levels


def test_merging_all_topics_of_a_theme_keeps_the_users_name_for_it():
    result = gc.cluster(TEXTS)
    result.themes.rename(0, "Mine")
    assert "Mine" in [theme.name for theme in result.topics.merge(result.themes.clusters[0].children).themes.clusters]
