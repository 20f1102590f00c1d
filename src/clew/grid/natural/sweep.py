"""The shortest path at any angle: A* over corners, each of which finds its successors by a sweep.

A shortest path is taut: at a corner it turns towards the wall, or goes straight on. So a corner
need only look into the wedge between the ray that reached it and its wall. In the corner's frame,
with the wall at cell (0, -1), that is one beam, which is carried from row to row as in Anya:

      y       steep edge             Each wall narrows or splits the beam, and where it does there
      ^      /      x[#]             is a corner (x) that a taut path could turn at. A ray that
      |     /  . . . . .  x          grazes that corner is left to the corner's own sweep, whose
      |    / . . . . . . . [#]       steep edge it is. So only that first steep edge belongs to
      |   root------------------> x  its beam, and a beam of no width can be dropped, which is why
             [#]                     nothing squeezes between walls. Rays along an axis run between
                                     rows, and are followed apart.

An edge is a slope, kept as two integers. Only lengths are floats.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from clew.grid.compass import NOWHERE
from clew.grid.natural.legs import length
from clew.grid.recording import (
    ARRIVES,
    ATTAINS,
    OPENS,
    SIGHT,
    SIGHTS,
    SIGHTS_END,
    STARTS,
    SWEEPS,
    can_log,
    log,
)
from clew.grid.sight import VERTICAL, Axes, Sight, bit_of, is_wall, next_free, next_wall
from clew.grid.workspace import EXPANDED, GENERATED, SEEDED
from clew.native.bits import float_bits, unsigned, wide
from clew.native.kernel import EXHAUSTED, FOUND, FULL, PAUSED, SLICE, helper, kernel, undispatched
from clew.native.radix_queue import Queue, clear, has_room, pop, push, size
from clew.native.records import Array

# An item of the queue is a corner, named by the cell whose top left it is, or one of these.
SOURCE = 1 << 30  # Plus the source's cell.
TARGET = 1 << 31
ROWS_A_CALL = 16 * SLICE
MOST_A_STEP = 16  # Items queued between two looks at the room left.
NO_END = 1 << 40


class Corner:
    """This lies over a workspace's `Node`, and means nothing unless it has the search's stamp."""

    distance: float
    parent: Annotated[int, np.int32]
    stamp: Annotated[int, np.uint16]
    frame: Annotated[int, np.uint8]
    closed: Annotated[int, np.uint8]


class Beam:
    frame: int
    y: int  # The row that it is about to enter.
    steep_x: int
    steep_y: int
    has_steep: int  # 1 if the steep edge itself is one of its rays.
    flat_x: int
    flat_y: int
    end: int  # It enters the row before this cell.


class Root:
    """The point that is being swept from, and the best way to the target so far."""

    name: int  # Its item.
    cell: int
    row: int
    col: int
    inset: int  # 1 at a cell's centre, 0 at a corner.
    distance: float
    beams: int  # Waiting on the stack.
    best: float
    best_name: int


class Ends(NamedTuple):
    sources: Array
    target: int
    row: int  # The target's point.
    col: int
    inset: int
    width: int


class Sweep(NamedTuple):
    sight: Sight
    ends: Ends
    corners: Array
    stamp: int
    beams: Array
    roots: Array  # One record.
    progress: Array


@undispatched
@kernel
def search(sweep: Sweep, queue: Queue, stop_at: int, buffer: Array | None) -> int:
    ends, progress, root = sweep.ends, sweep.progress, sweep.roots[0]
    if progress[SEEDED] == 0:
        clear(queue)
        root.beams, root.best = 0, math.inf
    budget = ROWS_A_CALL
    while budget > 0:
        if not _has_room(sweep, queue, buffer):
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
            budget -= _follow(sweep, queue, buffer)
        elif size(queue) == 0:
            return EXHAUSTED
        elif progress[EXPANDED] >= stop_at:
            break
        else:
            name = pop(queue)
            if name == TARGET:
                before = root.best_name & SOURCE - 1
                log(buffer, progress, ATTAINS, ends.target, before, SIGHT, root.best)
                log(buffer, progress, ARRIVES, ends.target, before, SIGHT, root.best)
                return FOUND
            _expand(sweep, queue, name, buffer)
            budget -= len(sweep.beams) >> 9  # It may have looked along the map's longest side.
    return PAUSED


@helper
def _has_room(sweep: Sweep, queue: Queue, buffer: Array | None) -> bool:
    return has_room(queue, MOST_A_STEP) and can_log(buffer, sweep.progress)


@helper
def _point(cell: int, width: int, inset: int) -> tuple[int, int]:
    row, col = divmod(unsigned(cell), unsigned(width))
    return 2 * row + inset, 2 * col + inset


@helper
def _expand(sweep: Sweep, queue: Queue, name: int, buffer: Array | None) -> None:
    ends, root = sweep.ends, sweep.roots[0]
    root.name, root.cell, root.inset = name, name & SOURCE - 1, ends.inset * (name >= SOURCE)
    root.row, root.col = _point(root.cell, ends.width, root.inset)
    if name >= SOURCE:
        root.distance = 0.0
        log(buffer, sweep.progress, OPENS, root.cell, 0, NOWHERE, 0.0)
        for frame in range(1 if _is_pinched(sweep, root.row, root.col) else 4):
            _stack(sweep, frame, 0, 0, 1, 0, 1, 0, NO_END)
            for ray in range(frame, 8 - 8 * root.inset, VERTICAL):
                _follow_axis(sweep, queue, ray, buffer)
    else:
        corner = sweep.corners[name]
        if corner.closed:
            return
        corner.closed, root.distance = 1, corner.distance
        parent, frame = wide(corner.parent), wide(corner.frame)
        before = parent & SOURCE - 1
        log(buffer, sweep.progress, SWEEPS, name, before, SIGHT, root.distance)
        row, col = _point(before, ends.width, ends.inset * (parent >= SOURCE))
        x, y = _in_frame(sweep.sight.frames[frame], root.row - row, root.col - col)
        _stack(sweep, frame, 0, x, y, wide(x > 0), 1, 0, NO_END)
        for ray in range(1 + (x == 0)):
            _follow_axis(sweep, queue, frame ^ ray * VERTICAL, buffer)
    sweep.progress[EXPANDED] += 1


@helper
def _is_pinched(sweep: Sweep, row: int, col: int) -> bool:
    """Whether an end lies between two walls that touch. It belongs to its own cell's side."""
    axes = sweep.sight.frames[0]
    own = bit_of(axes, row >> 1, col >> 1)
    return (
        row & 1 == 0 and is_wall(sweep.sight, own - 1) and is_wall(sweep.sight, own - axes.stride)
    )


