"""String pulling: a polyline is pulled in until it grazes the walls, with its points kept on cells.

At each bend, between legs that come from A and go to B, one of two things is tried:

    A ---------- bend              A ------ x - bend       Each is taken as far as it stays in
       ` - .      |                           `  |         sight, which is found by halving, and
             ` -  y     sliding                  y   rounding       kept only if it is shorter.
                  |                              |
                  B                              B
"""

from clew.grid.model.positions import Position
from clew.grid.planners.polyline import GAIN, distance, steps_apart, turn
from clew.grid.planners.smoothing.shortcuts import Scan, take_shortcuts
from clew.grid.runtime.polyline_buffer import (
    LINE,
    SPARE,
    Polylines,
    append,
    capacity,
    count_of,
    extend,
    from_end,
    point_at,
)
from clew.grid.runtime.progress import EXPANDED
from clew.grid.tables.line_of_sight import sees
from clew.grid.tables.wall_bitmap import Bitmap
from clew.native.arrays import Ints, Records
from clew.native.bits import as_int64
from clew.native.kernel import FOUND, FULL, PAUSED, SLICE, helper, kernel

ROWS_A_CALL = 16 * SLICE
SHORTCUTS, SLIDE, ROUND, NUDGE = range(1, 5)
PASS_BITS = 3


def passes_of(*kinds: int) -> int:
    """As one number. All but SHORTCUTS turn the polyline round, so there is an even number."""
    return sum(kind << PASS_BITS * place for place, kind in enumerate(kinds))


class Pull:
    passes: int  # Those that are done.
    bend: int  # The index of the next, or 0 between passes.


@kernel
def pull_string(
    bitmap: Bitmap,
    lines: Polylines,
    pulls: Records[Pull],
    scans: Records[Scan],
    passes: int,
    progress: Ints,
    stop_at: int,
) -> int:
    """Replace LINE by one that is no longer."""
    pull = pulls[0]
    while passes >> PASS_BITS * pull.passes:
        kind = passes >> PASS_BITS * pull.passes & (1 << PASS_BITS) - 1
        if kind == SHORTCUTS:
            outcome = take_shortcuts(bitmap, lines, scans[0], 0.0, progress, stop_at)
        else:
            outcome = _tighten(bitmap, lines, pull, kind, progress, stop_at)
        if outcome != FOUND:
            return outcome
        pull.passes += 1
    pull.passes = 0
    return FOUND


@helper
def _tighten(
    bitmap: Bitmap, lines: Polylines, pull: Pull, kind: int, progress: Ints, stop_at: int
) -> int:
    """One pass, which builds its answer in SPARE."""
    last, budget = count_of(lines, LINE) - 1, ROWS_A_CALL
    if capacity(lines) < 2 * last:
        return FULL
    if pull.bend == 0:
        pull.bend, lines.counts[SPARE] = 1, 0
        append(lines, SPARE, point_at(lines, LINE, 0))
    while pull.bend < last:
        if progress[EXPANDED] >= stop_at or budget < 0:
            return PAUSED
        a, bend = from_end(lines, SPARE, 0), point_at(lines, LINE, pull.bend)
        b = point_at(lines, LINE, pull.bend + 1)
        progress[EXPANDED] += 1
        pull.bend += 1
        budget -= steps_apart(a, bend) + steps_apart(bend, b)
        if not _sees(bitmap, a, b):
            if kind == NUDGE:
                x = y = _nudged(bitmap, a, bend, b)
            else:
                x, y = _cut(bitmap, a, bend, b, kind == SLIDE)
            if x != a:
                append(lines, SPARE, x)
            if y != x and y != b:
                append(lines, SPARE, y)
    if point_at(lines, LINE, last) != from_end(lines, SPARE, 0):
        append(lines, SPARE, point_at(lines, LINE, last))
    pull.bend = lines.counts[LINE] = 0
    extend(lines, LINE, SPARE, count_of(lines, SPARE) - 1, -1, -1)
    return FOUND


@helper
def _nudged(bitmap: Bitmap, a: Position, bend: Position, b: Position) -> Position:
    best, shortest = bend, distance(a, bend) + distance(bend, b) - GAIN
    for row in range(bend[0] - 1, bend[0] + 2):
        for col in range(bend[1] - 1, bend[1] + 2):
            total = distance(a, (row, col)) + distance((row, col), b)
            if total < shortest and _sees(bitmap, (row, col), a) and _sees(bitmap, (row, col), b):
                best, shortest = (row, col), total
    return best


@helper
def _cut(
    bitmap: Bitmap, a: Position, bend: Position, b: Position, sliding: bool
) -> tuple[Position, Position]:
    """Two points to take the bend's place, which may be the bend itself."""
    best = bend, bend
    shortest = distance(a, bend) + distance(bend, b) - GAIN
    clear, hidden = 0, max(steps_apart(bend, b), 0 if sliding else steps_apart(bend, a))
    while hidden - clear > 1:
        reach = clear + hidden >> 1
        x, y = a if sliding else _towards(bend, a, b, reach), _towards(bend, b, a, reach)
        if _sees(bitmap, y, x) and (sliding or _sees(bitmap, x, a)) and _sees(bitmap, y, b):
            clear, total = reach, distance(a, x) + distance(x, y) + distance(y, b)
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
    steps = steps_apart(bend, end)
    if reach >= steps:
        return end
    rows, cols = end[0] - bend[0], end[1] - bend[1]
    inside = turn(bend, end, other_end)
    up_rows, up_cols = as_int64(inside * cols > 0), as_int64(inside * rows < 0)
    return (
        bend[0] + (rows * reach + up_rows * (steps - 1)) // steps,
        bend[1] + (cols * reach + up_cols * (steps - 1)) // steps,
    )


@helper
def _sees(bitmap: Bitmap, one: Position, other: Position) -> bool:
    return sees(bitmap, one[0], one[1], other[0], other[1])
