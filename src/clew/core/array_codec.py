"""An array as a string for JSON: its bytes, compressed with zlib and written in base 64."""

import base64
import math
import zlib
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item", bound=np.generic)

LARGE = 2**20  # Bytes. Beyond this, a few per cent of room are not worth several times the wait.


def pack(array: NDArray[Item]) -> str:
    data = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
    return base64.b64encode(zlib.compress(data.data, 1 if data.nbytes > LARGE else 6)).decode()


def unpack(text: str, kind: type[Item], *shape: int) -> NDArray[Item]:
    """A damaged string, or one of another size, is a `ValueError`."""
    dtype = np.dtype(kind).newbyteorder("<")
    unpacker, size = zlib.decompressobj(), math.prod(shape) * dtype.itemsize
    try:
        data = unpacker.decompress(base64.b64decode(text), size + 1)
    except (zlib.error, ValueError):
        raise ValueError("a layer is damaged") from None
    if not unpacker.eof or len(data) != size:
        raise ValueError("a layer does not fit its shape")
    return np.frombuffer(data, dtype).reshape(shape)
