"""`graph_problem` on the graph core, against networkx."""

from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

import clew
from clew.search.algorithms import on_graph_core
from clew.search.problem import graphs


@pytest.fixture(autouse=True)
def every_graph_is_large(monkeypatch):
    monkeypatch.setattr(graphs, "MANY_EDGES", 1)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("costs", [[1], [0, 1, 7], [0.1, 2.5, 3], [Fraction(1, 3), 2], [1, 2**60]])
def test_paths_and_distances(kind, costs):
    for seed in range(8):
        rng, graph = np.random.default_rng(seed), kind()
        for one, other in rng.integers(0, 25, (45, 2)).tolist():
            graph.add_edge(f"n{one}", f"n{other}", weight=costs[rng.integers(len(costs))])
        nodes = [*graph]
        starts, goals = nodes[: 1 + seed % 2], nodes[-1 - seed % 3 :]
        problem = clew.graph_problem(graph, starts, goals)
        known = nx.multi_source_dijkstra_path_length(graph, starts)
        assert clew.distances(problem) == known
        route = clew.shortest_path(problem)
        cost = min((known[goal] for goal in goals if goal in known), default=None)
        assert route.cost == cost
        if route:
            assert route.path[0] in starts and route.path[-1] in goals
            assert nx.path_weight(graph, route.path, "weight") == cost
            assert route.moves == route.path[1:]
        is_plain = costs[0] != Fraction(1, 3) and costs[-1] != 2**60
        assert (on_graph_core._NUMBERED[problem] is not None) == is_plain


def test_limits_and_a_node_of_high_degree():
    star = {0: dict.fromkeys(range(1, 20_000), 2), 19_999: {"end": 3}}
    problem = clew.graph_problem(star, 0, "end")
    route = clew.shortest_path(problem)
    assert (route.path, route.cost, type(route.cost)) == ([0, 19_999, "end"], 5, int)
    stopped = clew.shortest_path(problem, max_nodes=7)
    assert (stopped.status, stopped.stats.expanded) == ("stopped", 7)
    assert clew.find_path(problem, method="bfs").path == route.path
