"""Parts of a padded array: its inside, a rectangle, and bands of rows."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

BAND_CELLS = 2**20  # Whole-map work goes in bands of this size, to keep temporaries small.

INSIDE = np.s_[1:-1, 1:-1]  # A padded array without its ring.


class Window(NamedTuple):
    """A rectangle of a padded array. As in a slice, `bottom` and `right` lie just outside it."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def slices_from(self, top: int, left: int) -> tuple[slice, slice]:
        """Into an array that begins at this row and column."""
        return slice(self.top - top, self.bottom - top), slice(self.left - left, self.right - left)

    def grown(self, before: int, after: int, shape: tuple[int, ...]) -> "Window":
        """With margins added, but never reaching the ring round a map of this shape."""
        top, bottom = max(self.top - before, 1), min(self.bottom + after, shape[0] + 1)
        left, right = max(self.left - before, 1), min(self.right + after, shape[1] + 1)
        return Window(top, left, bottom, right)


def bands(shape: tuple[int, ...]) -> Iterable[slice]:
    height = max(BAND_CELLS // math.prod(shape[1:]), 1)
    if shape[0] <= height:  # As for a door, whose edit should take less than a query.
        return [slice(0, height)]
    return (slice(top, top + height) for top in range(0, shape[0], height))
