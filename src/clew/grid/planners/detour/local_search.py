"""Local search: mending a taut route that passes an obstacle on the wrong side.

A sweep goes along the route, and at its waypoints tries another way for the stretch round them.
That is straightened, and kept if it is shorter. There are two kinds of other way:

- Round the other side of the obstacle at which the route bends. A shorter route must differ from
  this one about some such obstacle. A lap of it, against the route's direction, is put in at the
  bend, and the funnel algorithm cancels what is then walked twice.
- A new detour between the ends of the stretch, which may cross many small obstacles at once.
"""

from typing import NamedTuple

from clew.grid.model.directions import COL_STEP, HEADING_OF_STEP, ROW_STEP, opposite
from clew.grid.model.positions import Position
from clew.grid.planners.detour.wall_following import (
    LEFT,
    NO_STAMP,
    RIGHT,
    Bug,
    Floor,
    detour,
    onward,
    straight_offset,
)
from clew.grid.planners.polyline import GAIN, LOOKAHEAD, cell_at, distance, length_along, turn
from clew.grid.planners.smoothing.funnel import Funnel
from clew.grid.planners.smoothing.shortcuts import Scan, straighten
from clew.grid.runtime.polyline_buffer import (
    AHEAD,
    BEHIND,
    LINE,
    SPARE,
    Polylines,
    append,
    capacity,
    count_of,
    extend,
    from_end,
    point_at,
    put,
)
from clew.grid.runtime.progress import EXPANDED
from clew.grid.tables.wall_bitmap import Bitmap, frame_towards, free_cells, is_solid_for
from clew.native.arrays import Ints, Records
from clew.native.bits import as_int64, prefetch, unsigned
from clew.native.kernel import EXHAUSTED, FOUND, FULL, PAUSED, helper, kernel

OPENING, CHOOSING, LAPPING, DETOURING, COMPARING, CLOSING = range(6)
OTHER_SIDES = 0  # In place of a span.
STEPS_A_LOOK = 16  # Of a lap, between looks at whether it is in vain.


class Sweep:
    phase: int
    length: float  # Of the route.
    before: float  # Its length as the sweep began.
    saved: float  # As a share of that, once the sweep has ended.
    least: float  # The least saving that is worth a try.
    back: int  # The legs of the stretch, before the waypoint in hand and after it.
    on: int
    stretch: float  # Its length.
    hand: int  # On the obstacle that is being lapped.
    heading: int
    first_heading: int
    steps: int
    area: int  # That the lap encloses. Its sign tells an island from the walls round the route.


class SweepState(NamedTuple):
    sweeps: Records[Sweep]
    bugs: Records[Bug]
    funnels: Records[Funnel]
    scans: Records[Scan]


