"""The array that `grid[key]` gives."""

from typing import Any

import numpy as np

from clew.core.errors import InputError
from clew.native.arrays import Floats, frozen


class CostArray(np.ndarray[tuple[int, ...], np.dtype[np.float64]]):
    """A read-only copy, so that `grid[0][2] = cost` cannot pass for an edit.

    `grid[key] *= 2` still works: the operator makes a new array, which Python assigns to the grid.
    """

    @classmethod
    def of(cls, costs: Floats) -> Floats:
        return frozen(costs).view(cls)

    def __setitem__(self, key: Any, value: Any) -> None:
        if not self.flags.writeable:
            raise InputError(
                "grid[...] gives a copy, so this would not edit the map; assign with one index, "
                "as in grid[row, col] = cost, or call .copy() for an array of your own"
            )
        super().__setitem__(key, value)

    def __array_wrap__(self, array: Floats, context: object = None, scalar: bool = False) -> Any:
        """What is computed from it is a plain array or number."""
        return array[()] if scalar else np.asarray(array)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def _add_in_place_operator(name: str) -> None:
    def operator(self: CostArray, other: object) -> object:
        return getattr(np.ndarray, name)(self if self.flags.writeable else np.array(self), other)

    setattr(CostArray, name, operator)


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
    _add_in_place_operator(f"__i{_name}__")
