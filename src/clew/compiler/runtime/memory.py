"""Raw memory, for machine code to work in."""

import ctypes
import mmap
import weakref

import numpy as np

from clew.native.arrays import Ints

SLACK = 128  # Bytes beyond the end, which a vector instruction may touch.

_realloc = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)(
    ("PyMem_RawRealloc", ctypes.pythonapi)
)
_free = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyMem_RawFree", ctypes.pythonapi))


class Block:
    """It grows with no copy made where the system allows, and takes no room until it is used."""

    def __init__(self, size: int) -> None:
        self._pointer = ctypes.c_void_p()
        weakref.finalize(self, _free, self._pointer).atexit = False  # A thread may still use it.
        self.address = self.size = 0
        self.resize(size)

    def resize(self, size: int) -> None:
        self._pointer.value = _realloc(self._pointer, size + SLACK) or _out_of_memory()
        self.address, self.size = self._pointer.value, size

    @property
    def end(self) -> int:
        return self.address + self.size

    def words(self) -> Ints:
        """Good until it is next resized."""
        memory = (ctypes.c_char * self.size).from_address(self.address)
        return np.frombuffer(memoryview(memory), np.int64)


def _out_of_memory() -> int:
    raise MemoryError("a compiled search has run out of memory")


class Reservation:
    """A range of addresses, of which mostly only the first few are ever touched."""

    def __init__(self, size: int) -> None:
        try:
            self._map = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
        except OSError:
            _out_of_memory()
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self._map))


def relocated(words: Ints, addresses: Ints) -> Ints:
    """A copy of an image, whose addresses lead into the copy itself."""
    copy = words.copy()
    copy[addresses] += copy.ctypes.data
    return copy
