"""A route as a `Result`."""

from typing import NamedTuple

import numpy as np

from clew.core.result import Result
from clew.core.status import Stats, Status
from clew.core.trace.trace import Trace
from clew.graph.adjacency import NO_STEP
from clew.graph.lattice import Lattice
from clew.grid.model.directions import NAMES, headings_along
from clew.grid.model.positions import Position, position_of
from clew.grid.planners.polyline import turning_points
from clew.grid.runtime.context import Route
from clew.native.arrays import Floats, Int32s

FOUND = Status.FOUND
Asked = tuple[int, list[int], int]  # The start, the goals, and the width of the padded map.
PlainRoute = tuple[Int32s, float, Int32s | Floats | None, bool]  # Quicker to make than a `Route`.


class RouteInfo(NamedTuple):
    """What drawing or smoothing a result needs to know of its query."""

    size: int = 1  # Of the unit.
    at_corners: bool = False  # The waypoints are the top-left corners of cells, not their centres.
    asked: Asked | None = None  # The endpoints of a query that ended on no goal.
    lattice: Lattice | None = None  # If the route may be more than steps on a flat, square map.


class RouteResult(Result):
    __slots__ = ("_info",)

    def __setstate__(self, info: tuple[int, bool, Asked | None] | RouteInfo) -> None:
        self._info = info  # A plain tuple, which is quicker to make.

    def __reduce__(self) -> tuple[object, ...]:
        return *super().__reduce__(), self._info


def info_of(result: object) -> RouteInfo:
    return RouteInfo(*result._info if isinstance(result, RouteResult) else ())  # noqa: SLF001


def result_of(
    status: Status,
    stats: Stats,
    route: Route | PlainRoute | None,
    size: int,
    trace: Trace | None = None,
    asked: Asked | None = None,
) -> Result:
    if route is None:
        result, at_corners = RouteResult(status, stats, trace=trace), False
    else:
        path, cost, waypoints, at_corners = route
        points = _waypoints if waypoints is None else waypoints
        result = RouteResult(status, stats, cost, path, _moves, points, trace)
    result.__setstate__((size, at_corners, asked))
    return result


def found(path: Int32s, cost: float, expanded: int, seconds: float, size: int) -> Result:
    """The usual case of that, for a search that takes less time than it would."""
    stats = tuple.__new__(Stats, (expanded, expanded, 0, seconds))
    result = RouteResult(FOUND, stats, cost, path, _moves, _waypoints)
    result._info = size, False, None  # noqa: SLF001
    return result


def result_on(
    lattice: Lattice,
    status: Status,
    stats: Stats,
    route: tuple[Int32s, float] | None,
    size: int,
    trace: Trace | None = None,
    asked: Asked | None = None,
) -> Result:
    """The same for a path and its cost on any shape of map, where it may take links."""
    if route is None:
        result = RouteResult(status, stats, trace=trace)
    else:
        result = RouteResult(status, stats, route[1], route[0], _steps, _turns, trace)
    result.__setstate__(RouteInfo(size, False, asked, lattice))
    return result


def endpoints_of(result: Result) -> list[Position] | None:
    """The start and the goals to draw with a result, if it knows them."""
    if asked := info_of(result).asked:
        start, goals, width = asked
        if lattice := info_of(result).lattice:
            return [*map(lattice.position, (start, *goals))]
        return [position_of(cell, width) for cell in (start, *goals)]
    return None if result.path is None else [*map(tuple, result.path[[0, -1]].tolist())]


def line_of(result: Result) -> Floats:
    """The waypoints, as a scene has positions."""
    line: Floats = result.waypoints - 0.5 * info_of(result).at_corners
    return line


def _moves(result: Result) -> list[str]:
    return [NAMES[heading] for heading in headings_along(result.path).tolist()]


def _steps(result: Result) -> list[str]:
    lattice = info_of(result).lattice
    assert lattice is not None
    return [*map(lattice.name_of, lattice.steps_along(result.path).tolist())]


def _turns(result: Result) -> Int32s:
    """With both ends of each link, and of each step round the edge."""
    lattice, path = info_of(result).lattice, result.path
    assert lattice is not None
    steps = lattice.steps_along(path)
    leaps = (steps == NO_STEP) | (np.abs(np.diff(path, axis=0)).max(axis=1) > 1)
    is_kept = np.ones(len(path), np.bool_)
    is_kept[1:-1] = (steps[1:] != steps[:-1]) | leaps[1:] | leaps[:-1]
    waypoints: Int32s = path[is_kept]
    return waypoints


def _waypoints(result: Result) -> Int32s:
    return turning_points(result.path)
