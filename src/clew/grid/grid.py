"""`Grid`: the public face of this package. It checks arguments and hands the work on."""

import math
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import cached_property, partial
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike

from clew.errors import InputError
from clew.grid import indexing, planner
from clew.grid.batch import paired, shared_out
from clew.grid.belonging import check_result
from clew.grid.compass import Rule
from clew.grid.depot import Depot
from clew.grid.ends import (
    OnWall,
    Position,
    cell_of,
    cells_of,
    goal_cells,
    position_of,
    position_on,
    positions_on,
    standing_at,
)
from clew.grid.field import Field
from clew.grid.frame import Frame
from clew.grid.ground import Ground
from clew.grid.listing import Listing
from clew.grid.natural.detour import straight_line
from clew.grid.planner import Plan
from clew.grid.results import ends_of, line_of, size_of
from clew.grid.searches import Job
from clew.grid.sight import line_of_sight
from clew.grid.smoothing import smooth
from clew.grid.terrain import Terrain
from clew.grid.text import typed
from clew.grid.walker import Walker
from clew.grid.water import GroundWithWater
from clew.grid.workspace import Workspace
from clew.native.records import Array
from clew.parallel.crew import thread_count
from clew.scene import Scene
from clew.search.limits import Limits, Meter
from clew.search.result import Result
from clew.search.trace import Trace, trace_for

WALL = math.inf  # The cost of a cell that cannot be entered.


