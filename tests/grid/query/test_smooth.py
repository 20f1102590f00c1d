import pickle

import numpy as np
import pytest
from support.geometry import Plane, awkward_world, check_walk
from support.oracle import RULES, World, drawn, pick


def test_smoothing_pitfalls():
    grid = drawn("S......G")
    assert grid.smooth(grid.shortest_path()).waypoints.tolist() == [[0, 0], [0, 7]]
    grid = drawn("S#.../....G")
    Plane(World(grid.costs)).check(grid.smooth(grid.shortest_path()))
    assert grid.smooth([(0, 0), (1, 0), (1, 2), (1, 0), (0, 0)]).waypoints.tolist() == [[0, 0]]
    assert drawn("S#G").smooth(drawn("S#G").shortest_path()).status == "none"


@pytest.mark.parametrize("anchor", ["center", "corner"])
def test_smoothing_does_not_lengthen_an_any_angle_path(anchor):
    grid = drawn("...../S.#.G/..#..", diagonal=True)
    line = grid.any_angle_path(anchor=anchor)
    assert grid.smooth(line).cost == line.cost < grid.smooth(line.path).cost


@pytest.mark.parametrize("rule", RULES)
def test_smoothing_any_path_keeps_it_clear_and_no_longer(rule):
    rng = np.random.default_rng(rule)
    for _ in range(60):
        world = awkward_world(rng, rule)
        grid, ends = world.grid(), pick(rng, world.places(), 2)
        rough = grid.find_path(*ends, method=pick(rng, ["backtrack", "astar", "detour"]))
        if rough:
            smooth = grid.smooth(rough)
            Plane(world).check(smooth)
            check_walk(world, smooth)
            assert smooth.cost <= rough.cost + 1e-9
            assert smooth.path[[0, -1]].tolist() == rough.path[[0, -1]].tolist()


@pytest.mark.parametrize(
    "plan",
    [
        lambda grid: grid.shortest_path(size=2),
        lambda grid: [grid.shortest_path((0, 0), (0, 3), size=2) for _ in range(2)][1],
        lambda grid: grid.shortest_path_many((0, 0), (0, 3), size=2)[0],
        lambda grid: grid.field(size=2).path((0, 0)),
        lambda grid: next(grid.all_paths(size=2)),
        lambda grid: next(grid.all_shortest_paths(size=2)),
        lambda grid: grid.smooth(grid.find_path(method="detour", size=2)),
        lambda grid: pickle.loads(pickle.dumps(grid.any_angle_path(size=2))),
    ],
)
def test_smoothing_keeps_a_large_unit_out_of_a_small_door(plan):
    grid = drawn("S.#G./...../..#../...../.....", diagonal=True)
    result = plan(grid)
    assert [3, 2] in grid.smooth(result).path.tolist()
    assert grid.smooth(result, size=1).cost < grid.smooth(result).cost
