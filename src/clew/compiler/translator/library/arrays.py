"""The common parts of NumPy. An array is a list, or a list of its rows, whose length is fixed."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise
from typing import TypeAlias, cast

import numpy as np

from clew.compiler.translator.kinds import NARROW
from clew.compiler.translator.library.primitives import (
    give_up,
    is_narrow,
    note_copied_view,
    recast,
    to_narrow,
    view,
)
from clew.compiler.translator.library.registry import changes, replaces

Array: TypeAlias = "list[Element]"
Element: TypeAlias = "float | Array"
Index = tuple[int | slice, ...] | list[int]
Shape = int | tuple[int, ...]
DType = Callable[[float], float]


def _both(name: str) -> tuple[object, object]:
    return getattr(np, name), getattr(np.ndarray, name)


def _array(items: Iterable[Element]) -> Array:
    return cast(Array, recast(list(items), np.ndarray))


def _rows(value: Element) -> Array:
    return cast(Array, value)


def _is_nested(value: object) -> bool:
    return isinstance(value, np.ndarray | list | tuple | range)


def _narrow(cls: type) -> Callable[[float], int]:
    return lambda number: to_narrow(int(number), cls)


for _cls in NARROW:
    replaces(_cls)(_narrow(_cls))
replaces(np.int64)(lambda number: int(number))
replaces(np.float64)(lambda number: float(number))
replaces(np.bool_)(lambda value: bool(value))


def flat(array: Element) -> Iterator[float]:
    if _is_nested(array):
        for row in _rows(array):
            yield from flat(row)
    else:
        yield cast(float, array)


@replaces(np.array, *_both("copy"), np.ndarray.astype, is_pure=False)
def array_of(source: Element, dtype: DType | None = None) -> Element:
    if not _is_nested(source):
        return source if dtype is None else dtype(cast(float, source))
    return _array(array_of(row, dtype) for row in _rows(source))


@replaces(np.ndarray.tolist, is_pure=False)
def to_list(array: Element) -> Element:
    if _is_nested(array):
        return [to_list(row) for row in _rows(array)]
    return int(cast(int, array)) if is_narrow(array) else array


@replaces(np.arange, is_pure=False)
def integers(*bounds: int) -> Array:
    return _array(range(*bounds))


@replaces(np.full, is_pure=False)
def full(shape: Shape, fill_value: float, dtype: DType | None = None) -> Array:
    count = shape[0] if isinstance(shape, tuple) else shape
    if count < 0:
        raise ValueError("an array's length is negative")
    if isinstance(shape, tuple) and len(shape) > 1:
        return _array(full(shape[1:], fill_value, dtype) for _ in range(count))
    return _array([fill_value if dtype is None else dtype(fill_value)] * count)


@replaces(np.zeros, np.empty, is_pure=False)
def zeros(shape: Shape, dtype: DType = float) -> Array:
    return full(shape, 0, dtype)


@replaces(np.ones, is_pure=False)
def ones(shape: Shape, dtype: DType = float) -> Array:
    return full(shape, 1, dtype)


@replaces(np.ndarray.shape)
def shape_of(array: Element) -> tuple[int, ...]:
    return (len(_rows(array)), *shape_of(_rows(array)[0])) if _is_nested(array) else ()


@replaces(np.ndarray.size)
def size_of(array: Array) -> int:
    return len(array) and len(array) * (size_of(_rows(array[0])) if _is_nested(array[0]) else 1)


@replaces(np.ndarray.flatten)
def flattened(array: Array) -> Array:
    return _array(flat(array))


def copied_view(items: Iterable[Element]) -> Array:
    note_copied_view()
    return cast(Array, recast(view(items), np.ndarray))


def selected(array: Array, index: Index) -> Element:
    """By a tuple of integers and slices, a mask or a list of places."""
    if not isinstance(index, tuple):
        places = list(index)
        if any(map(_is_nested, places)):
            give_up("an array is indexed by one of several dimensions")
        if places and type(places[0]) is bool:
            return array_of([row for row, is_kept in zip(array, places, strict=True) if is_kept])
        return array_of([array[at] for at in places])
    if _is_nested(index[0]):
        give_up("an array is indexed by several arrays")
    part = array[index[0]]
    if len(index) == 1:
        return part
    if not isinstance(index[0], slice):
        return selected(_rows(part), index[1:])
    rows = [selected(_rows(row), index[1:]) for row in _rows(part)]
    if not rows:
        give_up("no rows of an array are taken")
    return _array(rows) if _is_nested(rows[0]) else copied_view(rows)


def assign_at(array: Array, index: tuple[int | slice, ...], source: Element) -> None:
    if len(index) == 1:
        array[cast(int, index[0])] = source
    elif not isinstance(index[0], slice):
        assign_at(_rows(array[index[0]]), index[1:], source)
    else:
        rows, source = array[index[0]], array_of(source)  # The two may overlap.
        depth = 1 + sum(isinstance(each, slice) for each in index[1:])
        if _is_nested(source) and (len(shape_of(source)), len(_rows(source))) != (depth, len(rows)):
            give_up("an array is given items of another shape")
        for at, row in enumerate(rows):
            assign_at(_rows(row), index[1:], _rows(source)[at] if _is_nested(source) else source)


def elementwise(function: Callable[[float, float], float], one: Element, other: Element) -> Element:
    if _is_nested(one) and _is_nested(other):
        if shape_of(one) != shape_of(other):
            give_up("arrays of different shapes are combined")
        return _array(
            elementwise(function, a, b) for a, b in zip(_rows(one), _rows(other), strict=True)
        )
    if _is_nested(one):
        return _array(elementwise(function, item, other) for item in _rows(one))
    if _is_nested(other):
        return _array(elementwise(function, one, item) for item in _rows(other))
    return function(cast(float, one), cast(float, other))


def signed(name: str, array: Element) -> Element:
    """`name` is that of a unary operator's special method."""
    if _is_nested(array):
        return _array(signed(name, row) for row in _rows(array))
    number = cast(int, array)
    if name == "invert":
        return not number if type(number) is bool else ~number
    return -number if name == "neg" else +number


