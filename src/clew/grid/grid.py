"""`Grid`: the public face of this package. It checks arguments and hands the work on."""

import math
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import cached_property, partial
from typing import Any, NoReturn, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from clew.core.errors import InputError
from clew.core.limits import Limits, Meter
from clew.core.progress import Progress
from clew.core.result import Result
from clew.core.scene import Scene
from clew.core.trace.trace import Trace, trace_for
from clew.grid.model import indexing
from clew.grid.model.coordinates import Frame
from clew.grid.model.cost_map import CostMap
from clew.grid.model.directions import MoveRule
from clew.grid.model.positions import Position, Positions, position_of, position_on, positions_on
from clew.grid.model.to_scene import draw_area, draw_ends, draw_route
from clew.grid.model.to_text import to_text
from clew.grid.model.validate import link_cost
from clew.grid.planners.detour.wall_following import straight_line
from clew.grid.query import routes
from clew.grid.query.all_paths import GraphPathEnumerator, PathEnumerator
from clew.grid.query.batch import Pairs, paired, shared_out
from clew.grid.query.endpoints import OnWall, Tables, cell_of, cells_of, goal_cells, standing_at
from clew.grid.query.grid_model import GridModel
from clew.grid.query.line_fast_path import POLISHED, any_angle, repeated_detour, shortcut_detour
from clew.grid.query.method_choice import (
    choose,
    require_blocks,
    require_flat_square,
    require_thick_walls,
    require_uniform,
)
from clew.grid.query.options import (
    are_defaults,
    blocked_cells,
    ceiling_of,
    checked_options,
    footprints,
)
from clew.grid.query.preparing import prepare, prepare_if_repaid
from clew.grid.query.result import info_of, line_of
from clew.grid.query.smooth import smooth
from clew.grid.runtime.context import NO_OPTIONS, Choice, Context
from clew.grid.runtime.workspace import Workspace
from clew.grid.sight.clearance import clearance_of
from clew.grid.sight.field_of_view import field_of_view
from clew.grid.tables.line_of_sight import line_of_sight
from clew.grid.units.area import Area, reach
from clew.grid.units.crowd import Crowd
from clew.grid.units.flow_field import Field
from clew.grid.units.plan import Plan, Planner
from clew.grid.units.to_scene import crowd_scene, plan_scene
from clew.grid.units.walker import Walker
from clew.native.arrays import Bools, Floats, Int32s, Ints, frozen
from clew.parallel.pool.worker_pool import thread_count

WALL = math.inf  # The cost of a cell that cannot be entered.
Given = tuple[object, object]  # The start and the goal, as the user gave them.
ModelParts = tuple[CostMap, MoveRule, Position | None, list[Position]]


