"""Shortcuts: from each point of a polyline, go straight to a later one that is in sight.

The next few points are all tried, and beyond them ever fewer, so that n points take n log n tests.
The funnel algorithm cannot take a line to the other side of a wall, and a shortcut can, so the two
take turns.

Botea, Müller and Schaeffer, "Near Optimal Hierarchical Path-Finding", 2004, smooth paths by
straight shortcuts too.
"""

from clew.grid.planners.polyline import GAIN, distance, length_along, steps_apart
from clew.grid.planners.smoothing.funnel import Funnel, pull_taut
from clew.grid.runtime.polyline_buffer import LINE, Polylines, count_of, point_at, put
from clew.grid.runtime.progress import EXPANDED
from clew.grid.tables.line_of_sight import sees
from clew.grid.tables.wall_bitmap import Bitmap
from clew.native.arrays import Ints, Records
from clew.native.bits import as_int64
from clew.native.kernel import FOUND, PAUSED, SLICE, helper, kernel

ROWS_A_CALL = 256 * SLICE
MOST_TURNS = 4  # That the funnel takes.
# A shortcut that saves less may only graze a corner, from which the funnel would move it back.
WORTH_PULLING = 1.0
WORTH_A_TURN = 3.0  # After a smaller one the line is nearly taut, and is left to string pulling.


class Scan:
    kept: int  # The points of the answer so far, or 0 before the scan begins.
    here: int  # The index that the last of them had.
    span: int  # How many points on from it to try next.
    saved: float  # By the best shortcut.
    turns: int  # Twice those that the funnel has had, less 1 during a scan.


@kernel
def straighten(
    bitmap: Bitmap,
    lines: Polylines,
    funnels: Records[Funnel],
    scans: Records[Scan],
    progress: Ints,
    stop_at: int,
) -> int:
    """Take LINE's shortcuts, and leave it taut, half a cell from the walls."""
    scan = scans[0]
    while True:
        if scan.turns % 2 == 0:
            outcome = pull_taut(bitmap, lines, funnels[0], progress, stop_at)
            is_done = scan.turns == 2 * MOST_TURNS - 2
        else:
            outcome = take_shortcuts(bitmap, lines, scan, WORTH_PULLING, progress, stop_at)
            is_done = scan.saved < WORTH_A_TURN
        if outcome != FOUND:
            return outcome
        scan.turns = 0 if is_done else scan.turns + 1
        if is_done:
            return FOUND


@helper
def take_shortcuts(
    bitmap: Bitmap, lines: Polylines, scan: Scan, least: float, progress: Ints, stop_at: int
) -> int:
    """Drop points of LINE, wherever that saves more than `least`."""
    last, budget = count_of(lines, LINE) - 1, ROWS_A_CALL
    if scan.kept == 0:
        scan.kept, scan.here, scan.span, scan.saved = 1, 0, last, 0.0
    while scan.here < last:
        here, span = as_int64(scan.here), as_int64(scan.span)
        point = point_at(lines, LINE, here)
        while span > 1:
            if progress[EXPANDED] >= stop_at or budget < 0:
                scan.span = span
                return PAUSED
            other = point_at(lines, LINE, here + span)
            progress[EXPANDED] += 1
            budget -= steps_apart(point, other)
            if sees(bitmap, point[0], point[1], other[0], other[1]):
                saved = length_along(lines, LINE, here, here + span) - distance(point, other)
                if saved > least - GAIN:
                    scan.saved = max(scan.saved, saved)
                    break
            span -= 1 + (span >> 2 if span < 32 else span >> 1)
        here += max(span, 1)
        put(lines, LINE, as_int64(scan.kept), point_at(lines, LINE, here))
        scan.kept, scan.here, scan.span = scan.kept + 1, here, last - here
    lines.counts[LINE], scan.kept = scan.kept, 0
    return FOUND
