"""The shapes that a maze's cells may have: who neighbours whom, and where each lies.

Points are `(y, x)` from the top left, in a unit that is about the width of a corridor. A cell's
sides are numbered clockwise.

Buck, "Mazes for Programmers", 2015.
"""

import math
from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from clew.core.layout import LINE_PITCH, Cells, Layout, Points

COMPASS = {
    "N": "north",
    "NE": "north-east",
    "E": "east",
    "SE": "south-east",
    "S": "south",
    "SW": "south-west",
    "W": "west",
    "NW": "north-west",
}
ARC_STEP = math.radians(3)  # The most that one straight piece of an arc turns through.


class CellShape(ABC):
    """A whole board of `rows` by `cols` cells of one shape."""

    sides: int
    moves = COMPASS  # Each with its word.

    def __init__(self, rows: int, cols: int) -> None:
        self.rows, self.cols = rows, cols

    def present(self) -> NDArray[np.bool_]:
        """Which positions hold a cell."""
        return np.ones((self.rows, self.cols), bool)

    @abstractmethod
    def centers(self, cells: Cells) -> Points: ...

    @abstractmethod
    def outlines(self, cells: Cells) -> Points:
        """The corners of each cell, as `(cells, corners, 2)`."""

    @abstractmethod
    def beyond(self, cells: Cells) -> Cells:
        """The position behind each side, as `(cells, sides, 2)`. It may be off the board."""

    def owns(self, cells: Cells, beyond: Cells) -> NDArray[np.bool_]:
        """Two cells share a side, which belongs to the earlier of them."""
        is_off = ((beyond < 0) | (beyond >= (self.rows, self.cols))).any(axis=2)
        return np.asarray(is_off | ((beyond - cells[:, None]) @ (self.cols, 1) > 0))

    def strokes(self, cells: Cells, sides: Cells) -> tuple[Points, Cells]:
        """A side of each of these cells as straight pieces, and the index that each piece is of."""
        each = np.arange(len(cells))
        ends = np.column_stack([sides, (sides + 1) % self.sides])
        return self.outlines(cells)[each[:, None], ends], each

    def route(self, path: Cells) -> Points:
        return self.centers(path)

    def headings(self, cells: Cells, neighbors: Cells) -> Cells:
        """For each step, its index in `moves`."""
        down, right = (self.centers(neighbors) - self.centers(cells)).T
        return np.asarray(np.round(np.arctan2(right, -down) / (np.pi / 4)) % 8, np.int64)


class Squares(CellShape):
    """Side 0 is the northern."""

    sides = 4

    def centers(self, cells: Cells) -> Points:
        return np.asarray(cells + 0.5, np.float64)

    def outlines(self, cells: Cells) -> Points:
        return np.add(cells[:, None], [(0, 0), (0, 1), (1, 1), (1, 0)], dtype=np.float64)

    def beyond(self, cells: Cells) -> Cells:
        return np.add(cells[:, None], [(-1, 0), (0, 1), (1, 0), (0, -1)], dtype=np.int64)


class Hexes(CellShape):
    """Odd rows lie half a cell to the right. Side 0 is the north-eastern."""

    sides = 6
    _LAYOUT = Layout("odd-r")

    def centers(self, cells: Cells) -> Points:
        return self._LAYOUT.centers(cells.astype(float))

    def outlines(self, cells: Cells) -> Points:
        return self.centers(cells)[:, None] + np.roll(self._LAYOUT.corners(), 2, axis=0)

    def beyond(self, cells: Cells) -> Cells:
        steps = np.array([(-1, 0), (0, 1), (1, 0), (1, -1), (0, -1), (-1, -1)])
        shifts = (cells[:, :1] % 2 * (steps[:, 0] != 0))[..., None] * (0, 1)
        return np.asarray(cells[:, None] + steps + shifts)


class Triangles(CellShape):
    """One points down where its row and column add up to an even number. Side 0 is the level."""

    sides = 3
    _EDGE = 1.5
    _PITCH = np.array([_EDGE * LINE_PITCH, _EDGE / 2])
    # Pointing down, and pointing up.
    _CORNERS = np.array([[(0, 0), (0, 2), (1, 1)], [(1, 2), (1, 0), (0, 1)]])
    _STEPS = np.array([[(-1, 0), (0, 1), (0, -1)], [(1, 0), (0, -1), (0, 1)]])

    def centers(self, cells: Cells) -> Points:
        return np.asarray(self.outlines(cells).mean(axis=1))

    def outlines(self, cells: Cells) -> Points:
        return np.asarray((cells[:, None] + self._CORNERS[cells.sum(axis=1) % 2]) * self._PITCH)

    def beyond(self, cells: Cells) -> Cells:
        return np.asarray(cells[:, None] + self._STEPS[cells.sum(axis=1) % 2])

    def route(self, path: Cells) -> Points:
        """From door to door, as the centres of a straight corridor zigzag."""
        centers = self.centers(path)
        return np.vstack([centers[:1], (centers[1:] + centers[:-1]) / 2, centers[-1:]])

    def headings(self, cells: Cells, neighbors: Cells) -> Cells:
        down, right = (neighbors - cells).T
        return np.asarray(np.where(down, 2 + 2 * down, 4 - 2 * right))


