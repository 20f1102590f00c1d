"""The polylines that kernels build and rework, as stacks of positions in one growing array."""

from typing import NamedTuple

import numpy as np

from clew.grid.model.positions import Position
from clew.native.arrays import Int32s, Ints
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import helper

LINE = 0  # The one that a stage takes, and leaves its answer in.
SPARE = 1
LEFT_SIDE, RIGHT_SIDE = 2, 3  # Of a funnel.
BEHIND, AHEAD = 4, 5  # A route, parted at one waypoint. Each has its nearest point last.
FIRST_CAPACITY = 2048


class Polylines(NamedTuple):
    points: Int32s  # `[polyline, index]` is a position.
    counts: Ints

    @classmethod
    def empty(cls, capacity: int = FIRST_CAPACITY) -> "Polylines":
        return cls(np.empty((AHEAD + 1, capacity, 2), np.int32), np.zeros(AHEAD + 1, np.int64))

    def grown(self, least: int = 0) -> "Polylines":
        larger = Polylines.empty(max(2 * self.points.shape[1], least))
        for line, count in enumerate(self.counts.tolist()):
            larger.points[line, :count], larger.counts[line] = self.points[line, :count], count
        return larger

    def read(self) -> Int32s:
        return self.points[LINE, : self.counts.item(LINE)].copy()


@helper
def capacity(lines: Polylines) -> int:
    return as_int64(lines.points.shape[1])


@helper
def count_of(lines: Polylines, line: int) -> int:
    return as_int64(lines.counts[line])


@helper
def point_at(lines: Polylines, line: int, index: int) -> Position:
    line, index = unsigned(line), unsigned(index)
    return as_int64(lines.points[line, index, 0]), as_int64(lines.points[line, index, 1])


@helper
def from_end(lines: Polylines, line: int, back: int) -> Position:
    """The point so many before the last."""
    return point_at(lines, line, count_of(lines, line) - 1 - back)


@helper
def put(lines: Polylines, line: int, index: int, point: Position) -> None:
    line, index = unsigned(line), unsigned(index)
    lines.points[line, index, 0], lines.points[line, index, 1] = point


@helper
def append(lines: Polylines, line: int, point: Position) -> None:
    put(lines, line, count_of(lines, line), point)
    lines.counts[line] += 1


@helper
def extend(lines: Polylines, line: int, source: int, first: int, stop: int, step: int) -> None:
    """Append a range of another polyline's points."""
    for index in range(first, stop, step):
        append(lines, line, point_at(lines, source, index))
