"""A map as a text maze, a character for each cell."""

import numpy as np

from clew.grid.model.cost_map import CostMap
from clew.grid.model.positions import Endpoints
from clew.grid.model.window import INSIDE
from clew.native.arrays import Int32s, UInt8s

ROUTE = "•"  # Readers take it for floor. The usual * would be a wall.
COSTLY = (
    "~"  # No reader knows it, so a map that has lost its costs is not mistaken for a plain one.
)


def to_text(cost_map: CostMap, path: Int32s | None, endpoints: Endpoints) -> str:
    """Levels have an empty line between them."""
    page = np.full((*cost_map.shape[:-1], cost_map.shape[-1] + 1), ord("\n"), np.uint8)
    cells = page[..., :-1]
    cells[...] = ord(".")
    paint(cells, cost_map, path, endpoints)
    cells[~cost_map.inside(cost_map.free)] = ord("#")  # A mark on a wall would read back as floor.
    levels = page.reshape(-1, page.shape[-2] * page.shape[-1])
    return "\n\n".join(str(level[:-1].data, "ascii") for level in levels).replace("*", ROUTE)


def paint(cells: UInt8s, cost_map: CostMap, path: Int32s | None, endpoints: Endpoints) -> None:
    """Put an ASCII code in each cell that is more than plain floor."""
    if cost_map.costs is not None:
        cells[cost_map.inside(cost_map.costs) > cost_map.cheapest] = ord(COSTLY)
    if cost_map.water is not None:
        cells[cost_map.water[INSIDE]] = ord(COSTLY)
    cells[~cost_map.inside(cost_map.free)] = ord("#")
    if path is not None:
        cells[tuple(path.T)] = ord("*")
    start, goals = endpoints
    for goal in goals:
        cells[goal] = ord("G")
    if start is not None:
        cells[start] = ord("S")
