"""Small inputs that path libraries are known to get wrong."""

import copy
import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.oracle import drawn

import clew

every_method = pytest.mark.parametrize("method", [None, "astar", "dijkstra"])


@every_method
@pytest.mark.parametrize(
    ("picture", "diagonal", "cost"),
    [
        ("S../.#./.../.../#.G", True, 2 + 2 * math.sqrt(2)),
        ("S../.../..G", False, 4),
        ("...../S...G/.....", True, 4),
        ("S#.G/...#", False, 5),
        ("S...G/rrrrr", False, 2.25),
    ],
)
def test_cost_is_right_each_time_it_is_asked(picture, diagonal, cost, method):
    grid = drawn(picture, diagonal=diagonal)
    for _ in range(3):
        result = grid.shortest_path(method=method)
        assert result.cost == pytest.approx(cost)
        assert tuple(result.path[-1]) == grid.goals[0]


@every_method
@pytest.mark.parametrize("cut_corners", [False, True])
def test_nothing_squeezes_between_two_walls(cut_corners, method):
    grid = drawn("S#/#G", diagonal=True, cut_corners=cut_corners)
    assert grid.shortest_path(method=method).status == "none"


def test_one_wall_is_passed_only_with_cut_corners():
    assert drawn("S#/.G", diagonal=True).shortest_path().moves == ["S", "E"]
    assert drawn("S#/.G", diagonal=True, cut_corners=True).shortest_path().moves == ["SE"]


@every_method
def test_unreachable_does_not_look_like_arrival(method):
    grid = drawn("S#G")
    missed = grid.shortest_path(method=method)
    assert missed.status == "none" and not missed and missed.path is None
    there = grid.shortest_path((0, 0), (0, 0), method=method)
    assert there and there.path.tolist() == there.waypoints.tolist() == [[0, 0]]
    assert there.cost == 0 and there.moves == []


def test_a_failed_search_is_not_repeated_until_a_door_opens():
    grid = drawn("S.#../..#.G")
    assert grid.shortest_path().stats.expanded > 0
    assert grid.shortest_path((1, 1), (0, 3)).stats.expanded == 0
    grid[0, 2] = 1
    assert grid.shortest_path().cost == 5


@pytest.mark.parametrize("huge", [2**30, 2**50, 1e200])
@pytest.mark.parametrize("fewest_turns", [False, True])
def test_huge_costs_stay_optimal(huge, fewest_turns):
    grid = clew.Grid(costs=[[1, huge, 1], [1, 2, 1]])
    assert grid.shortest_path((0, 0), (0, 2), fewest_turns=fewest_turns).cost == 5


def test_integer_costs_compare_exactly_however_large():
    grid = clew.Grid(costs=[[1, 2**50, 1, 2, 1], [math.inf, math.inf, 1, 1, 1]])
    assert grid.shortest_path((0, 0), (1, 4), fewest_turns=True).cost == 2**50 + 4


@pytest.mark.parametrize("diagonal", [False, True])
def test_the_fewest_turns_allow_only_for_rounding(diagonal):
    costs = [[1, 1e13, 1, 2, 1.5], [math.inf, math.inf, 1, 1, 1]]
    route = clew.Grid(costs=costs, diagonal=diagonal).shortest_path(
        (0, 0), (1, 4), fewest_turns=True
    )
    assert route.path[-2].tolist() == [1, 3] and [0, 3] not in route.path.tolist()


@pytest.mark.parametrize("scale", [1, 0.1, 1e199])
def test_the_fewest_turns_do_not_depend_on_the_scale_of_costs(scale):
    costs = np.array([[1, 1, 3, 1], [1, 2, 2, 1], [1, 3, 1, 1], [2, 3, 2, 2]]) * scale
    route = clew.Grid(costs=costs).shortest_path((0, 0), (3, 3), fewest_turns=True)
    assert route.waypoints.tolist() == [[0, 0], [0, 3], [3, 3]]


def test_nearest_when_the_target_is_a_wall():
    result = drawn("S..#").shortest_path(goal=(0, 3), nearest=True)
    assert result.status == "partial" and not result
    assert tuple(result.path[-1]) == (0, 2)


def test_fewest_turns():
    result = drawn("S../..#/#.G").shortest_path(fewest_turns=True)
    assert len(result.moves) == 4
    assert result.waypoints.tolist() == [[0, 0], [0, 1], [2, 1], [2, 2]]


