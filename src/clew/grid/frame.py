"""A file's own coordinates."""

import math
from dataclasses import dataclass
from typing import Any

from clew.errors import InputError


@dataclass(frozen=True)
class Frame:
    """Converts between `(row, col)` and `(x, y)`. Here x is the column and y the row."""

    def to_cell(self, point: Any) -> tuple[int, int]:
        """The `(row, col)` of the cell in which the point `(x, y)` lies."""
        try:
            x, y = point
            return math.floor(y), math.floor(x)
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"a point must be (x, y), two numbers, not {point!r:.60}") from None

    def to_xy(self, cell: Any) -> tuple[float, float]:
        """The `(x, y)` of the cell `(row, col)`."""
        row, col = cell
        return col, row
