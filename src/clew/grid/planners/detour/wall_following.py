"""Bresenham's line, and wall following round what blocks it, in the manner of Bug2.

Two tracers set out from the hit point, one with each hand on the wall. The route takes the way of
the first to meet the line further on. If they meet each other instead, there is no route.

Bresenham, "Algorithm for Computer Control of a Digital Plotter", 1965.
Lumelsky and Stepanov, "Path-Planning Strategies for a Point Mobile Automaton Moving Amidst Unknown
Obstacles of Arbitrary Shape", 1987.
"""

from typing import NamedTuple

import numpy as np

from clew.core.limits import UNLIMITED
from clew.grid.model import directions
from clew.grid.model.directions import COL_STEP, EAST, NOWHERE, ROW_STEP, SOUTH, offset_of, opposite
from clew.grid.model.positions import Position
from clew.grid.planners.detour import events
from clew.grid.planners.polyline import LOOKAHEAD, cell_at, rework
from clew.grid.runtime.context import Context
from clew.grid.runtime.polyline_buffer import (
    LINE,
    Polylines,
    capacity,
    count_of,
    from_end,
    point_at,
    put,
)
from clew.grid.runtime.progress import CELL, EXPANDED, GENERATED
from clew.grid.runtime.trace_buffer import TRACE, Events, Recorder, can_log, log
from clew.grid.runtime.workspace import HEADING_MASK
from clew.native.arrays import Int32s, Ints, Records, UInt8s, UInt16s
from clew.native.bits import as_int64, prefetch, unsigned
from clew.native.kernel import EXHAUSTED, FOUND, FULL, PAUSED, direct_call, helper, kernel

LEFT, RIGHT = range(2)  # The hand that is kept on the obstacle.
SETTING_OUT, FOLLOWING, TRACING, SKIRTING = range(4)
NO_STAMP = 0  # With this, no cell is marked and no loop is erased.
Tracer = tuple[int, int, int]  # A cell, the heading of the last step, and the cell's `_error`.


def _wall_following() -> UInt8s:
    """`[hand, heading, exits]`: the next 4-way step of one who keeps a hand on the wall."""
    table = np.full((2, 8, 256), NOWHERE, np.uint8)
    for hand, turn in ((LEFT, 1), (RIGHT, -1)):
        for heading in range(8):
            for turns in range(8, 0, -1):  # The first that is open is written last.
                if (onward := (heading + SOUTH + turn * turns) % 8) % 2 == 0:
                    table[hand, heading, np.arange(256) >> onward & 1 == 1] = onward
    return table


ONWARD = _wall_following()


class Floor(NamedTuple):
    """The steps that each cell allows, and marks to leave on cells."""

    exits: UInt8s
    width: int
    diagonal: bool
    marks: UInt16s
    stamp: int


class Line(NamedTuple):
    """A cell is on Bresenham's line if its `_error` is from 0 to below `band`."""

    start: Position
    down: int  # 1 or -1.
    right: int
    rows: int  # Never negative.
    cols: int
    band: int
    bias: int  # The start's error.


class Bug:
    """The state of the wall follower."""

    phase: int
    heading: int  # Of its last step. The route's last point is where it stands.
    length: float  # Of the route, kept only for a trace.
    patience: int  # The steps left for tracing.
    blocked: int  # The heading in which the line is blocked.
    hand: int
    steps: int  # Of each tracer so far; then those left to skirt.
    left: int  # The tracers' cells.
    right: int
    left_heading: int
    right_heading: int


def straight_line(start: Position, goal: Position, diagonal: bool) -> Int32s:
    """The first guess, as positions. Without diagonals it takes an axis at a time."""
    rows, cols = abs(goal[0] - start[0]), abs(goal[1] - start[1])
    steps = max(rows, cols) if diagonal else rows + cols
    step, whole = np.arange(steps + 1), max(2 * steps, 1)
    down = (2 * rows * step + max(steps - (not diagonal), 0)) // whole
    across = (2 * cols * step + steps) // whole
    line: Ints = start + np.column_stack([down, across]) * np.sign(np.subtract(goal, start))
    return line.astype(np.int32)


def floor_of(context: Context) -> Floor:
    """With no cell marked."""
    graph, stamp = context.tables.graph(context.limits), context.space.stamp_marks()
    return Floor(graph.exits, graph.width, graph.diagonal, context.space.marks, stamp)


def find_detour(
    context: Context, start: Position, goal: Position, recorder: Recorder | None
) -> bool:
    """Leave a path without loops in the workspace's polyline and marks, if there is one."""
    floor, space = floor_of(context), context.space
    job = space.scratch(Bug), start, goal, UNLIMITED, space.progress
    return rework(context, lambda lines, *rest: _detour(floor, lines, *job, *rest), recorder)