def test_unit_size():
    grid = drawn("S..G./..#../..#../...../.....")
    assert ["".join(grid.shortest_path(size=n).moves) for n in (1, 2)] == ["EEE", "SSSEEENNN"]


def test_a_large_unit_pays_for_the_costliest_cell_that_it_covers():
    grid, ends = clew.Grid(np.zeros((2, 4), bool)), ((0, 0), (0, 2))
    for cost, total in [(1, 2), (50, 100), (7, 14), (0.5, 2), (1, 2)]:
        grid[1, 2] = cost
        routes = [
            grid.shortest_path(*ends, size=2),
            grid.find_path(*ends, size=2, method="backtrack"),
            grid.field(ends[1], size=2).path(ends[0]),
            *grid.shortest_path_many(*ends, size=2),
            *grid.all_paths(*ends, size=2),
            *grid.all_shortest_paths(*ends, size=2),
        ]
        assert [route.cost for route in routes] == [total] * 6


@pytest.mark.parametrize("options", [{}, {"method": "bfs"}, {"fewest_turns": True}])
@pytest.mark.parametrize("shape", [(1, 10**6), (10**6, 1)])
def test_a_corridor_of_a_million_cells(shape, options):
    grid = clew.Grid(np.zeros(shape, bool))
    result = grid.shortest_path((0, 0), (shape[0] - 1, shape[1] - 1), **options)
    assert result.cost == 10**6 - 1
    assert (result.path.sum(axis=1) == np.arange(10**6)).all()


def test_an_edit_reaches_along_a_corridor_longer_than_a_jump():
    grid = clew.Grid(np.zeros((1, 100_000), bool), diagonal=True)
    for cost, status in [(1, "found"), (clew.WALL, "none"), (1, "found")]:
        grid[0, 70_000] = cost
        assert grid.shortest_path((0, 0), (0, 99_999)).status == status


@pytest.mark.parametrize("weighted", [False, True])
def test_threads_share_a_grid(weighted):
    rng = np.random.default_rng(8)
    walls = rng.random((150, 150)) < 0.38
    costs = rng.integers(1, 9, walls.shape) if weighted else None
    ends = rng.choice(np.argwhere(~walls), (600, 2))
    alone, shared = clew.Grid(walls, costs), clew.Grid(walls, costs)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda pair: shared.shortest_path(*pair).cost, ends))
    assert together == [alone.shortest_path(*pair).cost for pair in ends]


@pytest.mark.parametrize(("method", "queries"), [(None, 66_000), ("astar", 2100)])
def test_stamps_run_out_harmlessly(method, queries):
    grid = drawn("S.#./..../.#.G")
    ends = [((0, 0), (2, 3), 5), ((0, 3), (2, 0), 5), ((2, 2), (0, 1), 3)]
    for number in range(queries):
        start, goal, cost = ends[number % 3]
        assert grid.shortest_path(start, goal, method=method).cost == cost


def test_a_grid_keeps_its_own_copy_and_pickles():
    walls = np.zeros((2, 3), bool)
    grid = clew.Grid(walls)
    walls[:, 1] = True
    result = grid.shortest_path((0, 0), (0, 2))
    for twin in (pickle.loads(pickle.dumps(grid)), copy.copy(grid)):
        twin[0, 1] = clew.WALL
        assert twin.shortest_path((0, 0), (0, 2)).cost == 4
    assert not grid.walls.any()
    assert grid.shortest_path((0, 0), (0, 2)).cost == 2
    assert pickle.loads(pickle.dumps(result)).moves == ["E", "E"]


def test_a_map_that_is_uniform_again_gets_jump_point_search():
    grid = drawn("S.5/..G")
    assert grid.shortest_path(trace=True).trace.method == "astar"
    grid[0, 2] = 1
    assert grid.shortest_path(trace=True).trace.method == "jps"
    grid[:, :] = 3
    result = grid.shortest_path(trace=True)
    assert (result.trace.method, result.cost) == ("jps", 9)


def test_a_row_of_a_path_is_a_position():
    grid = drawn("S.G/...")
    grid[grid.shortest_path().path[1]] = clew.WALL
    assert grid.walls.tolist() == [[0, 1, 0], [0, 0, 0]] and grid[[0, 1]] == clew.WALL
