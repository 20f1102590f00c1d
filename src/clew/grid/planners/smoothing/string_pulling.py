"""String pulling: a polyline is pulled tight, with its points kept on the centres of cells.

At each bend, between legs that come from A and go to B, one of two things is tried:

    A ---------- bend              A ------ x - bend       Each is taken as far as it stays in
       ` - .      |                           `  |         sight, which is found by halving, and
             ` -  y     sliding                  y   rounding       kept only if it is shorter.
                  |                              |
                  B                              B
"""

import numpy as np

from clew.grid.model.positions import Position
from clew.grid.planners.polyline import length, turning_points
from clew.grid.planners.smoothing.shortcuts import shortcut
from clew.grid.runtime.context import Context
from clew.grid.runtime.driver import drive
from clew.grid.runtime.progress import EXPANDED, HEAD, TAIL
from clew.grid.runtime.trace_buffer import Events
from clew.grid.tables.line_of_sight import sees
from clew.grid.tables.wall_bitmap import Bitmap
from clew.native.arrays import Int32s, Ints
from clew.native.bits import as_int64
from clew.native.kernel import FOUND, PAUSED, SLICE, direct_call, helper, kernel

ROWS_A_CALL = 16 * SLICE
GAIN = 1e-9  # Less than this is rounding.
SLIDE, ROUND = True, False
PASSES = (SLIDE, SLIDE, ROUND, SLIDE)  # An even number, as each turns the polyline round.


def straightened(context: Context, waypoints: Int32s) -> Int32s:
    """A polyline with its shortcuts taken, and pulled tight."""
    return pull_string(context, shortcut(context, waypoints))


def pull_string(context: Context, waypoints: Int32s) -> Int32s:
    if len(waypoints) <= 2:
        return turning_points(waypoints)
    for sliding in PASSES:
        waypoints = _pass(context, waypoints, sliding)
    return turning_points(shortcut(context, waypoints))


def _pass(context: Context, positions: Int32s, sliding: bool) -> Int32s:
    """A polyline that is no longer, and runs the other way."""
    tables, space, limits, _ = context
    bitmap = tables.bitmap(limits, *positions[0].tolist())
    tight = np.empty((2 * len(positions), 2), np.int32)
    space.progress[HEAD] = 0

    def advance(stop_at: int, _: Events) -> int:
        return _tighten(bitmap, space.progress, positions, tight, sliding, stop_at)

    drive(context, advance, None)
    return tight[space.progress.item(TAIL) :]


@direct_call
@kernel
def _tighten(
    bitmap: Bitmap, progress: Ints, positions: Int32s, tight: Int32s, sliding: bool, stop_at: int
) -> int:
    """Bends before `progress[HEAD]` are done, and their answer is `tight[progress[TAIL]:]`."""
    if progress[HEAD] == 0:
        progress[HEAD], progress[TAIL] = 1, len(tight)
        _keep(progress, tight, _at(positions, 0))
    budget = ROWS_A_CALL
    while progress[HEAD] < len(positions) - 1:
        if progress[EXPANDED] >= stop_at or budget < 0:
            return PAUSED
        a, bend = _at(tight, progress[TAIL]), _at(positions, progress[HEAD])
        b = _at(positions, progress[HEAD] + 1)
        progress[EXPANDED] += 1
        progress[HEAD] += 1
        budget -= _steps(a, bend) + _steps(bend, b)
        if not _sees(bitmap, a, b):
            x, y = _cut(bitmap, a, bend, b, sliding)
            if x != a:
                _keep(progress, tight, x)
            if y != x and y != b:
                _keep(progress, tight, y)
    if len(positions) > 1:
        _keep(progress, tight, _at(positions, len(positions) - 1))
    return FOUND


@helper
def _cut(
    bitmap: Bitmap, a: Position, bend: Position, b: Position, sliding: bool
) -> tuple[Position, Position]:
    """Two points to take the bend's place, which may be the bend itself."""
    best = bend, bend
    shortest = _length(a, bend) + _length(bend, b) - GAIN
    clear, hidden = 0, _steps(bend, b) if sliding else max(_steps(bend, a), _steps(bend, b))
    while hidden - clear > 1:
        reach = clear + hidden >> 1
        x, y = a if sliding else _towards(bend, a, b, reach), _towards(bend, b, a, reach)
        if _sees(bitmap, a, x) and _sees(bitmap, x, y) and _sees(bitmap, y, b):
            clear, total = reach, _length(a, x) + _length(x, y) + _length(y, b)
            if total < shortest:
                best, shortest = (x, y), total
        else:
            hidden = reach
    return best


@helper
def _towards(bend: Position, end: Position, other_end: Position, reach: int) -> Position:
    """The cell so many steps along a leg. It is taken on the outside of the bend, as the walls
    that the leg grazes are on the inside.
    """
    steps = _steps(bend, end)
    if reach >= steps:
        return end
    rows, cols = end[0] - bend[0], end[1] - bend[1]
    inside = rows * (other_end[1] - bend[1]) - cols * (other_end[0] - bend[0])
    up_rows, up_cols = as_int64(inside * cols > 0), as_int64(inside * rows < 0)
    return (
        bend[0] + (rows * reach + up_rows * (steps - 1)) // steps,
        bend[1] + (cols * reach + up_cols * (steps - 1)) // steps,
    )


@helper
def _at(positions: Int32s, index: int) -> Position:
    return as_int64(positions[index, 0]), as_int64(positions[index, 1])


@helper
def _keep(progress: Ints, tight: Int32s, position: Position) -> None:
    progress[TAIL] -= 1
    tight[progress[TAIL], 0], tight[progress[TAIL], 1] = position


@helper
def _sees(bitmap: Bitmap, one: Position, other: Position) -> bool:
    return sees(bitmap, one[0], one[1], other[0], other[1])


@helper
def _steps(one: Position, other: Position) -> int:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


@helper
def _length(one: Position, other: Position) -> float:
    return length(one[0] - other[0], one[1] - other[1])
