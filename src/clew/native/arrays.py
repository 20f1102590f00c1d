"""Array types, by dtype or by record class."""

from typing import Protocol, Self, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Int8s = NDArray[np.int8]
Int16s = NDArray[np.int16]
Int32s = NDArray[np.int32]
Ints = NDArray[np.int64]
UInt8s = NDArray[np.uint8]
UInt16s = NDArray[np.uint16]
UInt32s = NDArray[np.uint32]
Numbers = NDArray[np.bool_ | np.integer | np.floating]
Record = TypeVar("Record", covariant=True)


class Records(Protocol[Record]):
    """An array made by `clew.native.records`, whose items have the fields of a class."""

    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, key: int, /) -> Record: ...
    @overload
    def __getitem__(self, key: slice, /) -> Self: ...
    @overload
    def __getitem__(self, key: str, /) -> Numbers: ...
    def __setitem__(self, key: int | str, value: object, /) -> None: ...


ArrayT = TypeVar("ArrayT", bound=NDArray[np.generic])


def frozen(array: ArrayT) -> ArrayT:
    array.flags.writeable = False
    return array