@kernel
def detour(
    floor: Floor,
    lines: Polylines,
    bugs: Records[Bug],
    start: Position,
    goal: Position,
    patience: int,
    progress: Ints,
    stop_at: int,
    buffer: Events,
) -> int:
    """Put the turning points of a path in LINE. It gives up after so many steps of tracing.

    The path's cells are marked with the headings by which it enters them.
    """
    bug, line = bugs[0], _line(start, goal, floor.diagonal)
    if bug.phase == SETTING_OUT:
        bug.phase, bug.heading, bug.length, bug.patience = FOLLOWING, NOWHERE, 0.0, patience
        put(lines, LINE, 0, start)
        lines.counts[LINE] = 1
        if floor.stamp != NO_STAMP:
            floor.marks[cell_at(start, floor.width)] = floor.stamp | NOWHERE
        log(buffer, progress, events.STARTS, cell_at(start, floor.width), 0, NOWHERE, 0.0)
    while from_end(lines, LINE, 0) != goal:
        if progress[EXPANDED] >= stop_at or not can_log(buffer, progress):
            return PAUSED
        if count_of(lines, LINE) == capacity(lines):
            return FULL
        if bug.phase != TRACING:
            _walk(floor, lines, bug, line, goal, progress, stop_at, buffer)
        elif not _trace(floor, bug, line, from_end(lines, LINE, 0), progress, stop_at, buffer):
            hit = cell_at(from_end(lines, LINE, 0), floor.width)
            log(buffer, progress, events.FAILS, hit, hit, TRACE, 0.0)
            bug.phase = SETTING_OUT
            return EXHAUSTED
    bug.phase, progress[CELL] = SETTING_OUT, cell_at(goal, floor.width)
    return FOUND


_detour = direct_call(detour)


@helper
def _walk(
    floor: Floor,
    lines: Polylines,
    bug: Bug,
    line: Line,
    goal: Position,
    progress: Ints,
    stop_at: int,
    buffer: Events,
) -> None:
    """Add steps to the path: along the line until it is blocked, or round an obstacle."""
    exits, width, _, marks, stamp = floor
    last, heading, hand = count_of(lines, LINE) - 1, as_int64(bug.heading), unsigned(bug.hand)
    here, is_skirting, taken = point_at(lines, LINE, last), bug.phase == SKIRTING, 0
    cell = cell_at(here, width)
    entered = heading if stamp == NO_STAMP else as_int64(marks[cell]) & HEADING_MASK
    most = min(stop_at - as_int64(progress[EXPANDED]), capacity(lines) - last - 1)
    if is_skirting:
        most = min(most, as_int64(bug.steps))
        entered = entered if stamp != NO_STAMP else NOWHERE
    while taken < most and here != goal and can_log(buffer, progress):
        if is_skirting:
            heading = onward(exits, hand, heading, cell)
            ahead = unsigned(cell + straight_offset(heading, width))
        else:
            along = _heading_along(line, here, floor.diagonal)
            ahead = unsigned(cell + offset_of(along, width))
            if not exits[cell] >> along & 1:
                log(buffer, progress, events.BLOCKED, ahead, cell, along, 0.0)
                bug.phase, bug.blocked, bug.steps = TRACING, along, 0
                bug.left = bug.right = cell
                bug.left_heading = bug.right_heading = opposite(along)
                break
            heading = along
        further = ahead + LOOKAHEAD * (ahead - cell)
        prefetch(exits, further)
        if stamp != NO_STAMP:
            prefetch(marks, further)
        if stamp != NO_STAMP and marks[ahead] >= stamp:
            last = _erase_loop(floor, lines, bug, last, ahead)
            here, entered = point_at(lines, LINE, last), as_int64(marks[ahead]) & HEADING_MASK
            behind = ahead - offset_of(entered, width)
            log(buffer, progress, events.ERASES, ahead, behind, entered, bug.length)
        else:
            here = here[0] + as_int64(ROW_STEP[heading]), here[1] + as_int64(COL_STEP[heading])
            last, entered = last + as_int64(heading != entered), heading
            put(lines, LINE, last, here)
            if stamp != NO_STAMP:
                marks[ahead] = stamp | heading
            if buffer is not None:
                bug.length += directions.STEP_LENGTH[heading]
                event = events.SKIRTS if is_skirting else events.ADVANCES
                log(buffer, progress, event, ahead, cell, heading, bug.length)
        cell, taken = ahead, taken + 1
    lines.counts[LINE], bug.heading = last + 1, heading
    progress[EXPANDED] += taken
    progress[GENERATED] += taken
    if is_skirting:
        bug.steps -= taken
        bug.phase = SKIRTING if bug.steps else FOLLOWING


@helper
def _erase_loop(floor: Floor, lines: Polylines, bug: Bug, last: int, end: int) -> int:
    """Take the path back to one of its cells. Gives the index of its last point."""
    row, col = point_at(lines, LINE, last)
    cell = cell_at((row, col), floor.width)
    while cell != end:
        heading = as_int64(floor.marks[cell]) & HEADING_MASK
        floor.marks[cell], cell = 0, unsigned(cell - offset_of(heading, floor.width))
        bug.length = max(bug.length - directions.STEP_LENGTH[heading], 0.0)
        row, col = row - as_int64(ROW_STEP[heading]), col - as_int64(COL_STEP[heading])
        last -= as_int64(point_at(lines, LINE, last - 1) == (row, col))
    put(lines, LINE, last, (row, col))
    return last


