"""Between cells and legs: where a path turns, how long a polyline is, and how to walk along one."""

import math
from collections.abc import Callable

import numpy as np

from clew.core.errors import Stopped
from clew.grid.model.directions import HEADING_OF_STEP, NOWHERE, offset_of
from clew.grid.model.positions import Position
from clew.grid.runtime.context import Context
from clew.grid.runtime.driver import drive, marked_path
from clew.grid.runtime.polyline_buffer import Polylines, point_at
from clew.grid.runtime.progress import CELL, LEG
from clew.grid.runtime.trace_buffer import Events, Recorder
from clew.grid.runtime.workspace import HEADING_MASK
from clew.native.arrays import Int32s, Ints, UInt8s, UInt16s
from clew.native.bits import as_int64, prefetch, unsigned
from clew.native.kernel import FOUND, FULL, PAUSED, SLICE, direct_call, helper, kernel

GAIN = 1e-9  # Less than this is rounding.
LOOKAHEAD = 6  # Steps. A walk has the processor fetch the cell that is so far ahead.


def turning_points(line: Int32s) -> Int32s:
    """The endpoints of a path or a polyline, and the points at which it turns."""
    points = np.empty(line.shape, np.int32)
    return points[: find_turns(np.ascontiguousarray(line), points)].copy()


@kernel
def find_turns(line: Int32s, points: Int32s) -> int:
    """Write the turning points, and give their number."""
    points[0, 0], points[0, 1] = line[0, 0], line[0, 1]
    last = rows = cols = 0
    for index in range(1, len(line)):
        next_rows = as_int64(line[index, 0]) - as_int64(line[index - 1, 0])
        next_cols = as_int64(line[index, 1]) - as_int64(line[index - 1, 1])
        if next_rows or next_cols:
            is_straight = rows * next_cols == cols * next_rows
            last += as_int64(not is_straight) | as_int64(rows * next_rows + cols * next_cols <= 0)
            points[unsigned(last), 0], points[unsigned(last), 1] = line[index, 0], line[index, 1]
            rows, cols = next_rows, next_cols
    return last + 1


@kernel
def length_of(points: Int32s) -> float:
    total = 0.0
    for leg in range(1, len(points)):
        total += length(points[leg, 0] - points[leg - 1, 0], points[leg, 1] - points[leg - 1, 1])
    return total


@helper
def length(rows: int, cols: int) -> float:
    return math.sqrt(as_int64(rows) * as_int64(rows) + as_int64(cols) * as_int64(cols))


@helper
def distance(one: Position, other: Position) -> float:
    return length(one[0] - other[0], one[1] - other[1])


@helper
def steps_apart(one: Position, other: Position) -> int:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


@helper
def turn(a: Position, bend: Position, b: Position) -> int:
    """Positive for a turn to the left, and negative for one to the right."""
    return (bend[0] - a[0]) * (b[1] - bend[1]) - (bend[1] - a[1]) * (b[0] - bend[0])


@helper
def length_along(lines: Polylines, line: int, first: int, last: int) -> float:
    total = 0.0
    for index in range(first, last):
        total += distance(point_at(lines, line, index), point_at(lines, line, index + 1))
    return total


@helper
def cell_at(position: Position, width: int) -> int:
    return unsigned((position[0] + 1) * width + position[1] + 1)


def rework(
    context: Context,
    advance: Callable[[Polylines, int, Events], int],
    recorder: Recorder | None = None,
) -> bool:
    """Drive a kernel over the workspace's polylines. It keeps its place in scratch records, which
    it leaves ready for the next job when it ends.
    """
    space = context.space

    def growing(stop_at: int, buffer: Events) -> int:
        if (outcome := advance(space.polylines, stop_at, buffer)) != FULL:
            return outcome
        space.polylines = space.polylines.grown()
        return PAUSED

    try:
        return drive(context, growing, recorder)
    except Stopped:
        space.clear_scratch()
        raise


@helper
def visit(marks: UInt16s, stamp: int, cell: int, heading: int) -> None:
    """A cell keeps the heading by which it was first entered, so the way back has no loops."""
    if marks[cell] < stamp:
        marks[cell] = stamp | heading


