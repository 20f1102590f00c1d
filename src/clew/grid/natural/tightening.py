"""Pulling a polyline tight, with its points kept on the centres of cells.

At each bend, between legs that come from A and go to B, one of two things is tried:

    A ---------- bend              A ------ x - bend       Each is taken as far as it stays in
       ` - .      |                           `  |         sight, which is found by halving, and
             ` -  y     sliding                  y   rounding       kept only if it is shorter.
                  |                              |
                  B                              B
"""

import numpy as np

from clew.grid.natural.legs import length, turning_points
from clew.grid.natural.shortcuts import shortcut
from clew.grid.searches import Job, drive
from clew.grid.sight import Sight, sees
from clew.grid.workspace import EXPANDED, HEAD, TAIL
from clew.native.bits import wide
from clew.native.kernel import FOUND, PAUSED, SLICE, helper, kernel, undispatched
from clew.native.records import Array

Position = tuple[int, int]
ROWS_A_CALL = 16 * SLICE
GAIN = 1e-9  # Less than this is rounding.
SLIDE, ROUND = True, False
PASSES = (SLIDE, SLIDE, ROUND, SLIDE)  # An even number, as each turns the polyline round.


def pulled_tight(job: Job, waypoints: Array) -> Array:
    if len(waypoints) <= 2:
        return turning_points(waypoints)
    for sliding in PASSES:
        waypoints = _pass(job, waypoints, sliding)
    return turning_points(shortcut(job, waypoints))


def _pass(job: Job, positions: Array, sliding: bool) -> Array:
    """A polyline that is no longer, and runs the other way."""
    terrain, space, limits, _ = job
    sight = terrain.sight(limits, *positions[0].tolist())
    tight = np.empty((2 * len(positions), 2), np.int32)
    space.progress[HEAD] = 0

    def advance(stop_at: int) -> int:
        return _tighten(sight, space.progress, positions, tight, sliding, stop_at)

    drive(job, advance, None)
    return tight[space.progress.item(TAIL) :]


@undispatched
@kernel
def _tighten(
    sight: Sight, progress: Array, positions: Array, tight: Array, sliding: bool, stop_at: int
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
        if not _sees(sight, a, b):
            x, y = _cut(sight, a, bend, b, sliding)
            if x != a:
                _keep(progress, tight, x)
            if y != x and y != b:
                _keep(progress, tight, y)
    if len(positions) > 1:
        _keep(progress, tight, _at(positions, len(positions) - 1))
    return FOUND


@helper
def _cut(
    sight: Sight, a: Position, bend: Position, b: Position, sliding: bool
) -> tuple[Position, Position]:
    """Two points to take the bend's place, which may be the bend itself."""
    best = bend, bend
    shortest = _length(a, bend) + _length(bend, b) - GAIN
    clear, hidden = 0, _steps(bend, b) if sliding else max(_steps(bend, a), _steps(bend, b))
    while hidden - clear > 1:
        reach = clear + hidden >> 1
        x, y = a if sliding else _towards(bend, a, b, reach), _towards(bend, b, a, reach)
        if _sees(sight, a, x) and _sees(sight, x, y) and _sees(sight, y, b):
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
    up_rows, up_cols = wide(inside * cols > 0), wide(inside * rows < 0)
    return (
        bend[0] + (rows * reach + up_rows * (steps - 1)) // steps,
        bend[1] + (cols * reach + up_cols * (steps - 1)) // steps,
    )


@helper
def _at(positions: Array, index: int) -> Position:
    return wide(positions[index, 0]), wide(positions[index, 1])


@helper
def _keep(progress: Array, tight: Array, position: Position) -> None:
    progress[TAIL] -= 1
    tight[progress[TAIL], 0], tight[progress[TAIL], 1] = position


@helper
def _sees(sight: Sight, one: Position, other: Position) -> bool:
    return sees(sight, one[0], one[1], other[0], other[1])


@helper
def _steps(one: Position, other: Position) -> int:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


@helper
def _length(one: Position, other: Position) -> float:
    return length(one[0] - other[0], one[1] - other[1])
