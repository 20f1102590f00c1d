"""The cells that an outline covers, however slightly, so that a thin wall has no gaps.

A cell is covered if its centre is inside, by the even-odd rule, or if an edge crosses it, by the
separating axis test.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clew.grid.model.tile_frame import TileFrame, is_shifted, shape_of, unprojected
from clew.native.arrays import Bools, Floats

SLACK = 0.002  # Of a cell. An area may end on a cell's edge; a line along it covers both sides.
# A cell's corners in one half, as (row, col) from its centre, and the normals of its edges.
SQUARE = np.array([(0.5, 0.5), (0.5, -0.5)]), np.eye(2)
HEXAGON = (
    np.array([(1 / 3, 0.5), (2 / 3, 0), (1 / 3, -0.5)]),
    np.array([(0, 1), (1, 2 / 3), (1, -2 / 3)]),
)

Window = tuple[slice, slice]


class Outline(NamedTuple):
    points: Floats  # (n, 2), in pixels.
    is_closed: bool


def work_of(outline: Outline, frame: TileFrame) -> int:
    """About how many cells `covered` looks at."""
    points = np.minimum(np.maximum(unprojected(frame, outline.points), 0), shape_of(frame)).tolist()
    rows, cols = zip(*points, strict=True)
    boxes = [*pairwise([*points, points[0]]), ((min(rows), min(cols)), (max(rows), max(cols)))]
    return int(sum((abs(y - row) + 3) * (abs(x - col) + 3) for (row, col), (y, x) in boxes))


def covered(outline: Outline, frame: TileFrame) -> tuple[Window, Bools]:
    """A part of the map, and the cells in it."""
    points, shape = unprojected(frame, outline.points), shape_of(frame)
    if outline.is_closed and not frame.hex and (window := _rectangle(points, shape)):
        return window, np.ones([each.stop - each.start for each in window], np.bool_)
    if frame.hex and frame.hex.endswith("q"):
        window, cells = _covered(points[:, ::-1], outline.is_closed, shape[::-1], frame.hex)
        return window[::-1], cells.T
    return _covered(points, outline.is_closed, shape, frame.hex)


def _rectangle(points: Floats, shape: tuple[int, int]) -> Window | None:
    """The squares under an upright rectangle, which most objects are; None for anything else."""
    if len(points) != 4:
        return None
    (top, left), second, (bottom, right), fourth = points.tolist()
    is_thin = min(bottom - top, right - left) <= 2 * SLACK
    if is_thin or second != [top, right] or fourth != [bottom, left]:
        return None

    def span(low: float, high: float, length: int) -> slice:
        ends = math.ceil(low - (1 - SLACK) / 2), math.floor(high + (1 - SLACK) / 2) + 1
        return slice(*(min(max(end, 0), length) for end in ends))

    return span(top, bottom, shape[0]), span(left, right, shape[1])


def _covered(
    points: Floats, is_closed: bool, shape: tuple[int, int], hex: str | None
) -> tuple[Window, Bools]:
    """Any shift is of rows."""
    window = _around(points, shape)
    rows, cols = (np.arange(each.start, each.stop) for each in window)
    shifts = is_shifted(hex, rows) / 2 if hex else np.zeros(len(rows))
    is_area = is_closed and np.ptp(points, axis=0).min() > 2 * SLACK
    corners, normals = HEXAGON if hex else SQUARE
    corners = corners * (1 - SLACK if is_area else 1 + SLACK)
    crossed = np.zeros((len(rows), len(cols)), np.bool_)
    crossings = np.zeros((len(rows), len(cols) + 1), np.bool_)
    top, left = window[0].start, window[1].start
    for a, b in pairwise([*points, points[0 if is_closed else -1]]):
        near = _around(np.array([a, b]) - (top, left), crossed.shape)
        y, x = rows[near[0], None], cols[near[1]] + shifts[near[0], None]
        touched = np.ones(x.shape, np.bool_)
        for axis in (*normals, np.array([a[1] - b[1], b[0] - a[0]])):
            reach, (low, high) = np.abs(corners @ axis).max(), sorted([a @ axis, b @ axis])
            along = y * axis[0] + x * axis[1]
            touched &= (along >= low - reach) & (along <= high + reach)
        crossed[near] |= touched
        if is_area and a[0] != b[0]:
            (met,) = np.nonzero((rows < a[0]) != (rows < b[0]))
            at = a[1] + (rows[met] - a[0]) / (b[0] - a[0]) * (b[1] - a[1]) - shifts[met] - left
            crossings[met, np.clip(np.ceil(at), 0, len(cols)).astype(np.intp)] ^= True
    return window, crossed | np.logical_xor.accumulate(crossings, axis=1)[:, :-1]


def _around(points: Floats, shape: tuple[int, ...]) -> Window:
    box = np.floor([points.min(axis=0) - 0.01, points.max(axis=0) + 2])
    (top, left), (bottom, right) = np.clip(box - [(0, 1), (0, 0)], 0, shape).astype(int).tolist()
    return slice(top, bottom), slice(left, right)
