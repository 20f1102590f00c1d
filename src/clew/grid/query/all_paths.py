"""Listing and counting paths on a grid.

Depth-first search lists them, and counts those with diagonals or a trace. For other orders, the
grid is a problem for the general engine.
"""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from clew.core.errors import AttachStats, InputError
from clew.core.limits import Limits, Meter
from clew.core.methods import method_named
from clew.core.result import Result
from clew.core.status import Status
from clew.core.trace.trace import Trace
from clew.graph.adjacency import edges_of
from clew.grid import counting
from clew.grid.model.cost_map import CostMap
from clew.grid.model.directions import COL_STEP, NAMES, ROW_STEP, SQRT2
from clew.grid.model.positions import Position, position_of
from clew.grid.planners import dfs
from clew.grid.planners.dfs import DepthFirstSearch
from clew.grid.query import dispatch
from clew.grid.query.grid_model import GridModel
from clew.grid.query.result import result_of, result_on
from clew.grid.runtime.context import Context, Route
from clew.grid.runtime.lock import ReadWriteLock
from clew.grid.tables.move_tables import MoveTables
from clew.search.engine import Engine

STEPS = {
    name: (ROW_STEP.item(heading), COL_STEP.item(heading)) for heading, name in enumerate(NAMES)
}


class CellProblem:
    """Walking a grid, as a problem with positions for states and headings for moves."""

    def __init__(self, tables: MoveTables, start: int, goals: list[int]) -> None:
        self._exits = tables.graph(Limits()).exits.reshape(-1, tables.width)[1:, 1:]
        self._costs, self._cheapest = tables.costs, tables.cost_map.cheapest
        self._width = tables.width
        self.start, *targets = (position_of(cell, tables.width) for cell in (start, *goals))
        self.is_goal = set(targets).__contains__

    def moves(self, position: Position) -> list[str]:
        exits = self._exits.item(position)
        return [name for heading, name in enumerate(NAMES) if exits >> heading & 1]

    def apply(self, position: Position, move: str) -> Position:
        return position[0] + STEPS[move][0], position[1] + STEPS[move][1]

    def cost(self, position: Position, move: str) -> float:
        row, col = self.apply(position, move)
        cell = (row + 1) * self._width + col + 1
        cost: float = self._cheapest if self._costs is None else self._costs.item(cell)
        return cost * SQRT2 if len(move) == 2 else cost


class PathEnumerator:
    """It needs a workspace of its own, as the user may search the grid between two results."""

    def __init__(
        self, context: Context, meter: Meter, lock: ReadWriteLock, start: int, goals: list[int]
    ) -> None:
        self._context, self._meter, self._lock = context, meter, lock
        self._tables, self._endpoints = context.tables, (start, goals)

    def all(
        self, method: str | None, cheapest_first: bool, order: str | None = None
    ) -> Iterator[Result]:
        if not cheapest_first and method_named(method or "dfs", ("dfs", "bfs")) == "dfs":
            if not self._meter.has_default_cap:
                raise InputError(
                    "the robot stores no states, so max_states is only for the other orders of "
                    "paths: method bfs, and cheapest first"
                )
            search = DepthFirstSearch(self._context, *self._endpoints, order, dfs.EACH)
            return while_unedited(self._lock, self._tables.cost_map, self._depth_first(search))
        if order is not None:
            raise InputError("order is the robot's; it does not apply to these orders of paths")
        return while_unedited(
            self._lock,
            self._tables.cost_map,
            map(self._as_route, self._engine().all(method, cheapest_first)),
        )

    def all_shortest(self) -> Iterator[Result]:
        return while_unedited(
            self._lock, self._tables.cost_map, map(self._as_route, self._engine().all_shortest())
        )

    def count(self) -> int:
        tables, _, _, trace = self._context
        if trace is None and not tables.rule.diagonal:
            return counting.count_paths(tables, *self._endpoints, self._meter)
        counter = DepthFirstSearch(self._context, *self._endpoints, None, dfs.COUNT)
        next(self._depth_first(counter), None)
        return counter.solutions

    def _engine(self) -> Engine:
        return Engine(CellProblem(self._tables, *self._endpoints), self._meter, self._context.trace)

    def _depth_first(self, search: DepthFirstSearch) -> Iterator[Result]:
        context = self._context
        with AttachStats(lambda: (search.solutions, dispatch.stats_of(context))):
            for route in search.routes():
                stats = dispatch.stats_of(context)
                yield result_of(Status.FOUND, stats, route, context.tables.size, context.trace)

    def _as_route(self, result: Result) -> Result:
        route = Route(np.array(result.path, np.int32), float(result.cost or 0))
        return result_of(result.status, result.stats, route, self._tables.size, result.trace)


class GraphProblem:
    """Walking a map of any shape, as a problem whose states and moves are both positions."""

    def __init__(self, model: GridModel, size: int, start: int, goals: list[int]) -> None:
        self._lattice, self._graph = model.lattice, model.graph(size, Limits())
        self.start, *targets = map(self._lattice.position, (start, *goals))
        self.is_goal = set(targets).__contains__
        self._edges = lru_cache(2**16)(self._find_edges)

    def moves(self, position: Position) -> list[Position]:
        return [*self._edges(position)]

    def apply(self, position: Position, move: Position) -> Position:
        return move

    def cost(self, position: Position, move: Position) -> float:
        return self._edges(position)[move]

    def _find_edges(self, position: Position) -> dict[Position, float]:
        """Round a narrow map, two steps may lead to one cell."""
        _, targets, costs = edges_of(
            self._graph, Limits(), np.array([self._lattice.node(position)])
        )
        edges: dict[Position, float] = {}
        for end, cost in zip(
            map(self._lattice.position, targets.tolist()), costs.tolist(), strict=True
        ):
            edges[end] = min(cost, edges.get(end, math.inf))
        return edges


class GraphPathEnumerator:
    """The same as a `PathEnumerator`, for a map of another shape or with links."""

    def __init__(
        self,
        model: GridModel,
        size: int,
        meter: Meter,
        trace: Trace | None,
        start: int,
        goals: list[int],
    ) -> None:
        self._model, self._size = model, size
        self._engine = Engine(GraphProblem(model, size, start, goals), meter, trace)

    def all(
        self, method: str | None, cheapest_first: bool, order: str | None = None
    ) -> Iterator[Result]:
        if order is not None:
            raise InputError(f"order does not work with {self._model.cost_map.features}")
        return self._routes(self._engine.all(method, cheapest_first))

    def all_shortest(self) -> Iterator[Result]:
        return self._routes(self._engine.all_shortest())

    def count(self) -> int:
        return self._engine.count()

    def _routes(self, results: Iterator[Result]) -> Iterator[Result]:
        return while_unedited(self._model.lock, self._model.cost_map, map(self._as_route, results))

    def _as_route(self, result: Result) -> Result:
        route = np.array(result.path, np.int32), float(result.cost or 0)
        lattice = self._model.lattice
        return result_on(lattice, result.status, result.stats, route, self._size, result.trace)


def while_unedited(
    lock: ReadWriteLock, cost_map: CostMap, results: Iterator[Result]
) -> Iterator[Result]:
    def guarded(edits: int) -> Iterator[Result]:
        while True:
            with lock.reading():
                if cost_map.edits != edits:
                    break
                if (result := next(results, None)) is None:
                    return
            yield result
        raise InputError("the grid was edited while its paths were being listed; ask again")

    return guarded(cost_map.edits)
