"""The cheapest way to a goal from every cell at once."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from clew.errors import Tallying
from clew.grid import planner, trails
from clew.grid.compass import COL_STEP, ROW_STEP
from clew.grid.ends import Position, position_on
from clew.grid.ground import bands
from clew.grid.results import result_of
from clew.grid.searches import CellByCell, Job, Route
from clew.grid.workspace import CELL, HEADING_MASK, SLOTS
from clew.native.records import Array
from clew.search.limits import Limits
from clew.search.result import Result, Stats, Status

_TOWARDS_SOURCE = np.zeros((HEADING_MASK + 1, 2), np.int8)
_TOWARDS_SOURCE[: len(ROW_STEP)] = -np.column_stack([ROW_STEP, COL_STEP])


class Field:
    """Leads any number of units to their cheapest goal. It shows the map as it was when made.

    `distances[row, col]` is the cost of that walk, and inf where there is none.
    """

    def __init__(self, job: Job, goals: list[int]) -> None:
        """The job's workspace must be a new one, and belongs to the field from now on."""
        terrain, space, limits, self.trace = job
        distances = space.distances.reshape(terrain.fits.shape)
        with Tallying(lambda: (0, planner.stats_of(job))):
            for band in bands(distances.shape):
                limits.check_time()
                distances[band] = math.inf
            CellByCell(job, "dijkstra", goals, [], backward=True).next_target()
        self.stats = planner.stats_of(job)
        self.distances: Array = distances[1:-1, 1:-1]
        self.distances.flags.writeable = False
        self._width, self._size, self._goals = terrain.width, terrain.size, goals
        self._marks = space.marks.reshape(distances.shape)

    @cached_property
    def directions(self) -> Array:
        """`directions[row, col]` is the step to add there: `(0, 0)` at a goal or with no way."""
        steps: Array = _TOWARDS_SOURCE[self._marks[1:-1, 1:-1] & HEADING_MASK]
        steps[self.distances == math.inf] = 0
        steps.flags.writeable = False
        return steps

    def step(self, cell: Any) -> Position | None:
        """Where to go next from a position: itself at a goal, and `None` where there is no way."""
        row, col = position_on(self.distances.shape, "cell", cell)
        if self.distances[row, col] == math.inf:
            return None
        rows, cols = _TOWARDS_SOURCE[self._marks.item(row + 1, col + 1) & HEADING_MASK].tolist()
        return row + rows, col + cols

    def path(self, cell: Any) -> Result:
        """The whole walk from a position."""
        limits = Limits()
        row, col = position_on(self.distances.shape, "cell", cell)
        width, progress = self._width, np.zeros(SLOTS, np.int64)
        progress[CELL] = start = (row + 1) * width + col + 1
        if (cost := self.distances.item(row, col)) == math.inf:
            asked = start, self._goals, width
            return result_of(Status.NONE, Stats(), None, self._size, asked=asked)
        trail = np.empty((4096, 2), np.int32)
        path = trails.read_out(
            trails.from_marks, self._marks.ravel(), width, progress, trail, limits
        )
        stats = Stats(seconds=limits.seconds())
        return result_of(Status.FOUND, stats, Route(path[::-1], cost), self._size)

    def __repr__(self) -> str:
        return "<Field of {}x{} cells>".format(*self.distances.shape)
