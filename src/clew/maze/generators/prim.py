"""Prim's algorithm: grow one tree, each time by a random cell of its frontier.

Prim, "Shortest Connection Networks and Some Generalizations", 1957.
"""

from clew.grid.model.directions import opposite
from clew.grid.runtime.trace_buffer import Events, can_log
from clew.maze.generators.carving import begin_at, log_event, neighbor_of, remove_wall
from clew.maze.generators.events import BORDERS, CARVES
from clew.maze.generators.random_choice import headings_to, random_cell, random_heading
from clew.maze.generators.state import BUDGET, CARVED, WAITING, Carver
from clew.native.arrays import UInt8s, UInt32s
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import FOUND, PAUSED, kernel
from clew.native.rng import below


@kernel
def carve(state: Carver, passages: UInt8s, rng: UInt32s, buffer: Events) -> int:
    """`state.cells[: work.listed]` is the frontier, but for the neighbours of `work.cell`."""
    work, frontier, marks = state.work[0], state.cells, state.marks
    cell = as_int64(work.cell) or begin_at(state, random_cell(state, rng), buffer)
    listed = unsigned(work.listed)
    for _ in range(BUDGET):
        if not can_log(buffer, state.progress):
            break
        for heading in range(0, 8, 2):
            neighbor = neighbor_of(state, cell, heading)
            is_new = as_int64(marks[neighbor] == 0)  # As arithmetic: no processor could guess it.
            frontier[listed] = neighbor
            marks[neighbor] |= is_new * WAITING
            listed += is_new
            if is_new:
                log_event(state, buffer, BORDERS, cell, heading)
        if not listed:
            return FOUND
        pick = below(rng, listed)
        listed = unsigned(listed - 1)
        cell, frontier[pick] = unsigned(frontier[pick]), frontier[listed]
        headings, count = headings_to(state, cell, CARVED, CARVED)
        back = random_heading(headings, count, rng)
        remove_wall(state, passages, neighbor_of(state, cell, back), opposite(back), buffer, CARVES)
        marks[cell] = CARVED
    work.cell, work.listed = cell, listed
    return PAUSED