@changes(np.ndarray.fill)
def assign(array: Array, source: Element) -> None:
    source = array_of(source)  # The two may overlap.
    if _is_nested(source) and len(array) and shape_of(source) != shape_of(array):
        give_up("an array is given items of another shape")
    for at in range(len(array)):
        array[at] = _rows(source)[at] if _is_nested(source) else source


def update(array: Array, result: Array) -> Array:
    if any(
        isinstance(new, float) != isinstance(old, float)
        for old, new in zip(flat(array), flat(result), strict=True)
    ):
        give_up("floats are added in place to integers")
    assign(array, result)
    return array


@replaces(*_both("sum"))
def total(array: Array) -> int:
    result = 0
    for item in flat(array):
        if isinstance(item, float):
            give_up("NumPy sums floats in another order; add them in a loop")
        result += int(item)
    return result


def _single(array: Array) -> list[float]:
    if len(shape_of(array)) != 1:
        give_up("this is compiled only for an array of one dimension")
    return cast(list[float], array)


def _like(array: Array, number: int) -> Array:
    assign(made := _rows(array_of(array)), number)
    return made


def _widened(number: float) -> float:
    return number if isinstance(number, float) else int(number)


replaces(*_both("min"), np.amin)(lambda array: min(flat(array)))
replaces(*_both("max"), np.amax)(lambda array: max(flat(array)))
replaces(*_both("any"))(lambda array: any(flat(array)))
replaces(*_both("all"))(lambda array: all(flat(array)))
replaces(*_both("argmin"))(lambda array: list(flat(array)).index(min(flat(array))))
replaces(*_both("argmax"))(lambda array: list(flat(array)).index(max(flat(array))))
replaces(np.count_nonzero)(lambda array: sum(1 for item in flat(array) if item))
replaces(np.flatnonzero)(lambda array: _array(at for at, x in enumerate(flat(array)) if x))
replaces(np.absolute)(lambda array: abs(array))
replaces(np.array_equal)(lambda one, other: to_list(one) == to_list(other))
replaces(np.minimum)(lambda one, other: elementwise(min, one, other))
replaces(np.maximum)(lambda one, other: elementwise(max, one, other))
replaces(np.logical_and)(lambda one, other: elementwise(lambda a, b: bool(a and b), one, other))
replaces(np.logical_or)(lambda one, other: elementwise(lambda a, b: bool(a or b), one, other))
replaces(np.ndarray.ndim)(lambda array: len(shape_of(array)))
replaces(np.zeros_like, np.empty_like)(lambda array: _like(array, 0))
replaces(np.ones_like)(lambda array: _like(array, 1))
replaces(np.sqrt)(lambda array: elementwise(lambda number, _: math.sqrt(number), array, 0))
replaces(np.diff)(lambda array: _array(b - a for a, b in pairwise(_single(array))))
replaces(np.sort)(lambda array: _array(sorted(_single(array))))
replaces(np.unique)(lambda array: _array(sorted(set(flat(array)))))
replaces(*_both("cumsum"))(lambda array: _array(accumulate(map(_widened, flat(array)))))
replaces(*_both("nonzero"), np.where)(lambda array: (np.flatnonzero(_single(array)),))
