from collections import Counter

import numpy as np
import pytest

import graphclust as gc
from tests.examples import member_sets, random_graph, two_triangles


def test_two_triangles():
    assert member_sets(gc.majorclust(two_triangles())) == {frozenset({0, 1, 2}), frozenset({3, 4, 5})}


@pytest.mark.parametrize("seed", range(10))
def test_it_equals_the_plain_loop_and_so_ends_at_a_fixed_point(seed):
    graph = random_graph(seed, vertices=120, density=0.04)
    cluster, moved = list(graph), True
    while moved:
        moved = False
        for vertex in np.random.default_rng(seed).permutation(len(graph)):
            pull = Counter()
            for neighbor, edge in graph[vertex].items():
                pull[cluster[neighbor]] += edge["weight"]
            if pull and max(pull.values()) > pull[cluster[vertex]]:
                cluster[vertex], moved = max(pull, key=pull.get), True
    expected = {frozenset(v for v in graph if cluster[v] == label) for label in cluster}
    assert member_sets(gc.majorclust(graph, seed=seed)) == expected
