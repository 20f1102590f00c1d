"""Checking the walls and costs that a user gives."""

import math
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from clew.core.errors import InputError
from clew.core.scene import MAX_CELLS
from clew.native.arrays import Bools, Floats, Numbers

MAX_COST = 1e200  # No path's total can overflow.


def check_size(*shape: int) -> None:
    if math.prod(shape) > MAX_CELLS:
        raise InputError(
            f"a map of {' x '.join(map(str, shape))} cells is over the limit of {MAX_CELLS:,} "
            "cells (16384 x 16384); split it or scale it down"
        )


def _numbers(name: str, values: ArrayLike) -> Numbers:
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


def checked_table(name: str, values: ArrayLike, may_have_levels: bool = False) -> Numbers:
    array = _numbers(name, values)
    if array.ndim not in (2, 2 + may_have_levels) or array.size == 0:
        raise InputError(
            f"{name} must be a 2-D array{', or a 3-D one of levels,' * may_have_levels} with at "
            f"least one cell, not one of shape {array.shape}"
        )
    check_size(*array.shape)
    return array


def checked_walls(name: str, values: ArrayLike, may_have_levels: bool = False) -> Bools:
    """A table of walls that is no map itself."""
    walls = checked_table(name, values, may_have_levels)
    if walls.dtype != np.bool_:
        _refuse_first((walls != 0) & (walls != 1), walls, 0, f"{name} holds true or 1 for a wall")
    return walls.astype(np.bool_, copy=False)


def open_cells(walls: Numbers, top: int) -> Bools:
    free: Bools = walls == 0
    if walls.dtype != np.bool_:
        advice = "walls holds true or 1 for a wall; pass walls=array != 0, or use costs="
        _refuse_first(~free & (walls != 1), walls, top, advice)
    return free


def costs_for(cost: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """The checked costs of an edit to a part of this shape."""
    if not shape and type(cost) in (int, float):
        number = cast(float, cost)
        if 0 < number <= MAX_COST or number == math.inf:
            return np.array(float(number))  # The checks below would take longer than a query.
    costs = checked_costs(_numbers("a cost", cost))
    try:
        return np.broadcast_to(costs, shape)
    except ValueError:
        raise InputError(f"costs of shape {costs.shape} do not fit a slice of {shape}") from None


def link_cost(cost: ArrayLike) -> float:
    try:
        return float(costs_for(cost, ()))
    except InputError:
        raise InputError(
            f"a link's cost is a number from 0 to {MAX_COST:g}, or clew.WALL, not {cost!r:.60}"
        ) from None


def checked_costs(costs: Numbers, top: int | None = None) -> Floats:
    """Costs as floats. `top` is the row or level at which they start, if they are whole ones."""
    if costs.dtype == np.bool_:
        raise InputError("a cost is a number, not true or false; a wall is clew.WALL or walls=")
    floats = np.asarray(np.add(costs, 0.0, dtype=np.float64))  # Adding turns -0.0 into 0.0.
    valid = (floats >= 0) & ((floats <= MAX_COST) | (floats == math.inf))
    _refuse_first(
        np.asarray(~valid), costs, top, f"a cost is from 0 to {MAX_COST:g}, or inf for a wall"
    )
    return floats


def _refuse_first(faults: Bools, values: Numbers, top: int | None, advice: str) -> None:
    if faults.any():
        place = np.unravel_index(faults.argmax(), faults.shape)
        if top is None:
            raise InputError(f"a cell cannot be set to {values[place]}: {advice}")
        position = top + int(place[0]), *map(int, place[1:])
        raise InputError(f"cell {position} holds {values[place]}: {advice}")
