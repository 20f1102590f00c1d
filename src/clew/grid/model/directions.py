"""Headings, and the rules that say which of them a unit may take."""

from typing import NamedTuple

import numpy as np

from clew.native.arrays import Floats, Int32s, Ints
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import helper

NORTH, NORTHEAST, EAST, SOUTHEAST, SOUTH, SOUTHWEST, WEST, NORTHWEST = range(8)
NOWHERE = 8  # The heading by which a search's first cell is reached.
NAMES = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
WORDS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
ROW_STEP = np.array([-1, -1, 0, 1, 1, 1, 0, -1, 0])
COL_STEP = np.array([0, 1, 1, 1, 0, -1, -1, -1, 0])
SQRT2 = 2**0.5
STEP_LENGTH = np.array([1.0, SQRT2] * 4)

HEADING_OF_STEP = np.full((3, 3), NOWHERE)
HEADING_OF_STEP[ROW_STEP, COL_STEP] = range(9)


class MoveRule(NamedTuple):
    """A diagonal step needs both cells beside it free, or with `cut_corners` one of them."""

    diagonal: bool
    cut_corners: bool
    # A straight leg keeps half a cell from walls, as steps do, where otherwise it may graze them.
    keeps_clear: bool = False


def headings_along(path: Int32s) -> Ints:
    """The heading of each step of a path of neighbouring positions."""
    steps = np.diff(path, axis=0)
    return HEADING_OF_STEP[steps[:, 0], steps[:, 1]]


@helper
def offset_of(heading: int, width: int) -> int:
    """What a step adds to a cell."""
    return as_int64(ROW_STEP[heading] * width + COL_STEP[heading])


@helper
def opposite(heading: int) -> int:
    return heading ^ 4


@helper
def step_cost(costs: Floats | None, uniform: float, cell: int, heading: int) -> float:
    """The cost of entering a cell."""
    cost: float = STEP_LENGTH[heading] * (uniform if costs is None else costs[unsigned(cell)])
    return cost
