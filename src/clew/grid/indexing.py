"""`grid[key]`, where the key is a position, slices or a mask."""

from operator import index
from typing import Any

import numpy as np

from clew.errors import InputError
from clew.grid.ground import Ground, costs_for
from clew.native.records import Array

Slices = tuple[slice, slice]


def costs_at(ground: Ground, key: Any) -> Any:
    if _is_mask(ground, key):
        slices = _round(key)
        return ground.read(slices)[key[slices]]
    slices, shape = _locate(ground, key)
    return ground.read(slices).reshape(shape)[()]


def edit_of(ground: Ground, key: Any, cost: Any) -> tuple[Slices, Array] | None:
    """What `Ground.write` is to be given, unless the edit would change nothing."""
    if _is_mask(ground, key):
        slices = _round(key)
        costs = ground.read(slices)
        costs[key[slices]] = costs_for(cost, (int(np.count_nonzero(key)),))
    else:
        slices, shape = _locate(ground, key)
        costs = costs_for(cost, shape)
    return (slices, costs) if costs.size and not ground.holds(slices, costs) else None


def _is_mask(ground: Ground, key: Any) -> bool:
    return isinstance(key, np.ndarray) and key.dtype == np.bool_ and key.shape == ground.shape


def _round(mask: Array) -> Slices:
    """The least rectangle that holds all of a mask."""
    rows, cols = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return np.s_[rows[0] : rows[-1] + 1, cols[0] : cols[-1] + 1] if len(rows) else np.s_[:0, :0]


def _locate(ground: Ground, key: Any) -> tuple[Slices, tuple[int, ...]]:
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
        picked = range(ground.shape[0])[rows], range(ground.shape[1])[cols]
    except IndexError:
        raise InputError(
            f"{key} is outside the map, which has {ground.shape[0]} rows "
            f"and {ground.shape[1]} columns"
        ) from None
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
