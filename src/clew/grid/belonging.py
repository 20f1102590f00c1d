"""Whether a result's route could have been found on a map, before it is drawn there."""

import numpy as np

from clew.errors import InputError
from clew.grid.compass import headings_along
from clew.grid.depot import Depot
from clew.grid.ground import INSIDE, Ground
from clew.grid.results import ends_of, size_of
from clew.search.limits import Limits
from clew.search.result import Result

REMEDY = "it belongs to another map, or to this one before an edit; search this one again"


def check_result(depot: Depot, ground: Ground, result: Result) -> None:
    if not isinstance(result, Result) or (result.path is not None and result.waypoints is None):
        raise InputError(f"{result!r:.60} is not a result for a map")
    if (np.array(ends_of(result) or (0, 0)) >= ground.shape).any():
        raise InputError(f"an end lies outside the map; {REMEDY}")
    if result.path is None:
        return
    path, free = result.path, ground.free[INSIDE]
    if (size := size_of(result)) > 1:
        terrain = depot.terrain(size)
        terrain.chart(Limits())
        free = terrain.fits[INSIDE]
    if (path < 0).any() or (path >= ground.shape).any():
        raise InputError(f"the route goes outside the map; {REMEDY}")
    rows, cols = path.T
    is_open = free[rows, cols]
    is_open[1:] &= free[rows[1:], cols[:-1]] | free[rows[:-1], cols[1:]]  # Beside a diagonal step.
    if ground.passages is not None:
        is_open[1:] &= ground.passages[INSIDE][rows[:-1], cols[:-1]] >> headings_along(path) & 1 > 0
    if ground.water is not None:
        is_open &= ground.water[INSIDE][rows, cols] == ground.water[INSIDE][rows[0], cols[0]]
    if not is_open.all():
        row, col = path[np.argmin(is_open)].tolist()
        raise InputError(f"the route crosses a wall at ({row}, {col}); {REMEDY}")
