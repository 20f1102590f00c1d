"""A route as a `Result`."""

from typing import NamedTuple

from clew.core.result import Result
from clew.core.status import Stats, Status
from clew.core.trace.trace import Trace
from clew.grid.model.directions import NAMES, headings_along
from clew.grid.model.positions import Position, position_of
from clew.grid.planners.polyline import turning_points
from clew.grid.runtime.context import Route
from clew.native.arrays import Floats, Int32s

Asked = tuple[int, list[int], int]  # The start, the goals, and the width of the padded map.
PlainRoute = tuple[Int32s, float, Int32s | Floats | None, bool]  # Quicker to make than a `Route`.


class RouteInfo(NamedTuple):
    """What drawing or smoothing a result needs to know of its query."""

    size: int = 1  # Of the unit.
    at_corners: bool = False  # The waypoints are the top-left corners of cells, not their centres.
    asked: Asked | None = None  # The endpoints of a query that reached no goal.


class RouteResult(Result):
    __slots__ = ("_info",)

    def __setstate__(self, info: tuple[int, bool, Asked | None]) -> None:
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


def endpoints_of(result: Result) -> list[Position] | None:
    """The start and the goals to draw with a result, if it knows them."""
    if asked := info_of(result).asked:
        start, goals, width = asked
        return [position_of(cell, width) for cell in (start, *goals)]
    return None if result.path is None else [*map(tuple, result.path[[0, -1]].tolist())]


def line_of(result: Result) -> Floats:
    """The waypoints, as a scene has positions."""
    line: Floats = result.waypoints - 0.5 * info_of(result).at_corners
    return line


def _moves(result: Result) -> list[str]:
    return [NAMES[heading] for heading in headings_along(result.path).tolist()]


def _waypoints(result: Result) -> Int32s:
    return turning_points(result.path)
