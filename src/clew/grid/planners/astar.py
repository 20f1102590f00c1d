"""A*, Dijkstra's algorithm and breadth-first search: one loop, with three open list orders.

The heuristic is the Manhattan or octile distance to the box round the targets.

Hart, Nilsson and Raphael, "A Formal Basis for the Heuristic Determination of Minimum Cost Paths",
1968.
Dijkstra, "A Note on Two Problems in Connexion with Graphs", 1959.
Moore, "The Shortest Path Through a Maze", 1959.
"""

import math
from typing import NamedTuple

import numpy as np

from clew.core.limits import UNLIMITED
from clew.core.result import TIE
from clew.core.trace.events import ENTER, REACH
from clew.grid.model.directions import COL_STEP, NOWHERE, ROW_STEP, SQRT2, offset_of, step_cost
from clew.grid.planners import delta_stepping, fewest_turns
from clew.grid.runtime.context import Choice, Context, Route
from clew.grid.runtime.driver import drive, jumped_path, marked_path, recorder_for
from clew.grid.runtime.progress import CELL, EXPANDED, GENERATED, HEAD, SEEDED, TAIL
from clew.grid.runtime.trace_buffer import Events, EventTemplates, can_log, log
from clew.grid.runtime.workspace import CLOSED, HEADING_MASK, SearchState
from clew.grid.tables.graph import Graph
from clew.native.arrays import Floats, Ints
from clew.native.bits import as_int64, float_bits, lowest_bit, prefetch, unsigned
from clew.native.kernel import EXHAUSTED, FOUND, FULL, PAUSED, helper, kernel
from clew.native.radix_heap import RadixHeap, clear, has_room, last_key, pop, push, size, upcoming
from clew.search import tracer

# This puts a whole number in a float's lowest bits, which the open list sorts with least work.
WHOLE_BIAS = 2.0**52
LONG_OPEN_LIST = 4096  # The cells round a longer one no longer fit in the processor's cache.


EVENTS = EventTemplates()
STARTS = EVENTS.add(REACH, "starts from {state}")
REACHES = EVENTS.add(REACH, "reaches {state} at cost {cost}")
IMPROVES = EVENTS.add(REACH, "finds a cheaper way to {state}, at cost {cost}")
EXPANDS = EVENTS.add(ENTER, "looks round from {state}")
ARRIVES = EVENTS.add(*tracer.ARRIVES)


class Config(NamedTuple):
    """What a search looks for, and in which order."""

    targets: Ints  # Sorted cells. With none, the search covers all that it can reach.
    box: tuple[int, int, int, int]  # Round the targets: top, left, bottom and right, all included.
    cheapest: float  # The least that a straight step costs; on a uniform map, what each does.
    bias: float  # Added to keys: WHOLE_BIAS if they are all whole numbers, otherwise 0.
    has_heuristic: bool  # A*: cells leave the open list by cost plus heuristic, not by cost alone.
    fifo: bool  # Breadth-first: they leave in the order in which they came.
    backward: bool  # Paths will be walked towards the sources, so a step costs the cell left.


def find_route(context: Context, choice: Choice, start: int, goals: list[int]) -> Route | None:
    tables, space, limits, _ = context
    # Only a query that names no method, and whose steps nobody watches or counts, may change it.
    is_free = not (choice.always_search or choice.fewest_turns) and limits.max_nodes == UNLIMITED
    if is_free and choice.method == "astar" and tables.costs is not None and len(goals) == 1:
        is_found = delta_stepping.reaches(context, start, goals[0])
        if is_found:
            return Route(marked_path(context, tables.width), space.distances.item(goals[0]))
        if is_found is not None:
            return None
    best_first = BestFirstSearch(context, choice.method, [start], goals, backward=False)
    return best_first.fewest_turns_route() if choice.fewest_turns else best_first.route()