class Grid:
    """A map of squares, hexes, voxels or floors.

    A step costs the cell entered, times sqrt(2) on a diagonal. The arrays are copied; to change the
    map, assign to the grid. Any number of threads may search a grid at once; an edit waits for
    them.

    Args:
        walls: A 2-D array, true for a wall. A 3-D one has voxels at `(level, row, col)`.
        costs: An array of costs from 0 to 1e200, inf for a wall.
        diagonal: Allow diagonal steps.
        cut_corners: A diagonal step needs one of the two cells beside it free, not both.
        hex: Cells are hexes, and these rows or columns lie half a cell further on: `"odd-r"`,
            `"even-r"`, `"odd-q"` or `"even-q"`.
        wrap: The last of the `"rows"` or `"cols"` adjoins the first; or `"both"`.
        floors: The levels of a 3-D array are joined by links alone.

    Raises:
        InputError: An array is not a table of valid values, the two differ in shape, neither is
            given, or the options do not go together.

    Example:
        >>> grid = Grid(walls=[[0, 1, 0], [0, 0, 0]])
        >>> grid.shortest_path((0, 0), (0, 2)).moves
        ['S', 'E', 'E', 'N']
        >>> grid[0, 1] = 1
        >>> grid.shortest_path((0, 0), (0, 2)).cost
        2.0
    """

    legend = ""  # What a reader took the file's symbols to mean.

    _has_fast_path = True

    def __init__(
        self,
        walls: ArrayLike | None = None,
        costs: ArrayLike | None = None,
        *,
        diagonal: bool = False,
        cut_corners: bool = False,
        hex: str | None = None,
        wrap: str | None = None,
        floors: bool = False,
    ) -> None:
        if hex and (diagonal or cut_corners):
            raise InputError("a hex has six neighbours and no diagonals; leave out diagonal")
        if cut_corners and not diagonal:
            raise InputError("cut_corners is about diagonal steps; add --diagonal (diagonal=True)")
        cost_map = CostMap(walls, costs)
        cost_map.arrange(hex, wrap, floors)
        self._model = GridModel(cost_map, MoveRule(bool(diagonal), bool(cut_corners)))

    @property
    def start(self) -> Position | None:
        """Where a search begins unless it is told otherwise. It may be set."""
        return self._model.start

    @start.setter
    def start(self, start: ArrayLike | None) -> None:
        self._model.start = None if start is None else position_on(self.shape, "start", start)

    @property
    def goals(self) -> list[Position]:
        """Where a search ends unless it is told otherwise. It may be set, to one or to many."""
        return self._model.goals

    @goals.setter
    def goals(self, goals: Positions | None) -> None:
        self._model.goals = [] if goals is None else positions_on(self.shape, "goal", goals)

    def _no_goal(self, *_: object) -> NoReturn:
        raise AttributeError("a grid has goals, not goal; they may be set to one position")

    goal = property(_no_goal, _no_goal)  # Or setting it would do nothing, and say nothing.

    @cached_property
    def frame(self) -> Frame:
        """Converts between positions and the x and y of the file that the map came from."""
        return Frame(self.shape[-2:])

    @property
    def shape(self) -> tuple[int, ...]:
        """`(rows, cols)`, or `(levels, rows, cols)`."""
        return self._model.cost_map.shape

    @property
    def diagonal(self) -> bool:
        """Whether diagonal steps are allowed."""
        return self._model.rule.diagonal

    @property
    def cut_corners(self) -> bool:
        """Whether a diagonal step may pass one wall."""
        return self._model.rule.cut_corners

    @property
    def hex(self) -> str | None:
        """The layout of its hexes, if it has them."""
        return self._model.cost_map.hex

    @property
    def wrap(self) -> str | None:
        """`"rows"`, `"cols"` or `"both"`, if its edges adjoin."""
        return self._model.cost_map.wrap

    @property
    def floors(self) -> bool:
        """Whether it has levels that only links join."""
        return self._model.cost_map.floors

    @property
    def links(self) -> dict[tuple[Position, Position], float]:
        """A copy of its links, as `{(from, to): cost}`."""
        with (model := self._model).reading():
            at = model.lattice.position
            return {
                (at(one), at(other)): cost for (one, other), cost in model.cost_map.links.items()
            }

    @property
    def walls(self) -> Bools:
        """A read-only copy of the map, true for a wall."""
        with self._model.reading():
            return frozen(self._model.cost_map.walls())

    @property
    def costs(self) -> Floats:
        """A read-only copy of the map's costs, inf for a wall."""
        with self._model.reading():
            return frozen(self._model.cost_map.read(np.s_[:, :]))

    @property
    def clearance(self) -> Floats:
        """Each cell's distance to the nearest wall, between their centres; on hexes, in steps.

        It is read-only, and `inf` where there is no wall. The edge of the map is no wall.

        Raises:
            InputError: The map is a maze, whose walls lie between its cells.

        Example:
            >>> Grid([[1, 0, 0]]).clearance.tolist()
            [[0.0, 1.0, 2.0]]
        """
        with (model := self._model).reading():
            require_thick_walls(model.cost_map, "clearance")
            return clearance_of(model.cost_map, model.lattice)

    def link(self, a: ArrayLike, b: ArrayLike, cost: float = 1, both_ways: bool = False) -> None:
        """Join two cells, as a portal or stairs do, or set the cost of the step between them.

        It replaces any step or link from `a` to `b`, and is out of use while either is a wall.

        Args:
            a: Where it begins.
            b: Where it ends.
            cost: The whole cost of going straight from `a` to `b`. `clew.WALL` forbids that.
            both_ways: Link `b` to `a` too.

        Raises:
            InputError: An end is off the map, the ends are one cell, or the cost is invalid.

        Example:
            >>> grid = Grid([[0, 0, 1, 0]])
            >>> grid.link((0, 1), (0, 3), cost=2)
            >>> grid.shortest_path((0, 0), (0, 3)).moves
            ['E', 'link']
        """
        pairs = self._pairs(a, b, both_ways)
        self._model.lock.write(partial(self._model.link, pairs, link_cost(cost)))

    def unlink(self, a: ArrayLike, b: ArrayLike, both_ways: bool = False) -> None:
        """Remove the link from `a` to `b`, if there is one. A step that it replaced comes back.

        Args:
            a: Where it begins.
            b: Where it ends.
            both_ways: Remove that from `b` to `a` too.

        Raises:
            InputError: An end is off the map, or the ends are one cell.

        Example:
            >>> grid = Grid([[0, 0]])
            >>> grid.link((0, 0), (0, 1), WALL, both_ways=True)
            >>> grid.unlink((0, 0), (0, 1))
            >>> grid.links
            {((0, 1), (0, 0)): inf}
        """
        self._model.lock.write(partial(self._model.link, self._pairs(a, b, both_ways), None))

    def prepare(
        self,
        *,
        size: int = 1,
        threads: int | None = None,
        timeout: float | None = None,
        progress: Progress = None,
    ) -> None:
        """Spend time once, so that `shortest_path` and batches give the same costs far sooner.

        The tables are kept by copies, pickles and `clew.save`. After an edit, a route that it could
        affect is searched for as before, until the edit is undone or this is called again. On a
        map that is already prepared and unchanged, this does nothing.

        Args:
            size: Of the unit. Each size is prepared on its own.
            threads: How many threads to work on. By default, one for each processor, up to 8.
            timeout: The most seconds to work for. The next call goes on from where this stopped.
            progress: Whether to show it on standard error, or a function to call with the share
                that is done. By default it is shown on a terminal.

        Raises:
            InputError: An option is invalid, or the map is too large to prepare.
            Stopped: The time limit was reached.

        Example:
            >>> grid = Grid(costs=[[1, 9, 1], [1, 2, 1]])
            >>> grid.prepare()
            >>> grid.shortest_path((0, 0), (0, 2)).cost
            5.0
        """
        prepare(self._model, size, threads, Limits(timeout), progress)

    def shortest_path(
        self,
        start: ArrayLike | None = None,
        goal: Positions | None = None,
        *,
        method: str | None = None,
        size: int = 1,
        nearest: bool = False,
        fewest_turns: bool = False,
        blocked: Positions | None = None,
        within: int = 0,
        max_cost: float | None = None,
        turn_cost: float = 0,
        heading: str | None = None,
        timeout: float | None = None,
        max_nodes: int | None = None,
        trace: bool | Trace = False,
    ) -> Result:
        """The cheapest path from `start` to `goal`, or to the cheapest of several goals.

        A large unit pays for the costliest cell that it covers. A limit gives the status `stopped`.

        Args:
            start: `(row, col)`. By default, the grid's own `start`.
            goal: `(row, col)`, or a collection of them. By default, the grid's own `goals`.
            method: A planner that is optimal on this map, such as `"astar"`. By default, the
                fastest.
            size: The unit covers this many cells each way. Its position is its top-left cell.
            nearest: If no goal can be reached, give a `partial` path to the cell nearest to one.
            fewest_turns: Of the cheapest paths, take one with the fewest turns.
            blocked: Positions, or a mask, that are walls to this query alone. The start is exempt.
            within: Stop this many steps from a goal, counted as if there were no walls or links.
            max_cost: If every route costs more, the status is `none`.
            turn_cost: Added at each change of direction.
            heading: The way that the unit faces at the start, such as `"N"`. By default, any.
            timeout: The most seconds to search for.
            max_nodes: The most nodes to expand.
            trace: True to record the search, or a `clew.Trace` to record it in.

        Raises:
            InputError: An endpoint is missing, off the map or blocked, or an option is invalid.

        Example:
            >>> grid = Grid([[0, 1, 0], [0, 0, 0]])
            >>> grid.shortest_path((0, 0), [(0, 2), (1, 1)]).path.tolist()
            [[0, 0], [1, 0], [1, 1]]
        """
        with (model := self._model).reading():
            plain = are_defaults(blocked, within, max_cost, turn_cost, heading)
            usual = plain and method is None and not (nearest or fewest_turns) and trace is False
            usual = usual and timeout is None and max_nodes is None and self._has_fast_path
            if usual and (result := model.fast_path(size, start, goal)) is not None:
                return result
            tables, limits = model.any_tables(size), Limits(timeout, max_nodes)
            filled = trace_for(trace)
            given = blocked, within, max_cost, turn_cost, heading
            options = NO_OPTIONS if plain else checked_options(tables, model.lattice, *given)
            traced = filled is not None
            choice = choose(
                model.cost_map, model.rule, method, nearest, fewest_turns, traced, True, options
            )
            return self._search(tables, choice, limits, filled, (start, goal))

    def find_path(
        self,
        start: ArrayLike | None = None,
        goal: Positions | None = None,
        *,
        method: str | None = None,
        order: str | None = None,
        polish: str | None = None,
        size: int = 1,
        nearest: bool = False,
        blocked: Positions | None = None,
        within: int = 0,
        max_cost: float | None = None,
        turn_cost: float = 0,
        heading: str | None = None,
        timeout: float | None = None,
        max_nodes: int | None = None,
        trace: bool | Trace = False,
    ) -> Result:
        """Some path. This is `shortest_path` without the promise, so any method may be named.

        `"backtrack"` is the maze robot, a depth-first search. `"detour"` goes straight at the goal
        and round what is in the way, and its cost is the length of its legs.

        Args:
            start: `(row, col)`. By default, the grid's own `start`.
            goal: `(row, col)`, or a collection of them. By default, the grid's own `goals`.
            method: Any planner. By default, the one that `order` or `polish` implies, or the
                fastest.
            order: The directions that depth-first search tries in turn, such as `"NESW"`.
            polish: For a detour: `"none"`, `"shortcut"` (the default) or `"repeat"`.
            size: The unit covers this many cells each way. Its position is its top-left cell.
            nearest: If no goal can be reached, give a `partial` path to the cell nearest to one.
            blocked: Positions, or a mask, that are walls to this query alone. The start is exempt.
            within: Stop this many steps from a goal, counted as if there were no walls or links.
            max_cost: If every route costs more, the status is `none`.
            turn_cost: Added at each change of direction.
            heading: The way that the unit faces at the start, such as `"N"`. By default, any.
            timeout: The most seconds to search for.
            max_nodes: The most nodes to expand.
            trace: True to record the search, or a `clew.Trace` to record it in.

        Raises:
            InputError: An endpoint is missing, off the map or blocked, or an option is invalid.

        Example:
            >>> grid = Grid([[0, 0, 0], [0, 0, 0]])
            >>> grid.find_path((0, 0), (0, 2), method="backtrack", order="SENW").moves
            ['S', 'E', 'E', 'N']
        """
        with (model := self._model).reading():
            plain = are_defaults(blocked, within, max_cost, turn_cost, heading)
            usual = plain and (method, polish) in POLISHED and order is None
            usual = usual and timeout is None and max_nodes is None
            usual = usual and trace is False and not nearest and self._has_fast_path
            detour = repeated_detour if usual and polish == "repeat" else shortcut_detour
            if usual and (result := model.line_fast_path(detour, size, start, goal)):
                return result
            tables, limits = model.any_tables(size), Limits(timeout, max_nodes)
            filled = trace_for(trace)
            given = blocked, within, max_cost, turn_cost, heading
            options = NO_OPTIONS if plain else checked_options(tables, model.lattice, *given)
            choice = choose(
                *(model.cost_map, model.rule, method, nearest, False, filled is not None, False),
                options,
                order=order,
                polish=polish,
            )
            return self._search(tables, choice, limits, filled, (start, goal))

    def any_angle_path(
        self,
        start: ArrayLike | None = None,
        goal: Positions | None = None,
        *,
        anchor: str = "center",
        size: int = 1,
        nearest: bool = False,
        timeout: float | None = None,
        max_nodes: int | None = None,
        trace: bool | Trace = False,
    ) -> Result:
        """The shortest line among the walls, which may graze one but never squeezes between two.

        Its `path` is the cells to walk along it.

        Args:
            start: `(row, col)`. By default, the grid's own `start`.
            goal: `(row, col)`, or a collection of them. By default, the grid's own `goals`.
            anchor: Join the `"center"` or the top-left `"corner"` of cells. Waypoints count from
                it.
            size: The unit covers this many cells each way. Its position is its top-left cell.
            nearest: If no goal can be reached, give a `partial` path to the cell nearest to one.
            timeout: The most seconds to search for.
            max_nodes: The most nodes to expand.
            trace: True to record the search, or a `clew.Trace` to record it in.

        Raises:
            InputError: An endpoint or an option is invalid, or the map has terrain costs.

        Example:
            >>> grid = Grid([[0, 1, 0], [0, 0, 0]])
            >>> grid.any_angle_path((0, 0), (0, 2)).waypoints.tolist()
            [[0.0, 0.0], [0.5, 0.5], [0.5, 1.5], [0.0, 2.0]]
        """
        with (model := self._model).reading():
            plain = anchor == "center" and timeout is None and max_nodes is None
            plain = plain and trace is False and not nearest and self._has_fast_path
            if plain and (result := model.line_fast_path(any_angle, size, start, goal)):
                return result
            limits = Limits(timeout, max_nodes)
            tables, filled = self._model.any_tables(size), trace_for(trace)
            traced, cost_map, rule = filled is not None, self._model.cost_map, self._model.rule
            choice = choose(cost_map, rule, "any-angle", nearest, traced=traced, anchor=anchor)
            return self._search(tables, choice, limits, filled, (start, goal))

    def line(self, start: ArrayLike, goal: ArrayLike) -> Int32s:
        """The positions on Bresenham's line, by the grid's steps, whether they are walls or not.

        Args:
            start: `(row, col)`.
            goal: `(row, col)`.

        Raises:
            InputError: An endpoint is off the map.

        Example:
            >>> grid = Grid([[0, 1, 0], [0, 0, 0]])
            >>> grid.line((0, 0), (0, 2)).tolist()
            [[0, 0], [0, 1], [0, 2]]
        """
        with self._model.reading():
            require_flat_square(self._model.cost_map, "a straight line")
            tables = self._model.tables(1)
            shape = tables.cost_map.shape
            endpoints = position_on(shape, "start", start), position_on(shape, "goal", goal)
            return straight_line(*endpoints, tables.rule.diagonal)

    def line_of_sight(self, start: ArrayLike, goal: ArrayLike, *, size: int = 1) -> bool:
        """Whether a unit could go straight from the centre of one cell to that of another.

        Args:
            start: `(row, col)`.
            goal: `(row, col)`.
            size: The unit covers this many cells each way. Its position is its top-left cell.

        Raises:
            InputError: An endpoint is off the map or blocked, or the map is a `Maze`.

        Example:
            >>> grid = Grid([[0, 1, 0], [0, 0, 0]])
            >>> grid.line_of_sight((0, 0), (0, 2)), grid.line_of_sight((0, 0), (1, 1))
            (False, True)
        """
        with self._model.reading():
            require_blocks(self._model.cost_map, "a line of sight")
            tables = self._model.tables(size)
            endpoints = standing_at(tables, "start", start) + standing_at(tables, "goal", goal)
            return bool(line_of_sight(tables.bitmap(Limits(), *endpoints[:2]), *endpoints))

    def visible(
        self,
        origin: ArrayLike | None = None,
        radius: float | None = 10,
        opaque: ArrayLike | None = None,
    ) -> Bools:
        """A mask of the cells in view, by symmetric shadowcasting.

        Walls are seen, and hide what is behind them. Of two floor cells, each sees the other or
        neither does. Sight keeps to its floor, and takes no notice of links.

        Args:
            origin: A position; by default the map's start.
            radius: A straight distance on squares, and steps on hexes. None is no limit.
            opaque: A mask of what blocks sight, in place of the walls.

        Raises:
            InputError: The position is off the map, the radius is negative, the mask has another
                shape, or the map is a maze or has voxels.

        Example:
            >>> Grid([[0, 0, 1, 0]]).visible((0, 0)).tolist()
            [[True, True, True, False]]
        """
        with (model := self._model).reading():
            if origin is None and (origin := self.start) is None:
                raise InputError(self._no_end("start"))
            if opaque is None:
                require_thick_walls(model.cost_map, "visible")
            return field_of_view(self._sight_blockers(), model.lattice, origin, radius, opaque)

    def smooth(
        self,
        result: Result | Positions,
        *,
        size: int | None = None,
        timeout: float | None = None,
        max_nodes: int | None = None,
    ) -> Result:
        """A path with its shortcuts taken, and pulled tight.

        Args:
            result: A result for this map, or a list of positions.
            size: Of the unit. By default, that for which the result was planned.
            timeout: The most seconds to search for.
            max_nodes: The most nodes to expand.

        Raises:
            InputError: The path is empty or blocked, or the map has terrain costs.

        Example:
            >>> grid = Grid([[0, 0, 0], [0, 0, 0]])
            >>> grid.smooth([(0, 0), (1, 0), (1, 2)]).waypoints.tolist()
            [[0, 0], [1, 2]]
        """
        with self._model.reading():
            require_uniform(self._model.cost_map, "smoothing")
            tables = self._model.tables(info_of(result).size if size is None else size)
            work = partial(smooth, given=result)
            return self._model.run(work, tables, Limits(timeout, max_nodes), None)

    def walker(
        self, start: ArrayLike | None = None, *, size: int = 1, nearest: bool = False
    ) -> Walker:
        """A unit that plans a detour anew at each `step(target)`, as map and target change.

        Args:
            start: `(row, col)`. By default, the grid's own `start`.
            size: The unit covers this many cells each way. Its position is its top-left cell.
            nearest: If the target cannot be reached, go as near to it as possible.

        Raises:
            InputError: An endpoint or an option is invalid, or the map has terrain costs.

        Example:
            >>> grid = Grid([[0, 1, 0], [0, 0, 0]])
            >>> grid.walker((0, 0)).step((0, 2))
            (1, 0)
        """
        with self._model.reading():
            require_uniform(self._model.cost_map, "a walker")
            tables = self._model.tables(size)
            position = position_of(self._start_cell(tables, start), tables.width)
            return Walker(partial(model_of, self), self.find_path, position, size, nearest)

    def all_paths(
        self,
        start: ArrayLike | None = None,
        goal: Positions | None = None,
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
        """Every path that visits no cell twice, lazily.

        Args:
            start: `(row, col)`. By default, the grid's own `start`.
            goal: `(row, col)`, or a collection of them. By default, the grid's own `goals`.
            method: `"dfs"` (the default), or `"bfs"` for the fewest steps first.
            cheapest_first: List them in order of cost.
            order: The directions that depth-first search tries in turn, such as `"NESW"`.
            size: The unit covers this many cells each way. Its position is its top-left cell.
            timeout: The most seconds to search for.
            max_nodes: The most nodes to expand.
            max_states: The most states to store. Depth-first search stores none, and refuses this.
            trace: True to record the search, or a `clew.Trace` to record it in.

        Raises:
            InputError: An endpoint or an option is invalid, or the grid is edited during the
                listing.
            Stopped: A limit was reached.

        Example:
            >>> grid = Grid([[0, 0, 0], [0, 0, 0]])
            >>> ["".join(path.moves) for path in grid.all_paths((0, 0), (0, 1))]
            ['E', 'SEN', 'SEENW']
        """
        with self._model.reading():
            meter = Meter(timeout, max_nodes, max_states)
            paths = self._enumerator(start, goal, size, meter, trace)
            return paths.all(method, cheapest_first, order)

    def all_shortest_paths(
        self,
        start: ArrayLike | None = None,
        goal: Positions | None = None,
        *,
        size: int = 1,
        timeout: float | None = None,
        max_nodes: int | None = None,
        max_states: int | None = None,
        trace: bool | Trace = False,
    ) -> Iterator[Result]:
        """Every cheapest path, lazily.

        Args:
            start: `(row, col)`. By default, the grid's own `start`.
            goal: `(row, col)`, or a collection of them. By default, the grid's own `goals`.
            size: The unit covers this many cells each way. Its position is its top-left cell.
            timeout: The most seconds to search for.
            max_nodes: The most nodes to expand.
            max_states: The most states to store.
            trace: True to record the search, or a `clew.Trace` to record it in.

        Raises:
            InputError: An endpoint or an option is invalid, or the grid is edited during the
                listing.
            Stopped: A limit was reached.

        Example:
            >>> grid = Grid([[0, 0, 0], [0, 0, 0]])
            >>> sorted("".join(path.moves) for path in grid.all_shortest_paths((0, 0), (1, 2)))
            ['EES', 'ESE', 'SEE']
        """
        with self._model.reading():
            meter = Meter(timeout, max_nodes, max_states)
            return self._enumerator(start, goal, size, meter, trace).all_shortest()

    def count_paths(
        self,
        start: ArrayLike | None = None,
        goal: Positions | None = None,
        *,
        size: int = 1,
        timeout: float | None = None,
        max_nodes: int | None = None,
        trace: bool | Trace = False,
    ) -> int:
        """The number of paths that visit no cell twice.

        Args:
            start: `(row, col)`. By default, the grid's own `start`.
            goal: `(row, col)`, or a collection of them. By default, the grid's own `goals`.
            size: The unit covers this many cells each way. Its position is its top-left cell.
            timeout: The most seconds to search for.
            max_nodes: The most nodes to expand.
            trace: True to record the search, or a `clew.Trace` to record it in.

        Raises:
            InputError: An endpoint or an option is invalid, or the map is too wide to count.
            Stopped: A limit was reached. Its `count` is a lower bound.

        Example:
            >>> grid = Grid([[0, 0, 0], [0, 0, 0]])
            >>> grid.count_paths((0, 0), (1, 2))
            4
        """
        with self._model.reading():
            return self._enumerator(start, goal, size, Meter(timeout, max_nodes), trace).count()

    def shortest_path_many(
        self,
        starts: Positions,
        goals: Positions,
        *,
        threads: int = 1,
        executor: object = None,
        method: str | None = None,
        size: int = 1,
        nearest: bool = False,
        fewest_turns: bool = False,
        blocked: Positions | None = None,
        within: int = 0,
        max_cost: float | None = None,
        turn_cost: float = 0,
        heading: str | None = None,
        timeout: float | None = None,
        max_nodes: int | None = None,
    ) -> Sequence[Result]:
        """`shortest_path` from each start to the goal at the same index.

        A batch that is large enough to repay it first calls `prepare`.

        Args:
            starts: Positions, or one for all the queries.
            goals: Positions, or one for all the queries.
            threads: How many threads to search on.
            executor: A `concurrent.futures.Executor` or a Dask client to share the work with.
            method: As for `shortest_path`.
            size: The unit covers this many cells each way. Its position is its top-left cell.
            nearest: If no goal can be reached, give a `partial` path to the cell nearest to one.
            fewest_turns: Of the cheapest paths, take one with the fewest turns.
            blocked: Positions, or a mask, that are walls to this query alone. The start is exempt.
            within: Stop this many steps from a goal, counted as if there were no walls or links.
            max_cost: If every route costs more, the status is `none`.
            turn_cost: Added at each change of direction.
            heading: The way that the unit faces at the start, such as `"N"`. By default, any.
            timeout: The most seconds for the whole batch.
            max_nodes: The most nodes to expand in each query.

        Raises:
            InputError: An endpoint or an option is invalid, or the numbers of starts and goals
                differ.

        Example:
            >>> grid = Grid([[0, 1, 0], [0, 0, 0]])
            >>> [path.cost for path in grid.shortest_path_many([(0, 0), (1, 1)], (0, 2))]
            [4.0, 2.0]
        """
        model, limits = self._model, Limits(timeout, max_nodes)
        with model.reading():
            tables, given = model.any_tables(size), (blocked, within, max_cost, turn_cost, heading)
            options = checked_options(tables, model.lattice, *given)
            choice = choose(
                model.cost_map, model.rule, method, nearest, fewest_turns, options=options
            )
            threads, must_fit = thread_count(threads, executor), not (nearest or options.within)
            pairs = paired(
                cells_of(tables, "start", starts), cells_of(tables, "goal", goals, must_fit)
            )
            prepare_if_repaid(model, tables.size, choice, limits, pairs, threads)
            if executor is None:
                results = routes.batch(model, tables.size, choice, limits, pairs, threads)
                return self._checked_batch(results, tables, pairs)
            part = partial(
                routes.part_of_batch, model, model.cost_map.edits, tables.size, choice, limits
            )
        return self._checked_batch(shared_out(executor, part, pairs, limits), tables, pairs)

    def reach(
        self,
        start: ArrayLike | None = None,
        max_cost: float | None = None,
        *,
        size: int = 1,
        blocked: Positions | None = None,
        timeout: float | None = None,
        max_nodes: int | None = None,
        trace: bool | Trace = False,
    ) -> Area:
        """A movement range: every cell within a budget, with its cost and the path to it.

        Args:
            start: `(row, col)`. By default, the grid's own `start`.
            max_cost: The budget. By default, there is none.
            size: The unit covers this many cells each way. Its position is its top-left cell.
            blocked: Positions, or a mask, that are walls to this query alone. The start is exempt.
            timeout: The most seconds to search for.
            max_nodes: The most nodes to expand.
            trace: True to record the search, or a `clew.Trace` to record it in.

        Raises:
            InputError: The start is missing, off the map or on a wall, or an option is invalid.
            Stopped: A limit was reached.

        Example:
            >>> grid = Grid([[0, 1, 0], [0, 0, 0]])
            >>> grid.reach((0, 0), max_cost=2).cells.tolist()
            [[0, 0], [1, 0], [1, 1]]
        """
        with (model := self._model).reading():
            tables, limits = model.any_tables(size), Limits(timeout, max_nodes)
            source, ceiling = self._start_cell(tables, start), ceiling_of(max_cost)
            walls = footprints(tables, blocked_cells(tables, model.lattice, blocked), source)
            return reach(model, tables.size, source, walls, ceiling, limits, trace_for(trace))

    def field(
        self,
        goals: Positions | None = None,
        *,
        size: int = 1,
        blocked: Positions | None = None,
        timeout: float | None = None,
        max_nodes: int | None = None,
        trace: bool | Trace = False,
    ) -> Field:
        """A flow field: the way from every cell to the cheapest of `goals`.

        Args:
            goals: `(row, col)`, or a collection of them. By default, the grid's own `goals`.
            size: The unit covers this many cells each way. Its position is its top-left cell.
            blocked: Positions, or a mask, that are walls to this field alone.
            timeout: The most seconds to search for.
            max_nodes: The most nodes to expand.
            trace: True to record the search, or a `clew.Trace` to record it in.

        Raises:
            InputError: A goal is missing, off the map or blocked, or an option is invalid.
            Stopped: A limit was reached.

        Example:
            >>> grid = Grid([[0, 1, 0], [0, 0, 0]])
            >>> grid.field((0, 2)).distances.tolist()
            [[4.0, inf, 0.0], [3.0, 2.0, 1.0]]
        """
        with (model := self._model).reading():
            tables, limits = model.any_tables(size), (timeout, max_nodes)
            cells = self._field_goals(tables, goals)
            walls = footprints(tables, blocked_cells(tables, model.lattice, blocked))
            return Field(
                partial(model_of, self), cells, tables.size, walls, limits, trace_for(trace)
            )

    def plan_together(
        self,
        starts: Positions,
        goals: Positions,
        improve: float = 0,
        seed: int = 0,
        *,
        timeout: float | None = None,
        max_nodes: int | None = None,
    ) -> Plan:
        """A path for each unit, such that no two share a cell, swap cells or cross diagonally.

        In a tick each unit waits, or takes one step or link, whatever that costs. The search is
        complete, so the status `none` is proved. A limit gives `stopped` until there is a plan, and
        after that only cuts `improve` short.

        Args:
            starts: A position for each unit.
            goals: A position for each unit.
            improve: Seconds to spend on shortening the first plan.
            seed: The same seed gives the same first plan.
            timeout: The most seconds for the whole call.
            max_nodes: The most ticks to try, and groups of units to plan again.

        Raises:
            InputError: Two units have one start or one goal, an end is off the map or on a wall, or
                an option is invalid.

        Example:
            >>> grid = Grid([[0, 0, 0], [1, 0, 1]])
            >>> grid.plan_together([(0, 0), (0, 2)], [(0, 2), (0, 0)])
            <Plan found: 2 units, cost 7, makespan 4>
        """
        plan = Planner(self._model, starts, goals, improve, seed, Limits(timeout, max_nodes)).plan()
        self._check_units(plan.goals)
        return plan

    def crowd(self, starts: Positions, goals: Positions, seed: int = 0) -> Crowd:
        """Units that move a tick at each `step()` and never collide, as goals and map change.

        Args:
            starts: A position for each unit.
            goals: A position for each unit, or one for all. Those that share one gather round it.
            seed: The same seed gives the same moves.

        Raises:
            InputError: Two units have one start, or an end is off the map or on a wall.

        Example:
            >>> crowd = Grid([[0, 0, 0, 0]]).crowd([(0, 0), (0, 1)], (0, 3))
            >>> [crowd.step()[:, 1].tolist() for _ in range(3)]
            [[1, 2], [2, 3], [2, 3]]
        """
        with self._model.reading():
            crowd = Crowd(partial(model_of, self), starts, goals, seed)
        self._check_units(crowd.goals)
        return crowd

    def scene(self, result: Result | Area | Crowd | None = None) -> Scene:
        """A picture of the map.

        Args:
            result: A result whose path to draw, an area to shade, or a plan or a crowd whose units
                to draw. Without one, the grid's own start and goals are drawn.

        Raises:
            InputError: The result does not fit this map.

        Example:
            >>> grid = Grid([[0, 1, 0], [0, 0, 0]])
            >>> scene = grid.scene(grid.shortest_path((0, 0), (0, 2)))
            >>> scene.rows, scene.cols
            (2, 3)
        """
        with self._model.reading():
            if isinstance(result, Plan):
                return plan_scene(self._model, result.starts, result.goals, result.paths)
            if isinstance(result, Crowd):
                units = result.positions, result.goals, result.arrived, result.cut_off
                return crowd_scene(self._model, *units)
            if not isinstance(result, Area):
                return self.__clew_sketch__(result)
            if result.cells.shape[1] != len(self.shape) or (result.cells >= self.shape).any():
                raise InputError("the area goes outside the map; it belongs to another one")
            draw_area(scene := self._model.board(), result.cells)
            draw_ends(scene, tuple(result.cells[0]), [])
            return scene

    def __getitem__(self, key: object) -> Any:
        """The cost of a cell, or a read-only array of the costs of several.

        Args:
            key: A position, slices, a mask, or the rows and columns that `np.where` gives.

        Raises:
            InputError: The key is no index, or is off the map.

        Example:
            >>> grid = Grid([[0, 1, 0], [0, 0, 0]])
            >>> grid[0].tolist()
            [1.0, inf, 1.0]
        """
        with self._model.reading():
            return indexing.costs_at(self._model.cost_map, key)

    def __setitem__(self, key: object, cost: ArrayLike) -> None:
        """Give cells a new cost. The next query sees it.

        Args:
            key: A position, slices, a mask, or the rows and columns that `np.where` gives.
            cost: A cost or `clew.WALL`, or an array of them.

        Raises:
            InputError: The key or a cost is invalid. Nothing is then changed.

        Example:
            >>> grid = Grid([[0, 1, 0], [0, 0, 0]])
            >>> grid[0, 1] = 2
            >>> grid.shortest_path((0, 0), (0, 2)).cost
            3.0
        """
        self._model.lock.write(partial(self._edit, key, cost))

    __iter__ = None  # Or Python would iterate by indexing, until that is bad input.

    def __copy__(self) -> Self:
        return deepcopy(self)  # A shared map with tables of its own would go stale.

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        twin.__setstate__(self._state(memo))
        twin._model.prepared = {
            size: each._replace(edits=-1) for size, each in [*self._model.prepared.items()]
        }
        return twin

    def __getstate__(self) -> dict[str, object]:
        state, stored = self._state({id(self): self}), self._model.stored_preparations()
        return state | {"_prepared": stored} if stored else state

    def __setstate__(self, state: dict[str, object]) -> None:
        cost_map, rule, start, goals = cast(ModelParts, state["_model"])
        vars(self).update(state, _model=GridModel(cost_map, rule))
        self._model.start, self._model.goals = start, goals
        self._model.__setstate__(vars(self).pop("_prepared", None))

    def __repr__(self) -> str:
        ways, features = len(self._model.lattice.headings), self._model.cost_map.features
        notes = "".join(
            f", {note}" for note in (features, self._model.prepared and "prepared") if note
        )
        return f"<Grid {'x'.join(map(str, self.shape))}, {ways}-way{notes}>"

    def _state(self, memo: dict[int, object]) -> dict[str, object]:
        """A copy of the attributes, as another thread may edit the map while they are pickled."""
        with (model := self._model).reading():
            parts = model.cost_map, model.rule, model.start, model.goals
            return deepcopy(vars(self) | {"_model": parts}, memo)

    def _edit(self, key: object, cost: ArrayLike) -> None:
        if edit := indexing.edit_of(self._model.cost_map, key, cost):
            self._model.edit(edit)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """Jupyter's hook."""
        return self.scene()._repr_mimebundle_()

    def __clew_answer__(self) -> Result | None:
        """The route to print at the back of a book, if the map has ends of its own."""
        return None if self.start is None or not len(self.goals) else self.shortest_path()

    def __clew_caption__(self) -> str:
        """A few words to print beside it."""
        return " x ".join(map(str, self.shape))

    def __clew_text__(self, result: Result | None = None) -> str:
        """As a text maze, with the path of a result drawn in."""
        if isinstance(result, Plan):
            raise InputError("text cannot show a plan; save it as .html, .gif, .png or .svg")
        with (model := self._model).reading():
            endpoints = model.endpoints_shown(result)
            return to_text(model.cost_map, None if result is None else result.path, endpoints)

    def __clew_sketch__(self, result: Result | None) -> Scene:
        """The scene without any finish that a terminal could not show."""
        scene, (start, goals) = self._model.board(), self._model.endpoints_shown(result)
        if result is not None and result.path is not None:
            if self._model.is_plain:
                scene.line(line_of(result))
            else:
                draw_route(scene, self._model.lattice, result.path)
        draw_ends(scene, start, goals)
        return scene

    def __clew_engine__(self, *_: object) -> NoReturn:
        raise InputError("a map has these verbs as its own methods, such as grid.shortest_path()")

    def _search(
        self, tables: Tables, choice: Choice, limits: Limits, trace: Trace | None, given: Given
    ) -> Result:
        source = self._start_cell(tables, given[0])
        goals = self._goal_cells(tables, given[1], not (choice.nearest or choice.options.within))
        return routes.route(self._model, tables.size, choice, limits, trace, source, goals)

    def _sight_blockers(self) -> CostMap:
        return self._model.cost_map

    def _pairs(self, a: object, b: object, both_ways: bool) -> list[tuple[int, int]]:
        ends = [position_on(self.shape, "link's end", end) for end in (a, b)]
        if ends[0] == ends[1]:
            raise InputError(f"a link joins two cells, and both of these ends are {ends[0]}")
        one, other = map(self._model.lattice.node, ends)
        return [(one, other), (other, one)] if both_ways else [(one, other)]

    def _enumerator(
        self, start: object, goal: object, size: int, meter: Meter, trace: bool | Trace
    ) -> PathEnumerator | GraphPathEnumerator:
        tables = self._model.any_tables(size)
        endpoints = self._start_cell(tables, start), self._goal_cells(tables, goal)
        if not self._model.is_plain:
            return GraphPathEnumerator(
                self._model, tables.size, meter, trace_for(trace), *endpoints
            )
        context = Context(
            self._model.tables(size), Workspace(tables.exits.size), meter, trace_for(trace)
        )
        return PathEnumerator(context, meter, self._model.lock, *endpoints)

    def _start_cell(self, tables: Tables, start: object) -> int:
        if start is None and (start := self.start) is None:
            raise InputError(self._no_end("start"))
        try:
            return cell_of(tables, "start", start)
        except OnWall as fault:
            raise self._explained("start", fault) from None

    def _goal_cells(self, tables: Tables, goal: object, must_fit: bool = True) -> list[int]:
        if goal is None and not (goal := self.goals):
            raise InputError(self._no_end("goal"))
        try:
            return goal_cells(tables, goal, must_fit)
        except OnWall as fault:
            raise self._explained("goal", fault) from None

    def _field_goals(self, tables: Tables, goals: object) -> list[int]:
        return self._goal_cells(tables, goals)

    def _checked_batch(
        self, results: Sequence[Result], tables: Tables, pairs: Pairs
    ) -> Sequence[Result]:
        """A map that was read with doubts refuses the answers that depend on them."""
        return results

    def _check_units(self, goals: Int32s | Ints) -> None:
        """The same for the goals of a crowd."""

    def _explained(self, role: str, fault: OnWall) -> InputError:
        """A map that was read from a picture knows more of why a cell is blocked."""
        return InputError(*fault.args)

    def _no_end(self, role: str) -> str:
        return (
            f"the map shows no {role}; give --{role} ROW,COL, or in Python {role}=(row, col). In "
            f"a text maze or a level, --{role}-mark ({role}_mark=) names its character or object"
        )


def model_of(grid: Grid) -> GridModel:
    """The state of a grid, for the rest of clew. Hold its `reading()` lock to read the map."""
    return grid._model  # noqa: SLF001
