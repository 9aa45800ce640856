"""Inputs that several test files use."""

import csv
from itertools import product

import networkx as nx
import numpy as np

from graphclust.api import pipeline_for
from graphclust.runtime.bundled import SAMPLE
from graphclust.text.settings import TextSettings

# Made-up words that no stemmer shortens and no stop list holds.
WORDS = ["".join(letters) + "k" for letters in product("bdfgmptvz", "aiou", "bdgmptvz", "aiou", "mnrl")]


def sample():
    """The bundled abstracts, and their topics."""
    with SAMPLE.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["topic"] for row in rows]


def planted(seed=0, topics=4, each=40, length=20, noise=0.3):
    """Texts whose words come from their topic's own 60, or with probability `noise` from 300 shared ones."""
    random = np.random.default_rng(seed)
    classes = np.repeat(np.arange(topics), each).tolist()

    def word(topic):
        return WORDS[random.integers(300) if random.random() < noise else 300 + 60 * topic + random.integers(60)]

    return [" ".join(word(topic) for _ in range(length)) for topic in classes], classes


def features(source, **options):
    """The counts and vectors of an input, with no clustering."""
    pipeline = pipeline_for(source, options)
    return pipeline.features(TextSettings.of(options, pipeline.documents))


def two_triangles():
    graph = nx.Graph()
    graph.add_weighted_edges_from(
        [(0, 1, 0.9), (0, 2, 0.8), (1, 2, 0.7), (3, 4, 0.6), (3, 5, 0.5), (4, 5, 0.4), (2, 3, 0.1)]
    )
    return graph


def random_graph(seed, vertices=60, density=0.1):
    graph = nx.gnp_random_graph(vertices, density, seed=seed)
    random = np.random.default_rng(seed)
    nx.set_edge_attributes(graph, {edge: random.uniform(0.05, 1) for edge in graph.edges}, "weight")
    return graph


def member_sets(clustering):
    return {frozenset(cluster.members) for cluster in clustering.clusters}
