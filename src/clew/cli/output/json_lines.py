"""Results as JSON, an object on each line."""

import json
import math
from collections.abc import Mapping, Sequence, Set
from dataclasses import asdict, is_dataclass
from numbers import Real

import numpy as np

from clew.core.result import Result

Json = bool | int | float | str | Sequence["Json"] | Mapping[str, "Json"] | None

compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
FIELDS = ("status", "path", "moves", "cost", "waypoints", "walk", "stats", "trace")


def fields(result: Result) -> dict[str, object]:
    own = result.__clew_json__()
    values = {name: None if name in own else getattr(result, name) for name in FIELDS}
    return values | own | {"stats": result.stats._asdict(), "trace": None}


def line(facts: dict[str, object]) -> str:
    return compact(_plain(facts))


def _plain(value: object) -> Json:
    """Any state or move as JSON can hold it, and as text if there is no better way."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, np.ndarray | np.generic):
        items: Json = value.tolist()
        return items if value.dtype.kind in "biu" else _plain(items)
    if isinstance(value, Real):
        return float(value) if math.isfinite(value) else str(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Set):
        return sorted(map(_plain, value), key=str)
    if isinstance(value, list) and set(map(type, value)) <= {str, int}:
        return value
    if isinstance(value, list | tuple | bytes | bytearray):
        return [*map(_plain, value)]
    if is_dataclass(value) and not isinstance(value, type):
        return _plain(asdict(value))
    return str(value)
