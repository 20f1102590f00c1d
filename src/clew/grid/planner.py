"""One query, from checked ends to a `Result`: which algorithm, and what to do if it fails."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from clew.errors import InputError, Stopped, one_of
from clew.grid import compass
from clew.grid.compass import Rule
from clew.grid.ground import Ground
from clew.grid.nearest import nearest_cells
from clew.grid.robot import ONE, Robot
from clew.grid.searches import CellByCell, Job, Route, by_jumps
from clew.grid.terrain import Terrain
from clew.grid.workspace import BACKTRACKS, EXPANDED, GENERATED
from clew.native.records import Array
from clew.search.result import Result, Stats, Status
from clew.search.trace import Trace

METHODS = ("jps", "astar", "dijkstra", "bfs", "backtrack")
ALIASES = {"dfs": "backtrack"}
FOUND, NONE, STOPPED, PARTIAL = Status


class Plan(NamedTuple):
    method: str
    nearest: bool
    fewest_turns: bool
    watched: bool  # The user wants to see or count the search, so what is known does not skip it.
    order: Any = None  # The robot's.


def choose(
    terrain: Terrain,
    method: str | None,
    nearest: bool,
    fewest_turns: bool = False,
    traced: bool = False,
    shortest: bool = True,
    order: Any = None,
) -> Plan:
    uniform = terrain.ground.costs is None
    if order is not None and method is None:
        method = "backtrack"
    if method is None:
        fastest = "jps" if uniform and not fewest_turns else "astar"
        return Plan(fastest, nearest, fewest_turns, traced)
    method = one_of("method", ALIASES.get(str(method), method), METHODS)
    if method == "jps" and not uniform:
        raise InputError("method jps needs a map whose cells all cost the same; use astar")
    if shortest and not is_optimal(method, terrain.ground, terrain.rule):
        raise InputError(
            f"method {method} need not find the cheapest path on this map; "
            "use astar or dijkstra, or ask for any path"
        )
    if method != "backtrack" and order is not None:
        raise InputError(f"order is for method backtrack, not {method}")
    if method == "backtrack" and nearest:
        raise InputError(
            "the robot does not know where the goal is, so it cannot get nearest to it"
        )
    if fewest_turns and method in ("jps", "bfs"):
        raise InputError(f"method {method} cannot find the fewest turns; use astar or dijkstra")
    return Plan(method, nearest, fewest_turns, True, order)


def is_optimal(method: str | None, ground: Ground, rule: Rule) -> bool:
    if method == "bfs":
        return ground.costs is None and not rule.diagonal
    return method not in ("backtrack", *ALIASES)


def answer(job: Job, plan: Plan, start: int, goals: list[int]) -> Result:
    """The way from a cell to the best of some sorted cells."""
    job.space.progress.fill(0)
    route: Route | None
    robot = Robot(job, start, goals, plan.order, ONE) if plan.method == "backtrack" else None
    try:
        if plan.nearest:
            status, route = _nearest(job, plan, start, goals)
        else:
            route = next(robot.routes(), None) if robot else _route(job, plan, start, goals)
            status = NONE if route is None else FOUND
    except Stopped:
        status, route = STOPPED, None
    outcome = result(status, stats_of(job), route, job.trace)
    outcome.walk = robot and robot.walk()
    return outcome


def stats_of(job: Job) -> Stats:
    slot = job.space.progress.item
    return Stats(slot(EXPANDED), slot(GENERATED), slot(BACKTRACKS), job.limits.seconds())


def result(status: Status, stats: Stats, route: Route | None, trace: Trace | None = None) -> Result:
    if route is None:
        return Result(status, stats, trace=trace)
    return Result(status, stats, route[1], route[0], _moves, _waypoints, trace)


def _route(job: Job, plan: Plan, start: int, goals: list[int]) -> Route | None:
    regions = job.terrain.regions
    if not plan.watched:
        goals = regions.within_reach(start, goals)
    if not goals:
        return None
    if plan.method == "jps":
        route = by_jumps(job, start, goals)
    else:
        search = CellByCell(job, plan.method, [start], goals)
        route = search.straightest_route() if plan.fewest_turns else search.route()
    if route is None and regions.within_reach(start, goals):
        with suppress(Stopped):  # The answer is proved, whether or not there is time to note it.
            regions.flood(start, job.limits)
    return route


def _nearest(job: Job, plan: Plan, start: int, targets: list[int]) -> tuple[Status, Route]:
    terrain = job.terrain
    terrain.chart(job.limits)
    fits = terrain.fits.ravel()
    if route := _route(job, plan, start, [target for target in targets if fits[target]]):
        return FOUND, route
    # A wall may have cut the nearest cells off. If so the search fails, which mends the labels.
    while not route:
        route = _route(job, plan, start, nearest_cells(terrain, start, targets, job.limits))
    return PARTIAL, route


def _moves(result: Result) -> list[str]:
    return [compass.NAMES[heading] for heading in compass.headings_along(result.path).tolist()]


def _waypoints(result: Result) -> Array:
    turns = np.ones(len(result.path), np.bool_)
    turns[1:-1] = np.diff(compass.headings_along(result.path)) != 0
    waypoints: Array = result.path[turns]
    return waypoints
