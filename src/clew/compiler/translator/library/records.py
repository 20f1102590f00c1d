"""C structures, which Python and machine code both reach by their addresses."""

import ctypes
from typing import Annotated, TypeVar, get_args

UInt8 = Annotated[int, ctypes.c_uint8]
Int16 = Annotated[int, ctypes.c_int16]
UInt16 = Annotated[int, ctypes.c_uint16]
Int32 = Annotated[int, ctypes.c_int32]
UInt32 = Annotated[int, ctypes.c_uint32]
Record = TypeVar("Record", bound=ctypes.Structure)

_TYPES: dict[type, type[ctypes.c_int64 | ctypes.c_double]] = {
    int: ctypes.c_int64,
    float: ctypes.c_double,
}


def record(cls: type[Record]) -> type[Record]:
    """Give a structure the fields that its annotations name."""
    cls._fields_ = [
        (name, _TYPES.get(kind) or get_args(kind)[1]) for name, kind in cls.__annotations__.items()
    ]
    return cls


def nth(cls: type[Record], address: int, index: int = 0) -> Record:
    """One of an array of records."""
    return cls.from_address(address + index * ctypes.sizeof(cls))


def layout_of(cls: type[ctypes.Structure], name: str) -> tuple[int, int, str]:
    """A field's offset, its bits, and how LLVM extends it to a word."""
    extensions = {ctypes.c_double: "float", ctypes.c_int16: "sext", ctypes.c_int32: "sext"}
    kind = next(each[1] for each in cls._fields_ if each[0] == name)
    return getattr(cls, name).offset, 8 * ctypes.sizeof(kind), extensions.get(kind, "zext")


@record
class Byte(ctypes.Structure):
    value: UInt8


@record
class Word(ctypes.Structure):
    value: int
