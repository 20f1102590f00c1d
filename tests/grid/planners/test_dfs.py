import itertools
import math

import networkx as nx
import numpy as np
import pytest
from support.oracle import RULES, drawn, pick, random_world

import clew

STEPS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}


class Body:
    """A robot's senses and wheels, in a world that clew is not shown."""

    def __init__(self, is_free, start, goal):
        self.is_free, self.at, self.goal = is_free, start, goal

    def ahead(self, direction):
        return self.at[0] + STEPS[direction][0], self.at[1] + STEPS[direction][1]

    def sense(self, direction):
        return self.is_free(*self.ahead(direction))

    def move(self, direction):
        assert self.sense(direction)
        self.at = self.ahead(direction)

    def explore(self, **options):
        return clew.explore(self.sense, self.move, lambda: self.at == self.goal, **options)


def test_the_walk_and_its_trace():
    result = drawn("S..#/#.##/..../G###").find_path(method="backtrack", trace=True)
    walk = " ".join(f"({row},{col})" for row, col in result.walk)
    assert walk == "(0,0) (0,1) (0,2) (0,1) (1,1) (2,1) (2,2) (2,3) (2,2) (2,1) (2,0) (3,0)"
    assert (len(result.moves), result.stats.backtracks) == (5, 3)
    steps = list(result.trace.steps())
    assert steps[1] == "north is blocked; moves east to (0, 1)"
    assert steps[3].endswith("dead end; backs up to (0, 1)")
    assert result.trace.at(-1).abandoned == ["(0, 2)", "(2, 2)", "(2, 3)"]


def test_the_kernel_and_the_callbacks_walk_alike():
    rng = np.random.default_rng(12)
    for _ in range(200):
        world = random_world(rng, size=int(rng.choice([1, 1, 2])), largest=9)
        (start, goal), order = pick(rng, world.places(), 2), "".join(rng.permutation([*"NESW"]))
        grid, body = world.grid(), Body(world.fits, start, goal)
        grid.shortest_path(start, goal, size=world.size)  # What this learns must not help.
        compiled = grid.find_path(
            start, goal, method="backtrack", order=order, size=world.size, trace=True
        )
        blind = body.explore(order=order, trace=True)
        reach = world.distances(start)
        assert compiled.status == blind.status == ("found" if goal in reach else "none")
        assert compiled.walk.tolist() == (blind.walk + start).tolist()
        assert (compiled.moves, compiled.stats[:3]) == (blind.moves, blind.stats[:3])
        assert [(e.kind, e.move) for e in compiled.trace] == [(e.kind, e.move) for e in blind.trace]
        assert body.at == (goal if compiled else start)
        if compiled:
            world.check(compiled, start, [goal])
            assert compiled.waypoints.tolist() == (blind.waypoints + start).tolist()
        else:
            assert {*map(tuple, compiled.walk.tolist())} == reach.keys()


def test_a_world_without_edges():
    body = Body(lambda row, col: True, (0, 0), (5, 5))
    result = body.explore(max_states=100)
    assert result.status == "stopped" and tuple(result.walk[-1]) == body.at == (-100, 0)


def test_a_long_walk_and_a_limit():
    grid = clew.Grid(np.zeros((1, 10**6 + 2), bool))
    grid[0, 10**6] = clew.WALL
    result = grid.find_path((0, 0), (0, 10**6 + 1), method="backtrack")
    there = np.arange(10**6)
    assert result.status == "none" and np.array_equal(
        result.walk[:, 1], np.r_[there, there[-2::-1]]
    )
    stopped = grid.find_path((0, 0), (0, 99), method="backtrack", max_nodes=5)
    assert stopped.status == "stopped" and stopped.walk[:, 1].tolist() == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": "NES"}, "each direction once"),
        ({"order": "NNSW"}, "each direction once"),
        ({"order": "NESW", "method": "astar"}, "order is for"),
        ({"method": "backtrack", "nearest": True}, "does not know"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(clew.InputError, match=message):
        drawn("S.G").find_path(**options)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("costs", ["uniform", "with zeros"])
def test_all_paths_agree_with_networkx(rule, costs):
    rng = np.random.default_rng(13)
    for _ in range(25):
        world = random_world(rng, costs, rule, largest=3 if rule[0] else 4)
        start, *goals = pick(rng, world.places(), 3)
        graph = nx.DiGraph()
        graph.add_nodes_from(world.places())
        for here in set(world.places()) - set(goals):
            graph.add_weighted_edges_from((here, *step) for step in world.steps(here))
        paths = (
            [[start]] if start in goals else sorted(nx.all_simple_paths(graph, start, set(goals)))
        )
        grid = world.grid()

        def listed(results, world=world, start=start, goals=goals):
            for result in results:
                world.check(result, start, goals)
            return sorted([*map(tuple, result.path.tolist())] for result in results)

        assert grid.count_paths(start, goals) == len(paths)
        assert listed(list(grid.all_paths(start, goals))) == paths
        ranked = list(grid.all_paths(start, goals, cheapest_first=True))
        assert listed(ranked) == paths
        assert all(a.cost <= b.cost + 1e-9 for a, b in itertools.pairwise(ranked))
        tied = [result for result in ranked if math.isclose(result.cost, ranked[0].cost)]
        assert listed(list(grid.all_shortest_paths(start, goals))) == listed(tied)


def test_corner_to_corner():
    grids = [clew.Grid(np.zeros((side, side), bool)) for side in range(1, 7)]
    counts = [grid.count_paths((0, 0), np.subtract(grid.shape, 1)) for grid in grids]
    assert counts == [1, 2, 12, 184, 8512, 1262816]


def test_listing_survives_other_queries_but_not_an_edit():
    grid = drawn("S../.../..G")
    paths = [
        (tuple(each.moves), grid.shortest_path(method="astar").cost) for each in grid.all_paths()
    ]
    assert paths == [(tuple(each.moves), 4) for each in grid.all_paths()] and len({*paths}) == 12
    paths = grid.all_paths()
    next(paths)
    grid[1, 1] = clew.WALL
    with pytest.raises(clew.InputError, match="edited"):
        next(paths)


def test_unfinished_listings_end_quietly_as_python_exits(python):
    code = """
import clew
clew.find_path(clew.compile(clew.puzzles.Queens(4)))
listings = [
    clew.Grid([[0, 0], [0, 0]]).all_paths((0, 0), (1, 1)),
    clew.all_paths(clew.puzzles.Queens(4)),
    clew.all_paths(clew.compile(clew.puzzles.Queens(4))),
    clew.sudoku.all_solutions("." * 81),
]
print(all(map(next, listings)))
"""
    done = python("-c", code)
    assert (done.stdout, done.stderr) == ("True\n", "")
