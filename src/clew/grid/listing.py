"""Many paths on a grid. The robot lists them, and counts those with diagonals or a trace; for other
orders, the grid is a problem for the general engine.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from clew.errors import InputError, Tallying
from clew.grid import compass, counting, planner, robot
from clew.grid.ends import Position, position_of
from clew.grid.lock import ReadWriteLock
from clew.grid.results import result_of
from clew.grid.robot import Robot
from clew.grid.searches import Job, Route
from clew.grid.terrain import Terrain
from clew.search.engine import Engine
from clew.search.limits import Limits, Meter
from clew.search.methods import method_named
from clew.search.result import Result, Status

STEPS = {
    name: (compass.ROW_STEP.item(heading), compass.COL_STEP.item(heading))
    for heading, name in enumerate(compass.NAMES)
}


class CellProblem:
    """Walking a terrain, as a problem with positions for states and headings for moves."""

    def __init__(self, terrain: Terrain, start: int, goals: list[int]) -> None:
        self._exits = terrain.chart(Limits()).exits.reshape(-1, terrain.width)[1:, 1:]
        self._costs, self._cheapest = terrain.costs, terrain.ground.cheapest
        self._width = terrain.width
        self.start, *targets = (position_of(cell, terrain.width) for cell in (start, *goals))
        self.is_goal = set(targets).__contains__

    def moves(self, position: Position) -> list[str]:
        exits = self._exits.item(position)
        return [name for heading, name in enumerate(compass.NAMES) if exits >> heading & 1]

    def apply(self, position: Position, move: str) -> Position:
        return position[0] + STEPS[move][0], position[1] + STEPS[move][1]

    def cost(self, position: Position, move: str) -> float:
        row, col = self.apply(position, move)
        cell = (row + 1) * self._width + col + 1
        cost: float = self._cheapest if self._costs is None else self._costs.item(cell)
        return cost * compass.SQRT2 if len(move) == 2 else cost


class Listing:
    """The job's workspace must be its own, as the user may search the grid between two results."""

    def __init__(
        self, job: Job, meter: Meter, lock: ReadWriteLock, start: int, goals: list[int]
    ) -> None:
        self._job, self._meter, self._lock, self._ends = job, meter, lock, (start, goals)

    def all(self, method: str | None, cheapest_first: bool, order: Any = None) -> Iterator[Result]:
        if not cheapest_first and method_named(method or "dfs", ("dfs", "bfs")) == "dfs":
            if not self._meter.has_default_cap:
                raise InputError(
                    "the robot stores no states, so max_states is only for the other orders of "
                    "paths: method bfs, and cheapest first"
                )
            return self._while_unedited(
                self._by_robot(Robot(self._job, *self._ends, order, robot.EACH))
            )
        if order is not None:
            raise InputError("order is the robot's; it does not apply to these orders of paths")
        return self._while_unedited(map(self._as_route, self._engine().all(method, cheapest_first)))

    def all_shortest(self) -> Iterator[Result]:
        return self._while_unedited(map(self._as_route, self._engine().all_shortest()))

    def count(self) -> int:
        terrain, _, _, trace = self._job
        if trace is None and not terrain.rule.diagonal:
            return counting.count_paths(terrain, *self._ends, self._meter)
        counter = Robot(self._job, *self._ends, None, robot.COUNT)
        next(self._by_robot(counter), None)
        return counter.solutions

    def _engine(self) -> Engine:
        return Engine(CellProblem(self._job.terrain, *self._ends), self._meter, self._job.trace)

    def _by_robot(self, walker: Robot) -> Iterator[Result]:
        job = self._job
        with Tallying(lambda: (walker.solutions, planner.stats_of(job))):
            for route in walker.routes():
                stats = planner.stats_of(job)
                yield result_of(Status.FOUND, stats, route, job.terrain.size, job.trace)

    def _as_route(self, result: Result) -> Result:
        route = Route(np.array(result.path, np.int32), float(result.cost or 0))
        return result_of(result.status, result.stats, route, self._job.terrain.size, result.trace)

    def _while_unedited(self, results: Iterator[Result]) -> Iterator[Result]:
        ground = self._job.terrain.ground

        def guarded(edits: int) -> Iterator[Result]:
            while True:
                with self._lock.reading():
                    if ground.edits != edits:
                        break
                    if (result := next(results, None)) is None:
                        return
                yield result
            raise InputError("the grid was edited while its paths were being listed; ask again")

        return guarded(ground.edits)
