"""Bresenham's line, and wall following round what blocks it, in the manner of the Bug algorithms.

Both live in the cells' marks. A cell of the line is UNVISITED, and holds the heading by which the
line's next cell would come back to it. A visited cell holds the heading by which it was entered.

Bresenham, "Algorithm for Computer Control of a Digital Plotter", 1965.
Lumelsky and Stepanov, "Path-Planning Strategies for a Point Mobile Automaton Moving Amidst Unknown
Obstacles of Arbitrary Shape", 1987.
"""

from functools import partial

import numpy as np

from clew.grid.model import directions
from clew.grid.model.directions import EAST, NOWHERE, SOUTH, offset_of, opposite
from clew.grid.planners.detour import events
from clew.grid.planners.polyline import UNVISITED, visit
from clew.grid.runtime.context import Context
from clew.grid.runtime.driver import drive, marked_path
from clew.grid.runtime.progress import CELL, EXPANDED, GENERATED
from clew.grid.runtime.trace_buffer import LINE, TRACE, Events, Recorder, can_log, log
from clew.grid.runtime.workspace import HEADING_MASK, SearchState
from clew.grid.tables.graph import Graph
from clew.native.arrays import Int32s, Ints, Records, UInt8s, UInt16s
from clew.native.bits import as_int64, prefetch, unsigned
from clew.native.kernel import EXHAUSTED, FOUND, FULL, PAUSED, direct_call, helper, kernel

LEFT, RIGHT = range(2)  # The hand that is kept on the obstacle.
SETTING_OUT, FOLLOWING, TRACING, SKIRTING = range(4)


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


class Bug:
    """The state of the wall follower."""

    phase: int
    goal: int
    cell: int
    heading: int  # Of the next step along the line, or else of the last step.
    hit: int  # The hit point: the cell at which the line is blocked.
    blocked: int  # The heading in which it is.
    steps: int  # Of the trace so far.
    leave: int  # The leave point: the cell of the line, nearest the goal, that the trace has met.
    first_met: int  # After so many steps.
    last_met: int
    hand: int


def straight_line(context: Context, start: int, goal: int) -> Int32s:
    """The first guess, as positions. It takes no notice of walls."""
    _mark_line(context, context.tables.arrays, start, goal, None)
    context.space.progress[CELL] = start
    return marked_path(context, context.tables.width)[::-1]


def detour(
    context: Context, graph: Graph, start: int, goal: int, recorder: Recorder | None
) -> Int32s | None:
    """The positions of a path without loops, or None if the goal is out of reach.

    Cells and positions are those of the graph, which is the context's own or a part of it.
    """
    space = context.space
    stamp = _mark_line(context, graph, start, goal, recorder)
    state, bugs = SearchState(space.distances, space.marks, stamp), space.scratch(Bug)
    bugs["phase"] = SETTING_OUT

    advance = partial(_advance, graph, state, space.progress, bugs, start, goal)
    return marked_path(context, graph.width) if drive(context, advance, recorder) else None


def _mark_line(
    context: Context, graph: Graph, start: int, goal: int, recorder: Recorder | None
) -> int:
    space = context.space
    stamp = space.stamp_marks()
    space.progress[CELL] = start

    advance = partial(_draw, graph, space.marks, stamp, space.progress, start, goal)
    drive(context, advance, recorder)
    return stamp


@direct_call
@kernel
def _draw(
    graph: Graph,
    marks: UInt16s,
    stamp: int,
    progress: Ints,
    start: int,
    goal: int,
    stop_at: int,
    buffer: Events,
) -> int:
    """Bresenham's line, on from `progress[CELL]`. Without diagonals it takes an axis at a time."""
    width, cell = graph.width, as_int64(progress[CELL])
    rows, cols = _between(start, goal, width)
    down, right, rows, cols = np.sign(rows), np.sign(cols), abs(rows), abs(cols)
    # Twice the cell's distance from the true line, times that line's length.
    rows_done, cols_done = _between(start, cell, width)
    error = 2 * (abs(rows_done) * cols - abs(cols_done) * rows)
    while cell != goal:
        if progress[EXPANDED] >= stop_at or not can_log(buffer, progress):
            progress[CELL] = cell
            return PAUSED
        if graph.diagonal:
            row_step = as_int64(rows >= cols or error + cols <= 2 * rows)
            col_step = as_int64(cols >= rows or rows - error <= 2 * cols)
        else:
            row_step = as_int64(error + cols < rows)
            col_step = 1 - row_step
        error += 2 * (row_step * cols - col_step * rows)
        heading = as_int64(directions.HEADING_OF_STEP[row_step * down, col_step * right])
        marks[cell] = stamp | UNVISITED | opposite(heading)
        ahead = unsigned(cell + row_step * down * width + col_step * right)
        log(buffer, progress, events.GUESSES, ahead, cell, LINE, 0.0)
        progress[EXPANDED] += 1
        cell = ahead
    marks[goal] = stamp | UNVISITED | NOWHERE
    return FOUND


