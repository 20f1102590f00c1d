"""Every shape of map, with and without links, against networkx."""

import copy
import math
import pickle
from itertools import islice

import networkx as nx
import numpy as np
import pytest
from support.shapes import ShapedWorld, cells_of, check_route, distances, every_shape, worlds

import clew
from clew.core.limits import Limits
from clew.grid.grid import model_of
from clew.grid.model import cost_map


def check_queries(rng, world, grid, count=3):
    graph = world.graph()
    for _ in range(count):
        start = world.somewhere_free(rng)
        goals = [world.somewhere_free(rng) for _ in range(rng.choice([1, 1, 3]))]
        known = distances(graph, start)
        cost = min(known.get(goal, math.inf) for goal in goals)
        for method in (None, "astar", "dijkstra"):
            check_route(graph, grid.shortest_path(start, goals, method=method), start, goals, cost)
        hops = nx.single_source_shortest_path_length(graph, start)
        route = grid.find_path(start, goals, method="bfs")
        assert (len(route.moves) if route else math.inf) == min(
            hops.get(goal, math.inf) for goal in goals
        )


@every_shape
def test_routes(axes, options):
    for rng, world in worlds(axes, options, 20):
        check_queries(rng, world, world.grid())


@every_shape
def test_the_edges_of_a_map_both_ways(axes, options):
    for _, world in worlds(axes, options, 6):
        model, expected = model_of(world.grid()), world.graph()
        for backward, graph in ((False, expected), (True, expected.reverse())):
            first, targets, costs = model.edges(1, Limits(), backward)
            sources = np.repeat(np.arange(len(first) - 1), np.diff(first))
            ends = (map(model.lattice.position, each.tolist()) for each in (sources, targets))
            listed = sorted(zip(*ends, costs.round(9).tolist(), strict=True))
            assert listed == sorted((a, b, round(c, 9)) for a, b, c in graph.edges(data="weight"))


@every_shape
def test_edits_and_links_reach_the_next_query_and_an_old_field(axes, options):
    for rng, world in worlds(axes, options, 3):
        grid, goal = world.grid(), world.somewhere_free(rng)
        field = grid.field(goal)
        for _ in range(8):
            match rng.integers(4):
                case 0:
                    for ends, cost in world.random_link(rng).items():
                        grid.link(*ends, cost, both_ways=True)
                        world.links |= {ends: cost, ends[::-1]: cost}
                case 1 if world.links:
                    grid.unlink(*world.links.popitem()[0])
                case kind:
                    key = world.anywhere(rng)
                    key = tuple(slice(at, at + 2) for at in key) if kind == 2 else key
                    grid[key] = world.costs[key] = rng.choice([0.5, 1, 4, math.inf])
                    grid[goal] = world.costs[goal] = 1
            check_queries(rng, world, grid, 1)
            known = distances(world.graph().reverse(), goal)
            expected = [known.get(cell, math.inf) for cell in np.ndindex(grid.shape)]
            assert field.distances.ravel() == pytest.approx(expected)
        assert (grid.costs == world.costs).all() and grid.links == world.links


@every_shape
def test_fields(axes, options):
    for rng, world in worlds(axes, options, 6):
        goals = [world.somewhere_free(rng) for _ in range(2)]
        blocked = [world.anywhere(rng) for _ in range(rng.choice([0, 3]))]
        field, graph = world.grid().field(goals, blocked=blocked), world.graph(blocked)
        sources = {*goals} & {*graph}
        known = nx.multi_source_dijkstra_path_length(graph.reverse(), sources) if sources else {}
        for cell in np.ndindex(world.costs.shape):
            check_route(graph, route := field.path(cell), cell, goals, known.get(cell, math.inf))
            after = cells_of(route)[:2][-1] if route else None
            assert field.step(cell) == after
            assert tuple(field.directions[cell] + cell) == (after or cell)


@every_shape
def test_batches(axes, options):
    for rng, world in worlds(axes, options, 2):
        grid, graph = world.grid(), world.graph()
        starts, goals = ([world.somewhere_free(rng) for _ in range(9)] for _ in range(2))
        routes = grid.shortest_path_many(starts, goals, threads=2)
        for start, goal, route in zip(starts, goals, routes, strict=True):
            check_route(graph, route, start, [goal], distances(graph, start).get(goal, math.inf))


