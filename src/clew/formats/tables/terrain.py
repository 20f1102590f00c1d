"""What the numbers of an array or a table mean: walls, or the cost of entering each cell."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from clew.errors import InputError
from clew.formats.source import Source
from clew.grid.grid import Grid
from clew.grid.model.validate import MAX_COST
from clew.native.records import Array


def wall_words(wall: Any) -> list[str]:
    """The values in `wall`, which is one, a collection, or text with commas between them."""
    many = isinstance(wall, Iterable) and not isinstance(wall, str)
    text = ",".join(map(str, wall)) if many else str(wall)
    return [] if wall is None else [word.strip() for word in text.split(",")]


def grid_of(
    source: Source, numbers: Array, walls: list[float], diagonal: bool, cut_corners: bool
) -> Grid:
    """`walls` holds the numbers that were named as walls."""
    blocked = np.isposinf(numbers)
    words = ["inf"] if blocked.any() else []
    for wall in walls:
        with np.errstate(over="ignore"):
            found = np.isnan(numbers) if math.isnan(wall) else numbers == wall
        if wall != math.inf:
            words.append(f"{wall:g}")
        if wall != math.inf and not found.any():
            raise source.fault(f"no cell holds {wall:g}, which was named as the wall")
        blocked |= found
    floor = numbers[~blocked]
    _check(source, numbers, blocked)
    least, most = (float(floor.min()), float(floor.max())) if floor.size else (1.0, 1.0)

    costs = numbers if numbers.dtype != np.bool_ and most else None
    is_two_valued = least == 0 < most and ((floor == 0) | (floor == most)).all()
    if not words and not walls and (is_two_valued or (numbers.dtype == np.bool_ and most)):
        if most != 1:
            raise source.fault(
                f"it holds only 0 and {most:g}; say which is the wall with --wall (wall=), "
                "or that both are costs with --wall inf"
            )
        blocked, words, costs = numbers == 1, ["1"], None
    if costs is not None and walls:
        costs = np.where(blocked, 1, costs)  # What stands for a wall may be no valid cost.
    grid = Grid(blocked, costs, diagonal=diagonal, cut_corners=cut_corners)
    grid.legend = f"wall {' and '.join(words)}" if words else "no walls"
    if costs is None:
        grid.legend += ", every step costs 1"
    else:
        grid.legend += f", a number is the cost of entering its cell ({least:g} to {most:g})"
        if least == 0 and not walls:
            grid.legend += ", 0 costs nothing (if it is the wall, say --wall 0)"
    return grid


def _check(source: Source, numbers: Array, blocked: Array) -> None:
    faults = ~(blocked | (numbers >= 0) & (numbers <= np.float64(MAX_COST)))
    if faults.any():
        row, col = np.unravel_index(faults.argmax(), faults.shape)
        value = float(numbers[row, col])
        raise source.fault(
            f"cell ({row}, {col}) holds {value:g}, but a cost is from 0 to {MAX_COST:g}; "
            f"if it is a wall, say --wall={value:g} (wall=)"
        )


def wall_numbers(wall: Any) -> list[float]:
    try:
        return [float({"true": 1, "false": 0}.get(word.lower(), word)) for word in wall_words(wall)]
    except ValueError:
        raise InputError(
            f"wall must be the numbers that stand for walls, such as 0 or -1,100, not {wall!r:.40}"
        ) from None
