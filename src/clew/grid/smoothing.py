"""Smoothing a path that the user brings, which may be stale or not a path at all."""

from typing import Any

import numpy as np

from clew.errors import InputError, Stopped
from clew.grid import planner
from clew.grid.ends import cells_of
from clew.grid.natural.any_angle import any_angle_route
from clew.grid.natural.legs import length_of, turning_points, walk_along
from clew.grid.natural.polishing import straightened
from clew.grid.results import RouteResult, line_of, result_of
from clew.grid.searches import Job, Route
from clew.grid.sight import line_of_sight
from clew.native.records import Array
from clew.search.result import Result, Status


def smooth(job: Job, given: Any) -> Result:
    terrain = job.terrain
    planner.require_uniform(terrain.ground, "smoothing")
    status = given.status if isinstance(given, Result) else Status.FOUND
    if isinstance(given, Result) and given.path is None:
        return given
    cells = cells_of(terrain, "position", _positions(given))
    if not len(cells):
        raise InputError("the path to smooth is empty; give at least one (row, col)")
    waypoints = turning_points(np.stack(np.divmod(cells, terrain.width), 1).astype(np.int32) - 1)
    try:
        _check_legs(job, waypoints)
        waypoints = straightened(job, waypoints)
        cost = length_of(waypoints) * terrain.ground.cheapest
        route = Route(walk_along(job, 2 * waypoints + 3), cost, waypoints)
        if isinstance(given, RouteResult) and _is_off_cells(given) and cost > (given.cost or 0):
            # Waypoints on cells cannot match it. It is planned again, as an edit may have cut it.
            anchor = "corner" if given._at_corners else "center"
            route = any_angle_route(job, cells.item(0), [cells.item(-1)], anchor) or route
    except Stopped:
        return Result(Status.STOPPED, planner.stats_of(job))
    asked = given._asked if isinstance(given, RouteResult) else None
    return result_of(status, planner.stats_of(job), route, terrain.size, asked=asked)


def _is_off_cells(result: Result) -> bool:
    """Whether it has waypoints at the corners of cells, as an any-angle path may."""
    return bool((line_of(result) % 1).any())


def _positions(given: Any) -> Any:
    """A result's waypoints, if they are cells, so that smoothing it twice cannot lengthen it."""
    if not isinstance(given, Result):
        return given
    if given.waypoints is None or _is_off_cells(given):
        return given.path
    return given.waypoints.astype(np.int64)


def _check_legs(job: Job, waypoints: Array) -> None:
    sight = job.terrain.sight(job.limits, *waypoints[0].tolist())
    for leg in range(len(waypoints) - 1):
        job.limits.check_time()
        one, other = map(tuple, waypoints[leg : leg + 2].tolist())
        if not line_of_sight(sight, *one, *other):
            raise InputError(
                f"the path is blocked between {one} and {other}; "
                "plan it again on the map as it is now, and for a unit of the same size"
            )
