"""Boxes, and the measures of a mask that all the steps need."""

from typing import NamedTuple

import numpy as np
import scipy

from clew.grid.model.positions import Position
from clew.native.records import Array


class Box(NamedTuple):
    """As in a slice, `bottom` and `right` lie just outside it."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def round(cls, mask: Array) -> "Box":
        """The least box that holds a mask, or all of it if it is empty."""
        rows, cols = (np.asarray(mask.any(axis=axis)) for axis in (1, 0))
        ends = (len(line) - int(line[::-1].argmax()) for line in (rows, cols))
        return cls(int(rows.argmax()), int(cols.argmax()), *ends)

    @classmethod
    def at(cls, pixel: Position) -> "Box":
        return cls(*pixel, pixel[0] + 1, pixel[1] + 1)

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    def grown(self, by: float) -> "Box":
        """It may pass the bottom and the right of the picture, as a slice may."""
        by = round(by)
        return Box(max(self.top - by, 0), max(self.left - by, 0), self.bottom + by, self.right + by)

    def holds(self, other: "Box") -> bool:
        return self == self.joined(other)

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


def labelled(mask: Array, by_corners: bool = True) -> tuple[Array, list[Box]]:
    """A number from 1 for each connected part of a mask, and the box of each in that order."""
    labels, _ = scipy.ndimage.label(mask, np.ones((3, 3)) if by_corners else None)
    found = scipy.ndimage.find_objects(labels)
    return labels, [Box(rows.start, cols.start, rows.stop, cols.stop) for rows, cols in found]


def grown(mask: Array, by: int = 1) -> Array:
    wider: Array = scipy.ndimage.maximum_filter(mask, 2 * by + 1)
    return wider


def opened(mask: Array, by: int) -> Array:
    """Without the lines that are no thicker than twice `by`."""
    return grown(~grown(~mask, by), by) if by else mask


def perimeter(mask: Array) -> int:
    across, down = mask[:, 1:] != mask[:, :-1], mask[1:] != mask[:-1]
    return int(np.count_nonzero(across) + np.count_nonzero(down))


def breadth(mask: Array) -> float:
    """The mean width of a mask that is made of strips."""
    return min(max(2 * int(np.count_nonzero(mask)) / max(perimeter(mask), 1), 1), *mask.shape)


def nearest(mask: Array, point: tuple[float, float], reach: float) -> Position | None:
    """The true pixel that is nearest to a point, and no farther along a row or column than this."""
    box = Box.at((round(point[0]), round(point[1]))).grown(reach)
    found = np.argwhere(mask[box.slices]) + box[:2]
    if not len(found):
        return None
    row, col = found[np.square(found - point).sum(axis=1).argmin()].tolist()
    return row, col


def middle(mask: Array, corner: tuple[int, int] = (0, 0)) -> tuple[float, float]:
    """The centre of gravity of a mask whose top-left pixel is at `corner`."""
    rows, cols = (np.count_nonzero(mask, axis=axis) for axis in (1, 0))
    row, col = (np.average(np.arange(len(line)), weights=line) for line in (rows, cols))
    return corner[0] + float(row), corner[1] + float(col)
