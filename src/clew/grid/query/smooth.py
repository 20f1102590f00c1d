"""Smoothing a path that the user brings, which may be stale or not a path at all."""

import numpy as np

from clew.core.errors import InputError, Stopped
from clew.core.result import Result
from clew.core.status import Status
from clew.grid.model.positions import Positions
from clew.grid.planners.any_angle.planner import find_route
from clew.grid.planners.polyline import length_of, turning_points, walk_along
from clew.grid.planners.smoothing.smoother import straightened
from clew.grid.query import dispatch
from clew.grid.query.endpoints import cells_of
from clew.grid.query.method_choice import require_uniform
from clew.grid.query.result import RouteResult, info_of, line_of, result_of
from clew.grid.runtime.context import Choice, Context, Route
from clew.grid.tables.line_of_sight import line_of_sight
from clew.native.arrays import Int32s


def smooth(context: Context, given: Result | Positions) -> Result:
    tables = context.tables
    require_uniform(tables.cost_map, "smoothing")
    status = given.status if isinstance(given, Result) else Status.FOUND
    if isinstance(given, Result) and given.path is None:
        return given
    cells = cells_of(tables, "position", _positions(given))
    if not len(cells):
        raise InputError("the path to smooth is empty; give at least one (row, col)")
    waypoints = turning_points(np.stack(np.divmod(cells, tables.width), 1).astype(np.int32) - 1)
    try:
        _check_legs(context, waypoints)
        waypoints = straightened(context, waypoints)
        cost = length_of(waypoints) * tables.cost_map.cheapest
        route = Route(walk_along(context, 2 * waypoints + 3), cost, waypoints)
        if isinstance(given, RouteResult) and _is_off_cells(given) and cost > (given.cost or 0):
            # Waypoints on cells cannot match it. It is planned again, as an edit may have cut it.
            anchor = "corner" if info_of(given).at_corners else "center"
            choice = Choice("any-angle", option=anchor)
            route = find_route(context, choice, cells.item(0), [cells.item(-1)]) or route
    except Stopped:
        return Result(Status.STOPPED, dispatch.stats_of(context))
    return result_of(
        status, dispatch.stats_of(context), route, tables.size, asked=info_of(given).asked
    )


def _is_off_cells(result: Result) -> bool:
    """Whether it has waypoints at the corners of cells, as an any-angle path may."""
    return bool((line_of(result) % 1).any())


def _positions(given: Result | Positions) -> object:
    """A result's waypoints, if they are cells, so that smoothing it twice cannot lengthen it."""
    if not isinstance(given, Result):
        return given
    if given.waypoints is None or _is_off_cells(given):
        return given.path
    return given.waypoints.astype(np.int64)


def _check_legs(context: Context, waypoints: Int32s) -> None:
    bitmap = context.tables.bitmap(context.limits, *waypoints[0].tolist())
    for leg in range(len(waypoints) - 1):
        context.limits.check_time()
        one, other = map(tuple, waypoints[leg : leg + 2].tolist())
        if not line_of_sight(bitmap, *one, *other):
            raise InputError(
                f"the path is blocked between {one} and {other}; "
                "plan it again on the map as it is now, and for a unit of the same size"
            )
