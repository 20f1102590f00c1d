import math

import numpy as np
import pytest
from support.geometry import awkward_world
from support.oracle import RULES, World, drawn, pick

import clew


@pytest.mark.parametrize("rule", RULES)
def test_a_walker_never_stands_on_a_cell_twice_while_nothing_changes(rule):
    rng = np.random.default_rng(rule)
    for _ in range(60):
        world = awkward_world(rng, rule, largest=24)
        start, target = pick(rng, world.places(), 2)
        walker, walk = world.grid().walker(start), [start]
        if target not in world.distances(start):
            assert walker.step(target) is None and walker.position == start
            continue
        while walk[-1] != target:
            walk.append(walker.step(target))
            assert walk[-1] not in walk[:-1] and world.step_cost(*walk[-2:])
        assert walker.step(target) == target


def test_a_walker_follows_edits_and_a_target_that_fidgets():
    rng = np.random.default_rng(8)
    for _ in range(30):
        grid = awkward_world(rng, pick(rng, RULES)).grid()
        walker = grid.walker(pick(rng, World(grid.costs).places()), nearest=True)
        target = tuple(rng.integers(0, grid.shape).tolist())
        for _ in range(15):
            here, cell = walker.position, tuple(rng.integers(0, grid.shape).tolist())
            grid[cell] = 1 if cell == here else pick(rng, [1, clew.WALL])
            world = World(grid.costs, grid.diagonal, grid.cut_corners)
            assert walker.step(target) == here or world.step_cost(here, walker.position)
        one = pick(rng, [*world.distances(walker.position)])
        other = next((cell for cell, _ in world.steps(one)), one)
        for turn in range(math.prod(grid.shape)):
            if walker.step((one, other)[turn % 2]) in (one, other):
                break
        assert walker.position in (one, other)


def test_an_edit_that_changes_nothing_does_not_turn_a_walker_back():
    picture = "##....##...#/...#.##..###/#..#..#..##./.#........#./.#.##..#..#."
    grid = drawn(picture, diagonal=True)
    walker, walk = grid.walker((0, 3)), [(0, 3)]
    while walk[-1] != (4, 6):
        grid[0, 0] = clew.WALL
        walk.append(walker.step((4, 6)))
        assert walk[-1] not in walk[:-1]


def test_a_walker_waits_while_a_door_is_shut_on_it():
    grid = drawn("S..G")
    walker = grid.walker()
    grid[walker.step((0, 3))] = clew.WALL
    assert walker.step((0, 3)) is None and walker.position == (0, 1)
    grid[0, 1] = 1
    assert walker.step((0, 3)) == (0, 2)
