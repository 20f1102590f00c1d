"""Wilson's algorithm, by which every perfect maze is equally likely.

From each cell that is not yet carved, wander at random until the tree is met. A cell's mark keeps
only the heading by which it was last left, which erases the walk's loops. Then carve that way.

Wilson, "Generating Random Spanning Trees More Quickly than the Cover Time", 1996.
"""

from clew.grid.model.directions import offset_of
from clew.grid.runtime.trace_buffer import Events, can_log
from clew.grid.runtime.workspace import HEADING_MASK
from clew.maze.generators.carving import begin_at, log_event, remove_wall
from clew.maze.generators.events import CARVES, WANDERS
from clew.maze.generators.state import BUDGET, CARVED, OUTSIDE, Carver
from clew.native.arrays import UInt8s, UInt32s
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import FOUND, PAUSED, helper, kernel
from clew.native.rng import next_word

LONGEST_SIDE = 2**16  # A walk along a strip takes time as the square of its length.
CARVING = -1


@kernel
def carve(state: Carver, passages: UInt8s, rng: UInt32s, buffer: Events) -> int:
    """The cells before `work.done` are carved. From that one a walk has come to `work.cell`, or
    else, with `work.listed` at CARVING, the carving has.
    """
    work, marks = state.work[0], state.marks
    if work.done == 0:  # From the middle, the first walks are shortest.
        begin_at(state, (state.rows // 2 + 1) * state.width + state.cols // 2 + 1, buffer)
    for _ in range(BUDGET):
        if not can_log(buffer, state.progress):
            break
        cell = unsigned(work.cell)
        if not marks[cell] & (CARVED | OUTSIDE):
            if work.listed == CARVING:
                heading = as_int64(marks[cell]) & HEADING_MASK
                work.cell = remove_wall(state, passages, cell, heading, buffer, CARVES)
                marks[cell] = CARVED
            else:
                work.cell = _wander(state, cell, next_word(rng), buffer)
        elif work.listed != CARVING:
            work.cell, work.listed = work.done, CARVING
        elif work.done + 1 < len(marks):
            work.done += 1
            work.cell, work.listed = work.done, 0
        else:
            return FOUND
    return PAUSED


@helper
def _wander(state: Carver, cell: int, word: int, buffer: Events) -> int:
    """Take a step for each two bits of a word, or as many as it takes to meet the tree."""
    for _ in range(16):
        heading, word = (word & 3) << 1, word >> 2
        ahead = unsigned(cell + offset_of(heading, state.width))
        if state.marks[ahead] & OUTSIDE:
            continue
        state.marks[cell] = heading
        if state.marks[ahead] & CARVED:
            return ahead
        log_event(state, buffer, WANDERS, cell, heading)
        cell = ahead
    return cell
