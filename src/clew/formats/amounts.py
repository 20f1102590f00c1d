"""Checks on the readers' numeric options."""

import math
from numbers import Real
from typing import cast

from clew.core.errors import InputError


def percentage(name: str, value: object) -> float:
    if not 1 <= (number := _number(value)) <= 100:
        raise InputError(f"{name} must be a percentage from 1 to 100, not {value!r:.40}")
    return float(number)


def metres(name: str, value: object) -> float:
    if not 0 <= (number := _number(value)) < math.inf:
        raise InputError(f"{name} must be a length in metres, 0 or more, not {value!r:.40}")
    return float(number)


def _number(value: object) -> float:
    is_number = not isinstance(value, bool) and isinstance(value, Real)
    return cast(float, value) if is_number else math.nan
