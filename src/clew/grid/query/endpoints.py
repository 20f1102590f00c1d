"""Turning the positions that users give into cells, or refusing them."""

import numpy as np

from clew.core.errors import InputError
from clew.core.limits import Limits
from clew.grid.model.positions import Position, is_one_position, position_of, position_on, reusable
from clew.grid.tables.lattice_tables import LatticeTables
from clew.grid.tables.move_tables import MoveTables
from clew.native.arrays import Ints

Tables = MoveTables | LatticeTables

FEW = 1000  # Positions that can be checked one by one.


class OnWall(InputError):
    def __init__(self, message: str, position: Position = (0, 0)) -> None:
        super().__init__(message)
        self.position = position


def cell_of(tables: Tables, role: str, position: object, must_fit: bool = True) -> int:
    if type(position) is tuple and len(position) == 2 == len(shape := tables.cost_map.shape):
        row, col = position  # The usual case, for which a short query cannot spare two calls.
        is_usual = type(row) is int is type(col) and 0 <= row < shape[0] and 0 <= col < shape[1]
        cell: int = (row + 1) * tables.width + col + 1 if is_usual else 0  # A wall of the ring.
        if tables.fits.item(cell):
            return cell
    place = position_on(shape := tables.cost_map.shape, role, position)
    row, col = place if len(place) == 2 else (place[0] * shape[1] + place[1], place[2])
    if must_fit and not tables.holds(row, col):
        if not tables.cost_map.free[row + 1, col + 1]:
            raise OnWall(f"the {role} {place} is on a wall; choose another cell", place)
        raise InputError(
            f"the {role} ({row}, {col}) has no room for the top-left cell of a unit of size "
            f"{tables.size}; choose another cell"
        )
    return (row + 1) * tables.width + col + 1


def standing_at(tables: Tables, role: str, position: object) -> Position:
    """A position at which the unit fits."""
    return position_of(cell_of(tables, role, position), tables.width)


def goal_cells(tables: Tables, given: object, must_fit: bool = True) -> list[int]:
    """The sorted cells of one position, or of a collection of them."""
    goals = reusable(given, "goal", len(tables.cost_map.shape))
    if is_one_position(goals):
        return [cell_of(tables, "goal", goals, must_fit)]
    if not len(goals):
        raise InputError("the list of goals is empty; give at least one (row, col)")
    cells: list[int] = np.unique(cells_of(tables, "goal", goals, must_fit)).tolist()
    return cells


def cells_of(
    tables: Tables, role: str, given: object, must_fit: bool = True, label: str = "at index"
) -> Ints:
    """The cells of many positions, in their order. `label` comes before a faulty one's number."""
    shape = tables.cost_map.shape
    positions = reusable(given, role, len(shape))
    if is_one_position(positions):
        return np.array([cell_of(tables, role, positions, must_fit)])
    try:
        table = np.asarray(positions)
    except ValueError:
        table = np.empty(0)
    if table.ndim == 2 and table.shape[1] == len(shape) and table.dtype.kind in "iu":
        table = table.astype(np.int64)
        if ((table >= 0) & (table < shape)).all():
            strides = (shape[-2] * tables.width, tables.width, 1)[-len(shape) :]
            cells: Ints = table @ strides + (tables.width + 1)
            if must_fit and len(cells) > FEW:
                tables.build(Limits())  # Until this is done, the unit seems to fit nowhere.
            if not must_fit or tables.fits.ravel()[cells].all():
                return cells
    found = []
    for number, position in enumerate(positions):  # The slow way, which can name the fault.
        try:
            found.append(cell_of(tables, role, position, must_fit))
        except InputError as error:
            error.args = (f"{label} {number}, {error}",)
            raise
    return np.array(found, np.int64)
