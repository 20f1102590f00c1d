"""A file's own coordinates."""

import cmath
import math
from dataclasses import dataclass
from typing import Any

from clew.errors import InputError


@dataclass(frozen=True)
class Frame:
    """Converts between `(row, col)` and `(x, y)`. Here x is the column and y the row."""

    def to_cell(self, point: Any) -> tuple[int, int]:
        """The `(row, col)` of the cell in which the point `(x, y)` lies."""
        x, y = _checked(point)
        return math.floor(y), math.floor(x)

    def to_xy(self, cell: Any) -> tuple[float, float]:
        """The `(x, y)` of the cell `(row, col)`."""
        row, col = cell
        return col, row


@dataclass(frozen=True)
class MetricFrame(Frame):
    """Metres, with y upwards. The map is turned by `yaw` about its bottom-left corner, `origin`."""

    shape: tuple[int, int]
    resolution: float
    origin: tuple[float, float]
    yaw: float

    def to_cell(self, point: Any) -> tuple[int, int]:
        """The `(row, col)` of the cell in which the point `(x, y)` lies. It must be on the map."""
        x, y = _checked(point)
        offset = complex(x, y) - complex(*self.origin)
        cells = offset * cmath.rect(1 / self.resolution, -self.yaw)
        # Rounded, or 0.15 m would fall short of the edge between two cells of 0.05 m.
        across, up = round(cells.real, 9), round(cells.imag, 9)
        rows, cols = self.shape
        if not (0 <= across < cols and 0 <= up < rows):
            raise InputError(f"the point ({x:g}, {y:g}) is off the map, {self._extent()}")
        return rows - 1 - int(up), int(across)

    def to_xy(self, cell: Any) -> tuple[float, float]:
        """The `(x, y)` of the centre of the cell `(row, col)`."""
        row, col = cell
        return self._point(col + 0.5, self.shape[0] - row - 0.5)

    def _point(self, across: float, up: float) -> tuple[float, float]:
        point = complex(*self.origin) + complex(across, up) * cmath.rect(self.resolution, self.yaw)
        return round(point.real, 9) + 0.0, round(point.imag, 9) + 0.0

    def _extent(self) -> str:
        rows, cols = self.shape
        corners = [self._point(*each) for each in ((0, 0), (cols, 0), (cols, rows), (0, rows))]
        if self.yaw:
            listed = ", ".join(f"({x:.6g}, {y:.6g})" for x, y in corners)
            return f"whose corners, in metres, are {listed}"
        (left, bottom), _, (right, top), _ = corners
        return f"which has x from {left:g} to {right:g} and y from {bottom:g} to {top:g} metres"


def _checked(point: Any) -> tuple[float, float]:
    try:
        x, y = point
        if math.isfinite(x) and math.isfinite(y):
            return float(x), float(y)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"a point must be (x, y), two numbers, not {point!r:.60}")
