"""A problem's attributes as one record, which stands in for `self` in its compiled methods."""

import math
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.errors import TypingError
from numba.extending import models, register_model

from clew.native.records import Array


class SelfType(types.Record):  # type: ignore[misc]
    """The type of `self`. Each compiled class has a subclass, to which its methods belong."""

    def __init__(self, dtype: np.dtype[Any]) -> None:
        fields = [
            (name, {"type": _field_type(field), "offset": offset})
            for name, (field, offset, *_) in (dtype.fields or {}).items()
        ]
        super().__init__(fields, dtype.itemsize, aligned=True)
        self.name = f"{type(self).__name__}.{id(type(self)):x}"

    def typeof(self, key: str) -> Any:
        if key not in self.fields:  # As a typing error, it is given the line that it came from.
            raise TypingError(f"self has no '{key}' that compiled rules can use")
        return super().typeof(key)


class FlagsType(types.NestedArray):  # type: ignore[misc]
    """An array of booleans within a record. Numba's own type cannot tell how wide one is."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        types.Array.__init__(self, types.boolean, len(shape), "C", name=f"flags{shape}")

    @property
    def size(self) -> int:
        return int(self.nitems)

    @property
    def strides(self) -> tuple[int, ...]:
        return tuple(math.prod(self.shape[axis + 1 :]) for axis in range(self.ndim))


register_model(FlagsType)(models.NestedArrayModel)


def _field_type(field: np.dtype[Any]) -> Any:
    if field.shape and field.base == np.bool_:
        return FlagsType(field.shape)
    return numba.from_dtype(field)


def as_array(value: Any) -> Array | None:
    """A number, or a list, tuple or array of numbers. Nothing else can be part of a record."""
    if not isinstance(value, int | float | np.generic | list | tuple | np.ndarray | bytearray):
        return None
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array if array.dtype.kind in "biuf" and array.size else None


def attributes_of(problem: Any) -> dict[str, Any]:
    """Its data, whether that is the instance's or the class's. Properties are not read."""
    values = {}
    for name in dir(problem):
        is_property = isinstance(getattr(type(problem), name, None), property)
        if not name.startswith("__") and not is_property:
            values[name] = getattr(problem, name, None)
    return {name: value for name, value in values.items() if not callable(value)}


def packed(problem: Any) -> Array:
    """A copy of the problem as it stands, as an array of one record."""
    arrays = {name: as_array(value) for name, value in attributes_of(problem).items()}
    fields = {name: array for name, array in arrays.items() if array is not None}
    fields = fields or {"(nothing)": np.array(0)}
    layout = [(name, array.dtype.newbyteorder("="), array.shape) for name, array in fields.items()]
    record = np.zeros(1, np.dtype(layout, align=True))
    for name, array in fields.items():
        record[name][0] = array
    return record