@helper
def _in_frame(axes: Axes, rows: int, cols: int) -> tuple[int, int]:
    return (
        rows * axes.along_row + cols * axes.along_col,
        rows * axes.across_row + cols * axes.across_col,
    )


@helper
def _first_bit(axes: Axes, root: Root) -> int:
    """The index of the frame's cell (0, 0)."""
    row = root.row + min(axes.along_row + axes.across_row, 0) >> 1
    return bit_of(axes, row, root.col + min(axes.along_col + axes.across_col, 0) >> 1)


@helper
def _stack(
    sweep: Sweep,
    frame: int,
    y: int,
    steep_x: int,
    steep_y: int,
    has_steep: int,
    flat_x: int,
    flat_y: int,
    end: int,
) -> None:
    beam = sweep.beams[unsigned(sweep.roots[0].beams)]
    beam.frame, beam.y, beam.end = frame, y, end
    beam.steep_x, beam.steep_y, beam.has_steep = steep_x, steep_y, has_steep
    beam.flat_x, beam.flat_y = flat_x, flat_y
    sweep.roots[0].beams += 1


@helper
def _follow(sweep: Sweep, queue: Queue, buffer: Array | None) -> int:
    """Carry the beam just above the stack to its end, or put it back. Gives the rows crossed."""
    sight, ends, root = sweep.sight, sweep.ends, sweep.roots[0]
    beam = sweep.beams[unsigned(root.beams)]
    frame, y, end, inset = wide(beam.frame), wide(beam.y), wide(beam.end), wide(root.inset)
    steep_x, steep_y, has_steep = wide(beam.steep_x), wide(beam.steep_y), wide(beam.has_steep)
    flat_x, flat_y = wide(beam.flat_x), wide(beam.flat_y)
    axes = sight.frames[frame]
    target_x, target_y = _in_frame(axes, ends.row - root.row, ends.col - root.col)
    line, first_y = _first_bit(axes, root) + y * axes.stride, y
    while True:
        near, far = max(2 * y - inset, 0), 2 * y + 2 - inset  # The row's sides, in half cells.
        x = unsigned(max(steep_x * near - has_steep, 0)) // unsigned(steep_y) + inset >> 1
        if is_wall(sight, line + x):
            if y == 0:
                break
            x = next_free(sight, line + x, line + end) - line
            steep_x, steep_y, has_steep = 2 * x - inset, near, 0
            if steep_x * flat_y >= flat_x * near:
                break
            _reach(sweep, queue, axes, steep_x, near, frame ^ VERTICAL, buffer)
        wall = next_wall(sight, line + x, line + NO_END) - line
        wall_x = 2 * wall - inset
        if y == target_y + inset - 1 >> 1 and (
            target_x <= wall_x
            and steep_x * target_y <= target_x * steep_y
            and target_x * flat_y <= flat_x * target_y
        ):
            _reach_target(sweep, queue, buffer)
        line += axes.stride
        if wall_x * flat_y < flat_x * far:
            if wall_x * flat_y < flat_x * near:
                _stack(sweep, frame, y, wall_x, near, 0, flat_x, flat_y, end)
            flat_x, flat_y = wall_x, far
            spread = flat_x * steep_y - steep_x * flat_y
            if (
                spread + has_steep > 0
                and next_wall(sight, line + wall - 1, line + wall + 1) > line + wall
            ):
                _reach(sweep, queue, axes, wall_x, far, frame, buffer)
            if spread <= 0:
                break
        y, end = y + 1, wall
        if y - first_y == ROWS_A_CALL or not _has_room(sweep, queue, buffer):
            _stack(sweep, frame, y, steep_x, steep_y, has_steep, flat_x, flat_y, end)
            break
    return y - first_y