class BestFirstSearch:
    """A best-first search, which can be taken up again after it has met a goal."""

    def __init__(
        self, context: Context, method: str, sources: list[int], targets: list[int], backward: bool
    ) -> None:
        tables, space, limits, _ = self._context = context
        self._recorder = recorder_for(context, method, EVENTS)
        self._graph = tables.graph(limits)
        cost_map = tables.cost_map
        self._costs = tables.costs
        self._sources = np.array(sources, np.int64)
        self._exact = cost_map.whole and not tables.rule.diagonal
        rows = [target // tables.width for target in targets] or [0]
        cols = [target % tables.width for target in targets] or [0]
        self._config = Config(
            np.array(targets, np.int64),
            (min(rows), min(cols), max(rows), max(cols)),
            cheapest=cost_map.cheapest,
            bias=WHOLE_BIAS if self._exact else 0.0,
            has_heuristic=method == "astar",
            fifo=method == "bfs",
            backward=backward,
        )
        stamp = space.stamp_marks()
        self._state = SearchState(space.distances, space.marks, stamp)
        space.progress[SEEDED] = 0

    def next_target(self, ceiling: float = math.inf) -> int | None:
        """The cheapest target not yet met, if one costs no more than `ceiling`."""
        space = self._context.space

        def advance(stop_at: int, buffer: Events) -> int:
            return search(
                *(self._graph, self._costs, self._state, space.open_list, space.progress),
                *(self._sources, self._config, ceiling, stop_at, buffer),
            )

        return space.progress.item(CELL) if drive(self._context, advance, self._recorder) else None

    def route(self) -> Route | None:
        if (goal := self.next_target()) is None:
            return None
        path = marked_path(self._context, self._graph.width)
        return Route(path, self._state.distances.item(goal))

    def fewest_turns_route(self) -> Route | None:
        if (goal := self.next_target()) is None:
            return None
        _, space, limits, _ = self._context
        cost = self._state.distances.item(goal)
        tie = 0.0
        if not (self._exact and cost < WHOLE_BIAS):
            steps = len(marked_path(self._context, self._graph.width))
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
                *(self._graph, self._costs, self._config.cheapest, tie, self._state),
                *(space.nodes, stamp, waiting, space.progress, self._sources.item(0)),
            )
        assert outcome == FOUND, "the path that was found is itself a chain of tight steps"
        return Route(jumped_path(self._context)[::-1], cost)