def walk_along(context: Context, points: Int32s) -> Int32s:
    """The cells to walk, by the grid's rule, along legs that are clear of walls."""
    tables, space, limits, _ = context
    graph, stamp = tables.graph(limits), space.stamp_marks()
    space.progress[LEG] = 0
    while _walk(graph.exits, graph.width, space.marks, stamp, space.progress, points) == PAUSED:
        limits.check_time()
    return marked_path(context, graph.width)


@kernel
def walk(
    exits: UInt8s, width: int, marks: UInt16s, stamp: int, progress: Ints, points: Int32s
) -> int:
    """The cell in hand is always free, and touches the place that has been got to on the leg."""
    if progress[LEG] == 0:
        progress[LEG], progress[CELL] = 1, _cell_at(points, 0, width)
        marks[progress[CELL]] = stamp | NOWHERE
    row, col = divmod(as_int64(progress[CELL]), width)
    budget = 64 * SLICE
    while progress[LEG] < len(points) and budget > 0:
        leg = as_int64(progress[LEG])
        from_row, from_col = as_int64(points[leg - 1, 0]), as_int64(points[leg - 1, 1])
        to_row, to_col = as_int64(points[leg, 0]), as_int64(points[leg, 1])
        down, right = np.sign(to_row - from_row), np.sign(to_col - from_col)
        rows, cols = abs(to_row - from_row), abs(to_col - from_col)
        pinned = _cell_at(points, leg - 1, width) * (from_row & 1)
        longer = max(rows, cols, 1)
        further = LOOKAHEAD * rows // longer * down * width + LOOKAHEAD * cols // longer * right
        while budget > 0:
            budget -= 1
            # How far the leg has come when it leaves this cell's row, and its column.
            past_row = (2 * row + 1 + down - from_row) * down
            past_col = (2 * col + 1 + right - from_col) * right
            if past_row >= rows and past_col >= cols:
                progress[LEG] += 1
                break
            row_step = down * as_int64(past_row * cols <= past_col * rows)
            col_step = right * as_int64(past_col * rows <= past_row * cols)
            cell = unsigned(row * width + col)
            prefetch(marks, cell + further)
            prefetch(exits, cell + further)
            if not exits[cell] >> HEADING_OF_STEP[row_step, col_step] & 1:
                # A leg along a grid line has met a wall on this side of it, and must change sides.
                row_step += (rows == 0) * (from_row - 2 * row - 1)
                col_step += (cols == 0) * (from_col - 2 * col - 1)
            _shift(exits, width, marks, stamp, cell, row_step, col_step, pinned)
            row, col = row + row_step, col + col_step
    progress[CELL] = row * width + col
    if progress[LEG] < len(points):
        return PAUSED
    last_row, last_col = as_int64(points[-1, 0]) >> 1, as_int64(points[-1, 1]) >> 1
    _shift(exits, width, marks, stamp, as_int64(progress[CELL]), last_row - row, last_col - col, 0)
    progress[CELL] = last_row * width + last_col
    return FOUND


_walk = direct_call(walk)


@helper
def _cell_at(points: Int32s, index: int, width: int) -> int:
    return (as_int64(points[index, 0]) >> 1) * width + (as_int64(points[index, 1]) >> 1)


@helper
def _shift(
    exits: UInt8s,
    width: int,
    marks: UInt16s,
    stamp: int,
    cell: int,
    rows: int,
    cols: int,
    pinned: int,
) -> None:
    """Go to a free cell that touches this one, by straight steps."""
    first, second = as_int64(HEADING_OF_STEP[rows, 0]), as_int64(HEADING_OF_STEP[0, cols])
    if not exits[cell] >> first & 1:
        first, second = second, first
    for heading in (first, second):
        if heading != NOWHERE:
            ahead = unsigned(cell + offset_of(heading, width))
            # Two steps at right angles are one diagonal where the rule allows, but not so as to
            # skip the `pinned` waypoint.
            arrival = as_int64(marks[cell]) & HEADING_MASK
            if arrival != NOWHERE and (arrival ^ heading) & 3 == 2 and cell != pinned:
                slant = arrival + (1 if heading == arrival + 2 & 7 else -1) & 7
                if exits[unsigned(cell - offset_of(arrival, width))] >> slant & 1:
                    heading = slant
            visit(marks, stamp, ahead, heading)
            cell = ahead
