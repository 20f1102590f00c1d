"""Checking the options of readers that are numbers."""

import math
from numbers import Real
from typing import Any

from clew.core.errors import InputError


def percentage(name: str, value: Any) -> float:
    if not (_is_number(value) and 1 <= value <= 100):
        raise InputError(f"{name} must be a percentage from 1 to 100, not {value!r:.40}")
    return float(value)


def metres(name: str, value: Any) -> float:
    if not (_is_number(value) and 0 <= value < math.inf):
        raise InputError(f"{name} must be a length in metres, 0 or more, not {value!r:.40}")
    return float(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)
