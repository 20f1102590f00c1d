"""Reading the `(row, col)` positions that users give, in any of their forms."""

from collections.abc import Iterable
from operator import index
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clew.core.errors import InputError

Position = tuple[int, int]
Endpoints = tuple[Position | None, list[Position]]  # A start and goals, to be drawn.
Positions = ArrayLike | Iterable[ArrayLike]  # One, or a collection.


def position_on(shape: tuple[int, int], role: str, position: Any) -> Position:
    try:
        row, col = position
        row, col = index(row), index(col)
    except (TypeError, ValueError):
        if (found := from_where(position, role)) is not position and len(found) == 1:
            return position_on(shape, role, found[0])
        raise InputError(
            f"the {role} must be (row, col), two whole numbers, not {position!r:.60}; "
            "grid.frame.to_cell converts a point (x, y)"
        ) from None
    if not (0 <= row < shape[0] and 0 <= col < shape[1]):
        raise InputError(
            f"the {role} ({row}, {col}) is outside the map, which has rows 0 to {shape[0] - 1} "
            f"and columns 0 to {shape[1] - 1}; positions are (row, col)"
        )
    return row, col


def positions_on(shape: tuple[int, int], role: str, positions: object) -> list[Position]:
    """One position, or a collection of them."""
    given = reusable(positions, role)
    listed = [given] if is_one_position(given) else given
    return [position_on(shape, role, position) for position in listed]


def position_of(cell: int, width: int) -> Position:
    """The `width` is that of the padded map."""
    row, col = divmod(cell, width)
    return row - 1, col - 1


def is_one_position(positions: Any) -> bool:
    """Whether this was meant as one position, rather than as a collection of them."""
    try:
        first = positions[0]
    except TypeError:
        return not hasattr(positions, "__iter__")
    except LookupError:
        return False
    return type(first) is int or np.isscalar(first)


def from_where(given: object, role: str) -> Any:
    """The rows and the columns that `np.where` gives, as positions. Anything else stays as is."""
    if not (isinstance(given, tuple) and [getattr(part, "ndim", 0) for part in given] == [1, 1]):
        return given
    rows, cols = map(np.asarray, given)
    if len(rows) != len(cols):
        raise InputError(f"the {role}s have {len(rows)} rows but {len(cols)} columns")
    if len(rows) == 2 and rows[1] != cols[0]:
        (a, b), (c, d) = rows.tolist(), cols.tolist()
        raise InputError(
            f"a tuple of two arrays may be the rows and columns that np.where gives, with {role}s "
            f"at {a, c} and {b, d}, or the positions {a, b} and {c, d}; use np.argwhere(mask), "
            "or a list of positions"
        )
    return np.column_stack([rows, cols])


def reusable(positions: object, role: str) -> Any:
    """A generator or a set as a list, so that it can be read twice."""
    if isinstance(positions, tuple):
        return positions if is_one_position(positions) else from_where(positions, role)
    if isinstance(positions, np.ndarray):
        return positions if positions.ndim else positions.item()
    if isinstance(positions, str) or not hasattr(positions, "__iter__"):
        return positions
    return list(positions)