class Rings(CellShape):
    """A position is `(ring, place)`. Ring 0 is one cell, and places run clockwise from the top.

    A cell's sides are the inner, the clockwise and, in the last ring, the outer.
    """

    sides = 3
    moves = {  # noqa: RUF012
        "in": "inwards",
        "cw": "clockwise",
        "out": "outwards",
        "ccw": "anticlockwise",
    }

    def __init__(self, rows: int, cols: int = 0) -> None:
        counts = [1, 6]
        for ring in range(2, rows):  # Cells are halved once they are over 1.57 wide.
            counts.append(counts[-1] * (2 if 4 * ring > counts[-1] else 1))
        self._counts = np.array([*counts, 0])
        super().__init__(rows, counts[-1])

    def present(self) -> NDArray[np.bool_]:
        return np.asarray(np.arange(self.cols) < self._counts[: self.rows, None])

    def centers(self, cells: Cells) -> Points:
        return self._points(self._radii(cells), self._angles(cells, 0.5))

    def outlines(self, cells: Cells) -> Points:
        shares = np.linspace(0, 1, 9)
        angles = np.column_stack([self._angles(cells, each) for each in (*shares, *shares[::-1])])
        radii = cells[:, :1] + np.repeat([1.0, 0.0], len(shares))
        is_center = cells[:, 0] == 0
        radii[is_center], angles[is_center] = 1, np.linspace(0, math.tau, 2 * len(shares))
        return self._points(radii, angles)

    def beyond(self, cells: Cells) -> Cells:
        ring, place = cells.T
        count = self._counts[ring]
        inner = ring - 1, place * self._counts[ring - 1] // count
        return np.array([inner, (ring, (place + 1) % count), (ring + 1, place)]).transpose(2, 0, 1)

    def owns(self, cells: Cells, beyond: Cells) -> NDArray[np.bool_]:
        ring = cells[:, 0]
        return np.column_stack([ring > 0, ring > 0, ring == self.rows - 1])

    def strokes(self, cells: Cells, sides: Cells) -> tuple[Points, Cells]:
        ring = cells[:, 0].astype(np.float64)
        first, last = self._angles(cells, (sides == 1) * 1.0), self._angles(cells, 1)
        return self._curves((ring + (sides == 2), first), (ring + (sides > 0), last))

    def route(self, path: Cells) -> Points:
        """Along the middle of each ring, and straight through the doors between rings."""
        if len(path) == 1:
            return self.centers(path)
        radii, middles = self._radii(path), self._angles(path, 0.5)
        turns = _turn(np.diff(middles))
        doors = middles[:-1] + turns * (np.sign(np.diff(radii)) + 1) / 2
        radii, angles = radii.repeat(2), np.r_[middles[0], doors.repeat(2), middles[-1]]
        ends = angles[:-1] + _turn(np.diff(angles))
        pieces, _ = self._curves((radii[:-1], angles[:-1]), (radii[1:], ends))
        return np.vstack([pieces[:1, 0], pieces[:, 1]])

    def headings(self, cells: Cells, neighbors: Cells) -> Cells:
        outwards, onwards = (neighbors - cells).T
        is_clockwise = onwards % self._counts[cells[:, 0]] == 1
        return np.asarray(np.where(outwards, 1 + outwards, 3 - 2 * is_clockwise))

    def _radii(self, cells: Cells) -> Points:
        return np.where(cells[:, 0], cells[:, 0] + 0.5, 0.0)

    def _angles(self, cells: Cells, share: float | Points) -> Points:
        """So far through each cell. The middle of the last ring's first is at the top."""
        turns = (cells[:, 1] + share) / self._counts[cells[:, 0]] - 0.5 / self.cols
        return np.asarray(math.tau * turns)

    def _points(self, radii: Points, angles: Points) -> Points:
        return np.stack([-radii * np.cos(angles), radii * np.sin(angles)], axis=-1) + self.rows

    def _curves(
        self, first: tuple[Points, Points], last: tuple[Points, Points]
    ) -> tuple[Points, Cells]:
        """From each radius and angle to another, as straight pieces, with the curve of each."""
        counts = (np.abs(last[1] - first[1]) // ARC_STEP).astype(np.int64) + 1
        curves = np.arange(len(counts)).repeat(counts)
        pieces = np.arange(len(curves)) - (np.cumsum(counts) - counts)[curves]
        shares = (pieces[:, None] + np.arange(2)) / counts[curves, None]
        radii, angles = (
            begin[curves, None] + (end - begin)[curves, None] * shares
            for begin, end in zip(first, last, strict=True)
        )
        return self._points(radii, angles), curves


def _turn(angles: Points) -> Points:
    """The shorter way round."""
    return (angles + math.pi) % math.tau - math.pi


SHAPES: dict[str, type[CellShape]] = {
    "square": Squares,
    "hex": Hexes,
    "triangle": Triangles,
    "round": Rings,
}
