"""Turning the positions that users give into cells, or refusing them."""

from operator import index
from typing import Any

import numpy as np

from clew.errors import InputError
from clew.grid.terrain import Terrain
from clew.native.records import Array
from clew.search.limits import Limits

Position = tuple[int, int]
FEW = 1000  # Positions that can be checked one by one.


class OnWall(InputError):
    def __init__(self, message: str, position: Position = (0, 0)) -> None:
        super().__init__(message)
        self.position = position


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


def positions_on(shape: tuple[int, int], role: str, positions: Any) -> list[Position]:
    """One position, or a collection of them."""
    positions = _kept(positions, role)
    listed = [positions] if is_one_position(positions) else positions
    return [position_on(shape, role, position) for position in listed]


def cell_of(terrain: Terrain, role: str, position: Any, must_fit: bool = True) -> int:
    row, col = position_on(terrain.ground.shape, role, position)
    if must_fit and not terrain.holds(row, col):
        if not terrain.ground.free[row + 1, col + 1]:
            raise OnWall(f"the {role} ({row}, {col}) is on a wall; choose another cell", (row, col))
        raise InputError(
            f"the {role} ({row}, {col}) has no room for the top-left cell of a unit of size "
            f"{terrain.size}; choose another cell"
        )
    return (row + 1) * terrain.width + col + 1


def position_of(cell: int, width: int) -> Position:
    """The `width` is that of the padded map."""
    row, col = divmod(cell, width)
    return row - 1, col - 1


def standing_at(terrain: Terrain, role: str, position: Any) -> Position:
    """A position at which the unit fits."""
    return position_of(cell_of(terrain, role, position), terrain.width)


def is_one_position(positions: Any) -> bool:
    """Whether this was meant as one position, rather than as a collection of them."""
    try:
        first = positions[0]
    except TypeError:
        return not hasattr(positions, "__iter__")
    except LookupError:
        return False
    return type(first) is int or np.isscalar(first)


def goal_cells(terrain: Terrain, goals: Any, must_fit: bool = True) -> list[int]:
    """The sorted cells of one position, or of a collection of them."""
    goals = _kept(goals, "goal")
    if is_one_position(goals):
        return [cell_of(terrain, "goal", goals, must_fit)]
    if not len(goals):
        raise InputError("the list of goals is empty; give at least one (row, col)")
    cells: list[int] = np.unique(cells_of(terrain, "goal", goals, must_fit)).tolist()
    return cells


def cells_of(terrain: Terrain, role: str, positions: Any, must_fit: bool = True) -> Array:
    """The cells of many positions, in their order."""
    positions = _kept(positions, role)
    if is_one_position(positions):
        return np.array([cell_of(terrain, role, positions, must_fit)])
    try:
        table = np.asarray(positions)
    except ValueError:
        table = np.empty(0)
    if table.ndim == 2 and table.shape[1] == 2 and table.dtype.kind in "iu":
        table = table.astype(np.int64)
        if ((table >= 0) & (table < terrain.ground.shape)).all():
            cells: Array = (table[:, 0] + 1) * terrain.width + table[:, 1] + 1
            if must_fit and len(cells) > FEW:
                terrain.chart(Limits())  # Until this is done, the unit seems to fit nowhere.
            if not must_fit or terrain.fits.ravel()[cells].all():
                return cells
    found = []
    for number, position in enumerate(positions):  # The slow way, which can name the fault.
        try:
            found.append(cell_of(terrain, role, position, must_fit))
        except InputError as error:
            error.args = (f"at index {number}, {error}",)
            raise
    return np.array(found, np.int64)


def from_where(given: Any, role: str) -> Any:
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


def _kept(positions: Any, role: str) -> Any:
    """A generator or a set as a list, so that it can be read twice."""
    if isinstance(positions, tuple):
        return positions if is_one_position(positions) else from_where(positions, role)
    if isinstance(positions, np.ndarray):
        return positions if positions.ndim else positions.item()
    if isinstance(positions, str) or not hasattr(positions, "__iter__"):
        return positions
    return list(positions)
