"""JSON with arrays in it, as bytes. `static/data/wire_format.js` is the other end.

    | length of the JSON: 4 bytes | JSON | array | array | ...

Each part begins at a multiple of 8. In the JSON, `{"$": [type, offset, length]}` stands for a flat
array, whose offset counts from the first one.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from clew.core.errors import InputError

Json: TypeAlias = "str | float | NDArray[np.generic] | Sequence[Json] | Mapping[str, Json] | None"
JsonObject: TypeAlias = dict[str, Json]

TYPES = {"uint8": "u1", "int32": "<i4", "float32": "<f4", "float64": "<f8"}
MALFORMED = "the request is not one that the studio's page makes"


def pack(value: object) -> bytes:
    parts: list[bytes] = []
    offset = 0

    def set_aside(array: NDArray[np.generic] | np.generic) -> object:
        nonlocal offset
        if isinstance(array, np.generic):
            return array.item()
        name = "uint8" if array.dtype == np.bool_ else array.dtype.name
        place = {"$": [name, offset, array.size]}
        parts.append(_padded(array.astype(TYPES[name], copy=False).tobytes()))
        offset += len(parts[-1])
        return place

    text = json.dumps(value, default=set_aside, separators=(",", ":"), allow_nan=False).encode()
    return b"".join([_padded(len(text).to_bytes(4, "little") + text), *parts])


def unpack(data: bytes) -> Any:
    """What a page sent, of any shape. The caller checks it."""
    end = 4 + int.from_bytes(data[:4], "little")

    def fetched(value: dict[str, Any]) -> object:
        if "$" not in value:
            return value
        name, offset, length = value["$"]
        if min(offset, length) < 0:
            raise ValueError
        return np.frombuffer(data, TYPES[name], length, end + -end % 8 + offset)

    try:
        return json.loads(data[4:end], object_hook=fetched)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise InputError(MALFORMED) from None


def _padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 8)
