import pytest

import graphclust as gc
from graphclust.api import pipeline_for
from graphclust.model.coerce import as_clustering
from graphclust.text.settings import TextSettings
from tests.examples import sample


def described(texts, labels):
    pipeline = pipeline_for(texts, {})
    found = as_clustering(labels, pipeline.documents.items)
    unnamed = gc.Clustering.from_rows(found.items, found.row, found.cluster)
    return pipeline.describe(gc.Hierarchy((unnamed,)), TextSettings()).clustering.clusters


def test_a_name_is_the_shared_phrase_in_its_usual_spelling():
    texts = [
        "What is my credit score today?",
        "Raise a credit score quickly",
        "CREDIT SCORES explained",
        "credit score after the loan",
        "Alzheimer's disease in the elderly",
        "Early signs of Alzheimer's disease",
        "A drug for Alzheimer's disease",
    ]
    assert [c.name for c in described(texts, [0, 0, 0, 0, 1, 1, 1])] == ["Credit score", "Alzheimer's disease"]


def test_a_name_never_runs_across_punctuation():
    texts = [f"{start} red. Wine {end}" for start, end in [("dark", "list"), ("pale", "cellar"), ("deep", "glass")]]
    assert described([*texts, "fast cars"], [0, 0, 0, 1])[0].name in ("Red and Wine", "Wine and red")


def test_keywords_are_words_of_the_text_with_their_accents():
    texts = ["La canción de los niños", "Una canción para el niño", "El fútbol y los goles", "Un gol en el fútbol"]
    keywords = {word for cluster in described(texts, [0, 0, 1, 1]) for word in cluster.keywords}
    assert {"canción", "fútbol"} <= keywords <= set(" ".join(texts).split())


def test_clusters_with_the_same_words_or_none_still_get_names_of_their_own():
    names = [cluster.name for cluster in described(["apple", "apple!", "apple?", "the", ""], range(5))]
    assert len(set(names)) == 5
    assert all(name.strip() for name in names)


def test_the_most_typical_document_represents_its_cluster():
    texts = ["oak elm", "oak elm ash yew", "ash yew", "elm fir", "cod eel"]
    assert described(texts, [0, 0, 0, 0, 1])[0].representatives[0] == 1


@pytest.mark.parametrize("algorithm", [name for name, each in gc.ALGORITHMS.items() if not each.uses_labels])
def test_every_algorithm_describes_every_cluster(algorithm):
    texts, _ = sample()
    result = gc.cluster(texts, algorithm)
    for level in range(len(result.levels)):
        clusters = result.at_level(level).clusters
        assert len({cluster.name for cluster in clusters}) == len(clusters)
        for cluster in clusters:
            assert cluster.name.strip()
            assert cluster.keywords
            assert set(cluster.representatives) <= set(cluster.members)
            assert cluster.representatives
