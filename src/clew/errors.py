"""The two exceptions that clew raises, and the checks on plain arguments that raise one."""

from collections.abc import Collection
from operator import index
from typing import Any


class InputError(ValueError):
    """Bad input. The message names the cause, the place and the remedy."""


class Stopped(Exception):
    """A limit cut short a job that has no `Result` to say so in.

    `count` is the number of solutions met so far, and `stats` the work done.
    """

    def __init__(self, reason: str, count: int = 0, stats: Any = None) -> None:
        super().__init__(reason)
        self.count = count
        self.stats = stats


def whole_number(name: str, value: Any, least: int) -> int:
    """The argument `name` as an int of at least `least`."""
    try:
        if not isinstance(value, bool) and index(value) >= least:
            return index(value)
    except TypeError:
        pass
    raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    """The argument `name`, which must be among `choices`."""
    if isinstance(value, str) and value in choices:
        return value
    raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
