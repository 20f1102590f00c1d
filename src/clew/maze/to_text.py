"""A maze as text, in the form of micromouse files. Each cell is a tile of 2 lines by 4 columns.

+---+---+
| S * * |     A route runs through cells and passages.
+---+ * +
|###| G |     A cell that was made a wall is filled.
+---+---+
"""

import numpy as np

from clew.grid.model.directions import EAST, NORTH, SOUTH, WEST
from clew.grid.model.positions import Endpoints
from clew.grid.model.to_text import paint
from clew.grid.model.window import INSIDE
from clew.maze.walls import ThinWallMap
from clew.native.arrays import Int32s, UInt8s
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import helper, kernel

BLANK, POST, DASH, BAR, NEWLINE, ROUTE, SOLID, GOAL = b" +-|\n*#G"


def to_text(cost_map: ThinWallMap, path: Int32s | None, endpoints: Endpoints) -> str:
    rows, cols = cost_map.shape
    page = np.empty((2 * rows + 1, 4 * cols + 2), np.uint8)
    _rule(cost_map.passages, page)
    if path is not None:
        between = path[:-1] + path[1:]
        if cost_map.links:
            between = between[np.abs(np.diff(path, axis=0)).sum(axis=1) == 1]
            between = between[page[between[:, 0] + 1, 2 * between[:, 1] + 2] == BLANK]
        page[between[:, 0] + 1, 2 * between[:, 1] + 2] = ROUTE
    left, middle, right = page[1::2, 1:-1:4], page[1::2, 2::4], page[1::2, 3::4]
    paint(middle, cost_map, path, endpoints)
    if cost_map.edits:
        solid = ~cost_map.free[INSIDE]
        left[solid] = right[solid] = SOLID
    if (start := endpoints[0]) in endpoints[1]:
        right[start] = GOAL
    return str(page.ravel()[:-1].data, "ascii")


@kernel
def _rule(passages: UInt8s, page: UInt8s) -> None:
    """Draw the posts and the walls. At a few bytes a nanosecond, it needs no budget."""
    rows = len(passages) - 2
    for row in range(rows):
        _line(passages[row + 1], NORTH, page[2 * row], POST, DASH)
        _line(passages[row + 1], WEST, page[2 * row + 1], BAR, BLANK)
    _line(passages[rows], SOUTH, page[2 * rows], POST, DASH)


@helper
def _line(cells: UInt8s, side: int, line: UInt8s, first: int, rest: int) -> None:
    """Where a cell has a wall on this side, its four characters are `first` and three `rest`."""
    cols = len(cells) - 2
    for col in range(cols):
        at, is_open = unsigned(4 * col), as_int64(cells[col + 1]) >> side & 1
        line[at] = BLANK if is_open and side == WEST else first
        line[at + 1] = line[at + 2] = line[at + 3] = BLANK if is_open else rest
    line[-2] = BLANK if side == WEST and as_int64(cells[cols]) >> EAST & 1 else first
    line[-1] = NEWLINE
