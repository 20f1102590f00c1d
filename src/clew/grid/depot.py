"""What a grid keeps between queries, so that none has to build tables or touch the whole map."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

from clew.errors import InputError, whole_number
from clew.grid import express, planner
from clew.grid.batch import Batch
from clew.grid.compass import Rule
from clew.grid.ends import cell_of, is_one_position
from clew.grid.ground import Edit, Ground
from clew.grid.lock import ReadWriteLock
from clew.grid.planner import Plan
from clew.grid.searches import Job
from clew.grid.terrain import Terrain
from clew.grid.workspace import Workspace
from clew.native.records import Array
from clew.search.limits import Limits
from clew.search.result import Result
from clew.search.trace import Trace


class Depot:
    """A terrain for each size of unit, and the workspaces that no search is using.

    A search that ends in an exception keeps its workspace, which may be in any state.
    """

    def __init__(self, ground: Ground, rule: Rule) -> None:
        self._ground, self._rule = ground, rule
        self.lock = ReadWriteLock()  # The public methods of a grid take it.
        self._terrains: dict[int, Terrain] = {}
        self._spaces: list[Workspace] = []

    def __reduce__(self) -> tuple[Any, ...]:
        with self.lock.reading():
            return Depot, (deepcopy(self._ground), self._rule)

    def terrain(self, size: int) -> Terrain:
        if type(size) is not int or size not in self._terrains:
            size = whole_number("size", size, 1)
            return self._terrains.setdefault(size, Terrain(self._ground, self._rule, size))
        return self._terrains[size]

    def edit(self, edit: Edit) -> None:
        if self._ground.holds(edit):
            return
        # Set aside, so that an edit cut short by Ctrl-C leaves no stale table in use.
        terrains, self._terrains = self._terrains, {}
        self._ground.write(edit)
        window = self._ground.window(edit.slices)
        self._terrains = {size: each for size, each in terrains.items() if each.mend(window)}

    def express(self, terrain: Terrain, start: Any, goal: Any) -> Result | None:
        """The usual query. Anything else, bad ends included, is left to `answer`."""
        if not (terrain.has_jumps and self._ground.costs is None and is_one_position(goal)):
            return None
        try:
            source, target = cell_of(terrain, "start", start), cell_of(terrain, "goal", goal)
        except InputError:
            return None
        space = self._take_space()
        result = express.answer(terrain, space, source, target)
        self._spaces.append(space)
        return result

    def answer(
        self,
        terrain: Terrain,
        plan: Plan,
        limits: Limits,
        trace: Trace | None,
        ends: tuple[int, list[int]],
    ) -> Result:
        space = self._take_space()
        result = planner.answer(Job(terrain, space, limits, trace), plan, *ends)
        self._spaces.append(space)
        return result

    def batch(
        self, size: int, plan: Plan, limits: Limits, starts: Array, goals: Array, threads: int = 1
    ) -> Sequence[Result]:
        spaces = [self._take_space() for _ in range(min(threads, len(starts)) or 1)]
        results = Batch(self.terrain(size), plan, limits, starts, goals).run(spaces)
        self._spaces += spaces
        return results

    def part_of_batch(
        self, edits: int, size: int, plan: Plan, limits: Limits, starts: Array, goals: Array
    ) -> Sequence[Result]:
        """On an executor's worker, which may begin at any time, even after the batch has ended."""
        with self.lock.reading():
            if self._ground.edits != edits:
                raise InputError("the grid was edited while an executor searched it; ask again")
            return self.batch(size, plan, limits, starts, goals)

    @contextmanager
    def job(self, terrain: Terrain, limits: Limits) -> Iterator[Job]:
        space = self._take_space()
        space.progress.fill(0)
        yield Job(terrain, space, limits, None)
        self._spaces.append(space)

    def free_workspaces(self) -> None:
        self._spaces.clear()

    def _take_space(self) -> Workspace:
        try:
            return self._spaces.pop()
        except IndexError:
            return Workspace(self._ground.free.size)
