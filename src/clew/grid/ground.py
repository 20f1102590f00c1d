"""The walls and costs of a map: checking them, storing them and changing them."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from clew.errors import InputError
from clew.native.records import Array
from clew.scene import MAX_CELLS, WALL_SHADE, Scene

MAX_COST = 1e200  # No path's total can overflow.
BAND_CELLS = 2**20  # Whole-map work goes in bands of this size, to keep temporaries small.
INSIDE = np.s_[1:-1, 1:-1]  # A padded array without its ring.


class Window(NamedTuple):
    """A rectangle of a padded array. As in a slice, `bottom` and `right` lie just outside it."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def slices_from(self, top: int, left: int) -> tuple[slice, slice]:
        """Into an array that begins at this row and column."""
        return slice(self.top - top, self.bottom - top), slice(self.left - left, self.right - left)

    def grown(self, before: int, after: int, shape: tuple[int, int]) -> "Window":
        """With margins added, but never reaching the ring round a map of this shape."""
        return Window(
            max(self.top - before, 1),
            max(self.left - before, 1),
            min(self.bottom + after, shape[0] + 1),
            min(self.right + after, shape[1] + 1),
        )


class Edit(NamedTuple):
    """An assignment to a map."""

    slices: tuple[slice, slice]  # The rectangle round it.
    costs: Array  # Checked, for each cell of the rectangle.
    chosen: Array | bool  # The cells of the rectangle that were assigned to.
    is_fill: bool  # They were given one value, not an array that may have been read from the map.


def check_size(rows: int, cols: int) -> None:
    if rows * cols > MAX_CELLS:
        raise InputError(
            f"a map of {rows} x {cols} cells is over the limit of {MAX_CELLS:,} cells "
            "(16384 x 16384); split it or scale it down"
        )


def bands(shape: tuple[int, ...]) -> Iterable[slice]:
    height = max(BAND_CELLS // shape[1], 1)
    if shape[0] <= height:  # As for a door, whose edit should take less than a query.
        return [slice(0, height)]
    return (slice(top, top + height) for top in range(0, shape[0], height))


class Census(NamedTuple):
    """What the free cells cost. Searches need only that none is below `cheapest`."""

    cheapest: float = math.inf
    at_cheapest: int = 0
    dearer: int = 0
    fractions: int = 0

    def counting(self, costs: Array, sign: int = 1) -> "Census":
        """With some more cells, or with a sign of -1 without them."""
        if not costs.size:
            return self
        cheapest, at_cheapest, dearer, fractions = self
        if (least := float(costs.min())) < cheapest:
            cheapest, at_cheapest, dearer = least, 0, dearer + at_cheapest
        ties = int(np.count_nonzero(costs == cheapest))
        fractions += sign * int(np.count_nonzero(costs != np.floor(costs)))
        return Census(
            cheapest, at_cheapest + sign * ties, dearer + sign * (costs.size - ties), fractions
        )


UNCOUNTED = Census(cheapest=0.0, fractions=1)  # Safe to search by, whatever the cells cost.


class Ground:
    """A map with a ring of walls round it. It stores costs only while they differ."""

    costs: Array | None  # What it holds for a wall means nothing.
    # Where walls also lie between cells: the headings that they leave open, as in `exits`.
    passages: Array | None = None
    water: Array | None = None  # Free cells that are joined only to each other; see `water.py`.

    def __init__(self, walls: Any, costs: Any) -> None:
        if walls is None and costs is None:
            raise InputError("a Grid needs walls= (true for a wall) or costs= (inf for a wall)")
        walls = None if walls is None else _table("walls", walls)
        costs = None if costs is None else _table("costs", costs)
        if walls is not None and costs is not None and walls.shape != costs.shape:
            raise InputError(f"walls has shape {walls.shape} but costs has {costs.shape}")
        self._lay_out((costs if walls is None else walls).shape)
        free = self.free[INSIDE]
        for band in bands(self.shape):
            free[band] = True if walls is None else _open_cells(walls[band], band.start)
        if costs is not None:
            self.costs = np.zeros(self.free.shape)
            for band in bands(self.shape):
                checked = self.costs[INSIDE][band] = _check_costs(costs[band], band.start)
                free[band] &= checked < math.inf
            self._survey()

    def _lay_out(self, shape: tuple[int, int]) -> None:
        """With every cell a wall."""
        self.shape = shape
        self.free: Array = np.zeros((shape[0] + 2, shape[1] + 2), np.bool_)
        self.costs = None
        self.edits = 0
        self._census = Census(cheapest=1.0)  # Its counts are kept only while costs are stored.

    @property
    def cheapest(self) -> float:
        """The least cost of a free cell."""
        return self._census.cheapest

    @property
    def whole(self) -> bool:
        """Whether every cost is an integer."""
        return self.cheapest.is_integer() if self.costs is None else not self._census.fractions

    def walls(self) -> Array:
        return ~self.free[INSIDE]

    def read(self, key: tuple[slice, slice]) -> Array:
        """The costs in a slice of the map, with inf for a wall."""
        costs = self.cheapest if self.costs is None else self.costs[INSIDE][key]
        return np.where(self.free[INSIDE][key], costs, math.inf)

    def holds(self, edit: Edit) -> bool:
        """Whether an edit would change nothing."""
        key, costs, _, _ = edit
        free = self.free[INSIDE][key]
        for band in bands(free.shape):
            stored = self.cheapest if self.costs is None else self.costs[INSIDE][key][band]
            if np.count_nonzero(np.where(free[band], stored, math.inf) != costs[band]):
                return False
        return True

    def write(self, edit: Edit) -> None:
        """Set a slice of the map to checked costs.

        Cut short by Ctrl-C, it leaves some cells as they were, on a map that is safe to search.
        """
        self.edits += 1
        key, costs, _, _ = edit
        free = self.free[INSIDE][key]
        for band in bands(free.shape):
            opened = costs[band] < math.inf
            if self.costs is None and np.count_nonzero(opened & (costs[band] != self.cheapest)):
                self._store_costs()
            if self.costs is None:
                free[band] = opened
            else:
                self._reprice(self.costs[INSIDE][key][band], free[band], costs[band], opened)
        if self.costs is not None and not (self._census.at_cheapest and self._census.dearer):
            self._survey()

    def window(self, key: tuple[slice, slice]) -> Window:
        """The window that holds a slice of the map."""
        rows, cols = range(1, self.shape[0] + 1)[key[0]], range(1, self.shape[1] + 1)[key[1]]
        (top, bottom), (left, right) = sorted([rows[0], rows[-1]]), sorted([cols[0], cols[-1]])
        return Window(top, left, bottom + 1, right + 1)

    def _store_costs(self) -> None:
        costs, count = np.empty(self.free.shape), int(np.count_nonzero(self.free))
        for first in range(0, costs.size, BAND_CELLS):
            costs.ravel()[first : first + BAND_CELLS] = self.cheapest
        self._census = Census(self.cheapest, count, 0, 0 if self.whole else count)
        self.costs = costs

    def _reprice(self, stored: Array, free: Array, costs: Array, opened: Array) -> None:
        census, self._census = self._census, UNCOUNTED
        if census is not UNCOUNTED:
            census = census.counting(stored[free], -1).counting(costs[opened])
        np.copyto(stored, costs, where=opened)
        free[...] = opened
        self._census = census

    def _survey(self) -> None:
        """Count afresh, and drop the costs if they are all the same."""
        assert self.costs is not None
        census = Census()
        for band in bands(self.free.shape):
            census = census.counting(self.costs[band][self.free[band]])
        self._census = census if census.at_cheapest else Census(cheapest=1.0)
        if not census.dearer:
            self.costs = None

    def scene(self) -> Scene:
        scene = Scene(*self.shape)
        free, shades = self.free[INSIDE], np.empty(self.shape, np.uint8)
        for band in bands(self.shape):
            shades[band] = ~free[band] * np.uint8(WALL_SHADE)
        if self.costs is not None:
            costs = self.costs[INSIDE]
            dearest = max(
                costs[band].max(where=free[band], initial=0) for band in bands(self.shape)
            )
            for band in bands(self.shape):
                share = (costs[band][free[band]] - self.cheapest) / (dearest - self.cheapest or 1)
                shades[band][free[band]] = np.ceil(np.sqrt(share) * (WALL_SHADE - 1))
        scene._shades = shades
        return scene


def _numbers(name: str, values: Any) -> Array:
    """Whatever the user gave, as an array of real numbers."""
    if np.ma.is_masked(values):
        raise InputError(f"{name} has masked cells; fill them first, with {name}.filled(...)")
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"the rows of {name} must all be of one length") from None
    if array.dtype.kind not in "biuf":
        hint = "; to read a file, use clew.load" if array.dtype.kind in "US" else ""
        raise InputError(f"{name} must hold numbers, not {array.dtype.name} values{hint}")
    return array


