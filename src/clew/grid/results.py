"""A route as a `Result`."""

from typing import Any

from clew.grid import compass
from clew.grid.ends import Position, position_of
from clew.grid.natural.legs import turning_points
from clew.grid.searches import Route
from clew.native.records import Array
from clew.search.result import Result, Stats, Status
from clew.search.trace import Trace

Asked = tuple[int, list[int], int]  # The start, the goals, and the width of the padded map.


class RouteResult(Result):
    __slots__ = ("_asked", "_at_corners", "_size")
    _asked: Asked | None  # The ends of a query that reached no goal, which its path cannot show.
    _at_corners: bool  # Its waypoints are the top-left corners of cells, not their centres.
    _size: int  # Of the unit that it was planned for.

    def __reduce__(self) -> tuple[Any, ...]:
        own = {name: getattr(self, name) for name in RouteResult.__slots__}
        return *super().__reduce__(), (None, own)


def result_of(
    status: Status,
    stats: Stats,
    route: Route | None,
    size: int,
    trace: Trace | None = None,
    asked: Asked | None = None,
) -> Result:
    if route is None:
        result, at_corners = RouteResult(status, stats, trace=trace), False
    else:
        path, cost, waypoints, at_corners = route
        waypoints = _waypoints if waypoints is None else waypoints
        result = RouteResult(status, stats, cost, path, _moves, waypoints, trace)
    result._asked, result._at_corners, result._size = asked, at_corners, size
    return result


def ends_of(result: Result) -> list[Position] | None:
    """The start and the goals to draw with a result, if it knows them."""
    if isinstance(result, RouteResult) and result._asked:
        start, goals, width = result._asked
        return [position_of(cell, width) for cell in (start, *goals)]
    return None if result.path is None else [*map(tuple, result.path[[0, -1]].tolist())]


def line_of(result: Result) -> Array:
    """The waypoints, as a scene has positions."""
    line: Array = result.waypoints - 0.5 * (isinstance(result, RouteResult) and result._at_corners)
    return line


def size_of(result: Any) -> int:
    return result._size if isinstance(result, RouteResult) else 1


def _moves(result: Result) -> list[str]:
    return [compass.NAMES[heading] for heading in compass.headings_along(result.path).tolist()]


def _waypoints(result: Result) -> Array:
    return turning_points(result.path)
