"""Depth-first search as a maze robot does it, knowing only the exits of its own cell.

It needs no stack. A cell's mark holds the heading that the robot came by, which leads back, and
says which heading the cell before should try next. To list every path it frees cells as
`clew.search.algorithms.dfs` describes, from a list of those marked.

Tarjan, "Depth-First Search and Linear Graph Algorithms", 1972.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clew.core.trace.events import NOTHING
from clew.grid.model.directions import NAMES, NOWHERE, offset_of, step_cost
from clew.grid.planners.astar import is_among
from clew.grid.runtime.context import Choice, Context, Route
from clew.grid.runtime.driver import drive, marked_path, recorder_for
from clew.grid.runtime.progress import BACKTRACKS, CELL, EXPANDED, GENERATED
from clew.grid.runtime.trace_buffer import Events, EventTemplates, can_log, log
from clew.grid.runtime.workspace import HEADING_MASK, SearchState
from clew.grid.tables.graph import Graph
from clew.native.arrays import Floats, Int32s, Ints, Records
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import EXHAUSTED, FOUND, FULL, PAUSED, SLICE, kernel
from clew.native.records import records
from clew.search import explore, tracer
from clew.search.explore import directions_in

ONE, EACH, COUNT = range(3)  # The tasks.
JUST_ARRIVED = -1


EVENTS = EventTemplates()
STARTS = EVENTS.add(*tracer.STARTS)
MOVES = EVENTS.add(*tracer.MOVES)
BLOCKED = EVENTS.add(*explore.BLOCKED)
MARKED = EVENTS.add(*explore.MARKED)
DEAD_END = EVENTS.add(*tracer.DEAD_END)
BACKS_UP = EVENTS.add(*tracer.BACKS_UP)
ENDS = EVENTS.add(*tracer.ENDS)
ARRIVES = EVENTS.add(*tracer.ARRIVES)


class Config(NamedTuple):
    headings: Ints  # In the order to try them.
    turn_after: Ints  # For each heading, the index of the one to try next.
    goals: Ints
    uniform_cost: float
    task: int


class DfsState:
    cell: int
    turn: int  # The index of the heading to try next.
    depth: int
    solved_depth: int  # This many cells of the path, from the first, have had a goal beyond them.
    listed: int  # Cells in `visited`: those marked, or for ONE those stood on since it was emptied.
    solutions: int


def find_route(context: Context, choice: Choice, start: int, goals: list[int]) -> Route | None:
    search = DepthFirstSearch(context, start, goals, choice.option, ONE)
    context.space.walk = search.walk
    return next(search.routes(), None)


class DepthFirstSearch:
    def __init__(
        self, context: Context, start: int, goals: list[int], order: str | None, task: int
    ) -> None:
        self._context, self._start = context, start
        tables, space = context.tables, context.space
        allowed: list[tuple[str, ...]] = (
            [NAMES[::2]] if task == ONE or not tables.rule.diagonal else []
        )
        allowed += [NAMES] * tables.rule.diagonal
        names = allowed[-1] if order is None else directions_in(order, *allowed)
        headings = np.array([NAMES.index(name) for name in names])
        turn_after = np.zeros(8, np.int64)
        turn_after[headings] = range(1, len(headings) + 1)
        self._config = Config(headings, turn_after, np.array(goals), tables.cost_map.cheapest, task)
        self._cursors: Records[DfsState] = records(DfsState, 1)
        self._cursors[0].cell, self._cursors[0].turn = start, JUST_ARRIVED
        self._visited = np.empty(SLICE if task == ONE else space.cells, np.int32)
        self._walked = [np.array([start], np.int32)]

    @property
    def solutions(self) -> int:
        return int(self._cursors[0].solutions)

    def walk(self) -> Int32s:
        """Every position stood on so far."""
        positions = rest = np.empty((sum(map(len, self._walked)), 2), np.int32)
        for cells in self._walked:  # Piece by piece, so as not to hold up Ctrl-C.
            piece, rest = rest[: len(cells)], rest[len(cells) :]
            np.divmod(cells, self._context.tables.width, out=(piece[:, 0], piece[:, 1]))
            piece -= 1
        return positions

    def routes(self) -> Iterator[Route]:
        tables, space, limits, _ = self._context
        recorder = recorder_for(self._context, "backtrack", EVENTS)
        graph, costs = tables.graph(limits), tables.costs
        stamp = space.stamp_marks()
        state = SearchState(space.distances, space.marks, stamp)
        state.distances[self._start], state.marks[self._start] = 0, stamp | NOWHERE

        def advance(stop_at: int, buffer: Events) -> int:
            outcome = _search(
                *(graph, costs, state, space.progress, self._config),
                *(self._cursors, self._visited, stop_at, buffer),
            )
            if self._config.task == ONE:
                self._walked.append(self._visited[: self._cursors[0].listed].copy())
                self._cursors[0].listed = 0
            return outcome

        while drive(self._context, advance, recorder):
            cost = state.distances.item(space.progress[CELL])
            yield Route(marked_path(self._context, tables.width), cost)


@kernel
def _search(
    graph: Graph,
    costs: Floats | None,
    state: SearchState,
    progress: Ints,
    config: Config,
    cursors: Records[DfsState],
    visited: Int32s,
    stop_at: int,
    buffer: Events,
) -> int:
    distances, marks, stamp = state
    cursor = cursors[0]
    for _ in range(64 * SLICE):
        if not can_log(buffer, progress) or cursor.listed == len(visited):
            return FULL
        cell = unsigned(cursor.cell)
        arrival = as_int64(marks[cell]) & HEADING_MASK
        behind = unsigned(cell - offset_of(arrival, graph.width))
        cost = distances[cell]

        if cursor.turn == JUST_ARRIVED:
            if progress[EXPANDED] >= stop_at:
                return PAUSED
            progress[EXPANDED] += 1
            log(buffer, progress, MOVES if cursor.depth else STARTS, cell, behind, arrival, cost)
            cursor.turn = 0
            if is_among(cell, config.goals):
                log(buffer, progress, ARRIVES, cell, behind, arrival, cost)
                cursor.turn, cursor.solved_depth = len(config.headings), cursor.depth + 1
                cursor.solutions += 1
                if config.task != COUNT:
                    progress[CELL] = cell
                    return FOUND

        elif cursor.turn < len(config.headings):
            heading = as_int64(config.headings[cursor.turn])
            cursor.turn += 1
            ahead = unsigned(cell + offset_of(heading, graph.width))
            if not graph.exits[cell] >> heading & 1:
                log(buffer, progress, BLOCKED, NOTHING, cell, heading, cost)
            elif marks[ahead] < stamp:
                marks[ahead] = stamp | heading
                distances[ahead] = cost + step_cost(costs, config.uniform_cost, ahead, heading)
                visited[cursor.listed] = ahead
                cursor.cell, cursor.turn = ahead, JUST_ARRIVED
                cursor.depth += 1
                cursor.listed += 1
                progress[GENERATED] += 1
            elif ahead != behind:
                log(buffer, progress, MARKED, NOTHING, cell, heading, cost)

        elif cursor.depth == 0:
            log(buffer, progress, ENDS, cell, behind, arrival, cost)
            return EXHAUSTED

        else:
            led_to_goal = cursor.depth < cursor.solved_depth
            log(
                buffer, progress, BACKS_UP if led_to_goal else DEAD_END, cell, behind, arrival, cost
            )
            while led_to_goal and marks[cell]:
                cursor.listed -= 1
                marks[visited[cursor.listed]] = 0
            if config.task == ONE:
                visited[cursor.listed] = behind
                cursor.listed += 1
            cursor.cell, cursor.turn = behind, config.turn_after[arrival]
            cursor.solved_depth = min(cursor.solved_depth, cursor.depth)
            cursor.depth -= 1
            progress[BACKTRACKS] += 1
    return PAUSED
