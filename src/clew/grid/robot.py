"""The maze robot on a grid: depth-first backtracking that knows only the exits of its own cell.

It needs no stack. A cell's mark holds the heading that the robot came by, which leads back, and
says which heading the cell before should try next. To list every path it frees cells as
`clew.search.depth_first` describes, from a list of those marked.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from clew.grid import compass, trails
from clew.grid.best_first import Slate, is_among, step_cost
from clew.grid.compass import NOWHERE, offset_of
from clew.grid.recording import (
    ARRIVES,
    BACKS_UP,
    BLOCKED,
    DEAD_END,
    ENDS,
    MARKED,
    MOVES,
    SETS_OUT,
    can_log,
    log,
)
from clew.grid.searches import Job, Route, drive, recorder_for
from clew.grid.terrain import Chart
from clew.grid.workspace import BACKTRACKS, CELL, EXPANDED, GENERATED, HEADING_MASK
from clew.native.bits import unsigned, wide
from clew.native.kernel import EXHAUSTED, FOUND, FULL, PAUSED, SLICE, kernel
from clew.native.records import Array, records
from clew.search.events import NOTHING
from clew.search.robot import directions_in

ONE, EACH, COUNT = range(3)  # The tasks.
JUST_ARRIVED = -1


class Orders(NamedTuple):
    headings: Array  # In the order to try them.
    turn_after: Array  # For each heading, the index of the one to try next.
    goals: Array
    uniform_cost: float
    task: int


class Whereabouts:
    cell: int
    turn: int  # The index of the heading to try next.
    depth: int
    fruitful: int  # This many cells of the path, from the first, have had a goal beyond them.
    listed: int  # Cells in `notes`: those marked, or for ONE those stood on since it was emptied.
    solutions: int


class Robot:
    def __init__(self, job: Job, start: int, goals: list[int], order: Any, task: int) -> None:
        self._job, self._start = job, start
        terrain, space = job.terrain, job.space
        allowed: list[tuple[str, ...]] = (
            [compass.NAMES[::2]] if task == ONE or not terrain.rule.diagonal else []
        )
        allowed += [compass.NAMES] * terrain.rule.diagonal
        names = allowed[-1] if order is None else directions_in(order, *allowed)
        headings = np.array([compass.NAMES.index(name) for name in names])
        turn_after = np.zeros(8, np.int64)
        turn_after[headings] = range(1, len(headings) + 1)
        self._orders = Orders(headings, turn_after, np.array(goals), terrain.ground.cheapest, task)
        self._where = records(Whereabouts, 1)
        self._where[0].cell, self._where[0].turn = start, JUST_ARRIVED
        self._notes = np.empty(SLICE if task == ONE else space.cells, np.int32)
        self._walked = [np.array([start], np.int32)]

    @property
    def solutions(self) -> int:
        return int(self._where[0].solutions)

    def walk(self) -> Array:
        """Every position stood on so far."""
        positions = rest = np.empty((sum(map(len, self._walked)), 2), np.int32)
        for cells in self._walked:  # Piece by piece, so as not to hold up Ctrl-C.
            piece, rest = rest[: len(cells)], rest[len(cells) :]
            np.divmod(cells, self._job.terrain.width, out=(piece[:, 0], piece[:, 1]))
            piece -= 1
        return positions

    def routes(self) -> Iterator[Route]:
        terrain, space, limits, trace = self._job
        recorder = recorder_for(self._job, "backtrack") if trace else None
        buffer = recorder.buffer if recorder else None
        chart, costs = terrain.chart(limits), terrain.costs
        stamp = space.stamp_marks()
        slate = Slate(space.distances, space.marks, stamp)
        slate.distances[self._start], slate.marks[self._start] = 0, stamp | NOWHERE

        def advance(stop_at: int) -> int:
            outcome = _explore(
                *(chart, costs, slate, space.progress, self._orders),
                *(self._where, self._notes, stop_at, buffer),
            )
            if self._orders.task == ONE:
                self._walked.append(self._notes[: self._where[0].listed].copy())
                self._where[0].listed = 0
            return outcome

        while drive(self._job, advance, recorder):
            cost = slate.distances.item(space.progress[CELL])
            reading = slate.marks, terrain.width, space.progress, space.trail, limits
            yield Route(trails.read_out(trails.from_marks, *reading), cost)


@kernel
def _explore(
    chart: Chart,
    costs: Array | None,
    slate: Slate,
    progress: Array,
    orders: Orders,
    whereabouts: Array,
    notes: Array,
    stop_at: int,
    buffer: Array | None,
) -> int:
    distances, marks, stamp = slate
    robot = whereabouts[0]
    for _ in range(64 * SLICE):
        if not can_log(buffer, progress) or robot.listed == len(notes):
            return FULL
        cell = unsigned(robot.cell)
        arrival = wide(marks[cell]) & HEADING_MASK
        behind = unsigned(cell - offset_of(arrival, chart.width))
        cost = distances[cell]

        if robot.turn == JUST_ARRIVED:
            if progress[EXPANDED] >= stop_at:
                return PAUSED
            progress[EXPANDED] += 1
            log(buffer, progress, MOVES if robot.depth else SETS_OUT, cell, behind, arrival, cost)
            robot.turn = 0
            if is_among(cell, orders.goals):
                log(buffer, progress, ARRIVES, cell, behind, arrival, cost)
                robot.turn, robot.fruitful = len(orders.headings), robot.depth + 1
                robot.solutions += 1
                if orders.task != COUNT:
                    progress[CELL] = cell
                    return FOUND

        elif robot.turn < len(orders.headings):
            heading = wide(orders.headings[robot.turn])
            robot.turn += 1
            ahead = unsigned(cell + offset_of(heading, chart.width))
            if not chart.exits[cell] >> heading & 1:
                log(buffer, progress, BLOCKED, NOTHING, cell, heading, cost)
            elif marks[ahead] < stamp:
                marks[ahead] = stamp | heading
                distances[ahead] = cost + step_cost(costs, orders.uniform_cost, ahead, heading)
                notes[robot.listed] = ahead
                robot.cell, robot.turn = ahead, JUST_ARRIVED
                robot.depth += 1
                robot.listed += 1
                progress[GENERATED] += 1
            elif ahead != behind:
                log(buffer, progress, MARKED, NOTHING, cell, heading, cost)

        elif robot.depth == 0:
            log(buffer, progress, ENDS, cell, behind, arrival, cost)
            return EXHAUSTED

        else:
            led_to_goal = robot.depth < robot.fruitful
            log(
                buffer, progress, BACKS_UP if led_to_goal else DEAD_END, cell, behind, arrival, cost
            )
            while led_to_goal and marks[cell]:
                robot.listed -= 1
                marks[notes[robot.listed]] = 0
            if orders.task == ONE:
                notes[robot.listed] = behind
                robot.listed += 1
            robot.cell, robot.turn = behind, orders.turn_after[arrival]
            robot.fruitful = min(robot.fruitful, robot.depth)
            robot.depth -= 1
            progress[BACKTRACKS] += 1
    return PAUSED
