"""A problem's attributes as one record, which stands in for `self` in its compiled methods."""

import math
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

import numba
import numpy as np
from llvmlite import ir as llvm
from numba import types
from numba.core.base import BaseContext
from numba.core.datamodel import DataModelManager
from numba.core.errors import TypingError
from numba.core.typeconv import Conversion
from numba.core.typing import Signature
from numba.extending import intrinsic, models, overload_classmethod, register_model

from clew.core.errors import InputError
from clew.native.records import Array

LISTS = (list, tuple, bytearray)


class SelfType(types.Record):  # type: ignore[misc]
    """The type of `self`. Each compiled class has a subclass, to which its methods belong."""

    def __init__(self, dtype: np.dtype[np.void], lists: Mapping[str, bool]) -> None:
        fields = [
            (name, {"type": _field_type(field, lists.get(name)), "offset": offset})
            for name, (field, offset, *_) in (dtype.fields or {}).items()
        ]
        super().__init__(fields, dtype.itemsize, aligned=True)
        self.name = f"{type(self).__name__}.{id(type(self)):x}"

    def typeof(self, key: str) -> types.Type:
        if key not in self.fields:  # As a typing error, it is given the line that it came from.
            raise TypingError(f"self has no '{key}' that compiled rules can use")
        return super().typeof(key)


class SelfModel(models.PrimitiveModel):  # type: ignore[misc]
    """Always a pointer. A generator would keep a copy of a plain record, however large."""

    def __init__(self, manager: DataModelManager, kind: SelfType) -> None:
        super().__init__(manager, kind, llvm.ArrayType(llvm.IntType(8), kind.size).as_pointer())


def self_within(kind: SelfType) -> Callable[[Array], object]:
    """A compiled function from the bytes of a record to `self`."""

    def lower(
        context: BaseContext, builder: llvm.IRBuilder, call: Signature, values: list[llvm.Value]
    ) -> llvm.Value:
        array = context.make_array(call.args[0])(context, builder, values[0])
        return builder.bitcast(array.data, context.get_value_type(kind))

    function: Callable[[Array], object] = intrinsic(lambda _, memory: (kind(memory), lower))
    return function


class FieldType(types.NestedArray):  # type: ignore[misc]
    """An array within a record. Numba's own type cannot tell how wide a boolean is."""

    def __init__(self, item: types.Type, shape: tuple[int, ...], container: str = "array") -> None:
        self._shape = shape
        name = f"{container}({item}, {shape})"
        types.Array.__init__(self, item, len(shape), "C", name=name)

    @property
    def size(self) -> int:
        return int(np.dtype(self.dtype.name).itemsize)

    @property
    def strides(self) -> tuple[int, ...]:
        return tuple(self.size * math.prod(self.shape[axis + 1 :]) for axis in range(self.ndim))


class ListType(types.Array):  # type: ignore[misc]
    """An array that is a list or a tuple in Python, or a row of one. The mark goes wherever the
    value does, so that uses in which the two differ can be refused."""

    @property
    def is_bytes(self) -> bool:
        return bool(self.name.startswith("bytearray"))

    @property
    def key(self) -> tuple[object, ...]:
        return (*super().key, self.is_bytes)

    def copy(self, *arguments: object, **changes: object) -> "ListType":
        return _marked(super().copy(*arguments, **changes), self.is_bytes)

    def unify(self, context: object, other: types.Type) -> "ListType | None":
        array = super().unify(context, other)
        is_bytes = self.is_bytes or getattr(other, "is_bytes", False)
        return array and _marked(
            array.copy(layout="A"), is_bytes
        )  # Numba casts only to this layout.

    def can_convert_to(self, context: object, other: types.Type) -> Conversion | None:
        keeps_marks = isinstance(other, ListType) and other.is_bytes >= self.is_bytes
        return super().can_convert_to(context, other) if keeps_marks else None


class ListFieldType(ListType, FieldType):
    """A whole list, within a record."""


def _container(is_bytes: bool) -> str:
    return "bytearray" if is_bytes else "list"


def _marked(array: types.Type, is_bytes: bool) -> ListType:
    name = f"{_container(is_bytes)}({array.dtype}, {array.ndim}d, {array.layout})"
    return ListType(array.dtype, array.ndim, array.layout, not array.mutable, name)


