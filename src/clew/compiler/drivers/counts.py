"""Driving the counts of paths among states that have keys."""

import ctypes
from itertools import islice

from clew.compiler.drivers.walk import Walk
from clew.compiler.loops import dfs, path_count
from clew.compiler.loops.dfs import Variant
from clew.compiler.loops.interface import KEY
from clew.compiler.runtime.machine import Machine, packed_at
from clew.core.limits import Meter

MOST_SEEN = 2**16


class _MetTwice(Exception):
    """A state was seen on two paths, or twice on one."""


class _Overfull(Exception):
    """The states that a count remembers have reached the cap."""


class TreeCount(Walk):
    """A count that remembers nothing. `clew.search.algorithms.tree_count` explains its test."""

    def __init__(self, machine: Machine, meter: Meter, picks_start: bool) -> None:
        super().__init__(machine, meter, 0, picks_start)
        self._seen: set[bytes] = set()
        self._keys: list[bytes] = []  # Those of the path, at the last look.

    def count(self) -> bool:
        """It gives False on meeting a state twice."""
        loop = self.machine.program.loop(dfs.walk, self.style, Variant(False, False, False))
        self.search.is_counting = True
        self.begin()
        try:
            self.run(lambda: loop)
        except _MetTwice:
            return False
        finally:
            self.meter.solutions = self.search.solutions
        return True

    def on_pause(self) -> None:
        depths = range(self.search.picks_start, self.search.current + 1)
        keys = [packed_at(self.frame(depth).move + KEY) for depth in depths]
        pairs = enumerate(zip(keys, self._keys, strict=False))
        shared = next((at for at, (new, old) in pairs if new != old), len(self._keys))
        for key in islice(keys, shared, None):
            if key in self._seen:
                raise _MetTwice
            self._seen.add(key)
        self._keys = keys
        if len(self._seen) > MOST_SEEN + len(keys):
            self._seen = {*keys}


class RememberingCount(Walk):
    def __init__(self, machine: Machine, meter: Meter, picks_start: bool) -> None:
        super().__init__(machine, meter, ctypes.sizeof(path_count.Tally), picks_start)

    def count(self) -> bool:
        """It gives False if there are too many states to remember."""
        loop = self.machine.program.loop(path_count.count, self.style)
        self.begin()
        try:
            self.run(lambda: loop)
        except _Overfull:
            return False
        finally:
            self.meter.solutions = self.search.solutions
        return True

    def on_pause(self) -> None:
        if self.search.stored > self.meter.max_states:
            raise _Overfull
