"""Noticing the bridges of a woven maze, which no grid of pixels can stand for."""

import math
from itertools import combinations

import numpy as np

from clew.formats.maze_image.masks import (
    Box,
    breadth,
    crossings,
    labelled,
    opened,
    perimeter,
    slant,
)
from clew.native.arrays import Bools


def has_bridges(walls: Bools) -> bool:
    """Whether pairs of lines across corridors are far finer than what parts other corridors.

    That may be a thick wall, or two lines with a slit between them.
    """
    _, spaces = crossings(walls)
    if not len(spaces) or slant(walls) > 1.1:  # Slanting corridors would pass for slits.
        return False
    return any(_has_pair(walls, corridor) for corridor in {*np.quantile(spaces, [0.35, 0.6])})


def _has_pair(walls: Bools, corridor: float) -> bool:
    floor, heart = opened(~walls, int(corridor / 3)), Box.round(walls).heart.slices
    by = int(breadth(~floor[heart]) / 3.5)
    if not by or floor[heart].sum() < 0.55 * np.sum(~walls[heart]):
        return False
    fine = walls & ~opened(~floor, by)
    if perimeter(fine[heart]) > 0.3 * perimeter(walls[heart]):  # It is graph paper.
        return False
    lines = [
        np.add(box[:2], box[2:]) / 2
        for box in labelled(fine)[1]
        if 0.4 < max(box.shape) / corridor < 1.5 and _is_between(floor[box.grown(1).slices])
    ]
    return any(math.dist(*pair) < 1.5 * corridor for pair in combinations(lines, 2))


def _is_between(floor: Bools) -> bool:
    """Whether there is floor along both long sides of the window round a line."""
    sides = (floor if floor.shape[1] > len(floor) else floor.T)[[0, -1]]
    return bool(sides.mean(axis=1).min() > 0.6)
