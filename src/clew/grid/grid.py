"""`Grid`: the public face of this package. It checks arguments and hands the work on."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from clew.errors import InputError, whole_number
from clew.grid import express, planner
from clew.grid.batch import Batch, shared_out
from clew.grid.compass import Rule
from clew.grid.ends import Position, cell_of, cells_of, goal_cells, is_one_position, standing_at
from clew.grid.field import Field
from clew.grid.frame import Frame
from clew.grid.ground import Ground, costs_for
from clew.grid.listing import Listing
from clew.grid.natural.detour import straight_line
from clew.grid.planner import Plan
from clew.grid.searches import Job
from clew.grid.sight import line_of_sight
from clew.grid.smoothing import smooth
from clew.grid.terrain import Terrain
from clew.grid.text import typed
from clew.grid.walker import Walker
from clew.grid.workspace import Workspace
from clew.native.records import Array
from clew.parallel.crew import thread_count
from clew.scene import Scene
from clew.search.limits import Limits, Meter
from clew.search.result import Result
from clew.search.trace import Trace, trace_for

WALL = math.inf  # The cost of a cell that cannot be entered.
MAX_THREADS = 256


class Grid:
    """A map of square cells, from `walls` (true for a wall), `costs` (inf for a wall) or both.

    A step costs the cell entered, times sqrt(2) on a diagonal. A diagonal step needs both cells
    beside it free, or one of them with `cut_corners`. The arrays are copied; to change the map,
    assign to the grid. Any number of threads may search a grid at once, while none edits it.

    >>> grid = Grid(walls=[[0, 1, 0], [0, 0, 0]])
    >>> grid.shortest_path((0, 0), (0, 2)).moves
    ['S', 'E', 'E', 'N']
    >>> grid[0, 1] = 1
    >>> grid.shortest_path((0, 0), (0, 2)).cost
    2.0
    """

    def __init__(
        self,
        walls: ArrayLike | None = None,
        costs: ArrayLike | None = None,
        *,
        diagonal: bool = False,
        cut_corners: bool = False,
    ) -> None:
        self._lay_out(Ground(walls, costs), Rule(bool(diagonal), bool(cut_corners)))

    def _lay_out(self, ground: Ground, rule: Rule) -> None:
        self._ground, self._rule = ground, rule
        self._terrains: dict[int, Terrain] = {}
        self._spaces: list[Workspace] = []  # Those that no search is using.
        self.start: Position | None = None
        self.goals: list[Position] = []
        self.frame = Frame()
        self.legend = ""  # What a reader took the file's symbols to mean.

    @property
    def shape(self) -> tuple[int, int]:
        return self._ground.shape

    @property
    def diagonal(self) -> bool:
        return self._rule.diagonal

    @property
    def cut_corners(self) -> bool:
        return self._rule.cut_corners

    @property
    def walls(self) -> Array:
        """A read-only copy of the map, true for a wall."""
        return frozen(~self._ground.free[1:-1, 1:-1])

    @property
    def costs(self) -> Array:
        """A read-only copy of the map's costs, inf for a wall."""
        return frozen(self[:, :])

    def shortest_path(
        self,
        start: Any = None,
        goal: Any = None,
        *,
        method: str | None = None,
        size: int = 1,
        nearest: bool = False,
        fewest_turns: bool = False,
        timeout: float | None = None,
        max_nodes: int | None = None,
        trace: bool | Trace = False,
    ) -> Result:
        """The cheapest path from `start` to `goal`, or to the cheapest of a list of goals.

        Omitted ends are the grid's own `start` and `goals`. `method` is `"jps"`, `"astar"`,
        `"dijkstra"` or `"bfs"`; by default the grid picks the fastest. A unit of `size` n covers
        n by n cells, and its position is that of its top-left cell, which is the one paid for.
        With `nearest`, a goal out of reach gives a `partial` path to the cell nearest to it in a
        straight line. With `fewest_turns`, no other cheapest path has fewer turns.
        """
        terrain = self._terrain(size)
        unlimited = timeout is None and max_nodes is None
        plain = unlimited and method is None and not (nearest or fewest_turns or trace)
        if plain and (result := self._express(terrain, start, goal)) is not None:
            return result
        limits, filled = Limits(timeout, max_nodes), trace_for(trace)
        plan = planner.choose(terrain, method, nearest, fewest_turns, traced=filled is not None)
        return self._search(terrain, plan, limits, filled, start, goal)

    def find_path(
        self,
        start: Any = None,
        goal: Any = None,
        *,
        method: str | None = None,
        order: str | None = None,
        polish: str | None = None,
        size: int = 1,
        nearest: bool = False,
        timeout: float | None = None,
        max_nodes: int | None = None,
        trace: bool | Trace = False,
    ) -> Result:
        """Some path. This is `shortest_path` without the promise, so any method may be named.

        `"backtrack"` is the maze robot, which tries the directions in an `order` such as `"NESW"`.
        `"detour"` goes straight at the goal and round what is in the way. Its `polish` is
        `"none"`, `"shortcut"` (the default) or `"repeat"`, and its cost is the length of its legs.
        """
        limits = Limits(timeout, max_nodes)
        terrain, filled = self._terrain(size), trace_for(trace)
        plan = planner.choose(
            terrain,
            method,
            nearest,
            traced=filled is not None,
            shortest=False,
            order=order,
            polish=polish,
        )
        return self._search(terrain, plan, limits, filled, start, goal)

    def any_angle_path(
        self,
        start: Any = None,
        goal: Any = None,
        *,
        anchor: str = "center",
        size: int = 1,
        nearest: bool = False,
        timeout: float | None = None,
        max_nodes: int | None = None,
        trace: bool | Trace = False,
    ) -> Result:
        """The shortest line among the walls, which may graze one but never squeezes between two.

        It joins the centres of cells, or with `anchor="corner"` their top-left corners. Its
        `waypoints` count from the same place, and its `path` is the cells to walk along it.
        """
        limits = Limits(timeout, max_nodes)
        terrain, filled = self._terrain(size), trace_for(trace)
        plan = planner.choose(terrain, "any-angle", nearest, traced=bool(filled), anchor=anchor)
        return self._search(terrain, plan, limits, filled, start, goal)

    def line(self, start: Any, goal: Any) -> Array:
        """The cells of a straight line by the grid's steps, walls or not: the detour's guess."""
        terrain = self._terrain(1)
        ends = cell_of(terrain, "start", start, False), cell_of(terrain, "goal", goal, False)
        with self._job(terrain, Limits()) as job:
            return straight_line(job, *ends)

    def line_of_sight(self, start: Any, goal: Any, *, size: int = 1) -> bool:
        """Whether a unit could go straight from the centre of one cell to that of another."""
        planner.require_blocks(self._ground, "a line of sight")
        terrain = self._terrain(size)
        ends = standing_at(terrain, "start", start) + standing_at(terrain, "goal", goal)
        return bool(line_of_sight(terrain.sight(Limits()), *ends))

    def smooth(
        self,
        result: Any,
        *,
        size: int = 1,
        timeout: float | None = None,
        max_nodes: int | None = None,
    ) -> Result:
        """A result's path, or a list of positions, with shortcuts taken and pulled tight."""
        with self._job(self._terrain(size), Limits(timeout, max_nodes)) as job:
            return smooth(job, result)

    def walker(self, start: Any = None, *, size: int = 1, nearest: bool = False) -> Walker:
        """A unit that plans a detour anew at each `step(target)`, as map and target change."""
        planner.require_uniform(self._ground, "a walker")
        start = self._own("start", self.start) if start is None else start
        return Walker(self, standing_at(self._terrain(size), "start", start), size, nearest)

    def all_paths(
        self,
        start: Any = None,
        goal: Any = None,
        *,
        method: str | None = None,
        cheapest_first: bool = False,
        order: str | None = None,
        size: int = 1,
        timeout: float | None = None,
        max_nodes: int | None = None,
        max_states: int | None = None,
        trace: bool | Trace = False,
    ) -> Iterator[Result]:
        """Every path that visits no cell twice, lazily: as the robot meets them, by fewest steps
        (`method="bfs"`) or cheapest first. A limit raises `clew.Stopped`.
        """
        listing = self._listing(start, goal, size, Meter(timeout, max_nodes, max_states), trace)
        return listing.all(method, cheapest_first, order)

    def all_shortest_paths(
        self,
        start: Any = None,
        goal: Any = None,
        *,
        size: int = 1,
        timeout: float | None = None,
        max_nodes: int | None = None,
        max_states: int | None = None,
        trace: bool | Trace = False,
    ) -> Iterator[Result]:
        """Every cheapest path, lazily. A limit raises `clew.Stopped`."""
        meter = Meter(timeout, max_nodes, max_states)
        return self._listing(start, goal, size, meter, trace).all_shortest()

    def count_paths(
        self,
        start: Any = None,
        goal: Any = None,
        *,
        size: int = 1,
        timeout: float | None = None,
        max_nodes: int | None = None,
        trace: bool | Trace = False,
    ) -> int:
        """The number of paths that visit no cell twice. A limit raises `clew.Stopped`."""
        return self._listing(start, goal, size, Meter(timeout, max_nodes), trace).count()

    def shortest_path_many(
        self,
        starts: Any,
        goals: Any,
        *,
        threads: int = 1,
        executor: Any = None,
        method: str | None = None,
        size: int = 1,
        nearest: bool = False,
        fewest_turns: bool = False,
        timeout: float | None = None,
        max_nodes: int | None = None,
    ) -> Sequence[Result]:
        """`shortest_path` from each start to the goal at the same index, or to the only goal.

        `timeout` is for the whole batch, and `max_nodes` for each query.
        """
        limits = Limits(timeout, max_nodes)
        terrain = self._terrain(size)
        plan = planner.choose(terrain, method, nearest, fewest_turns)
        threads = min(thread_count(threads, executor), MAX_THREADS)
        sources = cells_of(terrain, "start", starts)
        targets = cells_of(terrain, "goal", goals, must_fit=not nearest)
        if len(targets) == 1:
            targets = targets.repeat(len(sources))
        elif len(sources) == 1:
            sources = sources.repeat(len(targets))
        if len(sources) != len(targets):
            raise InputError(
                f"there are {len(sources)} starts but {len(targets)} goals; "
                "give a goal for each start, or one for all"
            )
        if executor is not None:
            return shared_out(
                executor, partial(self._batch, size, plan, limits), sources, targets, limits
            )
        return self._batch(size, plan, limits, sources, targets, threads)

    def field(
        self,
        goals: Any = None,
        *,
        size: int = 1,
        timeout: float | None = None,
        max_nodes: int | None = None,
        trace: bool | Trace = False,
    ) -> Field:
        """The way from every cell to the cheapest of `goals`. A limit raises `clew.Stopped`."""
        limits = Limits(timeout, max_nodes)
        terrain = self._terrain(size)
        cells = goal_cells(terrain, self._own("goal", self.goals) if goals is None else goals)
        return Field(Job(terrain, Workspace(terrain.exits.size), limits, trace_for(trace)), cells)

    def scene(self, result: Result | None = None) -> Scene:
        """A picture of the map, with the path of a result or else the grid's own ends."""
        scene = self._ground.scene()
        start, goals = self._ends_shown(result)
        if result is not None and result.path is not None:
            scene.line(planner.line_of(result))
        for row, col in goals:
            scene.disc(row, col, "goal", "G")
        return scene if start is None else scene.disc(start[0], start[1], "start", "S")

    def __getitem__(self, key: Any) -> Any:
        """The cost of a cell, or an array of the costs in a slice."""
        slices, shape = self._ground.locate(key)
        return self._ground.read(slices).reshape(shape)[()]

    def __setitem__(self, key: Any, cost: ArrayLike) -> None:
        """Give a cell or a slice a new cost, or `clew.WALL`. The next query sees the change."""
        slices, shape = self._ground.locate(key)
        costs = costs_for(cost, shape)
        if np.count_nonzero(self._ground.read(slices).ravel() != costs.ravel()):
            # Set aside, so that an edit cut short by Ctrl-C leaves no stale table in use.
            terrains, self._terrains = self._terrains, {}
            window = self._ground.write(slices, costs)
            self._terrains = {size: each for size, each in terrains.items() if each.mend(window)}

    __iter__ = None  # Or Python would iterate by indexing, until that is bad input.

    def __copy__(self) -> Self:
        return deepcopy(self)  # A shared map with tables of its own would go stale.

    def _batch(
        self, size: int, plan: Plan, limits: Limits, starts: Array, goals: Array, threads: int = 1
    ) -> Sequence[Result]:
        spaces = [self._take_space() for _ in range(min(threads, len(starts)) or 1)]
        results = Batch(self._terrain(size), plan, limits, starts, goals).run(spaces)
        self._spaces += spaces
        return results

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_terrains": {}, "_spaces": []}

    def __repr__(self) -> str:
        return "<Grid {}x{}, {}-way>".format(*self.shape, 8 if self.diagonal else 4)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """Jupyter's hook."""
        return self.scene()._repr_mimebundle_()

    def _answer(self) -> Result | None:
        """The route to print at the back of a book, if the map has ends of its own."""
        return None if self.start is None or not len(self.goals) else self.shortest_path()

    def _caption(self) -> str:
        """A few words to print beside it."""
        return "{} x {}".format(*self.shape)

    def _text(self, result: Result | None = None) -> str:
        """As a typed maze, with the path of a result drawn in."""
        path = None if result is None else result.path
        return typed(self._ground, path, *self._ends_shown(result))

    def _ends_shown(self, result: Result | None) -> tuple[Position | None, list[Position]]:
        """Those of a result's path, or else the grid's own."""
        if result is not None and result.path is not None:
            first, last = map(tuple, result.path[[0, -1]].tolist())
            return first, [last] if result else self.goals
        return self.start, self.goals

    def _terrain(self, size: int) -> Terrain:
        if type(size) is not int or size not in self._terrains:
            size = whole_number("size", size, 1)
            return self._terrains.setdefault(size, Terrain(self._ground, self._rule, size))
        return self._terrains[size]

    def _take_space(self) -> Workspace:
        try:
            return self._spaces.pop()
        except IndexError:
            return Workspace(self._ground.free.size)

    @contextmanager
    def _job(self, terrain: Terrain, limits: Limits) -> Iterator[Job]:
        space = self._take_space()
        space.progress.fill(0)
        yield Job(terrain, space, limits, None)
        self._spaces.append(space)

    def _express(self, terrain: Terrain, start: Any, goal: Any) -> Result | None:
        if not terrain.has_jumps or self._ground.costs is not None or start is None or goal is None:
            return None
        if not is_one_position(goal):
            return None
        source, target = cell_of(terrain, "start", start), cell_of(terrain, "goal", goal)
        space = self._take_space()
        result = express.answer(terrain, space, source, target)
        self._spaces.append(space)
        return result

    def _search(
        self,
        terrain: Terrain,
        plan: planner.Plan,
        limits: Limits,
        trace: Trace | None,
        start: Any,
        goal: Any,
    ) -> Result:
        source, targets = self._cells(terrain, start, goal, must_fit=not plan.nearest)
        space = self._take_space()
        result = planner.answer(Job(terrain, space, limits, trace), plan, source, targets)
        self._spaces.append(space)
        return result

    def _listing(self, start: Any, goal: Any, size: int, meter: Meter, trace: Any) -> Listing:
        terrain = self._terrain(size)
        job = Job(terrain, Workspace(terrain.exits.size), meter, trace_for(trace))
        return Listing(job, meter, *self._cells(terrain, start, goal))

    def _cells(
        self, terrain: Terrain, start: Any, goal: Any, must_fit: bool = True
    ) -> tuple[int, list[int]]:
        start = self._own("start", self.start) if start is None else start
        source = cell_of(terrain, "start", start)
        goal = self._own("goal", self.goals) if goal is None else goal
        return source, goal_cells(terrain, goal, must_fit)

    @staticmethod
    def _own(role: str, end: Any) -> Any:
        if end is None or not len(end):
            raise InputError(f"the map has no {role} of its own; give one as (row, col)")
        return end


def frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array