def squared_gap(world, one, other):
    """Between the centres of two cells, by the nearest copy of a map that wraps."""
    layout, wrap = world.options.get("hex", ""), world.options.get("wrap")

    def center(row, col):
        if not layout:
            return np.array([row, col])
        line, along = (row, col) if layout[-1] == "r" else (col, row)
        return np.array([line * 3**0.5 / 2, along + (line % 2 == layout.startswith("odd")) / 2])

    rows, cols = world.costs.shape[-2:]
    flat = min(
        ((center(*one[-2:]) - center(other[-2] + down, other[-1] + right)) ** 2).sum()
        for down in ((-rows, 0, rows) if wrap in ("rows", "both") else (0,))
        for right in ((-cols, 0, cols) if wrap in ("cols", "both") else (0,))
    )
    levels = one[0] - other[0] if len(one) == 3 else 0
    return round(flat + levels**2 * (10**6 if world.options.get("floors") else 1), 6)


@every_shape
def test_nearest(axes, options):
    for rng, world in worlds(axes, options, 6):
        start, goal, graph = world.somewhere_free(rng), world.anywhere(rng), world.graph()
        known, route = (
            distances(graph, start),
            world.grid().shortest_path(start, goal, nearest=True),
        )
        gaps = {cell: squared_gap(world, cell, goal) for cell in known}
        nearest = [cell for cell in known if gaps[cell] == min(gaps.values())]
        check_route(graph, route, start, nearest, min(known[cell] for cell in nearest))
        assert route.status == ("found" if goal in known else "partial")


@every_shape
def test_a_map_survives_saving_copying_and_pickling(axes, options, tmp_path):
    for rng, world in worlds(axes, options, 3):
        grid = world.grid()
        grid.start, grid.goals = world.somewhere_free(rng), world.somewhere_free(rng)
        clew.save(grid, tmp_path / "map.json")
        route = grid.shortest_path()
        assert pickle.loads(pickle.dumps(route)).moves == route.moves
        for twin in (
            clew.load(tmp_path / "map.json"),
            copy.copy(grid),
            pickle.loads(pickle.dumps(grid)),
        ):
            assert (repr(twin), twin.hex, twin.wrap) == (repr(grid), grid.hex, grid.wrap)
            assert twin.links == grid.links and (twin.costs == grid.costs).all()
            assert twin.shortest_path().cost == route.cost


@every_shape
def test_a_trace_ends_on_the_route_and_reads_back(axes, options, tmp_path):
    for rng, world in worlds(axes, options, 3):
        start = world.somewhere_free(rng)
        goal = [*distances(world.graph(), start)][-1]
        route = world.grid().shortest_path(start, goal, method="astar", trace=True)
        route.trace.save(tmp_path / "trace.json")
        loaded = clew.Trace.load(tmp_path / "trace.json")
        assert loaded.at(-1).path == [*map(str, cells_of(route))]
        assert [*loaded] == [*route.trace] and loaded[-1].cost == route.cost


@pytest.mark.parametrize("options", [{"hex": "even-r"}, {"wrap": "cols"}, {}])
def test_listing_and_counting(options):
    world = ShapedWorld([[1, 2, 1], [1, 1, math.inf], [3, 1, 1]], **options)
    world.links = {((0, 0), (2, 1)): 3, ((1, 0), (1, 1)): math.inf}
    grid, graph, ends = world.grid(), world.graph(), ((0, 0), (2, 2))
    expected = sorted(nx.all_simple_paths(graph, *ends))
    assert sorted(map(cells_of, grid.all_paths(*ends))) == expected
    assert grid.count_paths(*ends) == len(expected)
    shortest = sorted(nx.all_shortest_paths(graph, *ends, weight="weight"))
    assert sorted(map(cells_of, grid.all_shortest_paths(*ends))) == shortest
    costs = [route.cost for route in islice(grid.all_paths(*ends, cheapest_first=True), 5)]
    assert costs == sorted(costs)


def test_the_heuristic_still_guides_beside_portals_and_round_the_edge():
    grid = clew.Grid(np.zeros((200, 200)), wrap="cols")
    grid.link((5, 100), (195, 100), 0)
    for start, goal, cost in ((0, 100), (199, 100), 9), ((90, 3), (90, 190), 13):
        route = grid.shortest_path(start, goal)
        assert route.cost == cost and route.stats.expanded < 20


