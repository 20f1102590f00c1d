"""Whether a result's route could have been found on a map, before it is drawn there."""

from collections.abc import Callable

import numpy as np

from clew.core.errors import InputError
from clew.core.limits import Limits
from clew.core.result import Result
from clew.graph.adjacency import Graph, edges_of
from clew.graph.lattice import Lattice
from clew.grid.model.cost_map import CostMap
from clew.grid.model.directions import headings_along
from clew.grid.model.window import INSIDE
from clew.grid.query.result import endpoints_of, info_of
from clew.grid.tables.move_tables import MoveTables

REMEDY = "it belongs to another map, or to this one before an edit; search this one again"


def check_result(
    cost_map: CostMap, tables_for: Callable[[int], MoveTables], result: Result
) -> None:
    _check_bounds(cost_map.shape, result)
    if result.path is None:
        return
    path, free = result.path, cost_map.free[INSIDE]
    if (size := info_of(result).size) > 1:
        tables = tables_for(size)
        tables.graph(Limits())
        free = tables.fits[INSIDE]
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


def check_steps(lattice: Lattice, graph: Graph, result: Result) -> None:
    """The same on a map of any shape, where a route may take links."""
    _check_bounds(lattice.shape, result)
    if result.path is None:
        return
    cells = lattice.nodes(result.path)
    first, targets, _ = edges_of(graph, Limits(), cells[:-1])
    moves = np.repeat(np.arange(1, len(cells)), np.diff(first))
    is_open = np.zeros(len(cells), np.bool_)
    is_open[0], is_open[moves[targets == cells[moves]]] = graph.free[cells[0]], True
    if not is_open.all():
        position = tuple(result.path[np.argmin(is_open)].tolist())
        raise InputError(f"the route crosses a wall at {position}; {REMEDY}")


def _check_bounds(shape: tuple[int, ...], result: Result) -> None:
    if not isinstance(result, Result) or (result.path is not None and result.waypoints is None):
        raise InputError(f"{result!r:.60} is not a result for a map")
    ends = np.array(endpoints_of(result) or [(0,) * len(shape)])
    if ends.shape[1] != len(shape) or (ends >= shape).any():
        raise InputError(f"an end lies outside the map; {REMEDY}")
    if result.path is not None and ((result.path < 0) | (result.path >= shape)).any():
        raise InputError(f"the route goes outside the map; {REMEDY}")
