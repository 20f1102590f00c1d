"""Whether a result's route could have been found on a map, before it is drawn there."""

from collections.abc import Callable

import numpy as np

from clew.core.errors import InputError
from clew.core.limits import Limits
from clew.core.result import Result
from clew.grid.model.cost_map import CostMap
from clew.grid.model.directions import headings_along
from clew.grid.model.window import INSIDE
from clew.grid.query.result import endpoints_of, info_of
from clew.grid.tables.move_tables import MoveTables

REMEDY = "it belongs to another map, or to this one before an edit; search this one again"


def check_result(
    cost_map: CostMap, tables_for: Callable[[int], MoveTables], result: Result
) -> None:
    if not isinstance(result, Result) or (result.path is not None and result.waypoints is None):
        raise InputError(f"{result!r:.60} is not a result for a map")
    if (np.array(endpoints_of(result) or (0, 0)) >= cost_map.shape).any():
        raise InputError(f"an end lies outside the map; {REMEDY}")
    if result.path is None:
        return
    path, free = result.path, cost_map.free[INSIDE]
    if (size := info_of(result).size) > 1:
        tables = tables_for(size)
        tables.graph(Limits())
        free = tables.fits[INSIDE]
    if (path < 0).any() or (path >= cost_map.shape).any():
        raise InputError(f"the route goes outside the map; {REMEDY}")
    rows, cols = path.T
    is_open = free[rows, cols]
    is_open[1:] &= free[rows[1:], cols[:-1]] | free[rows[:-1], cols[1:]]  # Beside a diagonal step.
    if cost_map.passages is not None:
        is_open[1:] &= (
            cost_map.passages[INSIDE][rows[:-1], cols[:-1]] >> headings_along(path) & 1 > 0
        )
    if cost_map.water is not None:
        is_open &= cost_map.water[INSIDE][rows, cols] == cost_map.water[INSIDE][rows[0], cols[0]]
    if not is_open.all():
        row, col = path[np.argmin(is_open)].tolist()
        raise InputError(f"the route crosses a wall at ({row}, {col}); {REMEDY}")
