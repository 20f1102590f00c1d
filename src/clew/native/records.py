"""Arrays of records, whose layouts are written as annotated classes."""

import mmap
from collections.abc import Sequence
from functools import cache
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from clew.native.arrays import Record, Records

Array = NDArray[Any]

COPY_BYTES = 2**24  # At a time, so that Ctrl-C is seen.


@cache
def dtype_of(layout: type) -> np.dtype[Any]:
    fields = [
        (name, get_args(hint)[1] if get_args(hint) else hint)
        for name, hint in layout.__annotations__.items()
    ]
    return np.dtype((np.record, np.dtype(fields, align=True)), align=True)


def records(layout: type, count: int) -> Array:
    """Zeroed records with the fields of a class: `int`, `float` or `Annotated[int, dtype]`."""
    return np.zeros(count, dtype_of(layout))


def sparse_records(layout: type, count: int) -> Array:
    """The same, for when few will be touched: NumPy would ask the system for 2 MB at a touch."""
    dtype = dtype_of(layout)
    size = count * dtype.itemsize
    try:
        return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), dtype)
    except OSError as error:
        raise MemoryError(f"cannot reserve {size:,} bytes: {error.strerror}") from None


def doubled(array: Array) -> Array:
    """A copy of an array with as many zeros again after it."""
    larger = np.zeros((2 * len(array), *array.shape[1:]), array.dtype)
    # As bytes: NumPy would copy records a field at a time.
    old, new = array.ravel().view(np.uint8), larger[: len(array)].ravel().view(np.uint8)
    for first in range(0, len(old), COPY_BYTES):
        new[first : first + COPY_BYTES] = old[first : first + COPY_BYTES]
    return larger


def joined(parts: Sequence[Array | Records[Record]]) -> Array:
    """A copy of some flat arrays of one layout, end to end."""
    arrays = [np.asarray(part) for part in parts]
    return np.concatenate([array.view(np.uint8) for array in arrays]).view(arrays[0].dtype)
