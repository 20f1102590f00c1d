"""Driving the search over corners, and making a route of them."""

from itertools import count

import numpy as np

from clew.grid.model.positions import Position, position_of
from clew.grid.planners import jump_point_search
from clew.grid.planners.any_angle import corner_astar, events
from clew.grid.planners.any_angle.state import (
    MOST_PUT_OFF,
    SIGHTINGS,
    Corner,
    Interval,
    Query,
    Root,
    Sighting,
    State,
)
from clew.grid.planners.polyline import GAIN, length_of, turning_points, walk_along
from clew.grid.planners.smoothing.smoother import straightened
from clew.grid.runtime.context import Choice, Context, Route
from clew.grid.runtime.driver import drive, recorder_for
from clew.grid.runtime.progress import EXPANDED, SEEDED
from clew.grid.runtime.trace_buffer import Events
from clew.grid.runtime.workspace import Workspace
from clew.grid.tables.wall_bitmap import Bitmap
from clew.native.arrays import Int32s, Ints
from clew.native.kernel import EXHAUSTED, direct_call

CELLS_A_CALL = 2**18  # Those that a flood covers in about the time of one call of the sweep.
CALLS_OF_GRACE = 8  # A search that ends within these never floods.

_search, _read_points = direct_call(corner_astar.search), direct_call(corner_astar.read_points)


def find_route(context: Context, choice: Choice, start: int, goals: list[int]) -> Route | None:
    """Several goals are searched from, not for: the start is then the one target to steer by."""
    tables, space, limits, trace = context
    inset = int(choice.option == "center")  # From a cell's top left to its anchor, in half cells.
    unit = tables.cost_map.cheapest / 2
    recorder = recorder_for(context, "any-angle", events.EVENTS, unit)
    here = position_of(start, tables.width)
    if tables.cost_map.water is not None:  # A sweep cannot start from, or end in, a wall.
        layer = tables.layer_at(*here)
        goals = [at for at in goals if tables.layer_at(*position_of(at, tables.width)) == layer]
        if not goals:
            return None
    sources, target = ([start], goals[0]) if len(goals) == 1 else (goals, start)
    bitmap = tables.bitmap(limits, *here)
    state = state_for(space, bitmap, tables.fits.shape, np.array(sources), target, inset)

    calls = count(-CALLS_OF_GRACE)

    def advance(stop_at: int, buffer: Events) -> int:
        # To prove by sight that there is no way takes a look from every corner. A flood is quicker.
        if next(calls) == tables.exits.size // CELLS_A_CALL and not trace:
            tables.components.flood(start, limits)
            if not tables.components.within_reach(start, goals):
                return EXHAUSTED
        return _search(state, space.open_list, stop_at, buffer)

    space.progress[SEEDED] = 0
    if not drive(context, advance, recorder):
        return None
    points = turning_points(_points_back(state)[:: -1 if len(goals) == 1 else 1])
    if tables.rule.keeps_clear:
        return _kept_clear(context._replace(trace=None), walk_along(context, points), start, goals)
    waypoints = (points - inset) / 2 - 1 if inset else (points >> 1) - 1
    return Route(walk_along(context, points), length_of(points) * unit, waypoints, not inset)


def shortest_line(context: Context, start: Position, goal: Position, most: int) -> Int32s | None:
    """Its points, between the centres of two cells; None if that takes over `most` expansions."""
    tables, space, limits, _ = context
    source, target = ((row + 1) * tables.width + col + 1 for row, col in (start, goal))
    space.source[0], space.progress[SEEDED] = source, 0
    bitmap, last = tables.bitmap(limits, *start), space.progress.item(EXPANDED) + most
    state = state_for(space, bitmap, tables.fits.shape, space.source, target, 1)

    def advance(stop_at: int, buffer: Events) -> int:
        if space.progress.item(EXPANDED) >= last:
            return EXHAUSTED
        return _search(state, space.open_list, min(stop_at, last), buffer)

    return turning_points(_points_back(state)[::-1]) if drive(context, advance, None) else None


def _points_back(state: State) -> Int32s:
    points = np.empty((64, 2), np.int32)
    while (needed := _read_points(state, points)) > len(points):
        points = np.empty((needed, 2), np.int32)
    return points[:needed]


def state_for(
    space: Workspace, bitmap: Bitmap, shape: tuple[int, ...], sources: Ints, target: int, inset: int
) -> State:
    """For a new search on a padded map of some shape."""
    row, col = divmod(target, shape[1])
    query = Query(sources, target, 2 * row + inset, 2 * col + inset, inset, shape[1])
    stamp, corners = space.stamp_nodes(), space.nodes_as(Corner)
    # An interval waits only for one that is further on, so a sweep has at most one to a row.
    intervals = space.scratch(Interval, MOST_PUT_OFF + shape[0] + shape[1] + 8)
    sightings, roots = space.scratch(Sighting, SIGHTINGS), space.scratch(Root)
    return State(bitmap, query, corners, stamp, intervals, sightings, roots, space.progress)


def _kept_clear(context: Context, path: Int32s, start: int, goals: list[int]) -> Route:
    """The sweep's line grazes walls, so the cells along it are pulled tight under the rule.

    That may lengthen it past a way round another side, so the grid's shortest path is tried too.
    """
    by_steps = jump_point_search.find_route(context, Choice("jps"), start, goals)
    assert by_steps is not None, "the first path joins the ends"
    lines = [_taut(context, turning_points(each)) for each in (path, by_steps.path)]
    waypoints = min(lines, key=length_of)
    cost = length_of(waypoints) * context.tables.cost_map.cheapest
    return Route(walk_along(context, 2 * waypoints + 3), cost, waypoints.astype(np.float64))


def _taut(context: Context, waypoints: Int32s) -> Int32s:
    while length_of(tighter := straightened(context, waypoints)) < length_of(waypoints) - GAIN:
        waypoints = tighter
    return tighter
