"""Running the kernels: each search is driven in slices to its end, and its path read out."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from clew.grid import best_first, fewest_turns, jump_search, trails
from clew.grid.best_first import Aim, Slate
from clew.grid.recording import Recorder
from clew.grid.terrain import Terrain
from clew.grid.workspace import CELL, EXPANDED, HEAD, LENGTH, SEEDED, TAIL, Workspace
from clew.native.kernel import FOUND, FULL, PAUSED, SLICE
from clew.native.radix_queue import grown, is_crowded
from clew.native.records import Array
from clew.search.limits import Limits
from clew.search.result import TIE
from clew.search.trace import Trace, restart


class Route(NamedTuple):
    path: Array
    cost: float
    waypoints: Any = None  # Where they are not simply the cells at which the path turns.
    at_corners: bool = False  # Whether those are the top-left corners of cells.


class Job(NamedTuple):
    """What every search of one call works with."""

    terrain: Terrain
    space: Workspace
    limits: Limits
    trace: Trace | None


def by_jumps(job: Job, start: int, goals: list[int]) -> Route | None:
    """Several goals are searched from, not for: the start is then the one target to steer by."""
    terrain, space, limits, trace = job
    unit = terrain.ground.cheapest
    recorder = recorder_for(job, "jps", unit / jump_search.STRAIGHT) if trace else None
    buffer = recorder.buffer if recorder else None
    chart = terrain.chart_with_jumps(limits)
    progress, stamp = space.progress, space.stamp_nodes()
    if len(goals) == 1:
        sources, target = space.source, goals[0]
        sources[0] = start
    else:
        sources, target = np.array(goals), start

    def advance(stop_at: int) -> int:
        return jump_search.search(
            chart, space.nodes, stamp, space.queue, progress, sources, target, stop_at, buffer
        )

    progress[SEEDED] = 0
    if not drive(job, advance, recorder):
        return None
    path = trails.read_out(
        trails.from_legs, space.nodes, chart.width, progress, space.trail, limits
    )
    cost = progress.item(LENGTH) / jump_search.STRAIGHT * unit
    return Route(path if len(goals) == 1 else path[::-1], cost)


class CellByCell:
    """A best-first search, which can be taken up again after it has met a goal."""

    def __init__(
        self, job: Job, method: str, sources: list[int], targets: list[int], backward: bool = False
    ) -> None:
        terrain, space, limits, trace = self._job = job
        self._recorder = recorder_for(job, method) if trace else None
        self._chart = terrain.chart(limits)
        ground = terrain.ground
        self._costs = terrain.costs
        self._sources = np.array(sources, np.int64)
        self._exact = ground.whole and not terrain.rule.diagonal
        rows = [target // terrain.width for target in targets] or [0]
        cols = [target % terrain.width for target in targets] or [0]
        self._aim = Aim(
            np.array(targets, np.int64),
            *(min(rows), min(cols), max(rows), max(cols)),
            cheapest=ground.cheapest,
            bias=best_first.WHOLE_BIAS if self._exact else 0.0,
            guided=method == "astar",
            in_turn=method == "bfs",
            backward=backward,
        )
        stamp = space.stamp_marks()
        self._slate = Slate(space.distances, space.marks, stamp)
        space.progress[SEEDED] = 0

    def next_target(self, ceiling: float = math.inf) -> int | None:
        """The cheapest target not yet met, if one costs no more than `ceiling`."""
        space = self._job.space
        buffer = self._recorder.buffer if self._recorder else None

        def advance(stop_at: int) -> int:
            return best_first.search(
                *(self._chart, self._costs, self._slate, space.queue, space.progress),
                *(self._sources, self._aim, ceiling, stop_at, buffer),
            )

        return space.progress.item(CELL) if drive(self._job, advance, self._recorder) else None

    def route(self) -> Route | None:
        if (goal := self.next_target()) is None:
            return None
        path = self._read(trails.from_marks, self._slate.marks)
        return Route(path, self._slate.distances.item(goal))

    def straightest_route(self) -> Route | None:
        if (goal := self.next_target()) is None:
            return None
        _, space, limits, _ = self._job
        cost = self._slate.distances.item(goal)
        tie = 0.0
        if not (self._exact and cost < best_first.WHOLE_BIAS):
            steps = len(self._read(trails.from_marks, self._slate.marks))
            tie = min(2 * steps * math.ulp(1.0), TIE)  # Two sums, which round at each step.
        goals = [goal, *iter(lambda: self.next_target(cost * (1 + tie)), None)]
        waiting = np.empty(space.cells, np.int32)
        waiting[: len(goals)] = goals
        space.progress[HEAD], space.progress[TAIL] = 0, len(goals)
        stamp = space.stamp_nodes()
        outcome = PAUSED
        while outcome == PAUSED:
            limits.check_time()
            outcome = fewest_turns.search(
                *(self._chart, self._costs, self._aim.cheapest, tie, self._slate),
                *(space.nodes, stamp, waiting, space.progress, self._sources.item(0)),
            )
        assert outcome == FOUND, "the path that was found is itself a chain of tight steps"
        return Route(self._read(trails.from_legs, space.nodes)[::-1], cost)

    def _read(self, reader: trails.Reader, written: Array) -> Array:
        terrain, space, limits, _ = self._job
        return trails.read_out(reader, written, terrain.width, space.progress, space.trail, limits)


def recorder_for(job: Job, method: str, cost_unit: float = 1.0) -> Recorder:
    assert job.trace is not None
    log = restart(job.trace, method, job.terrain.ground.scene())
    return Recorder(log, job.terrain.width, cost_unit)


def drive(job: Job, advance: Callable[[int], int], recorder: Recorder | None) -> bool:
    """Call a search kernel until it ends, and say whether it met a target."""
    _, space, limits, _ = job
    while True:
        expanded = space.progress.item(EXPANDED)
        limits.check(expanded)
        outcome = advance(min(expanded + SLICE, limits.max_nodes))
        if recorder:
            recorder.drain(space.progress)
        if outcome < PAUSED:
            return outcome == FOUND
        if outcome == FULL and is_crowded(space.queue):
            space.queue = grown(space.queue)
