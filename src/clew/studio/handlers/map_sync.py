"""A map in its two forms: the page's, which is the one that counts, and the server's copy."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from clew.core.errors import InputError, whole_number
from clew.core.layout import Layout
from clew.core.scene import content_of
from clew.formats.json_forms import documents
from clew.formats.ros.inflated_grid import RobotMap, cost_suffix, editable_cost_map
from clew.formats.source import Source
from clew.grid.grid import WALL, Grid, model_of
from clew.grid.model.coordinates import Frame
from clew.grid.model.window import INSIDE
from clew.maze import Maze
from clew.native.arrays import Bools, Floats, Numbers
from clew.player.scene_payload import check_size
from clew.player.wire_format import MALFORMED, JsonObject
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
    check_size(*model_of(grid).cost_map.layout.board)
    *levels, rows, cols = grid.shape
    cost_map, is_maze = editable_cost_map(grid), isinstance(grid, Maze)
    # What the page cannot draw, such as a frame or a robot's radius, it carries in the stored form.
    is_plain = is_maze or type(grid.frame) is Frame
    return {
        "rows": rows,
        "cols": cols,
        "levels": levels[0] if levels else None,
        "hex": grid.hex,
        "wrap": grid.wrap,
        "floors": grid.floors,
        "links": [[*ends, None if cost == WALL else cost] for ends, cost in grid.links.items()],
        "walls": cost_map.walls(),
        "water": None if cost_map.water is None else cost_map.water[INSIDE],
        "original": None if is_plain else documents.dumps(grid).decode(),
        "costs": None if cost_map.costs is None else cost_map.read(np.s_[:, :]),
        "floor": cost_map.cheapest if cost_map.costs is None else 1,  # What an erased cell costs.
        "fences": _fences(grid) if isinstance(grid, Maze) else None,
        "backdrop": None if is_maze or levels else content_of(grid.scene()).backdrop,
        "diagonal": grid.diagonal,
        "cutCorners": grid.cut_corners,
        "start": grid.start,
        "goals": grid.goals,
        "unit": cost_suffix(grid),
        "legend": grid.legend,
    }


def unpacked(drawn: Request) -> Grid:
    grid = _drawn(drawn)
    if drawn["legend"] is not None:
        grid.legend = drawn.get("legend", str)
    for link in drawn.optional("links", list) or []:
        if not isinstance(link, list) or len(link) != 3:
            raise InputError(MALFORMED)
        grid.link(link[0], link[1], WALL if link[2] is None else link[2])
    return grid


def _drawn(drawn: Request) -> Grid:
    sides = ["rows", "cols"] if drawn["levels"] is None else ["levels", "rows", "cols"]
    *_, rows, cols = shape = tuple(whole_number(side, drawn[side], 1) for side in sides)
    check_size(math.prod(shape[:-1]), cols)  # Laying out a vast number of levels could overflow.
    check_size(*Layout(shape=shape).board)
    walls = drawn.table("walls", *shape) != 0
    costs = np.broadcast_to(drawn.number("floor"), shape)
    if drawn["costs"] is not None:
        costs = drawn.table("costs", *shape)
    if drawn["fences"] is None:
        return _of_blocks(drawn, walls, costs)
    fences = Request(drawn["fences"])
    maze = Maze(fences.table("across", rows + 1, cols), fences.table("down", rows, cols + 1))
    maze[:, :] = np.where(walls, WALL, costs)
    return maze


def _of_blocks(drawn: Request, walls: Bools, costs: Numbers) -> Grid:
    diagonal, cut_corners = drawn.get("diagonal", bool), drawn.get("cutCorners", bool)
    rule = {"diagonal": diagonal, "cut_corners": diagonal and cut_corners}
    original = None if drawn["original"] is None else _original(drawn, walls.shape, rule)
    if isinstance(original, RobotMap):
        return _redrawn(original, np.where(walls, WALL, costs))
    hex, wrap = drawn.optional("hex", str), drawn.optional("wrap", str)
    grid = Grid(walls, costs, hex=hex, wrap=wrap, floors=drawn["floors"] is True, **rule)
    if original is not None:
        grid.frame = original.frame
    if drawn["water"] is not None and model_of(grid).is_flat_square:
        model_of(grid).add_water(walls & (drawn.table("water", *walls.shape) != 0))
    return grid


def _original(drawn: Request, shape: tuple[int, ...], rule: dict[str, bool]) -> Grid:
    """Any but a robot's map may have been given more floors."""
    data = drawn.get("original", str).encode(errors="replace")
    grid = documents.read(Source("the map", [data], length=len(data)), **rule)
    axes = 3 if isinstance(grid, RobotMap) else 2
    if not isinstance(grid, Grid) or grid.shape[-axes:] != shape[-axes:]:
        raise InputError("the map does not fit the one that it was drawn on")
    return grid


def _redrawn(grid: Grid, costs: Floats) -> Grid:
    cells = np.flatnonzero(editable_cost_map(grid).read(np.s_[:, :]) != costs)
    _write(grid, cells, costs.ravel()[cells])
    for ends in grid.links:  # The page has its own list.
        grid.unlink(*ends)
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
    axes = np.array(np.unravel_index(cells.astype(np.intp), grid.shape))
    if len(cells) <= MOST_SINGLE_EDITS:
        for position, cost in zip(axes.T.tolist(), costs.tolist(), strict=True):
            grid[*position] = cost
        return
    is_wall = costs == WALL  # Given as one value, walls are never taken for a robot's margins.
    grid[*axes[:, is_wall]] = WALL
    grid[*axes[:, ~is_wall]] = costs[~is_wall]
