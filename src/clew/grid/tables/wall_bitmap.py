"""The walls as rows of bits, in which the next wall in any of four directions is found at once.

There is a plane of bits for each direction, in which a step that way adds 1 to a cell's index. A
*frame* is a direction to call *along* (x) and one at right angles to call *across* (y).
"""

from typing import NamedTuple

import numpy as np

from clew.native.arrays import Bools, Ints, Records
from clew.native.bits import as_int64, funnel_shift, lowest_bit, unsigned
from clew.native.kernel import helper, kernel
from clew.native.records import records

_SOUTH, _NORTH, _EAST, _WEST = (1, 0), (-1, 0), (0, 1), (0, -1)
# A frame's number is   | along is vertical: 1 bit | towards the west: 1 | towards the north: 1 |
VERTICAL, WESTWARD, NORTHWARD = 4, 2, 1
NO_END = 1 << 40  # A limit for a search that the ring of walls will stop.


class Axes:
    """How a frame lies on the map, and in the bits."""

    along_row: int
    along_col: int
    across_row: int
    across_col: int
    origin: int  # The bit of cell (row, col) is origin + row * per_row + col * per_col.
    per_row: int
    per_col: int
    stride: int  # What a step across adds to a bit's index.
    across_flag: int  # The bit of the frame's number that turns `across` round.
    keeps_clear: int  # 1 under the rule of that name.


class Bitmap(NamedTuple):
    bits: Ints  # Set for a wall.
    frames: Records[Axes]


def new_bitmap(height: int, width: int, keeps_clear: bool) -> Bitmap:
    """For a padded map of this shape, all walls so far."""
    cells = height * width
    planes = {
        _EAST: (0, width, 1),
        _WEST: (2 * cells - 1, -width, -1),
        _SOUTH: (2 * cells, 1, height),
        _NORTH: (4 * cells - 1, -1, -height),
    }
    frames = records(Axes, 8)
    for number in range(8):
        along = _WEST if number & WESTWARD else _EAST
        across = _NORTH if number & NORTHWARD else _SOUTH
        if number & VERTICAL:
            along, across = across, along
        _, per_row, per_col = planes[along]
        stride = across[0] * per_row + across[1] * per_col
        across_flag = WESTWARD if number & VERTICAL else NORTHWARD
        frames[number] = *along, *across, *planes[along], stride, across_flag, keeps_clear
    return Bitmap(np.full(4 * cells // 64 + 3, -1, np.int64), frames)


@kernel
def draw(bitmap: Bitmap, fits: Bools, top: int, left: int, bottom: int, right: int) -> None:
    """Copy a window of the map into each plane."""
    for frame in (0, WESTWARD, VERTICAL, VERTICAL | NORTHWARD):
        axes = bitmap.frames[frame]
        for row in range(top, bottom):
            for col in range(left, right):
                index = bit_of(axes, row, col)
                change = np.int64(is_wall(bitmap, index) == fits[row, col])
                bitmap.bits[index >> 6] ^= change << (index & 63)


@helper
def bit_of(axes: Axes, row: int, col: int) -> int:
    return unsigned(axes.origin + row * axes.per_row + col * axes.per_col)


@helper
def frame_towards(rows: int, cols: int) -> int:
    """The frame in which a displacement has 0 <= y <= x."""
    return (abs(rows) > abs(cols)) * VERTICAL + (cols < 0) * WESTWARD + (rows < 0) * NORTHWARD


@helper
def is_wall(bitmap: Bitmap, index: int) -> bool:
    return bool(bitmap.bits[unsigned(index) >> 6] >> (index & 63) & 1)


@helper
def next_wall(bitmap: Bitmap, index: int, limit: int) -> int:
    """The first wall from `index` on, or something from `limit` on if there is none before."""
    return _next_set(bitmap.bits, index, limit, 0)


@helper
def next_free(bitmap: Bitmap, index: int, limit: int) -> int:
    """The same for a free cell."""
    return _next_set(bitmap.bits, index, limit, -1)


@helper
def free_cells(bitmap: Bitmap, frame: int, row: int, col: int) -> int:
    """How many there are before a wall, along a frame from a position, itself included."""
    first = bit_of(bitmap.frames[frame], row + 1, col + 1)
    return next_wall(bitmap, first, first + NO_END) - first


@helper
def is_solid_for(bitmap: Bitmap, frame: int, row: int, col: int, cells: int) -> bool:
    """Whether so many cells, along a frame from a position, are all walls."""
    first = bit_of(bitmap.frames[frame], row + 1, col + 1)
    return next_free(bitmap, first, first + cells) >= first + cells


@helper
def bits_from(bits: Ints, index: int) -> int:
    """The 64 from `index` on, whichever words they lie in."""
    word = unsigned(index) >> 6
    return funnel_shift(as_int64(bits[word + 1]), as_int64(bits[word]), index & 63)


@helper
def _next_set(bits: Ints, index: int, limit: int, flip: int) -> int:
    while True:
        word = bits_from(bits, index) ^ flip
        if word:
            return index + lowest_bit(word)
        index += 64
        if index >= limit:
            return index