register_model(FieldType)(models.NestedArrayModel)
register_model(ListFieldType)(models.NestedArrayModel)
register_model(ListType)(models.ArrayModel)


@overload_classmethod(ListType, "_allocate", strict=False)  # type: ignore[untyped-decorator]
def _allocator(cls: object, size: object, align: object) -> Callable[..., object]:
    """Numba asks this of any kind of array that it copies."""
    return lambda cls, size, align: types.Array._allocate(size, align)  # noqa: SLF001


def _field_type(field: np.dtype[np.void], is_bytes: bool | None) -> types.Type:
    if is_bytes is not None:
        return ListFieldType(numba.from_dtype(field.base), field.shape, _container(is_bytes))
    if field.shape and field.base == np.bool_:
        return FieldType(types.boolean, field.shape)
    return numba.from_dtype(field)


def as_array(value: object) -> Array | None:
    """A number, or a list, tuple or array of numbers. Nothing else can be part of a record."""
    if not isinstance(value, int | float | np.generic | np.ndarray | list | tuple | bytearray):
        return None
    try:
        array = np.asarray(_widened(value))
    except ValueError:
        return None
    return array if array.dtype.kind in "biuf" and array.size else None


def _widened(value: object) -> object:
    """The items of a bytearray are integers, which do not wrap round as NumPy's bytes do."""
    if isinstance(value, list | tuple) and value and isinstance(value[0], LISTS):
        return [_widened(row) for row in value]
    return list(value) if isinstance(value, bytearray) else value


def attributes_of(problem: object) -> dict[str, object]:
    """Its data, whether that is the instance's or the class's. Properties are not read."""
    values = {}
    for name in dir(problem):
        is_property = isinstance(getattr(type(problem), name, None), property)
        if not name.startswith("__") and not is_property:
            values[name] = getattr(problem, name, None)
    return {name: value for name, value in values.items() if not callable(value)}


class Packed(NamedTuple):
    record: Array  # Of one item.
    values: dict[str, object]  # The attributes that it is a copy of.
    lists: dict[str, bool]  # Those that are lists, and whether each is or holds a bytearray.

    def unpacked(self, memory: Array) -> dict[str, object]:
        """The attributes as they are in another such record."""
        fields = {name: memory.view(self.record.dtype)[name][0] for name in self.values}
        return {
            name: field
            if isinstance(self.values[name], np.ndarray | np.generic)
            else field.tolist()
            for name, field in fields.items()
        }


def packed(problem: object) -> Packed:
    """A copy of the problem as it stands."""
    values = attributes_of(problem)
    arrays = {name: as_array(value) for name, value in values.items()}
    fields = {name: array for name, array in arrays.items() if array is not None}
    values = {name: values[name] for name in fields}
    _refuse_sharing(type(problem).__name__, values)
    lists = {
        name: any(isinstance(part, bytearray) for _, part in mutable_parts(name, value))
        for name, value in values.items()
        if isinstance(value, LISTS)
    }
    fields = fields or {"(nothing)": np.array(0)}
    layout = [(name, array.dtype.newbyteorder("="), array.shape) for name, array in fields.items()]
    record = np.zeros(1, np.dtype(layout, align=True))
    for name, array in fields.items():
        record[name][0] = array
    return Packed(record, values, lists)


def _refuse_sharing(owner: str, values: dict[str, object]) -> None:
    """In a record each would be a copy, and a change to one would no longer show in the other."""
    parts = [part for name, value in values.items() for part in mutable_parts(name, value)]
    first_names = {id(part): name for name, part in reversed(parts)}
    shared = [
        (first_names[id(part)], name) for name, part in parts if first_names[id(part)] != name
    ]
    arrays = [(name, part) for name, part in parts if isinstance(part, np.ndarray)]
    shared += [
        (name, other_name)
        for (name, array), (other_name, other) in combinations(arrays, 2)
        if (array.base is not None or other.base is not None) and np.shares_memory(array, other)
    ]
    for name, other_name in shared:
        raise InputError(
            f"cannot compile {owner}: self.{name} and self.{other_name} share their items; "
            "give each a copy of its own"
        )


def mutable_parts(name: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, list | bytearray | np.ndarray):
        yield name, value
    if isinstance(value, list | tuple) and isinstance(value[0], (*LISTS, np.ndarray)):
        for index, row in enumerate(value):
            yield from mutable_parts(f"{name}[{index}]", row)
