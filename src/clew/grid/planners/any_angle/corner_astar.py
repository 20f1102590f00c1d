"""A* over a visibility graph of wall corners, whose edges a sweep finds as they are needed.

Lozano-Pérez and Wesley, "An Algorithm for Planning Collision-Free Paths Among Polyhedral
Obstacles", 1979.
"""

import math

from clew.grid.model.directions import NOWHERE
from clew.grid.planners.any_angle import events
from clew.grid.planners.any_angle import visibility_sweep as sweep
from clew.grid.planners.any_angle.state import CELL_MASK, SOURCE, TARGET, State, can_run, is_pinched
from clew.grid.planners.polyline import length
from clew.grid.runtime.progress import EXPANDED, SEEDED
from clew.grid.runtime.trace_buffer import SIGHT, Events, log
from clew.grid.tables.wall_bitmap import VERTICAL
from clew.native.arrays import Int32s
from clew.native.bits import as_int64, float_bits, unsigned
from clew.native.kernel import EXHAUSTED, FOUND, FULL, PAUSED, direct_call, helper, kernel
from clew.native.radix_heap import RadixHeap, clear, pop, push, size

QUADRANTS = 4  # The frames whose `along` is horizontal.


@direct_call
@kernel
def search(state: State, open_list: RadixHeap, stop_at: int, buffer: Events) -> int:
    """The root's intervals are all followed before the next item leaves the open list."""
    query, progress, root = state.query, state.progress, state.roots[0]
    if progress[SEEDED] == 0:
        clear(open_list)
        root.intervals, root.best = 0, math.inf
    budget = sweep.ROWS_A_CALL
    while budget > 0:
        if not can_run(state, open_list, buffer):
            return FULL
        budget -= 1
        if progress[SEEDED] < len(query.sources):
            cell = as_int64(query.sources[progress[SEEDED]])
            row, col = _point(cell, query.width, query.inset)
            push(open_list, float_bits(length(query.row - row, query.col - col)), SOURCE | cell)
            log(buffer, progress, events.STARTS, cell, 0, NOWHERE, 0.0)
            progress[SEEDED] += 1
        elif root.intervals:
            root.intervals -= 1
            budget -= sweep.follow(state, open_list, buffer)
        elif size(open_list) == 0:
            return EXHAUSTED
        elif progress[EXPANDED] >= stop_at:
            break
        else:
            item = pop(open_list)
            if item == TARGET:
                before = root.best_item & CELL_MASK
                log(buffer, progress, events.ENTERS_TARGET, query.target, before, SIGHT, root.best)
                log(buffer, progress, events.ARRIVES, query.target, before, SIGHT, root.best)
                return FOUND
            _expand(state, open_list, item, buffer)
            budget -= len(state.intervals) >> 9  # It may have looked along the map's longest side.
    return PAUSED


@helper
def _point(cell: int, width: int, inset: int) -> tuple[int, int]:
    row, col = divmod(unsigned(cell), unsigned(width))
    return 2 * row + inset, 2 * col + inset


@helper
def _expand(state: State, open_list: RadixHeap, item: int, buffer: Events) -> None:
    """Make an item the root. A source looks all round, and a corner into its one wedge."""
    query, root = state.query, state.roots[0]
    root.entry, root.cell, root.inset = item, item & CELL_MASK, query.inset * (item >= SOURCE)
    root.row, root.col = _point(root.cell, query.width, root.inset)
    if item >= SOURCE:
        root.distance = 0.0
        log(buffer, state.progress, events.EXPANDS_SOURCE, root.cell, 0, NOWHERE, 0.0)
        for frame in range(1 if is_pinched(state, root.row, root.col) else QUADRANTS):
            sweep.push_interval(state, frame, 0, (0, 1, 0), (1, 0), sweep.NO_END)
            for ray in range(0 if root.inset else 2):  # From a centre, none runs between rows.
                sweep.follow_axis(state, open_list, frame ^ ray * VERTICAL, buffer)
    else:
        corner = state.corners[item]
        if corner.closed:
            return
        corner.closed, root.distance = 1, corner.distance
        parent, frame = as_int64(corner.parent), as_int64(corner.frame)
        before = parent & CELL_MASK
        log(buffer, state.progress, events.EXPANDS_CORNER, item, before, SIGHT, root.distance)
        row, col = _point(before, query.width, query.inset * (parent >= SOURCE))
        x, y = sweep.in_frame(state.bitmap.frames[frame], root.row - row, root.col - col)
        sweep.push_interval(state, frame, 0, (x, y, as_int64(x > 0)), (1, 0), sweep.NO_END)
        for ray in range(2 if x == 0 else 1):  # The steep edge may be an axis too.
            sweep.follow_axis(state, open_list, frame ^ ray * VERTICAL, buffer)
    state.progress[EXPANDED] += 1


@direct_call
@kernel
def read_points(state: State, points: Int32s) -> int:
    """Write the waypoints from the target back, as far as there is room. Gives their number."""
    query, item, count = state.query, as_int64(state.roots[0].best_item), 1
    points[0, 0], points[0, 1] = query.row, query.col
    while True:
        if count < len(points):
            inset = query.inset * (item >= SOURCE)
            points[count, 0], points[count, 1] = _point(item & CELL_MASK, query.width, inset)
        count += 1
        if item >= SOURCE:
            return count
        item = as_int64(state.corners[item].parent)
