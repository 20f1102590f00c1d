"""The cells that an outline covers, however slightly, so that a thin wall has no gaps.

A cell is covered if its centre is inside, by the even-odd rule, or if an edge crosses it, by the
separating axis test.
"""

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
    points = np.clip(unprojected(frame, outline.points), 0, shape_of(frame))
    boxes = np.abs(points - np.roll(points, 1, axis=0)) + 3
    return int(boxes.prod(axis=1).sum() + np.ptp(points, axis=0).prod())


def covered(outline: Outline, frame: TileFrame) -> tuple[Window, Bools]:
    """A part of the map, and the cells in it."""
    points, shape = unprojected(frame, outline.points), shape_of(frame)
    if frame.hex and frame.hex.endswith("q"):
        window, cells = _covered(points[:, ::-1], outline.is_closed, shape[::-1], frame.hex)
        return window[::-1], cells.T
    return _covered(points, outline.is_closed, shape, frame.hex)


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
