"""A map as a typed maze, a character for each cell."""

import numpy as np

from clew.grid.ends import Position
from clew.grid.ground import INSIDE, Ground
from clew.native.records import Array

ROUTE = "•"  # Readers take it for floor. The usual * would be a wall.
DEAR = "~"  # No reader knows it, so a map that has lost its costs is not mistaken for a plain one.


def typed(ground: Ground, path: Array | None, start: Position | None, goals: list[Position]) -> str:
    page = np.full((ground.shape[0], ground.shape[1] + 1), ord("\n"), np.uint8)
    cells = page[:, :-1]
    cells[...] = ord(".")
    paint(cells, ground, path, start, goals)
    cells[~ground.free[INSIDE]] = ord("#")  # A mark on a wall would read back as floor.
    return str(page.ravel()[:-1].data, "ascii").replace("*", ROUTE)


def paint(
    cells: Array, ground: Ground, path: Array | None, start: Position | None, goals: list[Position]
) -> None:
    """Put an ASCII code in each cell that is more than plain floor."""
    if ground.costs is not None:
        cells[ground.costs[INSIDE] > ground.cheapest] = ord(DEAR)
    if ground.water is not None:
        cells[ground.water[INSIDE]] = ord(DEAR)
    cells[~ground.free[INSIDE]] = ord("#")
    if path is not None:
        cells[path[:, 0], path[:, 1]] = ord("*")
    for goal in goals:
        cells[goal] = ord("G")
    if start is not None:
        cells[start] = ord("S")
