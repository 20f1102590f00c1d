"""Eller's algorithm: finish the maze a row at a time, knowing only which of its cells are joined.

Each cell may join its neighbour on the east, unless they are joined already, and may go on south.
Of each set of joined cells at least one must go on; in the last row, it must join the next set.

The columns of a set form a ring, in rising order, through `after` and `before`. Passages never
cross, so two neighbours are in one set just when one follows the other in a ring.

Described in Buck, "Mazes for Programmers", 2015.
"""

from clew.grid.model.directions import EAST, SOUTH
from clew.grid.runtime.trace_buffer import Events, can_log
from clew.maze.generators.carving import log_event, remove_wall
from clew.maze.generators.events import CARVES, LEAVES, SPARES
from clew.maze.generators.state import BUDGET, Carver
from clew.native.arrays import UInt8s, UInt32s
from clew.native.bits import unsigned
from clew.native.kernel import FOUND, PAUSED, kernel
from clew.native.rng import toss


@kernel
def carve(state: Carver, passages: UInt8s, rng: UInt32s, buffer: Events) -> int:
    """So many cells, in reading order, are `work.done`."""
    work, after, before = state.work[0], state.cells, state.links
    row, col = divmod(unsigned(work.done), unsigned(state.cols))
    if work.done == 0:
        after[0] = before[0] = 0
    for _ in range(min(BUDGET, state.rows * state.cols - work.done)):
        if not can_log(buffer, state.progress):
            break
        cell, east, is_last_row = (row + 1) * state.width + col + 1, col + 1, row + 1 == state.rows
        if row == 0:
            after[east] = before[east] = east

        if east < state.cols:
            if after[col] == east:
                log_event(state, buffer, SPARES, cell, EAST)
            elif toss(rng) or (is_last_row and after[col] == col):
                after[before[east]], before[after[col]] = after[col], before[east]
                after[col], before[east] = east, col
                remove_wall(state, passages, cell, EAST, buffer, CARVES)
            else:
                log_event(state, buffer, LEAVES, cell, EAST)

        if not is_last_row and (after[col] == col or toss(rng)):
            remove_wall(state, passages, cell, SOUTH, buffer, CARVES)
        else:  # The cell below begins a set of its own.
            after[before[col]], before[after[col]] = after[col], before[col]
            after[col] = before[col] = col
            if not is_last_row:
                log_event(state, buffer, LEAVES, cell, SOUTH)

        work.done += 1
        row, col = (row, east) if east < state.cols else (row + 1, 0)
    return FOUND if row == state.rows else PAUSED
