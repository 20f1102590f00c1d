"""The state behind a `Grid`, with the caches that spare a query from touching the whole map."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import TypeVar

import numpy as np

from clew.core.errors import InputError, whole_number
from clew.core.limits import Limits
from clew.core.result import Result
from clew.core.trace.trace import Trace
from clew.grid.model.cost_map import CostMap, Edit
from clew.grid.model.directions import MoveRule
from clew.grid.model.positions import Endpoints, Position, is_one_position
from clew.grid.model.water import CostMapWithWater
from clew.grid.query import fast_path, line_fast_path
from clew.grid.query.batch import BatchRunner, Pairs
from clew.grid.query.endpoints import cell_of
from clew.grid.query.result import endpoints_of
from clew.grid.query.validate_route import check_result
from clew.grid.runtime.context import Choice, Context
from clew.grid.runtime.lock import ReadWriteLock
from clew.grid.runtime.workspace import Workspace
from clew.grid.tables.move_tables import MoveTables
from clew.native.arrays import Bools

T = TypeVar("T")


class GridModel:
    """A map, its own endpoints, move tables for each size of unit, and idle workspaces.

    A search that ends in an exception keeps its workspace, which may be in any state.
    """

    def __init__(self, cost_map: CostMap, rule: MoveRule) -> None:
        self.cost_map, self.rule = cost_map, rule
        self.start: Position | None = None
        self.goals: list[Position] = []
        self.lock = ReadWriteLock()  # The public methods of a grid take it.
        self.reading = self.lock.reading
        self._by_size: dict[int, MoveTables] = {}
        self._spaces: list[Workspace] = []

    def __reduce__(self) -> tuple[object, ...]:
        with self.reading():
            return GridModel, (deepcopy(self.cost_map), self.rule)

    def add_water(self, water: Bools) -> None:
        """Make some cells of a map that is being read into water."""
        old = self.cost_map
        costs = None if old.costs is None and old.cheapest == 1 else old.read(np.s_[:, :])
        self.cost_map, self._by_size = CostMapWithWater(old.walls(), costs, water), {}

    def endpoints_shown(self, result: Result | None) -> Endpoints:
        """Those of a result, which must be one for this map, or else the grid's own."""
        if result is not None:
            check_result(self.cost_map, self.tables, result)
            if endpoints := endpoints_of(result):
                return endpoints[0], endpoints[1:]
        return self.start, self.goals

    def tables(self, size: int) -> MoveTables:
        if type(size) is not int or size not in self._by_size:
            size = whole_number("size", size, 1)
            return self._by_size.setdefault(size, MoveTables(self.cost_map, self.rule, size))
        return self._by_size[size]

    def edit(self, edit: Edit) -> None:
        if self.cost_map.holds(edit):
            return
        # Set aside, so that an edit cut short by Ctrl-C leaves no stale table in use.
        by_size, self._by_size = self._by_size, {}
        self.cost_map.write(edit)
        window = self.cost_map.window(edit.slices)
        self._by_size = {size: each for size, each in by_size.items() if each.repair(window)}

    def fast_path(self, tables: MoveTables, start: object, goal: object) -> Result | None:
        """The usual query. Anything else, bad endpoints included, is left to `dispatch`."""
        if not (tables.has_jumps and self.cost_map.costs is None and is_one_position(goal)):
            return None
        try:
            source, target = cell_of(tables, "start", start), cell_of(tables, "goal", goal)
        except InputError:
            return None
        space = self._take_space()
        result = fast_path.answer(tables, space, source, target)
        self._spaces.append(space)
        return result

    def line_fast_path(
        self, answer: line_fast_path.Answer, size: int, start: object, goal: object
    ) -> Result | None:
        """The same for a route of straight legs."""
        cells = self.cost_map
        is_uniform = cells.costs is None and cells.passages is None and cells.water is None
        if not (is_uniform and is_one_position(goal)):
            return None
        tables = self.tables(size)
        try:
            source, target = cell_of(tables, "start", start), cell_of(tables, "goal", goal)
        except InputError:
            return None
        if tables.components.apart(source, target):
            return None
        space = self._take_space()
        result = answer(tables, space, source, target)
        self._spaces.append(space)
        return result

    def batch(
        self, size: int, choice: Choice, limits: Limits, pairs: Pairs, threads: int = 1
    ) -> Sequence[Result]:
        spaces = [self._take_space() for _ in range(min(threads, len(pairs[0])) or 1)]
        results = BatchRunner(self.tables(size), choice, limits, pairs).run(spaces)
        self._spaces += spaces
        return results

    def part_of_batch(
        self, edits: int, size: int, choice: Choice, limits: Limits, pairs: Pairs
    ) -> Sequence[Result]:
        """On an executor's worker, which may begin at any time, even after the batch has ended."""
        with self.reading():
            if self.cost_map.edits != edits:
                raise InputError("the grid was edited while an executor searched it; ask again")
            return self.batch(size, choice, limits, pairs)

    def run(
        self, work: Callable[[Context], T], tables: MoveTables, limits: Limits, trace: Trace | None
    ) -> T:
        """Call a function with an idle workspace."""
        space = self._take_space()
        space.progress.fill(0)
        outcome = work(Context(tables, space, limits, trace))
        self._spaces.append(space)
        return outcome

    def free_workspaces(self) -> None:
        self._spaces.clear()

    def _take_space(self) -> Workspace:
        try:
            return self._spaces.pop()
        except IndexError:
            return Workspace(self.cost_map.free.size)
