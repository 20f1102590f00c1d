"""A map in its two forms: the page's, which is the one that counts, and the server's copy."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from clew.draw.web.scenes import check_size
from clew.errors import InputError, whole_number
from clew.grid.grid import WALL, Grid
from clew.maze import Maze
from clew.studio.desk import Desk, Sheet
from clew.studio.request import Request

MOST_SINGLE_EDITS = 200  # More are quicker to make as one rectangle.


@contextmanager
def sheet_for(desk: Desk, request: Request) -> Iterator[Sheet]:
    """A request brings the whole `map` the first time, and after that only its `edits`."""
    name = request.get("sheet", str)
    if request["map"] is not None:
        desk.sheets.put(name, Sheet(unpacked(Request(request["map"]))))
    sheet = desk.sheets.get(name)
    with sheet.lock:
        grid = sheet.grid
        if request["edits"] is not None:
            _edit(grid, Request(request["edits"]))
        grid.start, grid.goals = request["start"], request.get("goals", list)
        yield sheet


def packed(grid: Grid) -> dict[str, Any]:
    check_size(*grid.shape)
    ground, is_maze = grid._ground, isinstance(grid, Maze)
    return {
        "rows": grid.shape[0],
        "cols": grid.shape[1],
        "walls": grid.walls,
        "costs": None if ground.costs is None else grid.costs,
        "floor": ground.cheapest if ground.costs is None else 1,  # What a rubbed-out cell costs.
        "fences": _fences(grid) if isinstance(grid, Maze) else None,
        "backdrop": None if is_maze else grid.scene()._backdrop,
        "diagonal": grid.diagonal,
        "cutCorners": grid.cut_corners,
        "start": grid.start,
        "goals": grid.goals,
        "unit": grid.frame._unit and f" {grid.frame._unit}",
        "legend": grid.legend,
    }


def unpacked(drawn: Request) -> Grid:
    rows, cols = whole_number("rows", drawn["rows"], 1), whole_number("cols", drawn["cols"], 1)
    check_size(rows, cols)
    walls = drawn.table("walls", rows, cols) != 0
    costs = np.broadcast_to(drawn.number("floor"), walls.shape)
    if drawn["costs"] is not None:
        costs = drawn.table("costs", rows, cols)
    if drawn["fences"] is None:
        diagonal, cut_corners = drawn.get("diagonal", bool), drawn.get("cutCorners", bool)
        return Grid(walls, costs, diagonal=diagonal, cut_corners=diagonal and cut_corners)
    fences = Request(drawn["fences"])
    maze = Maze(fences.table("across", rows + 1, cols), fences.table("down", rows, cols + 1))
    maze[:, :] = np.where(walls, WALL, costs)
    return maze


def _fences(maze: Maze) -> dict[str, Any]:
    return {"across": maze.horizontal, "down": maze.vertical}


def _edit(grid: Grid, edits: Request) -> None:
    cells = edits.get("cells", np.ndarray)
    costs = edits.table("costs", 1, len(cells))[0]
    if cells.dtype != np.int32 or ((cells < 0) | (cells >= math.prod(grid.shape))).any():
        raise InputError("an edit lies outside the map")
    rows, cols = np.divmod(cells, grid.shape[1])
    if len(cells) <= MOST_SINGLE_EDITS:
        for row, col, cost in zip(rows.tolist(), cols.tolist(), costs.tolist(), strict=True):
            grid[row, col] = cost
        return
    window = np.s_[rows.min() : rows.max() + 1, cols.min() : cols.max() + 1]
    patch = grid[window].copy()
    patch[rows - rows.min(), cols - cols.min()] = costs
    grid[window] = patch