class Grid:
    """A map of square cells, from `walls` (true for a wall), `costs` (inf for a wall) or both.

    A step costs the cell entered, times sqrt(2) on a diagonal. A diagonal step needs both cells
    beside it free, or one of them with `cut_corners`. The arrays are copied; to change the map,
    assign to the grid. Any number of threads may search a grid at once; an edit waits for them.

    >>> grid = Grid(walls=[[0, 1, 0], [0, 0, 0]])
    >>> grid.shortest_path((0, 0), (0, 2)).moves
    ['S', 'E', 'E', 'N']
    >>> grid[0, 1] = 1
    >>> grid.shortest_path((0, 0), (0, 2)).cost
    2.0
    """

    _ground: Ground
    _rule: Rule

    def __init__(
        self,
        walls: ArrayLike | None = None,
        costs: ArrayLike | None = None,
        *,
        diagonal: bool = False,
        cut_corners: bool = False,
    ) -> None:
        if cut_corners and not diagonal:
            raise InputError("cut_corners is about diagonal steps; add --diagonal (diagonal=True)")
        self._lay_out(Ground(walls, costs), Rule(bool(diagonal), bool(cut_corners)))

    def _add_water(self, water: Array) -> None:
        """Make some cells of a map that is being read into water, as `water.py` describes it."""
        costs = None if self._ground.costs is None and self._ground.cheapest == 1 else self.costs
        self._use(GroundWithWater(self.walls, costs, water), self._rule)

    def _use(self, ground: Ground, rule: Rule) -> None:
        self._ground, self._rule, self._depot = ground, rule, Depot(ground, rule)
        self._reading = self._depot.lock.reading

    def _lay_out(self, ground: Ground, rule: Rule) -> None:
        self._use(ground, rule)
        self._start: Position | None = None
        self._goals: list[Position] = []
        self.legend = ""  # What a reader took the file's symbols to mean.

    @property
    def start(self) -> Position | None:
        """Where a search begins unless it is told otherwise. It may be set."""
        return self._start

    @start.setter
    def start(self, start: Any) -> None:
        self._start = None if start is None else position_on(self.shape, "start", start)

    @property
    def goals(self) -> list[Position]:
        """Where a search ends unless it is told otherwise. It may be set, to one or to many."""
        return self._goals

    @goals.setter
    def goals(self, goals: Any) -> None:
        self._goals = [] if goals is None else positions_on(self.shape, "goal", goals)

    def _no_goal(self, *_: object) -> NoReturn:
        raise AttributeError("a grid has goals, not goal; they may be set to one position")

    goal = property(_no_goal, _no_goal)  # Or setting it would do nothing, and say nothing.

    @cached_property
    def frame(self) -> Frame:
        """Converts between positions and the x and y of the file that the map came from."""
        return Frame(self.shape)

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
        with self._reading():
            return frozen(self._ground.walls())

    @property
    def costs(self) -> Array:
        """A read-only copy of the map's costs, inf for a wall."""
        with self._reading():
            return frozen(self._ground.read(np.s_[:, :]))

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
        n by n cells, and its position is that of its top-left cell. It pays for the costliest.
        With `nearest`, a goal out of reach gives a `partial` path to the cell nearest to it in a
        straight line. With `fewest_turns`, no other cheapest path has fewer turns.
        """
        with self._reading():
            terrain = self._depot.terrain(size)
            unlimited = timeout is None and max_nodes is None
            plain = (
                unlimited and method is None and not (nearest or fewest_turns) and trace is False
            )
            if plain and (result := self._depot.express(terrain, start, goal)) is not None:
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
        with self._reading():
            limits = Limits(timeout, max_nodes)
            terrain, filled = self._depot.terrain(size), trace_for(trace)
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
        with self._reading():
            limits = Limits(timeout, max_nodes)
            terrain, filled = self._depot.terrain(size), trace_for(trace)
            plan = planner.choose(terrain, "any-angle", nearest, traced=bool(filled), anchor=anchor)
            return self._search(terrain, plan, limits, filled, start, goal)

    def line(self, start: Any, goal: Any) -> Array:
        """The cells of a straight line by the grid's steps, walls or not: the detour's guess."""
        with self._reading():
            terrain = self._depot.terrain(1)
            ends = cell_of(terrain, "start", start, False), cell_of(terrain, "goal", goal, False)
            with self._depot.job(terrain, Limits()) as job:
                return straight_line(job, *ends)

    def line_of_sight(self, start: Any, goal: Any, *, size: int = 1) -> bool:
        """Whether a unit could go straight from the centre of one cell to that of another."""
        with self._reading():
            planner.require_blocks(self._ground, "a line of sight")
            terrain = self._depot.terrain(size)
            ends = standing_at(terrain, "start", start) + standing_at(terrain, "goal", goal)
            return bool(line_of_sight(terrain.sight(Limits(), *ends[:2]), *ends))

    def smooth(
        self,
        result: Any,
        *,
        size: int | None = None,
        timeout: float | None = None,
        max_nodes: int | None = None,
    ) -> Result:
        """A result's path, or a list of positions, with shortcuts taken and pulled tight.

        `size` is by default that of the unit for which the result was planned.
        """
        with self._reading():
            size = size_of(result) if size is None else size
            with self._depot.job(self._depot.terrain(size), Limits(timeout, max_nodes)) as job:
                return smooth(job, result)

    def walker(self, start: Any = None, *, size: int = 1, nearest: bool = False) -> Walker:
        """A unit that plans a detour anew at each `step(target)`, as map and target change."""
        with self._reading():
            planner.require_uniform(self._ground, "a walker")
            terrain = self._depot.terrain(size)
            position = position_of(self._start_cell(terrain, start), terrain.width)
            return Walker(self, position, size, nearest)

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
        with self._reading():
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
        with self._reading():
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
        with self._reading():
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
        with self._reading():
            terrain = self._depot.terrain(size)
            plan = planner.choose(terrain, method, nearest, fewest_turns)
            threads = thread_count(threads, executor)
            ends = paired(
                cells_of(terrain, "start", starts), cells_of(terrain, "goal", goals, not nearest)
            )
            if executor is None:
                return self._depot.batch(size, plan, limits, *ends, threads)
            answer = partial(self._depot.part_of_batch, self._ground.edits, size, plan, limits)
        return shared_out(executor, answer, *ends, limits)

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
        with self._reading():
            cells = self._goal_cells(self._depot.terrain(size), goals)
            return Field(self, cells, size, timeout, max_nodes, trace_for(trace))

    def scene(self, result: Result | None = None) -> Scene:
        """A picture of the map, with the path of a result or else the grid's own ends."""
        with self._reading():
            return self._sketch(result)

    def __getitem__(self, key: Any) -> Any:
        """The cost of a cell, or an array of the costs in a slice or under a mask."""
        with self._reading():
            return indexing.costs_at(self._ground, key)

    def __setitem__(self, key: Any, cost: ArrayLike) -> None:
        """Give a cell, a slice or a mask a new cost, or `clew.WALL`. The next query sees it."""
        self._depot.lock.write(partial(self._edit, key, cost))

    __iter__ = None  # Or Python would iterate by indexing, until that is bad input.

    def __copy__(self) -> Self:
        return deepcopy(self)  # A shared map with tables of its own would go stale.

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        twin.__setstate__(self._state(memo))
        return twin

    def __getstate__(self) -> dict[str, object]:
        return self._state({id(self): self})

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._use(self._ground, self._rule)

    def __repr__(self) -> str:
        return "<Grid {}x{}, {}-way>".format(*self.shape, 8 if self.diagonal else 4)

    def _state(self, memo: dict[int, object]) -> dict[str, object]:
        """A copy of the attributes, as another thread may edit the map while they are pickled."""
        with self._reading():
            own = vars(self).keys() - {"_depot", "_reading"}
            return deepcopy(
                {name: value for name, value in vars(self).items() if name in own}, memo
            )

    def _edit(self, key: Any, cost: ArrayLike) -> None:
        if edit := indexing.edit_of(self._ground, key, cost):
            self._depot.edit(edit)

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
        with self._reading():
            ends = self._ends_shown(result)
            return typed(self._ground, None if result is None else result.path, *ends)

    def _ends_shown(self, result: Result | None) -> tuple[Position | None, list[Position]]:
        """Those of a result, which must be one for this map, or else the grid's own."""
        if result is not None:
            check_result(self._depot, self._ground, result)
            if ends := ends_of(result):
                return ends[0], ends[1:]
        return self.start, self.goals

    def _sketch(self, result: Result | None) -> Scene:
        """The scene without any finish that a terminal could not show."""
        scene = self._ground.scene()
        start, goals = self._ends_shown(result)
        if result is not None and result.path is not None:
            scene.line(line_of(result))
        for row, col in goals:
            scene.disc(row, col, "G", "goal")
        return scene if start is None else scene.disc(start[0], start[1], "S", "start")

    def _clew_engine(self, *_: object) -> NoReturn:
        raise InputError("a map has these verbs as its own methods, such as grid.shortest_path()")

    def _search(
        self,
        terrain: Terrain,
        plan: Plan,
        limits: Limits,
        trace: Trace | None,
        start: Any,
        goal: Any,
    ) -> Result:
        ends = self._start_cell(terrain, start), self._goal_cells(terrain, goal, not plan.nearest)
        return self._depot.answer(terrain, plan, limits, trace, ends)

    def _listing(self, start: Any, goal: Any, size: int, meter: Meter, trace: Any) -> Listing:
        terrain = self._depot.terrain(size)
        ends = self._start_cell(terrain, start), self._goal_cells(terrain, goal)
        job = Job(terrain, Workspace(terrain.exits.size), meter, trace_for(trace))
        return Listing(job, meter, self._depot.lock, *ends)

    def _start_cell(self, terrain: Terrain, start: Any) -> int:
        if start is None and (start := self.start) is None:
            raise InputError(self._no_end("start"))
        try:
            return cell_of(terrain, "start", start)
        except OnWall as fault:
            raise self._explained("start", fault) from None

    def _goal_cells(self, terrain: Terrain, goal: Any, must_fit: bool = True) -> list[int]:
        if goal is None and not (goal := self.goals):
            raise InputError(self._no_end("goal"))
        try:
            return goal_cells(terrain, goal, must_fit)
        except OnWall as fault:
            raise self._explained("goal", fault) from None

    def _explained(self, role: str, fault: OnWall) -> InputError:
        """A map that was read from a picture knows more of why a cell is blocked."""
        return InputError(*fault.args)

    def _no_end(self, role: str) -> str:
        return (
            f"the map shows no {role}; give --{role} ROW,COL, or in Python {role}=(row, col). In "
            f"a typed maze, --{role}-mark ({role}_mark=) names its character"
        )


def frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array
