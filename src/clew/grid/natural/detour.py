"""The detour planner's first two stages: a straight line, and ways round what blocks it.

Both live in the cells' marks. A cell of the line is UNTRODDEN, and holds the heading by which the
line's next cell would come back to it. A trodden cell holds the heading by which it was entered.
"""

import numpy as np

from clew.grid.best_first import Slate, step_cost
from clew.grid.compass import EAST, HEADING_OF_STEP, NOWHERE, SOUTH, offset_of, opposite
from clew.grid.natural.legs import UNTRODDEN, marked_path, tread
from clew.grid.recording import (
    ADVANCES,
    BUMPS,
    ERASES,
    GUESSES,
    LINE,
    MEETS,
    SETS_OUT,
    SKIRTS,
    STRANDED,
    TRACE,
    TRACES,
    Recorder,
    can_log,
    log,
)
from clew.grid.searches import Job, drive
from clew.grid.terrain import Chart
from clew.grid.workspace import CELL, EXPANDED, GENERATED, HEADING_MASK
from clew.native.bits import prefetch, unsigned, wide
from clew.native.kernel import EXHAUSTED, FOUND, FULL, PAUSED, helper, kernel, undispatched
from clew.native.records import Array

LEFT, RIGHT = range(2)  # The hand that is kept on the obstacle.
SETTING_OUT, FOLLOWING, TRACING, SKIRTING = range(4)


def _wall_following() -> Array:
    """`[hand, heading, exits]`: the next 4-way step of one who keeps a hand on the wall."""
    table = np.full((2, 8, 256), NOWHERE, np.uint8)
    for hand, turn in ((LEFT, 1), (RIGHT, -1)):
        for heading in range(8):
            for turns in range(8, 0, -1):  # The first that is open is written last.
                if (onward := (heading + SOUTH + turn * turns) % 8) % 2 == 0:
                    table[hand, heading, np.arange(256) >> onward & 1 == 1] = onward
    return table


ONWARD = _wall_following()


class Scout:
    phase: int
    cell: int
    heading: int  # Of the next step along the line, or else of the last step.
    stuck: int  # The cell at which the line is blocked.
    blocked: int  # The heading in which it is.
    steps: int  # Of the trace so far.
    meeting: int  # The cell of the line, nearest the goal, that the trace has met.
    first_met: int  # After so many steps.
    last_met: int
    hand: int


def straight_line(job: Job, start: int, goal: int) -> Array:
    """The first guess, as positions. It takes no notice of walls."""
    _mark_line(job, job.terrain.tables, start, goal, None)
    job.space.progress[CELL] = start
    return marked_path(job, job.terrain.width)[::-1]


def detour(
    job: Job, chart: Chart, start: int, goal: int, recorder: Recorder | None
) -> Array | None:
    """The positions of a path without loops, or None if the goal is out of reach.

    Cells and positions are those of the chart, which is the job's own or a part of it.
    """
    space, buffer = job.space, recorder.buffer if recorder else None
    stamp = _mark_line(job, chart, start, goal, recorder)
    slate, scouts = Slate(space.distances, space.marks, stamp), space.scratch(Scout)
    scouts["phase"] = SETTING_OUT

    def advance(stop_at: int) -> int:
        return _advance(chart, slate, space.progress, scouts, start, goal, stop_at, buffer)

    return marked_path(job, chart.width) if drive(job, advance, recorder) else None


def _mark_line(job: Job, chart: Chart, start: int, goal: int, recorder: Recorder | None) -> int:
    space, buffer = job.space, recorder.buffer if recorder else None
    stamp = space.stamp_marks()
    space.progress[CELL] = start

    def advance(stop_at: int) -> int:
        return _draw(chart, space.marks, stamp, space.progress, start, goal, stop_at, buffer)

    drive(job, advance, recorder)
    return stamp


@undispatched
@kernel
def _draw(
    chart: Chart,
    marks: Array,
    stamp: int,
    progress: Array,
    start: int,
    goal: int,
    stop_at: int,
    buffer: Array | None,
) -> int:
    """Bresenham's line, on from `progress[CELL]`. Without diagonals it takes an axis at a time."""
    width, cell = chart.width, wide(progress[CELL])
    rows, cols = _between(start, goal, width)
    down, right, rows, cols = np.sign(rows), np.sign(cols), abs(rows), abs(cols)
    # Twice the cell's distance from the true line, times that line's length.
    rows_done, cols_done = _between(start, cell, width)
    error = 2 * (abs(rows_done) * cols - abs(cols_done) * rows)
    while cell != goal:
        if progress[EXPANDED] >= stop_at or not can_log(buffer, progress):
            progress[CELL] = cell
            return PAUSED
        if chart.diagonal:
            row_step = wide(rows >= cols or error + cols <= 2 * rows)
            col_step = wide(cols >= rows or rows - error <= 2 * cols)
        else:
            row_step = wide(error + cols < rows)
            col_step = 1 - row_step
        error += 2 * (row_step * cols - col_step * rows)
        heading = wide(HEADING_OF_STEP[row_step * down, col_step * right])
        marks[cell] = stamp | UNTRODDEN | opposite(heading)
        ahead = unsigned(cell + row_step * down * width + col_step * right)
        log(buffer, progress, GUESSES, ahead, cell, LINE, 0.0)
        progress[EXPANDED] += 1
        cell = ahead
    marks[goal] = stamp | UNTRODDEN | NOWHERE
    return FOUND


