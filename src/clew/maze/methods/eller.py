"""Eller's algorithm: finish the maze a row at a time, knowing only which of its cells are joined.

Each cell may join its neighbour on the east, unless they are joined already, and may go on south.
Of each set of joined cells at least one must go on; in the last row, it must join the next set.

The columns of a set form a ring, in rising order, through `after` and `before`. Passages never
cross, so two neighbours are in one set just when one follows the other in a ring.
"""

from clew.grid.compass import EAST, SOUTH
from clew.grid.recording import can_log
from clew.maze.methods.site import BUDGET, CARVES, LEAVES, SPARES, Site, knock_through, tell
from clew.native.bits import unsigned
from clew.native.chance import toss
from clew.native.kernel import FOUND, PAUSED, kernel
from clew.native.records import Array


@kernel
def carve(site: Site, passages: Array, chance: Array, buffer: Array | None) -> int:
    """So many cells, in reading order, are `work.done`."""
    work, after, before = site.work[0], site.cells, site.links
    row, col = divmod(unsigned(work.done), unsigned(site.cols))
    if work.done == 0:
        after[0] = before[0] = 0
    for _ in range(min(BUDGET, site.rows * site.cols - work.done)):
        if not can_log(buffer, site.progress):
            break
        cell, east, is_last_row = (row + 1) * site.width + col + 1, col + 1, row + 1 == site.rows
        if row == 0:
            after[east] = before[east] = east

        if east < site.cols:
            if after[col] == east:
                tell(site, buffer, SPARES, cell, EAST)
            elif toss(chance) or (is_last_row and after[col] == col):
                after[before[east]], before[after[col]] = after[col], before[east]
                after[col], before[east] = east, col
                knock_through(site, passages, cell, EAST, buffer, CARVES)
            else:
                tell(site, buffer, LEAVES, cell, EAST)

        if not is_last_row and (after[col] == col or toss(chance)):
            knock_through(site, passages, cell, SOUTH, buffer, CARVES)
        else:  # The cell below begins a set of its own.
            after[before[col]], before[after[col]] = after[col], before[col]
            after[col] = before[col] = col
            if not is_last_row:
                tell(site, buffer, LEAVES, cell, SOUTH)

        work.done += 1
        row, col = (row, east) if east < site.cols else (row + 1, 0)
    return FOUND if row == site.rows else PAUSED
