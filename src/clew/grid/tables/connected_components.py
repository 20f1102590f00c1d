"""Connected components, labelled lazily by a scanline flood fill when a search fails.

Cells with different labels are never connected. Cells with one label may or may not be: all start
with label 0, and a new wall may split a component. When a search fails, its start's component is
flooded with a new label, which costs about what the search did and makes every later such query
free.

A diagonal step always has a free cell beside it, so components are 4-connected under every rule.

Smith, "Tint Fill", 1979.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from clew.core.limits import Limits
from clew.grid.model.directions import EAST, NORTH, SOUTH, WEST
from clew.grid.model.window import Window
from clew.native.arrays import Bools, Int32s, Ints, UInt8s, UInt16s
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import SLICE, helper, kernel

LAST_LABEL = 65535
FLOOD_SLICE = 50 * SLICE


class Components:
    def __init__(self, exits: UInt8s, width: int) -> None:
        self._width = width
        self._exits = exits
        self._lock = threading.RLock()
        # The labels, and the newest one that is complete. Searches read these while a flood runs.
        self.known: tuple[UInt16s, int] | None = None

    def apart(self, one: int | Ints, other: int | Ints) -> bool | Bools:
        """Whether two cells, or each pair from two arrays, are known not to be connected."""
        if (known := self.known) is None:
            return False
        labels, newest = known
        read: Callable[..., int] = labels.item if isinstance(one, int) else labels.take
        first, second = read(one), read(other)
        return (first != second) & (first <= newest) & (second <= newest)

    def within_reach(self, start: int, goals: list[int]) -> list[int]:
        """The goals that are not known to be cut off from the start."""
        if self.known is None:
            return goals
        return [goal for goal in goals if not self.apart(start, goal)]

    @contextmanager
    def _held(self, limits: Limits) -> Iterator[None]:
        while not self._lock.acquire(timeout=0.02):
            limits.check_time()
        try:
            yield
        finally:
            self._lock.release()

    def flood(self, cell: int, limits: Limits) -> None:
        """Give a cell's component a label of its own."""
        with self._held(limits):
            if self.known is None or self.known[1] == LAST_LABEL:
                self.known = np.zeros(self._exits.size, np.uint16), 0
            labels, label = self.known[0], self.known[1] + 1
            runs = np.empty(self._exits.size, np.int32)  # Untouched pages cost nothing.
            width = self._width
            known = None  # Half a flood would part cells that are connected.
            try:
                waiting = _flood(self._exits, width, labels, label, runs, 0, cell)
                while waiting:
                    limits.check_time()
                    waiting = _flood(self._exits, width, labels, label, runs, waiting, 0)
                known = labels, label
            finally:
                self.known = known

    @contextmanager
    def around(self, cell: int, limits: Limits) -> Iterator[UInt16s]:
        """The labels, held still, with one that is not 0 on `cell`."""
        with self._held(limits):
            if self.known is None or self.known[0][cell] == 0:
                self.flood(cell, limits)
            assert self.known is not None
            yield self.known[0]

    @contextmanager
    def editing(self, window: Window) -> Iterator[None]:
        """Keep the labels true while cells change, all of whose neighbours lie in a window."""
        with self._lock:
            if self.known is None:
                yield
                return
            labels = self.known[0].reshape(-1, self._width)[window.slices]
            exits = self._exits.reshape(-1, self._width)[window.slices]
            before = exits.copy()
            yield
            gained = exits & ~before != 0
            joined = labels[gained & (before != 0)]
            if joined.size and joined.min() != joined.max():
                self.known = None
            else:
                labels[gained] = joined[0] if joined.size else 0


@kernel
def _flood(
    exits: UInt8s, width: int, labels: UInt16s, label: int, runs: Int32s, waiting: int, seed: int
) -> int:
    """Spread a label from `seed`, if it is not 0, a row's run of free cells at a time.

    `runs[:waiting]` holds the first cell of each run that is labelled but whose neighbours above
    and below are still to be looked at. Returns the new `waiting`.
    """
    if seed:
        runs[0] = _label_run(exits, labels, label, seed)
        waiting = 1
    budget = FLOOD_SLICE
    while waiting and budget > 0:
        waiting -= 1
        cell = unsigned(runs[waiting])
        while True:
            for heading, neighbor in ((NORTH, cell - width), (SOUTH, cell + width)):
                if exits[cell] >> heading & 1 and labels[neighbor] != label:
                    runs[waiting] = _label_run(exits, labels, label, neighbor)
                    waiting += 1
            budget -= 1
            if not exits[cell] >> EAST & 1:
                break
            cell += 1
    return waiting


@helper
def _label_run(exits: UInt8s, labels: UInt16s, label: int, cell: int) -> int:
    first = as_int64(cell)
    while exits[first] >> WEST & 1:
        first -= 1
    last = first
    labels[last] = label
    while exits[last] >> EAST & 1:
        last += 1
        labels[last] = label
    return first
