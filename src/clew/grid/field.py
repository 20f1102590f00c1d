"""The cheapest way to a goal from every cell at once."""

from __future__ import annotations

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from clew.errors import Tallying
from clew.grid import planner, trails
from clew.grid.compass import COL_STEP, ROW_STEP
from clew.grid.ends import Position, position_on
from clew.grid.ground import bands
from clew.grid.results import result_of
from clew.grid.searches import CellByCell, Job, Route
from clew.grid.workspace import CELL, HEADING_MASK, SLOTS, Workspace
from clew.native.records import Array
from clew.search.limits import Limits
from clew.search.result import Result, Stats, Status
from clew.search.trace import Trace

if TYPE_CHECKING:
    from clew.grid.grid import Grid

_TOWARDS_SOURCE = np.zeros((HEADING_MASK + 1, 2), np.int8)
_TOWARDS_SOURCE[: len(ROW_STEP)] = -np.column_stack([ROW_STEP, COL_STEP])


class Field:
    """Leads any number of units to their cheapest goal, on the map as it is now.

    The first use after an edit searches again, with the limits that the first search had.
    """

    def __init__(
        self,
        grid: Grid,
        goals: list[int],
        size: int,
        timeout: float | None,
        max_nodes: int | None,
        trace: Trace | None,
    ) -> None:
        self._grid, self._goals, self._size = grid, goals, size
        self._limits = timeout, max_nodes
        self.trace = trace  # Of the first search.
        self._flow = self._search(trace)

    @property
    def stats(self) -> Stats:
        """Of the latest search."""
        return self._flow.stats

    @property
    def distances(self) -> Array:
        """`distances[row, col]` is the cost of the walk from there, and inf where there is none."""
        return self._current().distances

    @property
    def directions(self) -> Array:
        """`directions[row, col]` is the step to add there: `(0, 0)` at a goal or with no way."""
        return self._current().directions

    def step(self, cell: Any) -> Position | None:
        """Where to go next from a position: itself at a goal, and `None` where there is no way."""
        flow = self._current()
        row, col = position_on(flow.distances.shape, "cell", cell)
        if flow.distances[row, col] == math.inf:
            return None
        rows, cols = _TOWARDS_SOURCE[flow.marks.item(row + 1, col + 1) & HEADING_MASK].tolist()
        return row + rows, col + cols

    def path(self, cell: Any) -> Result:
        """The whole walk from a position."""
        flow, limits = self._current(), Limits()
        row, col = position_on(flow.distances.shape, "cell", cell)
        width, progress = len(flow.marks[0]), np.zeros(SLOTS, np.int64)
        progress[CELL] = start = (row + 1) * width + col + 1
        if (cost := flow.distances.item(row, col)) == math.inf:
            asked = start, self._goals, width
            return result_of(Status.NONE, Stats(), None, self._size, asked=asked)
        trail = np.empty((4096, 2), np.int32)
        path = trails.read_out(
            trails.from_marks, flow.marks.ravel(), width, progress, trail, limits
        )
        stats = Stats(seconds=limits.seconds())
        return result_of(Status.FOUND, stats, Route(path[::-1], cost), self._size)

    def __repr__(self) -> str:
        return "<Field of {}x{} cells>".format(*self._grid.shape)

    def _current(self) -> _Flow:
        if (flow := self._flow).edits != self._grid._ground.edits:
            flow = self._flow = self._search(None)
        return flow

    def _search(self, trace: Trace | None) -> _Flow:
        with self._grid._reading():
            terrain = self._grid._depot.terrain(self._size)
            job = Job(terrain, Workspace(terrain.exits.size), Limits(*self._limits), trace)
            return _Flow(job, self._goals)


class _Flow:
    """A field for the map as it was after so many edits. It keeps its job's workspace."""

    def __init__(self, job: Job, goals: list[int]) -> None:
        terrain, space, limits, _ = job
        self.edits = terrain.ground.edits
        distances = space.distances.reshape(terrain.fits.shape)
        with Tallying(lambda: (0, planner.stats_of(job))):
            for band in bands(distances.shape):
                limits.check_time()
                distances[band] = math.inf
            terrain.chart(limits)
            cells = np.array(goals)
            open_goals = cells[terrain.fits.ravel()[cells]].tolist()  # An edit may wall one over.
            CellByCell(job, "dijkstra", open_goals, [], backward=True).next_target()
        self.stats = planner.stats_of(job)
        self.distances: Array = distances[1:-1, 1:-1]
        self.distances.flags.writeable = False
        self.marks = space.marks.reshape(distances.shape)

    @cached_property
    def directions(self) -> Array:
        steps: Array = _TOWARDS_SOURCE[self.marks[1:-1, 1:-1] & HEADING_MASK]
        steps[self.distances == math.inf] = 0
        steps.flags.writeable = False
        return steps
