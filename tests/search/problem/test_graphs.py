import math

import networkx as nx
import numpy as np
import pytest

import clew


@pytest.mark.parametrize(
    ("graph", "options", "cost"),
    [
        ({"S": ["a"], "a": ["G"]}, {}, 2),
        ({"S": {"a": {"weight": 4}}, "a": {"G": {}}}, {}, 5),
        ({"S": {"a": 4}, "a": {"G": 4}}, {"weight": None}, 2),
        (nx.DiGraph([("S", "G", {"km": 7})]), {"weight": "km"}, 7),
        (nx.MultiGraph([("G", "S", {"weight": 7}), ("S", "G", {"weight": 3})]), {}, 3),
        ({"S": {"a": np.uint8(200)}, "a": {"G": np.uint8(200)}}, {}, 400),
    ],
)
def test_forms_of_graph(graph, options, cost):
    assert clew.shortest_path(clew.graph_problem(graph, "S", "G", **options)).cost == cost


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        ({"S": {"G": -1}}, "edge from 'S' to 'G' costs -1"),
        ({"S": {"G": math.nan}}, "costs nan"),
        ({"S": {"G": "far"}}, "costs 'far'"),
        ({"S": [("G", 3)], "G": []}, "is not a node; give costs as"),
        ({"S": ["a"]}, "goal 'G' is not a node"),
        ({"S": 3}, "dict or a list"),
        ([("S", "G")], "networkx graph or a dict"),
    ],
)
def test_bad_graphs(graph, message):
    with pytest.raises(clew.InputError, match=message):
        clew.graph_problem(graph, "S", "G")


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiGraph])
def test_a_weight_that_would_price_no_edge_is_refused(kind):
    graph = kind([("S", "a", {}), ("a", "G", {"km": 7})])
    assert clew.shortest_path(clew.graph_problem(graph, "S", "G", weight="km")).cost == 8
    with pytest.raises(clew.InputError, match="no edge has the attribute 'kn'"):
        clew.graph_problem(graph, "S", "G", weight="kn")
    with pytest.raises(clew.InputError, match="by a function"):
        clew.graph_problem(graph, "S", "G", weight=lambda a, b, edge: 5)


@pytest.mark.parametrize("kind", [list, set, iter])
def test_several_goals_as_on_a_grid(kind):
    assert clew.shortest_path(clew.problem(1, lambda n: [n + 1], kind([9, 3]))).path == [1, 2, 3]
    graph = {"S": {"G": 5, "H": 2}}
    assert clew.shortest_path(clew.graph_problem(graph, "S", kind("GH"))).path == ["S", "H"]
    with pytest.raises(clew.InputError, match="'X' is not a node"):
        clew.graph_problem(graph, "S", kind("GX"))
    with pytest.raises(clew.InputError, match="empty"):
        clew.problem(1, abs, kind([]))
    for start in ((0, 0), frozenset()):
        with pytest.raises(clew.InputError, match="no list of states"):
            clew.problem(start, abs, kind([1, 2]))
