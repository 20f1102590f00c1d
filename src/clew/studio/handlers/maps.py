"""The requests about maps and mazes."""

from functools import partial
from typing import Any

import numpy as np

from clew import maze
from clew.core.errors import InputError, one_of, whole_number
from clew.core.methods import PLANNERS, names_for
from clew.core.result import Result
from clew.core.trace.trace import log_of
from clew.formats.json_forms import documents
from clew.grid.grid import WALL, Grid, model_of
from clew.grid.model.positions import Position
from clew.grid.model.validate import MAX_COST
from clew.grid.query.method_choice import ON_GRAPH, is_optimal
from clew.grid.query.result import line_of
from clew.player.layers import layers_of
from clew.player.scene_payload import check_size
from clew.player.wire_format import JsonObject
from clew.studio.handlers import map_sync, searches
from clew.studio.request import Request
from clew.studio.session import Session, StoredSearch

LONGEST_MAZE_SIDE = 1024
OFFER: JsonObject = {
    "methods": searches.titled(names_for("maze")),
    "longestSide": LONGEST_MAZE_SIDE,
    "maxCost": MAX_COST,
}


def route(session: Session, request: Request) -> JsonObject:
    """By the method asked for if that suits the map, and by A* if not."""
    with map_sync.copy_for(session, request) as copy:
        grid, suited = copy.grid, _choices(copy.grid)
        wanted = one_of("the method", request["method"], PLANNERS)
        method = wanted if wanted in suited["any"] else "astar"
        answer: JsonObject = {"choices": searches.offered(suited), "method": method}
        answer["obstacle"] = _obstacle(grid)
        if fault := _fault_in_ends(grid):
            return answer | {"fault": fault}
        result = _find(
            grid, request, method, timeout=searches.SEARCH_SECONDS, trace=method == "detour"
        )
    answer |= {"status": result.status, "expanded": result.stats.expanded}
    if result.trace:
        log = log_of(result.trace)
        answer["layers"] = layers_of(log.events, log.words, grid.shape[1])
    if result.path is not None:
        # Beside links or round an edge, the page takes a long leg for a leap.
        line = (line_of(result) if model_of(grid).is_plain else result.path).astype(np.float32)
        answer |= {"line": line, "cost": result.cost, "moves": len(result.path) - 1}
    return answer


def choices(session: Session, request: Request) -> JsonObject:
    """Asked before the map gives way to the player, so that a missing end can still be placed."""
    with map_sync.copy_for(session, request) as copy:
        return searches.offered(_choices(_with_ends(copy.grid)))


def watch(session: Session, request: Request) -> JsonObject:
    with map_sync.copy_for(session, request) as copy:
        grid = _with_ends(copy.grid)
        find = partial(_find, grid, request)
        verbs = searches.Verbs(find, find, grid.all_paths, grid.count_paths)
        run = searches.search(grid, verbs, _choices(grid), request)
        return searches.cached(session, run._replace(subject=grid.scene(run.result)))


def step(session: Session, request: Request) -> JsonObject:
    """Move a unit from the start one step towards a goal, on the map as it is now."""
    with map_sync.copy_for(session, request) as copy:
        grid = _with_ends(copy.grid)
        if len(grid.goals) > 1 or "detour" not in _choices(grid)["any"]:
            path = grid.shortest_path(timeout=searches.SEARCH_SECONDS).path
            return {"plan": None if path is None else path[len(path) > 1 :].astype(np.int32)}
        walker = copy.walker = copy.walker or grid.walker()
        assert grid.start
        walker.position = grid.start
        return {"plan": walker.step(grid.goals[0]) and np.array(walker.plan, np.int32)}


def survey(session: Session, request: Request) -> JsonObject:
    """The cells that can be reached from the start on a `budget`, and seen within a `radius`."""
    answer: JsonObject = {}
    with map_sync.copy_for(session, request) as copy:
        grid = copy.grid
        if grid.start is None or not _is_free(grid, grid.start):
            return answer
        if request["budget"] is not None:
            area = grid.reach(max_cost=request.number("budget"), timeout=searches.SEARCH_SECONDS)
            cells = np.ravel_multi_index(tuple(area.cells.T), grid.shape)
            answer |= {"range": cells.astype(np.int32), "costs": area.costs}
        if request["radius"] is not None:
            seen = grid.visible(radius=request.number("radius"))
            answer["sight"] = np.flatnonzero(seen).astype(np.int32)
    return answer


def generate(session: Session, request: Request) -> JsonObject:
    rows, cols = (whole_number(name, request[name], 1) for name in ("rows", "cols"))
    if max(rows, cols) > LONGEST_MAZE_SIDE:
        raise InputError(f"the studio makes mazes of up to {LONGEST_MAZE_SIDE:,} cells a side")
    options = {name: request[name] for name in ("method", "loops", "seed")}
    made = maze.generate(rows, cols, **options, trace=request.get("watch", bool))
    if made.trace is None:
        return {"map": map_sync.packed(made)}
    run = StoredSearch(made.trace, made.scene(), verdict=f"A maze of {rows:,} x {cols:,} cells")
    return {"map": map_sync.packed(made), "payload": searches.cached(session, run)}


def thicken(session: Session, request: Request) -> JsonObject:
    with map_sync.copy_for(session, request) as copy:
        if not isinstance(grid := copy.grid, maze.Maze):
            raise InputError("this map's walls fill whole cells already")
        check_size(2 * grid.shape[0] + 1, 2 * grid.shape[1] + 1)
        return map_sync.packed(grid.to_grid())


def save(session: Session, request: Request) -> str:
    with map_sync.copy_for(session, request) as copy:
        return documents.dumps(copy.grid).decode()


def _obstacle(grid: Grid) -> str:
    """In words, what rules out some methods."""
    cost_map = model_of(grid).cost_map
    if cost_map.passages is not None and not cost_map.links:
        return "thin walls"
    return cost_map.features or "terrain" * (cost_map.costs is not None)


def _choices(grid: Grid) -> searches.Choices:
    is_plain = not _obstacle(grid)
    methods = [name for name, planner in PLANNERS.items() if is_plain or not planner.needs_uniform]
    if not model_of(grid).is_plain:
        methods = [name for name in methods if name in ON_GRAPH]
    methods.sort(key=lambda name: name != "astar")  # The page starts with the first.
    optimal = [
        each for each in methods if is_optimal(each, model_of(grid).cost_map, model_of(grid).rule)
    ]
    listing = ["backtrack", "bfs", searches.CHEAPEST_FIRST]
    return {"shortest": optimal, "any": methods, "all": listing, "count": ["backtrack"]}


def _find(grid: Grid, request: Request, method: str, **options: Any) -> Result:
    polish = request.optional("polish", str) if method == "detour" else None
    return grid.find_path(method=method, polish=polish, **options)


def _with_ends(grid: Grid) -> Grid:
    if fault := _fault_in_ends(grid):
        raise InputError(fault)
    return grid


def _fault_in_ends(grid: Grid) -> str | None:
    for role, ends in (("start", [grid.start] if grid.start else []), ("goal", grid.goals)):
        if not ends:
            return f"the map has no {role}; place one with the {role.title()} tool"
        for end in ends:
            if not _is_free(grid, end):
                place = "on a wall" if grid[end] == WALL else "too near a wall for the robot"
                return f"the {role} is {place}; drag it off"
    return None


def _is_free(grid: Grid, position: Position) -> bool:
    cost_map = model_of(grid).cost_map
    return bool(cost_map.inside(cost_map.free)[position])