@kernel
def sweep_route(
    floor: Floor,
    bitmap: Bitmap,
    lines: Polylines,
    state: SweepState,
    span: int,
    least: float,
    progress: Ints,
    stop_at: int,
) -> int:
    """Shorten LINE, which is taut, by detours for stretches of `span` legs, or by OTHER_SIDES.

    What could not save the share `least` of its length is not tried, nor is anything in a route
    that is within 2.5 times that of a straight line.
    """
    sweep = state.sweeps[0]
    if sweep.phase == OPENING:
        last = count_of(lines, LINE) - 1
        sweep.length, sweep.saved = length_along(lines, LINE, 0, last), 0.0
        sweep.before = sweep.length
        chord = distance(point_at(lines, LINE, 0), point_at(lines, LINE, last))
        if last < 2 or chord > sweep.length * (1 - 2.5 * least):
            return FOUND
        sweep.phase, sweep.least = CHOOSING, least * sweep.length
        lines.counts[BEHIND] = lines.counts[AHEAD] = 0
        append(lines, BEHIND, point_at(lines, LINE, 0))
        extend(lines, AHEAD, LINE, last, 0, -1)
    while True:
        outcome = FOUND
        if progress[EXPANDED] >= stop_at:
            return PAUSED
        if count_of(lines, BEHIND) + count_of(lines, AHEAD) > capacity(lines):
            return FULL
        if sweep.phase == CHOOSING:
            progress[EXPANDED] += 1
            if count_of(lines, AHEAD) < 2:
                _join(lines, count_of(lines, BEHIND) - 1, count_of(lines, AHEAD), 0)
                sweep.phase = CLOSING if sweep.length < sweep.before else OPENING
            elif span == OTHER_SIDES:
                _choose_obstacle(floor, bitmap, lines, sweep)
            else:
                _choose_stretch(lines, sweep, span)
        elif sweep.phase == LAPPING:
            outcome = _lap(floor, bitmap, lines, sweep, progress, stop_at)
            if outcome == FOUND:
                outcome = _put_in_lap(lines, sweep)
        elif sweep.phase == DETOURING:
            start, goal = from_end(lines, BEHIND, 0), from_end(lines, AHEAD, sweep.on - 1)
            plain = Floor(floor.exits, floor.width, floor.diagonal, floor.marks, NO_STAMP)
            patience = int(2 * sweep.stretch)
            outcome = detour(
                plain, lines, state.bugs, start, goal, patience, progress, stop_at, None
            )
            if outcome == FOUND:
                sweep.phase = COMPARING
        else:
            outcome = straighten(bitmap, lines, state.funnels, state.scans, progress, stop_at)
            if outcome == FOUND and sweep.phase == CLOSING:
                # Straightening the whole can undo a saving, which would then be found for ever.
                after = length_along(lines, LINE, 0, count_of(lines, LINE) - 1)
                sweep.phase, sweep.saved = OPENING, max(1 - after / sweep.before, 0.0)
            elif outcome == FOUND:
                outcome = _keep_if_shorter(lines, sweep, span)
        if sweep.phase == OPENING:
            return FOUND
        if outcome == EXHAUSTED:
            sweep.phase = CHOOSING
            _move_on(lines, (span + 1) // 2)
        elif outcome != FOUND:
            return outcome


@helper
def _move_on(lines: Polylines, legs: int) -> None:
    for _ in range(min(legs, count_of(lines, AHEAD))):
        append(lines, BEHIND, from_end(lines, AHEAD, 0))
        lines.counts[AHEAD] -= 1


@helper
def _join(lines: Polylines, back: int, on: int, between: int) -> None:
    """Make LINE a stretch of the route, with so many points of SPARE after the waypoint in hand."""
    behind, ahead = count_of(lines, BEHIND), count_of(lines, AHEAD)
    lines.counts[LINE] = 0
    extend(lines, LINE, BEHIND, behind - 1 - back, behind, 1)
    extend(lines, LINE, SPARE, 0, between, 1)
    extend(lines, LINE, AHEAD, ahead - 1, ahead - 1 - on, -1)


@helper
def _legs_covering(lines: Polylines, line: int, legs: int, length: float) -> tuple[int, float]:
    """The fewest legs from the waypoint in hand that are so many and so long, and their length."""
    point, taken, total = from_end(lines, BEHIND, 0), 0, 0.0
    skipped = as_int64(line == BEHIND)
    while taken + skipped < count_of(lines, line) and (taken < legs or total < length):
        other = from_end(lines, line, taken + skipped)
        point, taken, total = other, taken + 1, total + distance(point, other)
    return taken, total


@helper
def _choose_stretch(lines: Polylines, sweep: Sweep, span: int) -> None:
    sweep.back, (sweep.on, sweep.stretch) = 0, _legs_covering(lines, AHEAD, span, 0.0)
    chord = distance(from_end(lines, BEHIND, 0), from_end(lines, AHEAD, sweep.on - 1))
    if sweep.stretch - chord > sweep.least:
        sweep.phase = DETOURING
    else:
        _move_on(lines, (span + 1) // 2)


@helper
def _choose_obstacle(floor: Floor, bitmap: Bitmap, lines: Polylines, sweep: Sweep) -> None:
    """Go to the next waypoint, and begin a lap of the corner that lies inside its bend."""
    _move_on(lines, 1)
    cell = cell_at(from_end(lines, BEHIND, 0), floor.width)
    a, bend, b = from_end(lines, BEHIND, 1), from_end(lines, BEHIND, 0), from_end(lines, AHEAD, 0)
    before, after = distance(a, bend), distance(bend, b)
    down = 1 if (a[0] - bend[0]) * after + (b[0] - bend[0]) * before > 0 else -1
    right = 1 if (a[1] - bend[1]) * after + (b[1] - bend[1]) * before > 0 else -1
    if free_cells(bitmap, 0, bend[0] + down, bend[1] + right) == 0:
        sweep.hand = RIGHT if turn(a, bend, b) > 0 else LEFT
        sweep.heading = opposite(as_int64(HEADING_OF_STEP[down, right]))
        sweep.first_heading = onward(floor.exits, sweep.hand, sweep.heading, cell)
        sweep.phase, sweep.steps, sweep.area, lines.counts[SPARE] = LAPPING, 0, 0, 1
        put(lines, SPARE, 0, bend)


@helper
def _lap(
    floor: Floor, bitmap: Bitmap, lines: Polylines, sweep: Sweep, progress: Ints, stop_at: int
) -> int:
    """Go on round the obstacle, with the turning points in SPARE. FOUND means an island.

    A mark has a bit for each step from its cell that has the left hand on an obstacle tried before.
    """
    exits, width, _, marks, stamp = floor
    hand, heading, area = as_int64(sweep.hand), as_int64(sweep.heading), as_int64(sweep.area)
    last, bend = count_of(lines, SPARE) - 1, from_end(lines, BEHIND, 0)
    row, col = point_at(lines, SPARE, last)
    cell, outcome = cell_at((row, col), width), PAUSED
    most, taken = min(stop_at - as_int64(progress[EXPANDED]), capacity(lines) - last - 1), 0
    while taken < most:
        before, heading = heading, onward(exits, hand, heading, cell)
        ahead = unsigned(cell + straight_offset(heading, width))
        marked, bit = unsigned(ahead if hand == RIGHT else cell), 1 << (heading >> 1 ^ 2 * hand)
        prefetch(marks, ahead + LOOKAHEAD * (ahead - cell))
        prefetch(exits, ahead + LOOKAHEAD * (ahead - cell))
        mark = max(as_int64(marks[marked]), stamp)
        if mark & bit:
            is_round = (row, col) == bend and heading == sweep.first_heading
            outcome = FOUND if is_round and (area if hand == LEFT else -area) > 0 else EXHAUSTED
            break
        marks[marked] = mark | bit
        row, col = row + as_int64(ROW_STEP[heading]), col + as_int64(COL_STEP[heading])
        cell, last, taken = ahead, last + as_int64(heading != before), taken + 1
        area += row * as_int64(COL_STEP[heading])
        put(lines, SPARE, last, (row, col))
        if (sweep.steps + taken) % STEPS_A_LOOK == 0:
            side = heading + (2 if hand == RIGHT else 6) & 7
            if _is_in_vain(floor, bitmap, lines, sweep, (row, col), side):
                outcome = EXHAUSTED
                break
    sweep.heading, sweep.area, lines.counts[SPARE] = heading, area, last + 1
    sweep.steps += taken
    progress[EXPANDED] += taken
    return FULL if outcome == PAUSED and last + 1 == capacity(lines) else outcome


@helper
def _is_in_vain(
    floor: Floor, bitmap: Bitmap, lines: Polylines, sweep: Sweep, point: Position, side: int
) -> bool:
    """Whether a lap is further out than a shorter route could be, or its wall meets the edge."""
    start, goal = point_at(lines, BEHIND, 0), point_at(lines, AHEAD, 0)
    if distance(start, point) + distance(point, goal) > sweep.length + 2:
        return True
    down, right = as_int64(ROW_STEP[side]), as_int64(COL_STEP[side])
    row, col = point[0] + down, point[1] + right
    if down:
        cells = len(floor.exits) // floor.width - 1 - row if down > 0 else row + 2
    else:
        cells = floor.width - 1 - col if right > 0 else col + 2
    return is_solid_for(bitmap, frame_towards(down, right), row, col, cells)


@helper
def _put_in_lap(lines: Polylines, sweep: Sweep) -> int:
    """Make LINE the stretch that the island could bear on. Half a lap is the most it could save."""
    if sweep.steps < 2 * sweep.least:
        return EXHAUSTED
    back, before = _legs_covering(lines, BEHIND, 2, float(sweep.steps))
    on, after = _legs_covering(lines, AHEAD, 2, float(sweep.steps))
    chord = distance(from_end(lines, BEHIND, back), from_end(lines, AHEAD, on - 1))
    if before + after - chord < sweep.least:
        return EXHAUSTED
    if back + 1 + count_of(lines, SPARE) + on > capacity(lines):
        return FULL
    _join(lines, back, on, count_of(lines, SPARE))
    sweep.phase, sweep.back, sweep.on, sweep.stretch = COMPARING, back, on, before + after
    return FOUND


@helper
def _keep_if_shorter(lines: Polylines, sweep: Sweep, span: int) -> int:
    """Put LINE in the stretch's place, and go back to its beginning."""
    last = count_of(lines, LINE) - 1
    saved = sweep.stretch - length_along(lines, LINE, 0, last)
    if saved <= GAIN * sweep.length:
        return EXHAUSTED
    if count_of(lines, AHEAD) + last > capacity(lines):
        return FULL  # Straightening it again does no harm.
    lines.counts[BEHIND] -= sweep.back
    lines.counts[AHEAD] -= sweep.on
    extend(lines, AHEAD, LINE, last, 0, -1)
    sweep.phase, sweep.length = CHOOSING, sweep.length - saved
    _move_on(lines, as_int64(span != OTHER_SIDES))
    return FOUND
