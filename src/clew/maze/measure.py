"""Measuring mazes: the route, the wrong turns off it, and the diameter.

All come from a breadth-first search, which lists the cells by distance and so has every branch in
hand. It tries the headings in the same order as a grid's, and finds the same route.

Takes and Kosters, "Determining the Diameter of Small World Networks", 2011.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from clew.core.limits import Limits
from clew.grid.model.directions import NOWHERE, offset_of, opposite
from clew.grid.model.window import INSIDE
from clew.grid.runtime.path_readout import from_marks, read_out
from clew.grid.runtime.progress import CELL, HEAD, LENGTH, SLOTS, TAIL
from clew.grid.runtime.workspace import HEADING_MASK, PATH_BUFFER_CELLS
from clew.native.arrays import Int32s, Ints, UInt8s
from clew.native.bits import as_int64, highest_bit, lowest_bit, unsigned
from clew.native.kernel import FOUND, PAUSED, SLICE, direct_call, kernel

# A cell's mark:   | on the route: 1 bit | reached: 1 | the heading that it was reached by: 4 |
REACHED = 0b10000
ON_ROUTE = 0b100000
BUDGET = 16 * SLICE


class BfsArrays(NamedTuple):
    order: Int32s  # The cells, nearest first.
    marks: UInt8s
    distances: Int32s
    behind: Int32s  # How many cells are reached through each, itself included.
    width: int


class MazeMeasurer:
    """Measures any number of mazes of one shape, one after another."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        marks = np.full((shape[0] + 2, shape[1] + 2), REACHED, np.uint8)  # So no gap leads out.
        order, distances, behind = np.empty((3, marks.size), np.int32)
        self._inside = marks[INSIDE]
        self._arrays = BfsArrays(order, marks.ravel(), distances, behind, marks.shape[1])
        self._progress = np.zeros(SLOTS, np.int64)
        self._path_buffer = np.empty((min(marks.size, PATH_BUFFER_CELLS), 2), np.int32)
        self._limits = Limits()

    def __reduce__(self) -> tuple[object, ...]:
        """In a copy, its arrays would no longer be views of one another."""
        return MazeMeasurer, (self._inside.shape,)

    def bfs(self, passages: UInt8s, start: int) -> Int32s:
        """The cells within reach, nearest first. The other methods read this search."""
        self._inside.fill(0)
        self._progress[TAIL] = 0
        while _breadth_first(passages, self._arrays, self._progress, start) == PAUSED:
            pass
        return self._arrays.order[: self._progress.item(TAIL)]

    def nearest(self, goals: list[int]) -> int | None:
        reached = self._arrays.order[: self._progress.item(TAIL)]
        return next(map(int, reached[np.isin(reached, goals)]), None)

    def route(self, goal: int) -> Int32s:
        """The positions from the start to a cell within reach."""
        self._progress[CELL] = goal
        marks, width = self._arrays.marks, self._arrays.width
        return read_out(from_marks, marks, width, self._progress, self._path_buffer, self._limits)

    def difficulty(self, goal: int) -> int:
        """The points of the wrong turns on the way to a cell within reach. Ask once a search."""
        self._progress[CELL], self._progress[LENGTH] = goal, 0
        while _score(self._arrays, self._progress, goal) == PAUSED:
            pass
        return self._progress.item(LENGTH)

    def farthest_apart(self, passages: UInt8s, any_cell: int, is_perfect: bool) -> list[int]:
        return farthest_apart(
            partial(self.bfs, passages), self._arrays.distances, any_cell, is_perfect
        )


def farthest_apart(
    bfs: Callable[[int], Int32s], distances: Int32s, any_cell: int, is_perfect: bool
) -> list[int]:
    """Two cells that no others are more moves apart than, in a maze that is all connected.

    `bfs` lists the cells, nearest first, and fills in `distances`. With loops, the farthest from
    the farthest need not be best. But each search bounds the eccentricity of every cell, and rules
    most out (Takes and Kosters).
    """
    first = bfs(any_cell).item(-1)
    order = bfs(first)
    ends = [first, order.item(-1)]
    if is_perfect:
        return sorted(ends)
    best = eccentricity = distances.item(ends[1])
    candidates = order.copy()
    least, most = np.zeros_like(candidates), np.full_like(candidates, 2 * best)
    # A central cell bounds the rest well, and an outer one may set a record.
    from_middle = True
    while True:
        away = distances[candidates]
        least = np.maximum(least, np.maximum(away, eccentricity - away))
        most = np.minimum(most, eccentricity + away)
        candidates, least, most = (each[most > best] for each in (candidates, least, most))
        if not len(candidates):
            return sorted(ends)
        source = candidates.item(least.argmin() if from_middle else most.argmax())
        farthest = bfs(source).item(-1)
        if (eccentricity := distances.item(farthest)) > best:
            best, ends = eccentricity, [source, farthest]
        from_middle = not from_middle


@direct_call
@kernel
def _breadth_first(passages: UInt8s, arrays: BfsArrays, progress: Ints, start: int) -> int:
    """Breadth-first: the cells of `order[HEAD:TAIL]` are reached, and not yet expanded."""
    order, marks, distances, behind, width = arrays
    head, tail = as_int64(progress[HEAD]), as_int64(progress[TAIL])
    if tail == 0:
        order[0], marks[start], distances[start] = start, REACHED | NOWHERE, 0
        head, tail = 0, 1
    pause = head + BUDGET
    while head < min(tail, pause):
        cell = unsigned(order[head])
        head += 1
        behind[cell] = 1
        headings = as_int64(passages[cell]) & ~(1 << opposite(as_int64(marks[cell]) & HEADING_MASK))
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


@direct_call
@kernel
def _score(arrays: BfsArrays, progress: Ints, goal: int) -> int:
    """Mark the route back from `CELL`. Then go through the cells, farthest first, adding the cells
    behind each to the one before it, and the points of each wrong turn to `LENGTH`.
    """
    order, marks, behind, width = arrays.order, arrays.marks, arrays.behind, arrays.width
    for _ in range(BUDGET):
        is_marking = progress[CELL] != 0
        if not is_marking:
            progress[HEAD] -= 1
            if progress[HEAD] == 0:
                return FOUND
        cell = unsigned(progress[CELL] if is_marking else order[progress[HEAD]])
        before = unsigned(cell - offset_of(as_int64(marks[cell]) & HEADING_MASK, width))
        if is_marking:
            marks[cell] |= ON_ROUTE
            progress[CELL] = 0 if before == cell else before
        elif not marks[before] & ON_ROUTE:
            behind[before] += behind[cell]
        elif not marks[cell] & ON_ROUTE and before != goal:
            progress[LENGTH] += highest_bit(behind[cell]) + 1
    return PAUSED