@undispatched
@kernel
def _advance(
    chart: Chart,
    slate: Slate,
    progress: Array,
    scouts: Array,
    start: int,
    goal: int,
    stop_at: int,
    buffer: Array | None,
) -> int:
    scout = scouts[0]
    if scout.phase == SETTING_OUT:
        scout.phase, scout.cell = FOLLOWING, start
        scout.heading = opposite(slate.marks[start] & HEADING_MASK)
        slate.marks[start], slate.distances[start] = slate.stamp | NOWHERE, 0.0
        log(buffer, progress, SETS_OUT, start, 0, NOWHERE, 0.0)
    while scout.phase != FOLLOWING or scout.cell != goal:
        if progress[EXPANDED] >= stop_at:
            return PAUSED
        if not can_log(buffer, progress):
            return FULL
        cell, heading = unsigned(scout.cell), unsigned(scout.heading)
        if scout.phase == TRACING:
            if not _trace(chart, slate, progress, scout, goal, stop_at, buffer):
                continue
            if scout.meeting == scout.stuck:
                log(buffer, progress, STRANDED, scout.stuck, scout.stuck, TRACE, 0.0)
                return EXHAUSTED
            log(buffer, progress, MEETS, scout.meeting, scout.stuck, TRACE, 0.0)
            scout.phase, scout.heading = SKIRTING, opposite(scout.blocked)
            scout.hand = LEFT if scout.first_met <= scout.steps - scout.last_met else RIGHT
        elif scout.phase == SKIRTING or chart.exits[cell] >> heading & 1:
            _step(chart, slate, progress, scout, buffer)
        else:
            log(buffer, progress, BUMPS, cell + offset_of(heading, chart.width), cell, heading, 0.0)
            scout.phase, scout.stuck, scout.meeting, scout.steps = TRACING, cell, cell, 0
            scout.blocked, scout.heading = heading, opposite(heading)
    progress[CELL] = goal
    return FOUND


@helper
def _step(chart: Chart, slate: Slate, progress: Array, scout: Scout, buffer: Array | None) -> None:
    """Add a step to the path: along the line, or round an obstacle."""
    distances, marks, stamp = slate
    cell, heading, story = unsigned(scout.cell), unsigned(scout.heading), ADVANCES
    if scout.phase == SKIRTING:
        heading, story = wide(ONWARD[unsigned(scout.hand), heading, chart.exits[cell]]), SKIRTS
    ahead = unsigned(cell + offset_of(heading, chart.width))
    scout.cell, scout.heading = ahead, heading
    if scout.phase == FOLLOWING or ahead == scout.meeting:
        scout.phase, scout.heading = FOLLOWING, opposite(marks[ahead] & HEADING_MASK)
    if buffer is not None:
        if marks[ahead] < stamp or marks[ahead] & UNTRODDEN:
            distances[ahead] = distances[cell] + step_cost(None, 1.0, ahead, heading)
        else:
            heading, story = wide(marks[ahead]) & HEADING_MASK, ERASES
        behind = ahead - offset_of(heading, chart.width)
        log(buffer, progress, story, ahead, behind, heading, distances[ahead])
    tread(marks, stamp, ahead, heading)
    progress[EXPANDED] += 1
    progress[GENERATED] += 1


@helper
def _trace(
    chart: Chart,
    slate: Slate,
    progress: Array,
    scout: Scout,
    goal: int,
    stop_at: int,
    buffer: Array | None,
) -> bool:
    """Go on round the obstacle. Says whether cell and heading have both come round again."""
    cell, heading, steps = unsigned(scout.cell), unsigned(scout.heading), wide(scout.steps)
    stuck, width, on_line = wide(scout.stuck), chart.width, slate.stamp | UNTRODDEN
    first_heading = ONWARD[LEFT, opposite(scout.blocked), chart.exits[stuck]]
    last_step, is_round = steps + stop_at - wide(progress[EXPANDED]), False
    while steps < last_step and can_log(buffer, progress):
        heading = wide(ONWARD[LEFT, heading, chart.exits[cell]])
        if cell == stuck and heading == first_heading and (steps or heading == NOWHERE):
            is_round = True
            break
        behind, cell, steps = cell, unsigned(cell + _straight(heading, width)), steps + 1
        log(buffer, progress, TRACES, cell, behind, TRACE, 0.0)
        prefetch(chart.exits, cell - 3 * width)
        prefetch(chart.exits, cell + 3 * width)
        if slate.marks[cell] >= on_line:
            if _steps_apart(cell, goal, width) < _steps_apart(scout.meeting, goal, width):
                scout.meeting, scout.first_met = cell, steps
            if cell == scout.meeting:
                scout.last_met = steps
    progress[EXPANDED] += steps - scout.steps
    scout.cell, scout.heading, scout.steps = cell, heading, steps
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