def test_limits_stop_a_search_and_the_next_one_is_right(ctrl_c_soon):
    grid = clew.Grid(costs=np.random.default_rng(0).integers(1, 9, (300, 300)), hex="odd-q")
    ends = (0, 0), (299, 299)
    cost = grid.shortest_path(*ends).cost
    stopped = grid.shortest_path(*ends, max_nodes=20_000)
    assert (stopped.status, stopped.stats.expanded) == ("stopped", 20_000)
    assert grid.shortest_path(*ends, timeout=0).status == "stopped"
    for verb in grid.field, grid.reach:
        with pytest.raises(clew.Stopped) as stop:
            verb((0, 0), max_nodes=10)
        assert stop.value.stats.expanded == 10
    with ctrl_c_soon():
        grid.shortest_path_many([ends[0]] * 10_000, ends[1])
    assert grid.shortest_path(*ends, method="dijkstra").cost == cost
    assert grid.field(ends[1]).distances[0, 0] == grid.reach(ends[0]).path(ends[1]).cost == cost


def test_more_queries_than_there_are_stamps():
    grid = clew.Grid(costs=[[1, 2, 3, 4]], wrap="cols")
    assert {grid.shortest_path((0, 0), (0, 2 + n % 2)).cost - 5 + n % 2 for n in range(2200)} == {0}


def test_the_narrow_costs_of_many_voxels_widen_for_an_edit(monkeypatch):
    monkeypatch.setattr(cost_map, "MANY_VOXELS", 0)
    rng = np.random.default_rng(0)
    world = ShapedWorld(rng.integers(1, 256, (4, 4, 4)))
    grid = world.grid()
    for cost, size in (7, 1), (math.inf, 1), (300.5, 4), (0.1, 8):
        grid[1:3, 1] = world.costs[1:3, 1] = cost
        assert model_of(grid).cost_map.costs.itemsize == size and (grid.costs == world.costs).all()
        check_queries(rng, world, grid)


def test_a_link_passes_a_mazes_wall_and_carries_over_to_its_grid():
    maze = clew.maze.generate(6, 6, seed=1)
    first, second = maze.shortest_path().path[:2]
    maze.link(first, second, clew.WALL)
    assert maze.shortest_path().status == maze.to_grid().shortest_path().status == "none"
    maze.link(first, (5, 5), 3)
    assert (maze.shortest_path().cost, maze.to_grid().shortest_path().cost) == (3, 6)
    assert "*" not in maze.__clew_text__(maze.shortest_path())


HEXES = clew.Grid(np.zeros((4, 4)), hex="odd-r")
VOXELS = clew.Grid(np.zeros((2, 3, 3)))
ENDS = (0, 0), (1, 1)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: clew.Grid([[0]], hex="odd"), "odd-r"),
        (lambda: clew.Grid([[0]], hex="odd-r", diagonal=True), "no diagonals"),
        (lambda: clew.Grid([[0]], wrap=True), "rows"),
        (lambda: clew.Grid([[0]], floors=True), "3-D"),
        (lambda: clew.Grid(np.zeros((3, 4)), hex="odd-r", wrap="rows"), "even number of rows"),
        (lambda: clew.Grid(np.zeros((2, 2, 2, 2))), "3-D"),
        (lambda: clew.Grid(costs=-np.ones((1, 1, 1))), r"\(0, 0, 0\)"),
        (lambda: HEXES.link((0, 0), (0, 0)), "two cells"),
        (lambda: HEXES.link((0, 0), (9, 0)), "outside"),
        (lambda: HEXES.link(*ENDS, -1), "cost"),
        (lambda: HEXES.link(*ENDS, math.nan), "cost"),
        (lambda: HEXES.shortest_path(*ENDS, size=2), "hexes"),
        (lambda: HEXES.shortest_path(*ENDS, method="jps"), "hexes"),
        (lambda: HEXES.shortest_path(*ENDS, fewest_turns=True), "turn_cost"),
        (lambda: HEXES.find_path(*ENDS, method="backtrack"), "hexes"),
        (lambda: HEXES.any_angle_path(*ENDS), "hexes"),
        (lambda: HEXES.line(*ENDS), "hexes"),
        (lambda: HEXES.smooth(ENDS), "hexes"),
        (lambda: HEXES.walker((0, 0)), "hexes"),
        (lambda: VOXELS.shortest_path(*ENDS), "level, row, col"),
        (lambda: VOXELS.shortest_path((0, 0, 0), (2, 0, 0)), "2 levels"),
        (lambda: VOXELS.scene(HEXES.shortest_path(*ENDS)), "another map"),
    ],
)
def test_what_cannot_apply_is_refused(call, words):
    with pytest.raises(clew.InputError, match=words):
        call()
