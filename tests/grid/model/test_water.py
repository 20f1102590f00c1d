"""Moving AI's water. To a unit on land it is a wall, and to a unit on it land is."""

import copy
import math
import pickle

import numpy as np
import pytest
from support.command import answers
from support.geometry import Plane, check_walk
from support.oracle import RULES, World, pick

import clew


def text_of(rows):
    header = f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n"
    return header + "\n".join(map("".join, rows))


@pytest.fixture
def lake(write):
    return clew.load(write(text_of([".WWW.", ".WWW.", "....."])))


def test_water_is_crossed_only_from_water(lake):
    for grid in (lake, copy.copy(lake), pickle.loads(pickle.dumps(lake))):
        assert grid.shortest_path((0, 1), (0, 3)).cost == 2
        assert grid.shortest_path((0, 0), (0, 4)).cost == 8
        assert grid.shortest_path((0, 0), (0, 1)).status == "none"
        assert grid.shortest_path((0, 1), (0, 0)).status == "none"
        assert grid.walls[0, 1] and grid[0, 1] == grid.costs[0, 1] == clew.WALL


def test_the_command_crosses_water(write):
    path = write(text_of([".WW."]), "a.map")
    assert answers("solve", path, "--start", "0,1", "--goal", "0,2")[1][0]["cost"] == 1
    _, lines = answers("solve", write("0 a.map 4 1 1 0 2 0 1\n0 a.map 4 1 0 0 3 0 0", "a.scen"))
    assert [line["status"] for line in lines] == ["found", "none"]


def test_edits_of_water(lake):
    lake[:, :] = lake.costs
    lake[:] *= 2
    assert [lake.shortest_path((row, 1), (row, 3)).cost for row in (0, 2)] == [2, 4]
    route = lake.shortest_path((0, 1), (0, 3))
    lake[0, 2] = 1
    with pytest.raises(clew.InputError, match="before an edit"):
        lake.scene(route)
    assert lake.shortest_path((0, 1), (0, 3)).cost == 4
    lake[1, 2] = clew.WALL
    assert lake.shortest_path((0, 1), (0, 3)).status == "none"


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("size", [1, 2])
def test_every_query_keeps_to_the_layer_of_its_start(write, rule, size):
    rng = np.random.default_rng(1)
    for _ in range(8):
        cells = rng.choice([*".W"], (3, 3)).repeat(3, 0).repeat(3, 1)
        cells = np.where(rng.random((9, 9)) < 0.15, rng.choice([*".W@"], (9, 9)), cells)
        grid = clew.load(write(text_of(cells)), diagonal=rule[0], cut_corners=rule[1])
        for _ in range(6):
            worlds = [World(np.where(cells == kind, 1, math.inf), *rule, size) for kind in ".W"]
            start, *goals = pick(rng, worlds[0].places() + worlds[1].places(), 3)
            check_queries(grid, worlds[cells[start] == "W"], start, goals)
            cell, kind = tuple(rng.integers(9, size=2)), pick(rng, ".@")
            grid[cell], cells[cell] = 1 if kind == "." else clew.WALL, kind


def check_queries(grid, world, start, goals):
    size, distances = {"size": world.size}, world.distances(start)
    ends = [goal for goal in goals if goal in distances]
    routes = [grid.shortest_path(start, goals, method=m, **size) for m in ("jps", "astar")]
    routes += [grid.shortest_path(start, goals, fewest_turns=True, **size)]
    routes += [grid.field(goals, **size).path(start)]
    lines = [grid.any_angle_path(start, goals, trace=True, **size)]
    lines += [grid.find_path(start, goals, polish="repeat", **size)]
    assert {route.status for route in routes + lines} == {"found" if ends else "none"}
    batch = grid.shortest_path_many(start, goals, **size)
    assert [route.cost for route in batch] == pytest.approx([*map(distances.get, goals)])
    assert tuple(grid.shortest_path(start, goals, nearest=True, **size).path[-1]) in distances
    plane, centres = Plane(world), [(2 * row + 1, 2 * col + 1) for row, col in (start, *goals)]
    assert grid.line_of_sight(start, goals[0], **size) == plane.sees(*centres[:2])
    if not world.diagonal:
        count = world.grid().count_paths(start, ends, **size) if ends else 0
        assert grid.count_paths(start, goals, **size) == count
    if ends:
        for route in routes:
            world.check(route, start, ends)
            assert route.cost == pytest.approx(min(map(distances.get, ends)))
        assert lines[0].cost == pytest.approx(world.grid().any_angle_path(start, ends, **size).cost)
        for line in (*lines, grid.smooth(routes[0])):
            plane.check(line)
            check_walk(world, line)
