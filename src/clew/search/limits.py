"""Limits on a search's time and nodes, and the clock that they run on."""

import math
from numbers import Real
from time import perf_counter

from clew.errors import InputError, Stopped, whole_number

UNLIMITED = 2**62


class Clock:
    """Seconds that stand still during compilation, so that a first call cannot time out on it."""

    def __init__(self) -> None:
        self._lost = 0.0
        self._paused_at = math.inf

    def now(self) -> float:
        seconds = perf_counter()
        return (seconds if seconds < self._paused_at else self._paused_at) - self._lost

    def pause(self) -> None:
        self._paused_at = perf_counter()

    def resume(self) -> None:
        self._lost += max(perf_counter() - self._paused_at, 0.0)
        self._paused_at = math.inf


CLOCK = Clock()


class Limits:
    """The `timeout` and `max_nodes` of one call, counted from when this object is made."""

    __slots__ = ("began", "deadline", "max_nodes")

    def __init__(self, timeout: float | None = None, max_nodes: int | None = None) -> None:
        self.began = CLOCK.now()
        self.deadline = math.inf
        self.max_nodes = UNLIMITED
        if timeout is not None:
            if isinstance(timeout, bool) or not isinstance(timeout, Real) or not timeout >= 0:
                raise InputError(f"timeout must be a number of seconds, 0 or more, not {timeout!r}")
            self.deadline = self.began + timeout
        if max_nodes is not None:
            self.max_nodes = min(whole_number("max_nodes", max_nodes, 0), UNLIMITED)

    def seconds(self) -> float:
        return CLOCK.now() - self.began

    def left(self) -> float:
        return max(self.deadline - CLOCK.now(), 0.0)

    def check_time(self) -> None:
        if CLOCK.now() >= self.deadline:
            raise Stopped("the time limit was reached")

    def check(self, expanded: int) -> None:
        """Raise `Stopped` unless a search that has expanded so many nodes may go on."""
        if expanded >= self.max_nodes:
            raise Stopped(f"the limit of {self.max_nodes} nodes was reached")
        self.check_time()
