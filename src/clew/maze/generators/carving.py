"""What the carving kernels share: stepping to a neighbour, and removing a wall.

Each is `carve(state, passages, rng, buffer)`. It begins with every wall standing, every mark 0 and
its `CarveProgress` zeroed, and returns FOUND when it is done. Where it pauses never changes the
maze.
"""

from clew.grid.model.directions import NOWHERE, offset_of, opposite
from clew.grid.runtime.trace_buffer import Events, log
from clew.maze.generators.events import BEGINS
from clew.maze.generators.state import CARVED, Carver
from clew.native.arrays import UInt8s
from clew.native.bits import unsigned
from clew.native.kernel import helper


@helper
def neighbor_of(state: Carver, cell: int, heading: int) -> int:
    return unsigned(cell + offset_of(heading, state.width))


@helper
def remove_wall(
    state: Carver, passages: UInt8s, cell: int, heading: int, buffer: Events, event: int
) -> int:
    """Remove a wall, and return the cell behind it."""
    neighbor = neighbor_of(state, cell, heading)
    if not passages[cell] | state.marks[cell] & CARVED:
        log_event(state, buffer, BEGINS, cell, NOWHERE)
    passages[cell] |= 1 << heading
    passages[neighbor] |= 1 << opposite(heading)
    log_event(state, buffer, event, cell, heading)
    return neighbor


@helper
def begin_at(state: Carver, cell: int, buffer: Events) -> int:
    state.marks[cell] = CARVED | NOWHERE
    log_event(state, buffer, BEGINS, cell, NOWHERE)
    return cell


@helper
def log_event(state: Carver, buffer: Events, event: int, cell: int, heading: int) -> None:
    """Log what happens to a cell's neighbour, or with NOWHERE to the cell itself."""
    log(buffer, state.progress, event, neighbor_of(state, cell, heading), cell, heading, 0.0)
