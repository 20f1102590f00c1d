"""Adding loops to a perfect maze, by removing walls chosen by selection sampling.

Knuth, "The Art of Computer Programming", volume 2, section 3.4.2, 1969.
"""

from clew.grid.model.directions import EAST, SOUTH
from clew.grid.runtime.trace_buffer import Events, can_log
from clew.maze.generators.carving import neighbor_of, remove_wall
from clew.maze.generators.events import LOOPS
from clew.maze.generators.state import BUDGET, OUTSIDE, Carver
from clew.native.arrays import UInt8s, UInt32s
from clew.native.kernel import FOUND, PAUSED, direct_call, kernel
from clew.native.rng import below


def most_loops(rows: int, cols: int) -> int:
    """As many as a perfect maze has walls inside its border."""
    return (rows - 1) * (cols - 1)


@direct_call
@kernel
def add_loops(state: Carver, passages: UInt8s, rng: UInt32s, buffer: Events) -> int:
    """From `work.cell` on there are `work.listed` walls, of which `work.done` are to come down."""
    work = state.work[0]
    for cell in range(work.cell, work.cell + BUDGET):
        if work.done == 0:
            return FOUND
        if not can_log(buffer, state.progress):
            break
        work.cell += 1
        if state.marks[cell] == OUTSIDE:
            continue
        for heading in (EAST, SOUTH):
            is_inner = state.marks[neighbor_of(state, cell, heading)] != OUTSIDE
            if is_inner and not passages[cell] >> heading & 1:
                if below(rng, work.listed) < work.done:
                    remove_wall(state, passages, cell, heading, buffer, LOOPS)
                    work.done -= 1
                work.listed -= 1
    return PAUSED
