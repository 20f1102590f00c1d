"""The funnel algorithm: the shortest line that passes each wall on the same side as a polyline.

A *run* is a row's free cells from one wall to the next, and goes by its westmost cell. The runs
that the polyline crosses, less its loops, form a channel. A funnel is the two shortest ways from an
apex to the sides of the channel. It moves along, and where one side crosses the other, the apex is
a waypoint. The line keeps half a cell from walls, so it bends on cells, each diagonal to a corner.

Lee and Preparata, "Euclidean Shortest Paths in the Presence of Rectilinear Barriers", 1984.
Hershberger and Snoeyink, "Computing Minimum Length Paths of a Given Homotopy Class", 1994.
"""

from typing import Annotated

import numpy as np

from clew.grid.model.positions import Position
from clew.grid.planners.polyline import turn
from clew.grid.runtime.polyline_buffer import (
    LEFT_SIDE,
    LINE,
    RIGHT_SIDE,
    SPARE,
    Polylines,
    append,
    capacity,
    count_of,
    point_at,
    put,
)
from clew.grid.runtime.progress import EXPANDED
from clew.grid.tables.wall_bitmap import WESTWARD, Bitmap, free_cells
from clew.native.arrays import Ints
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import FOUND, FULL, PAUSED, helper
from clew.native.records import Array

SLOTS = 4096
Side = tuple[int, int]  # The index of the apex in a side's polyline, and that of its last point.


class Funnel:
    leg: int  # The index of the point that the channel is heading for, or 0 before it begins.
    row: int  # Of the channel's last run.
    run: int  # The index of the run that the funnel enters next, or 0 before it begins.
    goal_row: int
    goal_col: int
    left_apex: int
    right_apex: int
    # By a run's hash, its index in the channel. A clash only lets a loop through.
    seen: Annotated[Array, (np.int32, SLOTS)]


@helper
def pull_taut(
    bitmap: Bitmap, lines: Polylines, funnel: Funnel, progress: Ints, stop_at: int
) -> int:
    """Replace LINE, whose legs are clear of walls."""
    if funnel.run == 0:
        outcome = _find_channel(bitmap, lines, funnel, progress, stop_at)
        if outcome != FOUND:
            return outcome
        funnel.goal_row, funnel.goal_col = point_at(lines, LINE, count_of(lines, LINE) - 1)
        funnel.leg, funnel.run, funnel.left_apex, funnel.right_apex = 0, 1, 0, 0
        for line in (LEFT_SIDE, RIGHT_SIDE, LINE):
            put(lines, line, 0, point_at(lines, LINE, 0))
            lines.counts[line] = 1
    if capacity(lines) < 2 * count_of(lines, SPARE) + 2:
        return FULL
    return _follow_channel(bitmap, lines, funnel, progress, stop_at)


@helper
def _find_channel(
    bitmap: Bitmap, lines: Polylines, funnel: Funnel, progress: Ints, stop_at: int
) -> int:
    """List the runs in SPARE."""
    if funnel.leg == 0:
        funnel.leg, (funnel.row, col) = 1, point_at(lines, LINE, 0)
        lines.counts[SPARE] = _enter(bitmap, lines, funnel, 0, as_int64(funnel.row), col)
    leg, row, runs = as_int64(funnel.leg), as_int64(funnel.row), count_of(lines, SPARE)
    allowed = left = min(stop_at - as_int64(progress[EXPANDED]), capacity(lines) - runs)
    while leg < count_of(lines, LINE):
        from_row, from_col = point_at(lines, LINE, leg - 1)
        to_row, to_col = point_at(lines, LINE, leg)
        if row != to_row:
            down, slope = 1 if to_row > row else -1, (to_col - from_col) / (to_row - from_row)
            while row != to_row and left > 0:
                row, left = row + down, left - 1
                col = int(from_col + 0.5 + (row - from_row) * slope)
                runs = _enter(bitmap, lines, funnel, runs, row, col)
            if row != to_row:
                break
        leg += 1
    funnel.leg, funnel.row, lines.counts[SPARE] = leg, row, runs
    progress[EXPANDED] += allowed - left
    if leg == count_of(lines, LINE):
        return FOUND
    return FULL if runs == capacity(lines) else PAUSED


