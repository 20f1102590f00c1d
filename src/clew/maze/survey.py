"""Measuring mazes: the route, the wrong turns off it, and the two cells that lie farthest apart.

All come from a flood, which lists the cells by their distance and so has every branch in hand.
It tries the headings in the order of a grid's breadth-first search, and finds the same route.
"""

from typing import NamedTuple

import numpy as np

from clew.grid import trails
from clew.grid.compass import NOWHERE, offset_of, opposite
from clew.grid.ground import INSIDE
from clew.grid.workspace import CELL, HEAD, HEADING_MASK, LENGTH, SLOTS, TAIL, TRAIL_CELLS
from clew.native.bits import highest_bit, lowest_bit, unsigned, wide
from clew.native.kernel import FOUND, PAUSED, SLICE, kernel, undispatched
from clew.native.records import Array
from clew.search.limits import Limits

# A cell's mark:   | on the route: 1 bit | reached: 1 | the heading that it was reached by: 4 |
REACHED = 0b10000
ON_ROUTE = 0b100000
BUDGET = 16 * SLICE


class Flood(NamedTuple):
    order: Array  # The cells, nearest first.
    marks: Array
    distances: Array
    behind: Array  # How many cells are reached through each, itself included.
    width: int


class Surveyor:
    """Measures any number of mazes of one shape, one after another."""

    def __init__(self, shape: tuple[int, int]) -> None:
        marks = np.full((shape[0] + 2, shape[1] + 2), REACHED, np.uint8)  # No gap lets a flood out.
        order, distances, behind = np.empty((3, marks.size), np.int32)
        self._inside = marks[INSIDE]
        self._flood = Flood(order, marks.ravel(), distances, behind, marks.shape[1])
        self._progress = np.zeros(SLOTS, np.int64)
        self._trail = np.empty((min(marks.size, TRAIL_CELLS), 2), np.int32)
        self._limits = Limits()

    def __reduce__(self) -> tuple[object, ...]:
        """In a copy, its arrays would no longer be views of one another."""
        return Surveyor, (self._inside.shape,)

    def flood(self, passages: Array, start: int) -> Array:
        """The cells within reach, nearest first. The other methods read this flood."""
        self._inside.fill(0)
        self._progress[TAIL] = 0
        while _spread(passages, self._flood, self._progress, start) == PAUSED:
            pass
        return self._flood.order[: self._progress.item(TAIL)]

    def nearest(self, goals: list[int]) -> int | None:
        reached = self._flood.order[: self._progress.item(TAIL)]
        return next(map(int, reached[np.isin(reached, goals)]), None)

    def route(self, goal: int) -> Array:
        """The positions from the start to a cell within reach."""
        self._progress[CELL] = goal
        reading = self._flood.marks, self._flood.width, self._progress, self._trail, self._limits
        return trails.read_out(trails.from_marks, *reading)

    def difficulty(self, goal: int) -> int:
        """The points of the wrong turns on the way to a cell within reach. Ask once a flood."""
        self._progress[CELL], self._progress[LENGTH] = goal, 0
        while _score(self._flood, self._progress, goal) == PAUSED:
            pass
        return self._progress.item(LENGTH)

    def farthest_apart(self, passages: Array, any_cell: int, is_perfect: bool) -> list[int]:
        """Two cells that no others are more moves apart than, in a maze that is all connected."""
        first = self.flood(passages, any_cell).item(-1)
        ends = [first, self.flood(passages, first).item(-1)]
        return sorted(ends if is_perfect else self._bettered(passages, ends))

    def _bettered(self, passages: Array, ends: list[int]) -> list[int]:
        """With loops, the farthest from the farthest need not be best. But each flood bounds the
        *reach* of every cell, the distance to its farthest, and rules most out (Takes and Kosters).
        """
        distances = self._flood.distances
        best = reach = distances.item(ends[1])
        hopefuls = self._flood.order[: self._inside.size].copy()
        least, most = np.zeros_like(hopefuls), np.full_like(hopefuls, 2 * best)
        # A central cell bounds the rest well, and an outer one may set a record.
        from_middle = True
        while True:
            away = distances[hopefuls]
            least = np.maximum(least, np.maximum(away, reach - away))
            most = np.minimum(most, reach + away)
            hopefuls, least, most = (each[most > best] for each in (hopefuls, least, most))
            if not len(hopefuls):
                return ends
            source = hopefuls.item(least.argmin() if from_middle else most.argmax())
            farthest = self.flood(passages, source).item(-1)
            if (reach := distances.item(farthest)) > best:
                best, ends = reach, [source, farthest]
            from_middle = not from_middle


@undispatched
@kernel
def _spread(passages: Array, flood: Flood, progress: Array, start: int) -> int:
    """Breadth-first: the cells of `order[HEAD:TAIL]` are reached, and not yet looked round from."""
    order, marks, distances, behind, width = flood
    head, tail = wide(progress[HEAD]), wide(progress[TAIL])
    if tail == 0:
        order[0], marks[start], distances[start] = start, REACHED | NOWHERE, 0
        head, tail = 0, 1
    pause = head + BUDGET
    while head < min(tail, pause):
        cell = unsigned(order[head])
        head += 1
        behind[cell] = 1
        headings = wide(passages[cell]) & ~(1 << opposite(wide(marks[cell]) & HEADING_MASK))
        while headings:
            heading = lowest_bit(headings)
            headings &= headings - 1
            neighbor = unsigned(cell + offset_of(heading, width))
            if not marks[neighbor]:
                marks[neighbor], distances[neighbor] = REACHED | heading, distances[cell] + 1
                order[tail] = neighbor
                tail += 1
    progress[HEAD], progress[TAIL] = head, tail
    return PAUSED if head < tail else FOUND


@undispatched
@kernel
def _score(flood: Flood, progress: Array, goal: int) -> int:
    """Mark the route back from `CELL`. Then go through the cells, farthest first, adding the cells
    behind each to the one before it, and the points of each wrong turn to `LENGTH`.
    """
    order, marks, behind, width = flood.order, flood.marks, flood.behind, flood.width
    for _ in range(BUDGET):
        is_marking = progress[CELL] != 0
        if not is_marking:
            progress[HEAD] -= 1
            if progress[HEAD] == 0:
                return FOUND
        cell = unsigned(progress[CELL] if is_marking else order[progress[HEAD]])
        before = unsigned(cell - offset_of(wide(marks[cell]) & HEADING_MASK, width))
        if is_marking:
            marks[cell] |= ON_ROUTE
            progress[CELL] = 0 if before == cell else before
        elif not marks[before] & ON_ROUTE:
            behind[before] += behind[cell]
        elif not marks[cell] & ON_ROUTE and before != goal:
            progress[LENGTH] += highest_bit(behind[cell]) + 1
    return PAUSED