@helper
def _follow_axis(sweep: Sweep, queue: Queue, frame: int, buffer: Array | None) -> None:
    """Follow the ray y = 0, until it is blocked or a wall beside it ends."""
    sight, ends, root = sweep.sight, sweep.ends, sweep.roots[0]
    axes = sight.frames[frame]
    above = _first_bit(axes, root)
    below = above - axes.stride
    wall_above = next_wall(sight, above, above + NO_END) - above
    wall_below = next_wall(sight, below, below + NO_END) - below
    line, onward = above, frame ^ VERTICAL
    if wall_below < wall_above:
        line, onward = below, onward ^ axes.across_flag
    blocked = max(wall_above, wall_below)
    x = min(next_free(sight, line + min(wall_above, wall_below), line + blocked) - line, blocked)
    if x < blocked:
        _reach(sweep, queue, axes, 2 * x, 0, onward, buffer)
    target_x, target_y = _in_frame(axes, ends.row - root.row, ends.col - root.col)
    if target_y == 0 and 0 <= target_x <= 2 * x:
        _reach_target(sweep, queue, buffer)


@helper
def _reach(
    sweep: Sweep, queue: Queue, axes: Axes, x: int, y: int, frame: int, buffer: Array | None
) -> None:
    """The root sees a corner at (x, y), which would be swept from in `frame`."""
    ends, root = sweep.ends, sweep.roots[0]
    row = root.row + x * axes.along_row + y * axes.across_row
    col = root.col + x * axes.along_col + y * axes.across_col
    cell = unsigned((row >> 1) * ends.width + (col >> 1))
    corner, distance = sweep.corners[cell], root.distance + length(x, y)
    sweep.progress[GENERATED] += 1
    if corner.stamp != sweep.stamp or (distance < corner.distance and not corner.closed):
        corner.distance, corner.parent, corner.frame = distance, root.name, frame
        corner.stamp, corner.closed = sweep.stamp, 0
        push(queue, float_bits(distance + length(ends.row - row, ends.col - col)), cell)
        log(buffer, sweep.progress, SIGHTS, cell, root.cell, SIGHT, distance)


@helper
def _reach_target(sweep: Sweep, queue: Queue, buffer: Array | None) -> None:
    ends, root = sweep.ends, sweep.roots[0]
    rows, cols = ends.row - root.row, ends.col - root.col
    distance = root.distance + length(rows, cols)
    if distance < root.best and not (
        max(rows, cols) > 0 and _is_pinched(sweep, ends.row, ends.col)
    ):
        root.best, root.best_name = distance, root.name
        push(queue, float_bits(distance), TARGET)
        log(buffer, sweep.progress, SIGHTS_END, ends.target, root.cell, SIGHT, distance)


@undispatched
@kernel
def read_points(sweep: Sweep, points: Array) -> int:
    """Write the waypoints from the target back, as far as there is room. Gives their number."""
    ends, name, count = sweep.ends, wide(sweep.roots[0].best_name), 1
    points[0, 0], points[0, 1] = ends.row, ends.col
    while True:
        if count < len(points):
            inset = ends.inset * (name >= SOURCE)
            points[count, 0], points[count, 1] = _point(name & SOURCE - 1, ends.width, inset)
        count += 1
        if name >= SOURCE:
            return count
        name = wide(sweep.corners[name].parent)
