"""Shadowcasting against one ray for each cell."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import clew

HEXES = ["odd-r", "even-r", "odd-q", "even-q"]


def cube(cell, hex):
    line, along = cell if hex.endswith("r") else cell[::-1]
    along -= (line + hex.startswith("even")) // 2
    return line, along, -line - along


def is_clear(walls, a, b, nudge):
    """Whether a ray, turned very slightly, misses the walls in each row that it crosses."""
    steps = [y - x for x, y in zip(a, b, strict=True)]
    depth = max(map(abs, steps))
    axis = [*map(abs, steps)].index(depth)
    other = (axis + 1) % len(a)
    for row in range(1, depth):
        point = [0] * len(a)
        point[axis] = a[axis] + row * steps[axis] // depth
        point[other] = round(a[other] + Fraction(row * steps[other], depth) + nudge)
        if len(a) == 3:
            point[3 - axis - other] = -sum(point)
        if walls.get(tuple(point), True):
            return False
    return True


@pytest.mark.parametrize("hex", [None, *HEXES])
def test_a_floor_is_seen_just_if_a_ray_reaches_it(hex):
    rng = np.random.default_rng(1)
    for density in (0.05, 0.15, 0.3):
        walls = rng.random((11, 13)) < density
        grid, floors = clew.Grid(walls, hex=hex), [*map(tuple, np.argwhere(~walls).tolist())]
        place = {cell: cube(cell, hex) if hex else cell for cell in np.ndindex(walls.shape)}
        by_place = {place[cell]: walls[cell] for cell in place}
        seen = {cell: grid.visible(cell, radius=None) for cell in floors}
        assert all(seen[a][b] == seen[b][a] for a, b in product(floors, repeat=2))
        for a, b in product(floors[::9], floors):
            nudges = Fraction(1, 999), Fraction(-1, 999)
            assert seen[a][b] == any(is_clear(by_place, place[a], place[b], x) for x in nudges)


@pytest.mark.parametrize("hex", [None, *HEXES])
@pytest.mark.parametrize("radius", [0, 1, math.sqrt(2), 3, 4.5])
def test_the_radius(hex, radius):
    seen = clew.Grid(np.zeros((12, 12)), hex=hex).visible((5, 6), radius)
    for cell in np.ndindex(12, 12):
        steps = hex and np.abs(np.subtract(cube(cell, hex), cube((5, 6), hex))).max()
        assert seen[cell] == ((steps if hex else math.dist(cell, (5, 6))) <= radius)


def test_a_radius_only_cuts_a_circle_from_the_whole_view():
    rng = np.random.default_rng(5)
    for radius in rng.uniform(1, 11, 60):
        grid = clew.Grid(rng.random((25, 25)) < 0.15)
        circle = np.hypot(*(np.indices((25, 25)) - 12)) <= radius
        assert (grid.visible((12, 12), radius) == grid.visible((12, 12), None) & circle).all()


@pytest.mark.parametrize("hex", [None, *HEXES])
def test_every_wall_of_a_room_is_seen_and_nothing_behind(hex):
    def within(steps):
        if not hex:
            return np.abs(np.indices((13, 13)) - 6).max(axis=0) <= steps
        return clew.Grid(np.zeros((13, 13)), hex=hex).visible((6, 6), steps)

    grid = clew.Grid(within(4) & ~within(3), hex=hex)
    assert all((grid.visible(cell, 99) == within(4)).all() for cell in np.argwhere(within(2)))


@pytest.mark.parametrize("hex", [None, "odd-r", "even-q"])
def test_wrap_around_is_as_if_the_map_were_repeated(hex):
    walls = np.random.default_rng(2).random((8, 10)) < 0.15
    grid, repeated = (
        clew.Grid(walls, hex=hex, wrap="both"),
        clew.Grid(np.tile(walls, (3, 3)), hex=hex),
    )
    for row, col in np.ndindex(8, 10):
        expected = repeated.visible((row + 8, col + 10), 7).reshape(3, 8, 3, 10).any(axis=(0, 2))
        assert (grid.visible((row, col), 7) == expected).all()
    assert clew.Grid(np.zeros((2, 5000)), hex=hex, wrap="both").visible((0, 0), None).all()


def test_floors_opaque_and_edits():
    walls = np.random.default_rng(3).random((3, 6, 7)) < 0.2
    grid = clew.Grid(walls, floors=True)
    for seen in (
        grid.visible((1, 2, 3)),
        clew.Grid(walls & False, floors=True).visible((1, 2, 3), opaque=walls),
    ):
        assert (seen[1] == clew.Grid(walls[1]).visible((2, 3))).all() and not seen[::2].any()
    row = clew.Grid([[0, 1, 0, 0]])
    assert row.visible((0, 0), opaque=[[0, 0, 1, 0]]).tolist() == [[True, True, True, False]]
    row[0, 1] = 1
    assert row.visible((0, 0)).all()


def test_many_beams_and_a_long_scan():
    walls = np.zeros((900, 900), bool)
    walls[800, ::2] = True
    seen = clew.Grid(walls).visible((0, 450), None)
    assert seen[:801].all() and seen[801, 101:800:2].all() and not seen[801, 450]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda grid: grid.visible((9, 0)), "outside the map"),
        (lambda grid: grid.visible((0, 0), -1), "radius must be"),
        (lambda grid: grid.visible((0, 0), math.nan), "radius must be"),
        (lambda grid: grid.visible((0, 0), "3"), "radius must be"),
        (lambda grid: grid.visible((0, 0), opaque=[[0]]), "the map's shape"),
        (lambda _: clew.Grid(np.zeros((2, 2, 2))).visible((0, 0, 0)), "voxels"),
        (lambda _: clew.maze.generate(3).visible((0, 0)), "to_grid"),
        (lambda _: clew.maze.generate(3).clearance, "to_grid"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(clew.InputError, match=message):
        call(clew.Grid(np.zeros((2, 2))))
