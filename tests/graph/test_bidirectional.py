"""The default search of rough maps and those full of portals, against networkx and Dijkstra."""

import math

import numpy as np
import pytest
from support.shapes import cells_of, check_route, distances, every_shape, worlds

import clew
from clew.graph import bidirectional
from clew.grid.query import graph_query


@every_shape
def test_on_small_maps_in_short_turns(axes, options, monkeypatch):
    monkeypatch.setattr(graph_query, "_is_unguided", lambda *_: True)
    monkeypatch.setattr(bidirectional, "FIRST_TURN", 1)
    for rng, world in worlds(axes, options, 10):
        start, blocked = world.somewhere_free(rng), {world.anywhere(rng)}
        grid, graph = world.grid(), world.graph(blocked - {start})
        known = distances(graph, start)
        for count in 1, 1, 3:
            goals = [world.somewhere_free(rng) for _ in range(count)]
            cost = min(known.get(goal, math.inf) for goal in goals)
            for budget in None, cost, cost * 0.99:
                route = grid.shortest_path(start, goals, blocked=blocked, max_cost=budget)
                check_route(
                    graph, route, start, goals, cost if budget in (None, cost) else math.inf
                )
                assert not route or len({*cells_of(route)}) == len(route.path)


@pytest.mark.parametrize("has_portals", [False, True])
def test_it_is_chosen_where_it_expands_less(has_portals):
    rng = np.random.default_rng(0)
    shape = (200, 200) if has_portals else (40, 40, 40)
    grid = clew.Grid(costs=np.ones(shape) if has_portals else rng.uniform(1, 9, shape))
    for ends in rng.integers(0, 200, (60 * has_portals, 2, 2)):
        grid.link(*ends)
    ends = np.array(shape) // 5, np.array(shape) * 4 // 5
    route, astar = grid.shortest_path(*ends), grid.shortest_path(*ends, method="astar")
    assert route.cost == pytest.approx(astar.cost) and route.stats.expanded < astar.stats.expanded
    stopped = grid.shortest_path(*ends, max_nodes=500)
    assert (stopped.status, stopped.stats.expanded) == ("stopped", 500)
    assert grid.shortest_path(*ends, within=9).cost == pytest.approx(
        grid.shortest_path(*ends, within=9, method="dijkstra").cost
    )
