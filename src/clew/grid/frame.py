"""A file's own coordinates, and how its users speak of places."""

import cmath
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from clew.errors import InputError
from clew.grid.ends import from_where
from clew.scene import Point


@dataclass(frozen=True)
class Frame:
    """Converts between `(row, col)` and `(x, y)`. Here x is the column and y the row."""

    _shape: tuple[int, int]
    _unit: ClassVar[str] = ""  # Of lengths, unless they are in cells.

    def to_cell(self, point: Any) -> Any:
        """The `(row, col)` in which the point `(x, y)` lies; for many points, an array of them."""
        return _for_each(self._cell_at, from_where(point, "point"), "a point must be (x, y)", int)

    def to_xy(self, cell: Any) -> Any:
        """The `(x, y)` of the position `(row, col)`; for many positions, an array of them."""
        return _for_each(
            self._point_at, from_where(cell, "cell"), "a position must be (row, col)", float
        )

    def _cell_at(self, x: float, y: float) -> tuple[int, int]:
        rows, cols = self._shape
        if not (0 <= x < cols and 0 <= y < rows):
            raise InputError(
                f"the point x={x:g} y={y:g} is off the map, which has x from 0 to {cols - 1} and "
                f"y from 0 to {rows - 1}"
            )
        return int(y), int(x)

    def _point_at(self, row: float, col: float) -> Point:
        return col, row

    def _place(self, cell: Any) -> str:
        return "({:.10g}, {:.10g})".format(*cell)


class PixelFrame(Frame):
    def _place(self, cell: Any) -> str:
        return "x={:.10g} y={:.10g}".format(*self.to_xy(cell))


@dataclass(frozen=True)
class MetricFrame(Frame):
    """Metres, with y upwards. The map is turned by `yaw` about its bottom-left corner, `origin`.

    A position stands for the centre of its cell.
    """

    resolution: float
    origin: Point
    yaw: float
    _unit = "m"

    def _cell_at(self, x: float, y: float) -> tuple[int, int]:
        offset = complex(x, y) - complex(*self.origin)
        cells = offset * cmath.rect(1 / self.resolution, -self.yaw)
        # Rounded, or 0.15 m would fall short of the edge between two cells of 0.05 m.
        across, up = round(cells.real, 9), round(cells.imag, 9)
        rows, cols = self._shape
        if not (0 <= across < cols and 0 <= up < rows):
            raise InputError(f"the point ({x:g}, {y:g}) is off the map, {self._extent()}")
        return rows - 1 - int(up), int(across)

    def _point_at(self, row: float, col: float) -> Point:
        return self._point(col + 0.5, self._shape[0] - row - 0.5)

    def _place(self, cell: Any) -> str:
        return super()._place([round(value, 4) + 0.0 for value in self.to_xy(cell)])

    def _point(self, across: float, up: float) -> Point:
        point = complex(*self.origin) + complex(across, up) * cmath.rect(self.resolution, self.yaw)
        return round(point.real, 9) + 0.0, round(point.imag, 9) + 0.0

    def _extent(self) -> str:
        rows, cols = self._shape
        corners = [self._point(*each) for each in ((0, 0), (cols, 0), (cols, rows), (0, rows))]
        if self.yaw:
            listed = ", ".join(f"({x:.6g}, {y:.6g})" for x, y in corners)
            return f"whose corners, in metres, are {listed}"
        (left, bottom), _, (right, top), _ = corners
        return f"which has x from {left:g} to {right:g} and y from {bottom:g} to {top:g} metres"


def _for_each(convert: Callable[[float, float], Any], given: Any, rule: str, kind: type) -> Any:
    try:
        pairs = np.asarray([*given] if isinstance(given, Iterator) else given)
        pairs = pairs if pairs.size else np.empty((0, 2))
    except ValueError:
        pairs = np.array(math.nan)
    is_sound = pairs.dtype.kind in "iuf" and pairs.ndim <= 2 and pairs.shape[-1:] == (2,)
    if not (is_sound and np.isfinite(pairs).all()):
        raise InputError(f"{rule}, two numbers, not {given!r:.60}")
    if pairs.ndim == 1:
        return convert(*pairs.tolist())
    return np.array([convert(*pair) for pair in pairs.tolist()], kind).reshape(-1, 2)
