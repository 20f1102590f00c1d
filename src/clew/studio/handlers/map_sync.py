"""A map in its two forms: the page's, which is the one that counts, and the server's copy."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from clew.core.errors import InputError, whole_number
from clew.core.scene import content_of
from clew.formats.json_forms import documents
from clew.formats.ros.inflated_grid import editable_cost_map
from clew.formats.source import Source
from clew.grid.grid import WALL, Grid, model_of
from clew.grid.model.coordinates import Frame, unit_of
from clew.grid.model.window import INSIDE
from clew.maze import Maze
from clew.native.arrays import Floats, Numbers
from clew.player.scene_payload import check_size
from clew.player.wire_format import JsonObject
from clew.studio.request import Request
from clew.studio.session import MapCopy, Session

MOST_SINGLE_EDITS = 200  # More are quicker to make all at once.


@contextmanager
def copy_for(session: Session, request: Request) -> Iterator[MapCopy]:
    """A request brings the whole `map` the first time, and after that only its `edits`."""
    name = request.get("mapId", str)
    if request["map"] is not None:
        session.maps.put(name, MapCopy(unpacked(Request(request["map"]))))
    copy = session.maps.get(name)
    with copy.lock:
        grid = copy.grid
        if request["edits"] is not None:
            _edit(grid, Request(request["edits"]))
        grid.start, grid.goals = request["start"], request.get("goals", list)
        yield copy


def packed(grid: Grid) -> JsonObject:
    if features := model_of(grid).cost_map.features:
        raise InputError(f"the studio cannot edit a map with {features}; use clew solve")
    check_size(*grid.shape)
    cost_map, is_maze = editable_cost_map(grid), isinstance(grid, Maze)
    # What the page cannot draw, such as a frame or a robot's radius, it carries in the stored form.
    is_plain = is_maze or type(grid.frame) is Frame
    return {
        "rows": grid.shape[0],
        "cols": grid.shape[1],
        "walls": cost_map.walls(),
        "water": None if cost_map.water is None else cost_map.water[INSIDE],
        "original": None if is_plain else documents.dumps(grid).decode(),
        "costs": None if cost_map.costs is None else cost_map.read(np.s_[:, :]),
        "floor": cost_map.cheapest if cost_map.costs is None else 1,  # What an erased cell costs.
        "fences": _fences(grid) if isinstance(grid, Maze) else None,
        "backdrop": None if is_maze else content_of(grid.scene()).backdrop,
        "diagonal": grid.diagonal,
        "cutCorners": grid.cut_corners,
        "start": grid.start,
        "goals": grid.goals,
        "unit": unit_of(grid.frame) and f" {unit_of(grid.frame)}",
        "legend": grid.legend,
    }


def unpacked(drawn: Request) -> Grid:
    grid = _drawn(drawn)
    if drawn["legend"] is not None:
        grid.legend = drawn.get("legend", str)
    return grid


def _drawn(drawn: Request) -> Grid:
    rows, cols = whole_number("rows", drawn["rows"], 1), whole_number("cols", drawn["cols"], 1)
    check_size(rows, cols)
    walls = drawn.table("walls", rows, cols) != 0
    costs = np.broadcast_to(drawn.number("floor"), walls.shape)
    if drawn["costs"] is not None:
        costs = drawn.table("costs", rows, cols)
    if drawn["fences"] is None:
        diagonal, cut_corners = drawn.get("diagonal", bool), drawn.get("cutCorners", bool)
        rule = {"diagonal": diagonal, "cut_corners": diagonal and cut_corners}
        if drawn["original"] is not None:
            return _redrawn(drawn.get("original", str), np.where(walls, WALL, costs), rule)
        grid = Grid(walls, costs, hex=None, wrap=None, **rule)
        if drawn["water"] is not None:
            model_of(grid).add_water(walls & (drawn.table("water", rows, cols) != 0))
        return grid
    fences = Request(drawn["fences"])
    maze = Maze(fences.table("across", rows + 1, cols), fences.table("down", rows, cols + 1))
    maze[:, :] = np.where(walls, WALL, costs)
    return maze


def _redrawn(original: str, costs: Floats, rule: dict[str, bool]) -> Grid:
    data = original.encode(errors="replace")
    grid = documents.read(Source("the map", [data], length=len(data)), **rule)
    if not isinstance(grid, Grid) or grid.shape != costs.shape:
        raise InputError("the map does not fit the one that it was drawn on")
    cells = np.flatnonzero(editable_cost_map(grid).read(np.s_[:, :]) != costs)
    _write(grid, cells, costs.ravel()[cells])
    return grid


def _fences(maze: Maze) -> JsonObject:
    return {"across": maze.horizontal, "down": maze.vertical}


def _edit(grid: Grid, edits: Request) -> None:
    cells = edits.get("cells", np.ndarray)
    costs = edits.table("costs", 1, len(cells))[0]
    if cells.dtype != np.int32 or ((cells < 0) | (cells >= math.prod(grid.shape))).any():
        raise InputError("an edit lies outside the map")
    _write(grid, cells, costs)


def _write(grid: Grid, cells: Numbers, costs: Numbers) -> None:
    rows, cols = np.divmod(cells, grid.shape[1])
    if len(cells) <= MOST_SINGLE_EDITS:
        for row, col, cost in zip(rows.tolist(), cols.tolist(), costs.tolist(), strict=True):
            grid[row, col] = cost
        return
    is_wall = costs == WALL  # Given as one value, walls are never taken for a robot's margins.
    grid[rows[is_wall], cols[is_wall]] = WALL
    grid[rows[~is_wall], cols[~is_wall]] = costs[~is_wall]