@helper
def _enter(bitmap: Bitmap, lines: Polylines, funnel: Funnel, runs: int, row: int, col: int) -> int:
    """Add a cell's run to so many, or go back to it if it is among them. Gives their new number."""
    run = row, col + 1 - free_cells(bitmap, WESTWARD, row, col)
    if runs >= 2 and point_at(lines, SPARE, runs - 2) == run:
        return runs - 1
    slot = unsigned(row + 619 * run[1] & SLOTS - 1)
    index = as_int64(funnel.seen[slot])
    if index < runs and point_at(lines, SPARE, index) == run:
        return index + 1
    funnel.seen[slot] = runs
    put(lines, SPARE, runs, run)
    return runs + 1


@helper
def _follow_channel(
    bitmap: Bitmap, lines: Polylines, funnel: Funnel, progress: Ints, stop_at: int
) -> int:
    first, runs = as_int64(funnel.run), count_of(lines, SPARE)
    stop = min(runs, first + max(stop_at - as_int64(progress[EXPANDED]), 0))
    left = as_int64(funnel.left_apex), count_of(lines, LEFT_SIDE) - 1
    right = as_int64(funnel.right_apex), count_of(lines, RIGHT_SIDE) - 1
    row, west = point_at(lines, SPARE, first - 1)
    east = west + free_cells(bitmap, 0, row, west) - 1
    last_row = point_at(lines, SPARE, max(first - 2, 0))[0]
    for run in range(first, stop):
        next_row, next_west = point_at(lines, SPARE, run)
        next_east = next_west + free_cells(bitmap, 0, next_row, next_west) - 1
        # How far each wall steps in, and the column of the way through beside it.
        on_left = east - next_east, min(east, next_east)
        on_right = next_west - west, max(west, next_west)
        if next_row < row:
            on_left, on_right = on_right, on_left
        # Where the channel turns back, even a straight wall counts, or a side could spiral.
        least = as_int64(next_row != last_row)
        if on_left[0] >= least:
            left, right = _add(lines, LEFT_SIDE, left, right, (row, on_left[1]))
        if on_right[0] or not least:
            corner = row if on_right[0] >= 0 else next_row, on_right[1]
            right, left = _add(lines, RIGHT_SIDE, right, left, corner)
        if on_left[0] < 0:
            left, right = _add(lines, LEFT_SIDE, left, right, (next_row, on_left[1]))
        last_row, row, west, east = row, next_row, next_west, next_east
    progress[EXPANDED] += stop - first
    if stop < runs:
        funnel.run, funnel.left_apex, funnel.right_apex = stop, left[0], right[0]
        lines.counts[LEFT_SIDE], lines.counts[RIGHT_SIDE] = left[1] + 1, right[1] + 1
        return PAUSED
    goal = as_int64(funnel.goal_row), as_int64(funnel.goal_col)
    left, right = _add(lines, LEFT_SIDE, left, right, goal)
    for index in range(left[0] + 1, left[1] + 1):
        append(lines, LINE, point_at(lines, LEFT_SIDE, index))
    funnel.run = 0
    return FOUND


@helper
def _add(lines: Polylines, line: int, own: Side, other: Side, point: Position) -> tuple[Side, Side]:
    """Lead one side of the funnel to a point. Gives that side and the other, as they then are."""
    (apex, last), (other_apex, other_last) = own, other
    other_line, outward = LEFT_SIDE + RIGHT_SIDE - line, 1 if line == LEFT_SIDE else -1
    tip = point_at(lines, line, last)
    while last > apex:
        before = point_at(lines, line, last - 1)
        if outward * turn(before, tip, point) > 0:
            break
        last, tip = last - 1, before
    if last == apex:
        while other_apex < other_last:
            after = point_at(lines, other_line, other_apex + 1)
            if outward * turn(tip, after, point) >= 0:
                break
            other_apex, tip = other_apex + 1, after
            append(lines, LINE, tip)
            put(lines, line, apex, tip)
    put(lines, line, last + 1, point)
    return (apex, last + as_int64(point != tip)), (other_apex, other_last)
