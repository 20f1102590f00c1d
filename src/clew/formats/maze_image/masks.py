"""Boxes, and the measures of a mask that all the steps need."""

import math
from typing import NamedTuple, TypeVar

import numpy as np
import scipy
from numpy.typing import NDArray

from clew.grid.model.positions import Position
from clew.native.arrays import Bools, Int32s, Ints

Pixel = TypeVar("Pixel", bound=np.generic)


class Box(NamedTuple):
    """As in a slice, `bottom` and `right` lie just outside it."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def round(cls, mask: Bools) -> "Box":
        """The least box that holds a mask, or all of it if it is empty."""
        rows, cols = (np.asarray(mask.any(axis=axis)) for axis in (1, 0))
        ends = (len(line) - int(line[::-1].argmax()) for line in (rows, cols))
        return cls(int(rows.argmax()), int(cols.argmax()), *ends)

    @classmethod
    def at(cls, pixel: Position) -> "Box":
        return cls(pixel[0], pixel[1], pixel[0] + 1, pixel[1] + 1)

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

    @property
    def heart(self) -> "Box":
        """Its middle, which is clear of margins and titles."""
        down, across = (side // 5 if side > 15 else 0 for side in self.shape)
        return Box(self.top + down, self.left + across, self.bottom - down, self.right - across)

    def has(self, pixel: Position) -> bool:
        return self.holds(self.at(pixel))

    def meets(self, other: "Box") -> bool:
        return all(self[at] < other[at + 2] and other[at] < self[at + 2] for at in (0, 1))

    def holds(self, other: "Box") -> bool:
        return self == self.joined(other)

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


def labelled(mask: Bools) -> tuple[Int32s, list[Box]]:
    """A number from 1 for each connected part of a mask, and the box of each in that order."""
    labels, _ = scipy.ndimage.label(mask, np.ones((3, 3)))
    found = scipy.ndimage.find_objects(labels)
    return labels, [Box(rows.start, cols.start, rows.stop, cols.stop) for rows, cols in found]


def grown(mask: Bools, by: int = 1) -> Bools:
    """Dilated by a square. Shifts that double are many times quicker than SciPy's filters."""
    wider: Bools = mask.copy()
    for lines in (wider, wider.T):
        for step in (min(2**power, by + 1 - 2**power) for power in range(by.bit_length())):
            lines[step:] |= lines[:-step]
            lines[:-step] |= lines[step:]
    return wider


def opened(mask: Bools, by: int) -> Bools:
    """Without the lines that are no thicker than twice `by`."""
    return grown(~grown(~mask, by), by) if by else mask


def runs(mask: Bools) -> tuple[Ints, Ints, Ints]:
    """The row, first column and length of each stretch of true values."""
    rows, flips = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    return rows[::2], flips[::2], flips[1::2] - flips[::2]


def crossings(mask: Bools) -> tuple[Ints, Ints]:
    """The lengths of the stretches on some lines across a mask, and of the spaces between."""
    found = [runs(lines[:: len(lines) // 200 | 1]) for lines in (mask, mask.T)]
    spaces = [(np.diff(first) - size[:-1])[np.diff(rows) == 0] for rows, first, size in found]
    return np.concatenate([size for _, _, size in found]), np.concatenate(spaces)


def border(picture: NDArray[Pixel]) -> NDArray[Pixel]:
    """The pixels at its edge, in order round it."""
    return np.concatenate([picture[0], picture[:, -1], picture[-1, ::-1], picture[::-1, 0]])


def perimeter(mask: Bools) -> int:
    across, down = mask[:, 1:] != mask[:, :-1], mask[1:] != mask[:-1]
    return int(np.count_nonzero(across) + np.count_nonzero(down))


def flanked(walls: Bools) -> Bools:
    """The pixels that have a wall to either side in their row."""
    after, before = (np.logical_or.accumulate(each, 1) for each in (walls, walls[:, ::-1]))
    return np.asarray(after & before[:, ::-1])


def euler_number(mask: Bools) -> int:
    """Its parts less its holes."""
    across, down = mask[:, 1:] & mask[:, :-1], mask[1:] & mask[:-1]
    counts = [
        int(np.count_nonzero(each)) for each in (mask, across, down, across[1:] & across[:-1])
    ]
    return counts[0] - counts[1] - counts[2] + counts[3]


def breadth(mask: Bools) -> float:
    """The mean width of a mask that is made of strips."""
    return min(max(2 * int(np.count_nonzero(mask)) / max(perimeter(mask), 1), 1), *mask.shape)


def slant(walls: Bools) -> float:
    """By how much slanting walls, as of hexagons, make a corridor measure less than it is."""
    diagonals = (np.count_nonzero(each[1:, 1:] != each[:-1, :-1]) for each in (walls, walls[::-1]))
    return math.sqrt(2 * perimeter(walls) / max(sum(diagonals), 1))


def nearest(mask: Bools, point: Position, reach: float) -> Position | None:
    """The true pixel that is nearest to a point, and no farther along a row or column than this."""
    box = Box.at(point).grown(reach)
    found = np.argwhere(mask[box.slices]) + box[:2]
    if not len(found):
        return None
    row, col = found[np.square(found - point).sum(axis=1).argmin()].tolist()
    return row, col


def middle(mask: Bools, corner: Position = (0, 0)) -> Position:
    """The centre of gravity of a mask whose top-left pixel is at `corner`."""
    rows, cols = (np.count_nonzero(mask, axis=axis) for axis in (1, 0))
    row, col = (np.average(np.arange(len(line)), weights=line) for line in (rows, cols))
    return corner[0] + math.ceil(row - 0.5), corner[1] + math.ceil(col - 0.5)