@kernel
def search(
    graph: Graph,
    costs: Floats | None,
    state: SearchState,
    open_list: RadixHeap,
    progress: Ints,
    sources: Ints,
    config: Config,
    ceiling: float,
    stop_at: int,
    buffer: Events,
) -> int:
    """Search until a target is met, or no path within the `ceiling` is left. Call again for more.

    A closed cell has its least distance (breadth-first: its fewest steps), and its mark holds the
    heading by which that path enters it.
    """
    distances, marks, stamp = state
    top, left, bottom, right = config.box
    width = unsigned(graph.width)
    if progress[SEEDED] == 0:
        clear(open_list)
    for source in sources[progress[SEEDED] :]:
        if not (has_room(open_list, 1) and can_log(buffer, progress)):
            return FULL
        distances[source], marks[source] = 0.0, stamp | NOWHERE
        push(open_list, 0, source)
        log(buffer, progress, STARTS, source, source, NOWHERE, 0)
        progress[SEEDED] += 1

    while size(open_list):
        if progress[EXPANDED] >= stop_at:
            return PAUSED
        if not (has_room(open_list, 8) and can_log(buffer, progress)):
            return FULL
        cell = unsigned(pop(open_list))
        if size(open_list) > LONG_OPEN_LIST:
            _fetch_around(graph, costs, state, upcoming(open_list))
        if marks[cell] & CLOSED:
            continue
        if last_key(open_list) > _key(config, ceiling):
            break
        marks[cell] |= CLOSED
        progress[EXPANDED] += 1
        so_far = distances[cell]
        arrival = as_int64(marks[cell]) & HEADING_MASK
        parent = cell - offset_of(arrival, width)
        log(buffer, progress, EXPANDS, cell, parent, arrival, so_far)
        row, col = divmod(cell, width)
        in_box = (top <= row) & (row <= bottom) & (left <= col) & (col <= right)
        if in_box and is_among(cell, config.targets):
            log(buffer, progress, ARRIVES, cell, parent, arrival, so_far)
            progress[CELL] = cell
            return FOUND

        headings = _improved(graph, costs, state, config, cell, 0)
        if graph.diagonal:
            headings |= _improved(graph, costs, state, config, cell, 1)
        while headings:
            heading = lowest_bit(headings)
            headings &= headings - 1
            neighbor = unsigned(cell + offset_of(heading, width))
            event = IMPROVES if marks[neighbor] >= stamp else REACHES
            distance = so_far + _step(costs, config, cell, neighbor, heading)
            distances[neighbor], marks[neighbor] = distance, stamp | heading
            progress[GENERATED] += 1
            rest = _heuristic(graph, config, row + ROW_STEP[heading], col + COL_STEP[heading])
            key = as_int64(progress[GENERATED]) if config.fifo else _key(config, distance + rest)
            push(open_list, key, neighbor)
            _fetch(costs, state, 2 * neighbor - cell)  # The frontier is on its way there.
            log(buffer, progress, event, neighbor, cell, heading, distance)
    return EXHAUSTED


@helper
def _improved(
    graph: Graph, costs: Floats | None, state: SearchState, config: Config, cell: int, first: int
) -> int:
    """Of every second heading from `first`, those that give a neighbour a better path, a bit each.

    No processor can guess these tests, so they are done as arithmetic, without branches.
    """
    distances, marks, stamp = state
    headings = 0
    for heading in range(first, 8, 2):
        neighbor = unsigned(cell + offset_of(heading, graph.width))
        mark = as_int64(marks[neighbor])
        distance = distances[cell] + _step(costs, config, cell, neighbor, heading)
        cheaper = (mark < stamp | CLOSED) & (distance < distances[neighbor]) & (not config.fifo)
        headings |= as_int64((mark < stamp) | cheaper) << heading
    return headings & as_int64(graph.exits[cell])


@helper
def _fetch_around(graph: Graph, costs: Floats | None, state: SearchState, cell: int) -> None:
    """Have the processor fetch all that expanding a cell will read."""
    prefetch(graph.exits, cell)
    for rows in range(-1, 2):
        _fetch(costs, state, cell + rows * graph.width)


@helper
def _fetch(costs: Floats | None, state: SearchState, cell: int) -> None:
    prefetch(state.distances, cell)
    prefetch(state.marks, cell)
    if costs is not None:
        prefetch(costs, cell)


@helper
def _step(costs: Floats | None, config: Config, cell: int, neighbor: int, heading: int) -> float:
    return step_cost(costs, config.cheapest, cell if config.backward else neighbor, heading)


@helper
def _key(config: Config, cost: float) -> int:
    return float_bits(cost + config.bias)


@helper
def _heuristic(graph: Graph, config: Config, row: int, col: int) -> float:
    if not config.has_heuristic:
        return 0.0
    top, left, bottom, right = config.box
    rows, cols = max(top - row, row - bottom, 0), max(left - col, col - right, 0)
    if graph.diagonal:
        return config.cheapest * (max(rows, cols) + (SQRT2 - 1) * min(rows, cols))
    return config.cheapest * (rows + cols)


@helper
def is_among(cell: int, cells: Ints) -> bool:
    low, high = 0, len(cells)
    while low < high:
        middle = (low + high) >> 1
        if cells[middle] == cell:
            return True
        low, high = (middle + 1, high) if cells[middle] < cell else (low, middle)
    return False
