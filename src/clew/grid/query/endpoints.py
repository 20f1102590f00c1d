"""Turning the positions that users give into cells, or refusing them."""

import numpy as np

from clew.core.errors import InputError
from clew.core.limits import Limits
from clew.grid.model.positions import Position, is_one_position, position_of, position_on, reusable
from clew.grid.tables.move_tables import MoveTables
from clew.native.arrays import Ints

FEW = 1000  # Positions that can be checked one by one.


class OnWall(InputError):
    def __init__(self, message: str, position: Position = (0, 0)) -> None:
        super().__init__(message)
        self.position = position


def cell_of(tables: MoveTables, role: str, position: object, must_fit: bool = True) -> int:
    row, col = position_on(tables.cost_map.shape, role, position)
    if must_fit and not tables.holds(row, col):
        if not tables.cost_map.free[row + 1, col + 1]:
            raise OnWall(f"the {role} ({row}, {col}) is on a wall; choose another cell", (row, col))
        raise InputError(
            f"the {role} ({row}, {col}) has no room for the top-left cell of a unit of size "
            f"{tables.size}; choose another cell"
        )
    return (row + 1) * tables.width + col + 1


def standing_at(tables: MoveTables, role: str, position: object) -> Position:
    """A position at which the unit fits."""
    return position_of(cell_of(tables, role, position), tables.width)


def goal_cells(tables: MoveTables, given: object, must_fit: bool = True) -> list[int]:
    """The sorted cells of one position, or of a collection of them."""
    goals = reusable(given, "goal")
    if is_one_position(goals):
        return [cell_of(tables, "goal", goals, must_fit)]
    if not len(goals):
        raise InputError("the list of goals is empty; give at least one (row, col)")
    cells: list[int] = np.unique(cells_of(tables, "goal", goals, must_fit)).tolist()
    return cells


def cells_of(tables: MoveTables, role: str, given: object, must_fit: bool = True) -> Ints:
    """The cells of many positions, in their order."""
    positions = reusable(given, role)
    if is_one_position(positions):
        return np.array([cell_of(tables, role, positions, must_fit)])
    try:
        table = np.asarray(positions)
    except ValueError:
        table = np.empty(0)
    if table.ndim == 2 and table.shape[1] == 2 and table.dtype.kind in "iu":
        table = table.astype(np.int64)
        if ((table >= 0) & (table < tables.cost_map.shape)).all():
            cells: Ints = (table[:, 0] + 1) * tables.width + table[:, 1] + 1
            if must_fit and len(cells) > FEW:
                tables.graph(Limits())  # Until this is done, the unit seems to fit nowhere.
            if not must_fit or tables.fits.ravel()[cells].all():
                return cells
    found = []
    for number, position in enumerate(positions):  # The slow way, which can name the fault.
        try:
            found.append(cell_of(tables, role, position, must_fit))
        except InputError as error:
            error.args = (f"at index {number}, {error}",)
            raise
    return np.array(found, np.int64)