@helper
def _trace(
    floor: Floor, bug: Bug, line: Line, hit: Position, progress: Ints, stop_at: int, buffer: Events
) -> bool:
    """Take both tracers on round the obstacle. Says whether there is still hope."""
    exits, width = floor.exits, floor.width
    if exits[cell_at(hit, width)] == 0:
        return False
    left = _tracer(line, as_int64(bug.left), as_int64(bug.left_heading), width)
    right = _tracer(line, as_int64(bug.right), as_int64(bug.right_heading), width)
    most, taken = min(stop_at - as_int64(progress[EXPANDED]), as_int64(bug.patience)), 0
    has_hope = most > 0
    while taken < most and can_log(buffer, progress):
        left = _step(floor, line, LEFT, left, progress, buffer)
        right = _step(floor, line, RIGHT, right, progress, buffer)
        taken += 1
        is_left = _is_past(line, hit, left, width)
        if is_left or _is_past(line, hit, right, width):
            bug.phase, bug.hand = SKIRTING, LEFT if is_left else RIGHT
            bug.heading, leave = opposite(bug.blocked), left[0] if is_left else right[0]
            log(buffer, progress, events.MEETS, leave, cell_at(hit, width), TRACE, 0.0)
            break
        # The way round has an even number of steps, so they meet on a cell.
        if left[0] == right[0] and onward(exits, LEFT, left[1], left[0]) == opposite(right[1]):
            has_hope = False
            break
    bug.left, bug.left_heading, bug.right, bug.right_heading = left[0], left[1], right[0], right[1]
    bug.steps += taken
    bug.patience -= taken
    progress[EXPANDED] += taken
    return has_hope


@helper
def _tracer(line: Line, cell: int, heading: int, width: int) -> Tracer:
    row, col = divmod(unsigned(cell), unsigned(width))
    return cell, heading, _error(line, (row - 1, col - 1))


@helper
def _step(
    floor: Floor, line: Line, hand: int, tracer: Tracer, progress: Ints, buffer: Events
) -> Tracer:
    cell, heading, error = tracer
    heading = onward(floor.exits, hand, heading, cell)
    ahead = unsigned(cell + straight_offset(heading, floor.width))
    log(buffer, progress, events.TRACES, ahead, cell, TRACE, 0.0)
    prefetch(floor.exits, ahead + LOOKAHEAD * (ahead - cell))
    change = -2 * line.right * line.rows if heading & EAST else 2 * line.down * line.cols
    return ahead, heading, error + (change if heading + EAST & SOUTH else -change)


@helper
def _is_past(line: Line, hit: Position, tracer: Tracer, width: int) -> bool:
    """Whether a tracer is on the line, between the hit point and the goal."""
    if not (tracer[2] >= 0) & (tracer[2] < line.band):
        return False
    row, col = divmod(unsigned(tracer[0]), unsigned(width))
    return _advance(line, hit) < _advance(line, (row - 1, col - 1)) <= line.rows + line.cols


@helper
def onward(exits: UInt8s, hand: int, heading: int, cell: int) -> int:
    return as_int64(ONWARD[unsigned(hand), unsigned(heading), exits[unsigned(cell)]])


@helper
def straight_offset(heading: int, width: int) -> int:
    """`offset_of` without its tables, as each step of a trace waits for it."""
    size = 1 if heading & EAST else width
    return size if heading + EAST & SOUTH else -size


@helper
def _line(start: Position, goal: Position, diagonal: bool) -> Line:
    rows, cols = abs(goal[0] - start[0]), abs(goal[1] - start[1])
    down, right = 1 if goal[0] >= start[0] else -1, 1 if goal[1] >= start[1] else -1
    steps = max(rows, cols) if diagonal else rows + cols
    return Line(start, down, right, rows, cols, 2 * steps, steps - (diagonal and cols > rows))


@helper
def _error(line: Line, point: Position) -> int:
    """Twice the distance from the true line, times that line's length; plus the bias."""
    rows, cols = (point[0] - line.start[0]) * line.down, (point[1] - line.start[1]) * line.right
    return 2 * (rows * line.cols - cols * line.rows) + line.bias


@helper
def _advance(line: Line, point: Position) -> int:
    return (point[0] - line.start[0]) * line.down + (point[1] - line.start[1]) * line.right


@helper
def _heading_along(line: Line, point: Position, diagonal: bool) -> int:
    error = _error(line, point)
    row_step = as_int64(error + 2 * line.cols < line.band)
    col_step = 1 - row_step
    if diagonal and line.rows >= line.cols:
        row_step = 1
    elif diagonal:
        row_step, col_step = as_int64(error < 2 * line.rows), 1
    return as_int64(directions.HEADING_OF_STEP[row_step * line.down, col_step * line.right])