@direct_call
@kernel
def _advance(
    graph: Graph,
    state: SearchState,
    progress: Ints,
    bugs: Records[Bug],
    start: int,
    goal: int,
    stop_at: int,
    buffer: Events,
) -> int:
    bug = bugs[0]
    if bug.phase == SETTING_OUT:
        bug.phase, bug.cell, bug.goal = FOLLOWING, start, goal
        bug.heading = opposite(state.marks[start] & HEADING_MASK)
        state.marks[start], state.distances[start] = state.stamp | NOWHERE, 0.0
        log(buffer, progress, events.STARTS, start, 0, NOWHERE, 0.0)
    while bug.phase != FOLLOWING or bug.cell != goal:
        if progress[EXPANDED] >= stop_at:
            return PAUSED
        if not can_log(buffer, progress):
            return FULL
        cell, heading = unsigned(bug.cell), unsigned(bug.heading)
        if bug.phase == TRACING:
            if not _trace(graph, state, progress, bug, stop_at, buffer):
                continue
            if bug.leave == bug.hit:
                log(buffer, progress, events.FAILS, bug.hit, bug.hit, TRACE, 0.0)
                return EXHAUSTED
            log(buffer, progress, events.MEETS, bug.leave, bug.hit, TRACE, 0.0)
            bug.phase, bug.heading = SKIRTING, opposite(bug.blocked)
            bug.hand = LEFT if bug.first_met <= bug.steps - bug.last_met else RIGHT
        elif bug.phase == SKIRTING or graph.exits[cell] >> heading & 1:
            _step(graph, state, progress, bug, buffer)
        else:
            wall = cell + offset_of(heading, graph.width)
            log(buffer, progress, events.BLOCKED, wall, cell, heading, 0.0)
            bug.phase, bug.hit, bug.leave, bug.steps = TRACING, cell, cell, 0
            bug.blocked, bug.heading = heading, opposite(heading)
    progress[CELL] = goal
    return FOUND


@helper
def _step(graph: Graph, state: SearchState, progress: Ints, bug: Bug, buffer: Events) -> None:
    """Add a step to the path: along the line, or round an obstacle."""
    distances, marks, stamp = state
    cell, heading, event = unsigned(bug.cell), unsigned(bug.heading), events.ADVANCES
    if bug.phase == SKIRTING:
        heading, event = (
            as_int64(ONWARD[unsigned(bug.hand), heading, graph.exits[cell]]),
            events.SKIRTS,
        )
    ahead = unsigned(cell + offset_of(heading, graph.width))
    bug.cell, bug.heading = ahead, heading
    if bug.phase == FOLLOWING or ahead == bug.leave:
        bug.phase, bug.heading = FOLLOWING, opposite(marks[ahead] & HEADING_MASK)
    if buffer is not None:
        if marks[ahead] < stamp or marks[ahead] & UNVISITED:
            distances[ahead] = distances[cell] + directions.STEP_LENGTH[heading]
        else:
            heading, event = as_int64(marks[ahead]) & HEADING_MASK, events.ERASES
        behind = ahead - offset_of(heading, graph.width)
        log(buffer, progress, event, ahead, behind, heading, distances[ahead])
    visit(marks, stamp, ahead, heading)
    progress[EXPANDED] += 1
    progress[GENERATED] += 1


@helper
def _trace(
    graph: Graph, state: SearchState, progress: Ints, bug: Bug, stop_at: int, buffer: Events
) -> bool:
    """Go on round the obstacle. Says whether cell and heading have both come round again."""
    cell, heading, steps = unsigned(bug.cell), unsigned(bug.heading), as_int64(bug.steps)
    hit, width, on_line = as_int64(bug.hit), graph.width, state.stamp | UNVISITED
    goal, first_heading = as_int64(bug.goal), ONWARD[LEFT, opposite(bug.blocked), graph.exits[hit]]
    last_step, is_round = steps + stop_at - as_int64(progress[EXPANDED]), False
    while steps < last_step and can_log(buffer, progress):
        heading = as_int64(ONWARD[LEFT, heading, graph.exits[cell]])
        if cell == hit and heading == first_heading and (steps or heading == NOWHERE):
            is_round = True
            break
        behind, cell, steps = cell, unsigned(cell + _straight(heading, width)), steps + 1
        log(buffer, progress, events.TRACES, cell, behind, TRACE, 0.0)
        prefetch(graph.exits, cell - 3 * width)
        prefetch(graph.exits, cell + 3 * width)
        if state.marks[cell] >= on_line:
            if _steps_apart(cell, goal, width) < _steps_apart(bug.leave, goal, width):
                bug.leave, bug.first_met = cell, steps
            if cell == bug.leave:
                bug.last_met = steps
    progress[EXPANDED] += steps - bug.steps
    bug.cell, bug.heading, bug.steps = cell, heading, steps
    return is_round


@helper
def _straight(heading: int, width: int) -> int:
    """`offset_of` without its tables, as each step of a trace waits for it."""
    size = 1 if heading & EAST else width
    return size if heading + EAST & SOUTH else -size


@helper
def _between(cell: int, other: int, width: int) -> tuple[int, int]:
    """The rows and columns from one cell to another."""
    row, col = divmod(unsigned(cell), unsigned(width))
    other_row, other_col = divmod(unsigned(other), unsigned(width))
    return other_row - row, other_col - col


@helper
def _steps_apart(cell: int, other: int, width: int) -> int:
    rows, cols = _between(cell, other, width)
    return abs(rows) + abs(cols)
