import random

import networkx as nx
import pytest

import graphclust as gc
from tests.examples import member_sets


def test_it_reaches_the_known_best_modularity_of_the_karate_club():
    graph = nx.Graph(nx.karate_club_graph().edges)
    assert nx.community.modularity(graph, member_sets(gc.leiden(graph))) == pytest.approx(0.4198, abs=0.005)


def test_it_leaves_the_callers_random_state_alone():
    before = random.getstate()
    gc.leiden(nx.karate_club_graph(), seed=3)
    assert random.getstate() == before
