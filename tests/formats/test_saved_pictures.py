"""A maze that clew has drawn reads back to the same route."""

import math
import random
from itertools import groupby, pairwise

import numpy as np
import pytest

import clew

METHODS = ("backtracker", "kruskal", "prim", "wilson", "eller")


def random_maze(seed):
    rng = random.Random(seed)
    rows, cols = (rng.randint(2, rng.choice([6, 20, 60])) for _ in range(2))
    method, ends = METHODS[seed % len(METHODS)], rng.choice(["corners", "farthest"])
    return clew.maze.generate(rows, cols, method=method, ends=ends, seed=seed)


def cells_passed(picture, shape):
    """The cells of a board that fills the picture's walls, through which its route goes."""
    inked = np.argwhere(picture.scene()._shades)
    first, last = inked.min(axis=0), inked.max(axis=0) + 1
    # A route that hugs a corner may brush a cell beside it, but the line drawn for it does not.
    line = picture.scene(picture.shortest_path())._shapes[0].points
    along = np.concatenate([np.linspace(*leg, int(math.dist(*leg)) + 2) for leg in pairwise(line)])
    cells = ((along + 0.5 - first) * shape // (last - first)).astype(int)
    return [cell for cell, _ in groupby(cells.tolist())]


@pytest.mark.parametrize("form", ["plain", "solved", "in blocks"])
@pytest.mark.parametrize("seed", [*range(8), 17])
def test_a_saved_maze_has_the_same_route(tmp_path, seed, form):
    maze = random_maze(seed).to_grid() if form == "in blocks" else random_maze(seed)
    route = maze.shortest_path()
    clew.save(maze, tmp_path / "maze.png", result=route if form == "solved" else None)
    assert cells_passed(clew.load(tmp_path / "maze.png"), maze.shape) == route.path.tolist()


def test_a_maze_too_large_for_letters_on_its_marks(tmp_path):
    maze = clew.maze.generate(9, 200, ends="farthest", seed=1)
    clew.save(maze, tmp_path / "maze.png")
    passed = cells_passed(clew.load(tmp_path / "maze.png"), maze.shape)
    assert passed == maze.shortest_path().path.tolist()


def test_the_ends_of_a_large_solved_maze_hide_no_wall(tmp_path):
    maze = clew.maze.generate(100, 100, ends="farthest", seed=100)
    clew.save(maze, tmp_path / "maze.png", result=(route := maze.shortest_path()))
    assert cells_passed(clew.load(tmp_path / "maze.png"), maze.shape) == route.path.tolist()
