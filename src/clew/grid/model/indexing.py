"""`grid[key]`, where the key is a position, slices, a mask, or arrays of rows and columns."""

from operator import index

import numpy as np
from numpy.typing import ArrayLike

from clew.core.errors import InputError
from clew.grid.model.cost_array import CostArray
from clew.grid.model.cost_map import CostMap, Edit
from clew.grid.model.validate import costs_for
from clew.native.arrays import Bools, Floats, Ints

Slices = tuple[slice, slice]


def costs_at(cost_map: CostMap, key: object) -> Floats | np.float64:
    if scattered := _scattered(cost_map, key):
        slices, within = scattered
        return CostArray.of(cost_map.read(slices)[within])
    slices, shape = _locate(cost_map, key)
    costs = cost_map.read(slices).reshape(shape)
    return CostArray.of(costs) if shape else costs[()]


def edit_of(cost_map: CostMap, key: object, cost: ArrayLike) -> Edit | None:
    """What `CostMap.write` is to be given, unless the key picks no cell."""
    chosen: Bools | bool = True
    if scattered := _scattered(cost_map, key):
        slices, within = scattered
        costs = cost_map.read(slices)
        costs[within] = costs_for(cost, costs[within].shape)
        chosen = np.zeros(costs.shape, np.bool_)
        chosen[within] = True
    else:
        slices, shape = _locate(cost_map, key)
        costs = costs_for(cost, shape)
        if len(shape) < 2:
            costs = costs.reshape((-1, 1) if shape and _is_column(key) else (1, -1))
    is_fill = isinstance(cost, int | float) or not np.ndim(cost)
    return Edit(slices, costs, chosen, is_fill) if costs.size else None


def _is_column(key: object) -> bool:
    return isinstance(key, tuple | list) and isinstance(key[0], slice)


def _scattered(cost_map: CostMap, key: object) -> tuple[Slices, Bools | tuple[Ints, Ints]] | None:
    """The least rectangle round a mask or what `np.where` gives, and the key within that."""
    if isinstance(key, np.ndarray) and key.dtype == np.bool_ and key.shape == cost_map.shape:
        slices = _round(np.flatnonzero(key.any(axis=1)), np.flatnonzero(key.any(axis=0)))
        return slices, key[slices]
    if not (isinstance(key, tuple) and len(key) == 2 and _is_line(key[0]) and _is_line(key[1])):
        return None
    rows, cols = (part.astype(np.int64) for part in key)
    if len(rows) != len(cols):
        raise InputError(f"the index has {len(rows)} rows but {len(cols)} columns")
    outside = (rows < 0) | (rows >= cost_map.shape[0]) | (cols < 0) | (cols >= cost_map.shape[1])
    if outside.any():
        raise _outside(cost_map, (rows.item(outside.argmax()), cols.item(outside.argmax())))
    slices = _round(rows, cols)
    return slices, (rows - slices[0].start, cols - slices[1].start)


def _is_line(part: object) -> bool:
    return isinstance(part, np.ndarray) and part.ndim == 1 and part.dtype.kind in "iu"


def _round(rows: Ints, cols: Ints) -> Slices:
    if not len(rows):
        return np.s_[0:0, 0:0]
    return np.s_[rows.min() : rows.max() + 1, cols.min() : cols.max() + 1]


def _outside(cost_map: CostMap, key: object) -> InputError:
    rows, cols = cost_map.shape
    return InputError(f"{key} is outside the map, which has {rows} rows and {cols} columns")


def _locate(cost_map: CostMap, key: object) -> tuple[Slices, tuple[int, ...]]:
    """A NumPy-style index as slices of the map, and the shape that NumPy would give it."""
    if isinstance(key, list) or (isinstance(key, np.ndarray) and key.shape == (2,)):
        key = tuple(key)  # A row of a path, say.
    parts = key if isinstance(key, tuple) else (key, slice(None))
    if any(isinstance(part, bool) for part in parts):  # From `grid == cost`, most likely.
        raise InputError("true or false is no row or column; a mask is made as grid.costs == 1")
    try:
        rows, cols = (part if isinstance(part, slice) else index(part) for part in parts)
        one_cell = not isinstance(rows, slice) and not isinstance(cols, slice)
        if one_cell and min(rows, cols) < 0:  # type: ignore[type-var, operator]
            raise IndexError  # A position off the edge must not wrap round.
        picked = range(cost_map.shape[0])[rows], range(cost_map.shape[1])[cols]
    except IndexError:
        raise _outside(cost_map, key) from None
    except (TypeError, ValueError):
        raise InputError(
            "index a grid by [row, col], each a whole number or a slice, or by a mask of its "
            f"shape; not by {key!r:.60}"
        ) from None
    down, across = (
        slice(line, line + 1) if isinstance(line, int) else part
        for line, part in zip(picked, parts, strict=True)
    )
    return (down, across), tuple(len(line) for line in picked if isinstance(line, range))
