"""The shortest path at any angle: A* over corners, which find their successors by a sweep."""

import math

from clew.grid.compass import NOWHERE
from clew.grid.natural.beams import NO_END, ROWS_A_CALL, follow, follow_axis, in_frame, stack
from clew.grid.natural.legs import length
from clew.grid.natural.sightings import CELL_MASK, SOURCE, TARGET, Sweep, can_go_on, is_pinched
from clew.grid.recording import (
    ARRIVES,
    ATTAINS,
    OPENS,
    SIGHT,
    STARTS,
    SWEEPS,
    log,
)
from clew.grid.sight import VERTICAL
from clew.grid.workspace import EXPANDED, SEEDED
from clew.native.bits import float_bits, unsigned, wide
from clew.native.kernel import EXHAUSTED, FOUND, FULL, PAUSED, helper, kernel, undispatched
from clew.native.radix_queue import Queue, clear, pop, push, size
from clew.native.records import Array

QUADRANTS = 4  # The frames whose `along` is horizontal.


@undispatched
@kernel
def search(sweep: Sweep, queue: Queue, stop_at: int, buffer: Array | None) -> int:
    """The root's beams are all followed before the next item leaves the queue."""
    ends, progress, root = sweep.ends, sweep.progress, sweep.roots[0]
    if progress[SEEDED] == 0:
        clear(queue)
        root.beams, root.best = 0, math.inf
    budget = ROWS_A_CALL
    while budget > 0:
        if not can_go_on(sweep, queue, buffer):
            return FULL
        budget -= 1
        if progress[SEEDED] < len(ends.sources):
            cell = wide(ends.sources[progress[SEEDED]])
            row, col = _point(cell, ends.width, ends.inset)
            push(queue, float_bits(length(ends.row - row, ends.col - col)), SOURCE | cell)
            log(buffer, progress, STARTS, cell, 0, NOWHERE, 0.0)
            progress[SEEDED] += 1
        elif root.beams:
            root.beams -= 1
            budget -= follow(sweep, queue, buffer)
        elif size(queue) == 0:
            return EXHAUSTED
        elif progress[EXPANDED] >= stop_at:
            break
        else:
            name = pop(queue)
            if name == TARGET:
                before = root.best_name & CELL_MASK
                log(buffer, progress, ATTAINS, ends.target, before, SIGHT, root.best)
                log(buffer, progress, ARRIVES, ends.target, before, SIGHT, root.best)
                return FOUND
            _expand(sweep, queue, name, buffer)
            budget -= len(sweep.beams) >> 9  # It may have looked along the map's longest side.
    return PAUSED


@helper
def _point(cell: int, width: int, inset: int) -> tuple[int, int]:
    row, col = divmod(unsigned(cell), unsigned(width))
    return 2 * row + inset, 2 * col + inset


@helper
def _expand(sweep: Sweep, queue: Queue, name: int, buffer: Array | None) -> None:
    """Make an item the root. A source looks all round, and a corner into its one wedge."""
    ends, root = sweep.ends, sweep.roots[0]
    root.name, root.cell, root.inset = name, name & CELL_MASK, ends.inset * (name >= SOURCE)
    root.row, root.col = _point(root.cell, ends.width, root.inset)
    if name >= SOURCE:
        root.distance = 0.0
        log(buffer, sweep.progress, OPENS, root.cell, 0, NOWHERE, 0.0)
        for frame in range(1 if is_pinched(sweep, root.row, root.col) else QUADRANTS):
            stack(sweep, frame, 0, 0, 1, 0, 1, 0, NO_END)
            for ray in range(0 if root.inset else 2):  # From a centre, none runs between rows.
                follow_axis(sweep, queue, frame ^ ray * VERTICAL, buffer)
    else:
        corner = sweep.corners[name]
        if corner.closed:
            return
        corner.closed, root.distance = 1, corner.distance
        parent, frame = wide(corner.parent), wide(corner.frame)
        before = parent & CELL_MASK
        log(buffer, sweep.progress, SWEEPS, name, before, SIGHT, root.distance)
        row, col = _point(before, ends.width, ends.inset * (parent >= SOURCE))
        x, y = in_frame(sweep.sight.frames[frame], root.row - row, root.col - col)
        stack(sweep, frame, 0, x, y, wide(x > 0), 1, 0, NO_END)
        for ray in range(2 if x == 0 else 1):  # The steep edge may be an axis too.
            follow_axis(sweep, queue, frame ^ ray * VERTICAL, buffer)
    sweep.progress[EXPANDED] += 1


@undispatched
@kernel
def read_points(sweep: Sweep, points: Array) -> int:
    """Write the waypoints from the target back, as far as there is room. Gives their number."""
    ends, name, count = sweep.ends, wide(sweep.roots[0].best_name), 1
    points[0, 0], points[0, 1] = ends.row, ends.col
    while True:
        if count < len(points):
            inset = ends.inset * (name >= SOURCE)
            points[count, 0], points[count, 1] = _point(name & CELL_MASK, ends.width, inset)
        count += 1
        if name >= SOURCE:
            return count
        name = wide(sweep.corners[name].parent)