def _table(name: str, values: Any) -> Array:
    array = _numbers(name, values)
    if array.ndim != 2 or array.size == 0:
        raise InputError(
            f"{name} must be a 2-D array with at least one cell, not one of shape {array.shape}"
        )
    check_size(*array.shape)
    return array


def checked_walls(name: str, values: Any) -> Array:
    """A table of walls that is no map itself."""
    walls = _table(name, values)
    if walls.dtype != np.bool_:
        _refuse_first((walls != 0) & (walls != 1), walls, 0, f"{name} holds true or 1 for a wall")
    return walls.astype(np.bool_, copy=False)


def _open_cells(walls: Array, top: int) -> Array:
    free: Array = walls == 0
    if walls.dtype != np.bool_:
        advice = "walls holds true or 1 for a wall; pass walls=array != 0, or use costs="
        _refuse_first(~free & (walls != 1), walls, top, advice)
    return free


def costs_for(cost: Any, shape: tuple[int, ...]) -> Array:
    """The checked costs of an edit to a part of this shape."""
    if not shape and type(cost) in (int, float) and (0 < cost <= MAX_COST or cost == math.inf):
        return np.array(float(cost))  # A door: the checks below would take longer than a query.
    costs = _check_costs(_numbers("a cost", cost))
    try:
        return np.broadcast_to(costs, shape)
    except ValueError:
        raise InputError(f"costs of shape {costs.shape} do not fit a slice of {shape}") from None


def _check_costs(costs: Array, top: int | None = None) -> Array:
    """Costs as floats. `top` is the map's row at which they start, if they are whole rows."""
    if costs.dtype == np.bool_:
        raise InputError("a cost is a number, not true or false; a wall is clew.WALL or walls=")
    floats = np.asarray(np.add(costs, 0.0, dtype=np.float64))  # Adding turns -0.0 into 0.0.
    valid = (floats >= 0) & ((floats <= MAX_COST) | (floats == math.inf))
    _refuse_first(
        np.asarray(~valid), costs, top, f"a cost is from 0 to {MAX_COST:g}, or inf for a wall"
    )
    return floats


def _refuse_first(faults: Array, values: Array, top: int | None, advice: str) -> None:
    if faults.any():
        place = np.unravel_index(faults.argmax(), faults.shape)
        if top is None:
            raise InputError(f"a cell cannot be set to {values[place]}: {advice}")
        raise InputError(f"cell ({top + place[0]}, {place[1]}) holds {values[place]}: {advice}")
