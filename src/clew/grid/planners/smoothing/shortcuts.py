"""Shortcuts: from each point of a polyline, go straight to the farthest one in sight.

Trying every later point would take quadratic time in a maze. So a long polyline has a tree of
boxes round its stretches, and a stretch is skipped if its box lies outside all that could be seen.

Botea, Müller and Schaeffer, "Near Optimal Hierarchical Path-Finding", 2004, smooth paths by
straight shortcuts too.
"""

import numpy as np

from clew.grid.runtime.context import Context
from clew.grid.runtime.driver import drive
from clew.grid.runtime.progress import EXPANDED
from clew.grid.runtime.trace_buffer import Events
from clew.grid.tables.line_of_sight import sees
from clew.grid.tables.wall_bitmap import Bitmap, bit_of, is_wall, next_free, next_wall
from clew.native.arrays import Int32s, Ints, Records
from clew.native.bits import as_int64, lowest_bit, unsigned
from clew.native.kernel import FOUND, PAUSED, SLICE, direct_call, helper, kernel

FEW = 256  # Points that are quicker to try than to rule out.
ROWS_A_CALL = 256 * SLICE
SHARE_BITS = 5
SHARES = 1 << SHARE_BITS
SCATTER = 13  # Odd, and near SHARES over the golden ratio squared, to spread the samples.
FAR = 1 << 30
EVERYWHERE = (-FAR, -FAR, FAR, FAR)
TOP, LEFT, BOTTOM, RIGHT = range(4)
_NO_BOXES = np.empty((0, 4), np.int32)


class ShortcutState:
    kept: int  # The points of the answer so far.
    here: int  # The index of the last of them.
    there: int  # The index of the point to try next.


def shortcut(context: Context, positions: Int32s) -> Int32s:
    """Those of a polyline's positions that are left. Each must see the next."""
    tables, space, limits, _ = context
    bitmap, scans = tables.bitmap(limits, *positions[0].tolist()), space.scratch(ShortcutState)
    kept, boxes = np.empty_like(positions), _NO_BOXES
    if len(positions) > FEW:
        boxes = np.empty((1 << (len(positions) - 1).bit_length(), 4), np.int32)
        for stop in range(len(boxes), 0, -ROWS_A_CALL):
            limits.check_time()
            _enclose(positions, boxes, max(stop - ROWS_A_CALL, 1), stop)
    scans["kept"] = 0

    def advance(stop_at: int, _: Events) -> int:
        return _shortcut(bitmap, space.progress, scans, positions, boxes, kept, stop_at)

    drive(context, advance, None)
    return kept[: int(scans["kept"].item())]  # A record's attributes are slow in Python.


@kernel
def _enclose(positions: Int32s, boxes: Int32s, first: int, stop: int) -> None:
    """Box b encloses boxes 2b and 2b + 1, where box len(boxes) + i stands for position i."""
    for box in range(stop - 1, first - 1, -1):
        for side in range(4):
            if 2 * box < len(boxes):
                one, other = boxes[2 * box, side], boxes[2 * box + 1, side]
            else:
                point = 2 * box - len(boxes)
                one = positions[min(point, len(positions) - 1), side & 1]
                other = positions[min(point + 1, len(positions) - 1), side & 1]
            boxes[box, side] = min(one, other) if side < BOTTOM else max(one, other)


@direct_call
@kernel
def _shortcut(
    bitmap: Bitmap,
    progress: Ints,
    scans: Records[ShortcutState],
    positions: Int32s,
    boxes: Int32s,
    kept: Int32s,
    stop_at: int,
) -> int:
    scan, last, budget = scans[0], len(positions) - 1, ROWS_A_CALL
    if scan.kept == 0:
        kept[0, 0], kept[0, 1] = positions[0, 0], positions[0, 1]
        scan.kept, scan.here, scan.there = 1, 0, last
    while scan.here < last:
        here, there = as_int64(scan.here), as_int64(scan.there)
        row, col = as_int64(positions[here, 0]), as_int64(positions[here, 1])
        view = _view(bitmap, row, col, there - here) if there - here > FEW else EVERYWHERE
        share = 0
        while there > here + 1:
            if there - here > 2 and view[BOTTOM] < FAR:
                hidden = _hidden(boxes, there, view)
                if hidden:
                    there = max(there - hidden, here + 1)
                    continue
            if progress[EXPANDED] >= stop_at or budget < 0:
                scan.there = there
                return PAUSED
            progress[EXPANDED] += 1
            other_row, other_col = as_int64(positions[there, 0]), as_int64(positions[there, 1])
            budget -= abs(other_row - row) + abs(other_col - col) >> 2
            share = _probe(bitmap, row, col, other_row - row, other_col - col, share)
            if share == 0 and sees(bitmap, row, col, other_row, other_col):
                break
            there -= 1
        kept[scan.kept, 0], kept[scan.kept, 1] = positions[there, 0], positions[there, 1]
        scan.kept, scan.here, scan.there = scan.kept + 1, there, last
    return FOUND


@helper
def _probe(bitmap: Bitmap, row: int, col: int, rows: int, cols: int, share: int) -> int:
    """How far along a long leg, in shares, one of a few samples lies in a wall; or 0.

    The share that hid the last point is tried first, as it mostly hides its neighbours too.
    """
    if abs(rows) + abs(cols) < SHARES:
        return 0
    axes = bitmap.frames[0]
    for _ in range(SHARES):
        down, across = rows * share + SHARES // 2, cols * share + SHARES // 2
        is_corner = (down | across) & SHARES - 1 == 0  # There the leg may only graze.
        cell = bit_of(axes, row + 1 + (down >> SHARE_BITS), col + 1 + (across >> SHARE_BITS))
        if is_wall(bitmap, cell) and not is_corner:
            return share
        share = share + SCATTER & SHARES - 1
    return 0


@helper
def _hidden(boxes: Int32s, point: int, view: tuple[int, int, int, int]) -> int:
    """The length of the longest boxed stretch that ends at a point and lies outside the view."""
    for level in range(lowest_bit(point + 1), 0, -1):
        box = unsigned(len(boxes) + point >> level)
        if (
            boxes[box, BOTTOM] < view[TOP]
            or boxes[box, TOP] > view[BOTTOM]
            or boxes[box, RIGHT] < view[LEFT]
            or boxes[box, LEFT] > view[RIGHT]
        ):
            return 1 << level
    return 0


@helper
def _view(bitmap: Bitmap, row: int, col: int, effort: int) -> tuple[int, int, int, int]:
    """A box round all that a position sees. A ray never turns back, so neither does this flood.

    In open country it would cross the map, so it gives up after so many runs of free cells.
    """
    top, left, bottom, right = row, col, row, col
    for frame in range(4):
        axes = bitmap.frames[frame]
        line, x, end, y, widest = bit_of(axes, row + 1, col + 1), 0, 1, 0, 1
        while True:
            x = next_free(bitmap, line + x, line + end) - line
            if x >= end:
                break
            free = wall = x
            while free < end:
                wall = next_wall(bitmap, line + free, line + FAR) - line
                free = next_free(bitmap, line + wall, line + end) - line
                effort -= 1
            if effort < 0:
                return EVERYWHERE
            line, end, y, widest = line + axes.stride, wall, y + 1, max(widest, wall)
        far_row, far_col = row + (y - 1) * axes.across_row, col + (widest - 1) * axes.along_col
        top, bottom = min(top, far_row), max(bottom, far_row)
        left, right = min(left, far_col), max(right, far_col)
    return top, left, bottom, right
