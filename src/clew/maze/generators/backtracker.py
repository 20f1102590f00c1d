"""The recursive backtracker: carve on at random, and back up at a dead end.

It needs neither recursion nor a stack, as each cell's mark holds the heading that led to it.

Buck, "Mazes for Programmers", 2015.
"""

from clew.grid.model.directions import NOWHERE, opposite
from clew.grid.runtime.trace_buffer import Events, can_log
from clew.grid.runtime.workspace import HEADING_MASK
from clew.maze.generators.carving import begin_at, log_event, neighbor_of, remove_wall
from clew.maze.generators.events import CARVES, RETREATS
from clew.maze.generators.random_choice import headings_to, random_cell, random_heading
from clew.maze.generators.state import BUDGET, CARVED, OUTSIDE, Carver
from clew.native.arrays import UInt8s, UInt32s
from clew.native.bits import as_int64
from clew.native.kernel import FOUND, PAUSED, kernel


@kernel
def carve(state: Carver, passages: UInt8s, rng: UInt32s, buffer: Events) -> int:
    """`work.cell` is where it stands."""
    work = state.work[0]
    cell = as_int64(work.cell) or begin_at(state, random_cell(state, rng), buffer)
    for _ in range(BUDGET):
        if not can_log(buffer, state.progress):
            break
        headings, count = headings_to(state, cell, CARVED | OUTSIDE, 0)
        if count:
            heading = random_heading(headings, count, rng)
            cell = remove_wall(state, passages, cell, heading, buffer, CARVES)
            state.marks[cell] = CARVED | heading
            continue
        arrival = as_int64(state.marks[cell]) & HEADING_MASK
        if arrival == NOWHERE:
            return FOUND
        cell = neighbor_of(state, cell, opposite(arrival))
        log_event(state, buffer, RETREATS, cell, arrival)
    work.cell = cell
    return PAUSED
