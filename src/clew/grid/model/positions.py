"""Reading the `(row, col)` positions that users give, in any of their forms."""

from collections.abc import Iterable, Sequence
from operator import index
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clew.core.errors import InputError

Position = tuple[int, ...]  # `(row, col)`, or on a 3-D map `(level, row, col)`.
Endpoints = tuple[Position | None, list[Position]]  # A start and goals, to be drawn.
Positions = ArrayLike | Iterable[ArrayLike]  # One, or a collection.


FORMS = {2: "row, col", 3: "level, row, col"}


def counts_of(shape: Sequence[int], conjunction: str) -> str:
    levels = f"{shape[0]} levels, " * (len(shape) == 3)
    return f"{levels}{shape[-2]} rows {conjunction} {shape[-1]} columns"


def position_on(shape: tuple[int, ...], role: str, position: Any) -> Position:
    if len(shape) == 3:
        return _voxel_in(shape, role, position)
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


def _voxel_in(shape: tuple[int, ...], role: str, position: Any) -> Position:
    try:
        voxel = level, row, col = tuple(map(index, position))
    except (TypeError, ValueError):
        if (found := from_where(position, role, 3)) is not position and len(found) == 1:
            return _voxel_in(shape, role, found[0])
        raise InputError(
            f"the {role} must be (level, row, col), three whole numbers, not {position!r:.60}"
        ) from None
    if not (0 <= level < shape[0] and 0 <= row < shape[1] and 0 <= col < shape[2]):
        raise InputError(
            f"the {role} {voxel} is outside the map, which has {counts_of(shape, 'and')}; "
            "positions are (level, row, col), counted from 0"
        )
    return voxel


def positions_on(shape: tuple[int, ...], role: str, positions: object) -> list[Position]:
    """One position, or a collection of them."""
    given = reusable(positions, role, len(shape))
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


def from_where(given: object, role: str, axes: int = 2) -> Any:
    """The rows and the columns that `np.where` gives, as positions. Anything else stays as is."""
    if not isinstance(given, tuple) or [getattr(part, "ndim", 0) for part in given] != [1] * axes:
        return given
    if len({*map(len, given)}) > 1:
        raise InputError(f"the {role}s have {counts_of([*map(len, given)], 'but')}")
    positions = np.column_stack([*map(np.asarray, given)])
    if len(positions) == axes and (positions != positions.T).any():
        one, other = (
            " and ".join(str(tuple(row)) for row in each.tolist())
            for each in (positions, positions.T)
        )
        raise InputError(
            f"a tuple of {'two' if axes == 2 else 'three'} arrays may be the rows and columns that "
            f"np.where gives, with {role}s at {one}, or the positions {other}; use "
            "np.argwhere(mask), or a list of positions"
        )
    return positions


def reusable(positions: object, role: str, axes: int = 2) -> Any:
    """A generator or a set as a list, so that it can be read twice."""
    if isinstance(positions, tuple):
        return positions if is_one_position(positions) else from_where(positions, role, axes)
    if isinstance(positions, np.ndarray):
        return positions if positions.ndim else positions.item()
    if isinstance(positions, str) or not hasattr(positions, "__iter__"):
        return positions
    return list(positions)
