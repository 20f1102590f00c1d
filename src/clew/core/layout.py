"""Where a scene's cells lie, when they are hexes, or the levels of a map side by side."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

HEXES = ("odd-r", "even-r", "odd-q", "even-q")  # Which rows, or columns, lie half a cell on.
WRAPS = ("rows", "cols", "both")
LINE_PITCH = math.sqrt(3) / 2  # Between lines of hexes, whose neighbours' centres are 1 apart.
HEX_RADIUS = 1 / math.sqrt(3)

Points = NDArray[np.float64]
Cells = NDArray[np.int64]


class Layout(NamedTuple):
    """A map of levels has a panel for each, in reading order, under a gap that holds its number."""

    hex: str | None = None
    wrap: str | None = None
    shape: tuple[int, ...] = ()  # Of the map: rows and columns, perhaps after levels.

    @property
    def has_levels(self) -> bool:
        return len(self.shape) == 3

    @property
    def gap(self) -> int:
        """The rows above each panel."""
        return 2 * (1 + max(self.shape[1:]) // 32) if self.has_levels else 0

    @property
    def pitch(self) -> tuple[int, int]:
        """From one panel to the next. It is even, so that each has the same lines shifted."""
        rows, cols = self.shape[-2:]
        return rows + rows % 2 + self.gap, cols + cols % 2 + self.gap

    @property
    def across(self) -> int:
        """The panels in a row."""
        if not self.has_levels:
            return 1
        levels, (height, width) = self.shape[0], self.pitch
        most = min(max(round(math.sqrt(2 * levels * height / width)), 1), levels)
        return math.ceil(levels / math.ceil(levels / most))

    @property
    def board(self) -> tuple[int, int]:
        """The rows and columns of the map's scene."""
        rows, cols = self.shape[-2:]
        if not self.has_levels:
            return rows, cols
        (height, width), down = self.pitch, math.ceil(self.shape[0] / self.across)
        return (down - 1) * height + self.gap + rows, (self.across - 1) * width + cols

    def cells(self, positions: NDArray[np.integer]) -> Cells:
        """The scene's `(row, col)` for each position on the map."""
        cells = positions[:, -2:].astype(np.int64)
        if self.has_levels:
            cells += np.column_stack(np.divmod(positions[:, 0], self.across)) * self.pitch
            cells[:, 0] += self.gap
        return cells

    def position(self, row: int, col: int) -> tuple[int, ...]:
        """The map's position for a cell of the scene."""
        if not self.has_levels:
            return row, col
        (down, row), (along, col) = divmod(row, self.pitch[0]), divmod(col, self.pitch[1])
        return down * self.across + along, row - self.gap, col

    def panels(self) -> Cells:
        """The scene's top-left cell for each level."""
        return self.cells(np.arange(self.shape[0])[:, None] * (1, 0, 0))

    def gaps(self) -> NDArray[np.bool_]:
        """True for the cells of the scene that are in no panel."""
        rows, cols = np.ogrid[: self.board[0], : self.board[1]]
        (down, rows), (along, cols) = np.divmod(rows, self.pitch[0]), np.divmod(cols, self.pitch[1])
        outside = (rows < self.gap) | (rows >= self.gap + self.shape[1]) | (cols >= self.shape[2])
        return np.asarray(outside | (down * self.across + along >= self.shape[0]))

    def extent(self, rows: int, cols: int) -> tuple[float, float]:
        """The height and width that so many cells take, where neighbours' centres are 1 apart."""
        if self.hex is None:
            return rows, cols
        if self.hex.endswith("r"):
            return (rows - 1) * LINE_PITCH + 2 * HEX_RADIUS, cols + 0.5
        return rows + 0.5, (cols - 1) * LINE_PITCH + 2 * HEX_RADIUS

    def centers(self, points: Points) -> Points:
        """The `(y, x)` from the top left at which each `(row, col)` is drawn, in that unit."""
        if self.hex is None:
            return points + 0.5
        order = [0, 1] if self.hex.endswith("r") else [1, 0]
        lines, along = points.T[order]
        shift = np.abs((lines + self.hex.startswith("odd")) % 2 - 1) / 2
        return np.column_stack([lines * LINE_PITCH + HEX_RADIUS, along + shift + 0.5])[:, order]

    def corners(self) -> Points:
        """The `(y, x)` of a hex's corners, from its centre."""
        angles = np.radians(np.arange(6) * 60 + 30 * (self.hex in HEXES[:2]))
        return np.column_stack([HEX_RADIUS * np.sin(angles), HEX_RADIUS * np.cos(angles)])

    def hexes_at(self, ys: Points, xs: Points) -> tuple[Cells, Cells]:
        """The row and the column of the hex in which each point lies, perhaps off the board."""
        by_rows, is_odd = self.hex in HEXES[:2], self.hex in HEXES[::2]
        over, along = (ys, xs) if by_rows else (xs, ys)
        line = np.floor((over - HEX_RADIUS) / LINE_PITCH).astype(np.int64)
        places, misses = [], []
        for each in (line, line + 1):  # The point is between the middles of these two.
            shifted = along - (each % 2 == is_odd) / 2
            places.append(np.floor(shifted).astype(np.int64))
            misses.append(np.hypot(over - HEX_RADIUS - each * LINE_PITCH, shifted % 1 - 0.5))
        is_second = misses[1] < misses[0]
        lines, place = line + is_second, np.where(is_second, places[1], places[0])
        return (lines, place) if by_rows else (place, lines)


SQUARES = Layout()
