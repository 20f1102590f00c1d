"""One query, from checked ends to a `Result`: which algorithm, and what to do if it fails."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from clew.errors import InputError, Stopped, one_of
from clew.grid.compass import Rule
from clew.grid.ground import Ground
from clew.grid.natural.any_angle import INSETS, any_angle_route
from clew.grid.natural.polishing import POLISHES, detour_route
from clew.grid.nearest import nearest_cells
from clew.grid.results import result_of
from clew.grid.robot import ONE, Robot
from clew.grid.searches import CellByCell, Job, Route, by_jumps
from clew.grid.terrain import Terrain
from clew.grid.workspace import BACKTRACKS, EXPANDED, GENERATED
from clew.search.methods import BACKTRACKING, method_named
from clew.search.result import Result, Stats, Status

METHODS = ("jps", "astar", "dijkstra", "bfs", "backtrack", "detour", "any-angle")
NATURAL = ("detour", "any-angle")
# Options that one method alone has, and those methods.
OWN_OPTIONS = {"order": "backtrack", "polish": "detour", "anchor": "any-angle"}
FOUND, NONE, STOPPED, PARTIAL = Status


class Plan(NamedTuple):
    method: str
    nearest: bool
    fewest_turns: bool
    watched: bool  # The user wants to see or count the search, so what is known does not skip it.
    option: Any = None  # The method's own.


def choose(
    terrain: Terrain,
    method: str | None,
    nearest: bool,
    fewest_turns: bool = False,
    traced: bool = False,
    shortest: bool = True,
    **own_options: Any,
) -> Plan:
    uniform = terrain.ground.costs is None
    given = {name: value for name, value in own_options.items() if value is not None}
    method = implied(method, given)
    if method is None:
        # Among a maze's windings, the distance as the crow flies guides too little to pay.
        plain = "jps" if terrain.ground.passages is None else "bfs"
        fastest = plain if uniform and not fewest_turns else "astar"
        return Plan(fastest, nearest, fewest_turns, traced)
    method = method_named(method, METHODS)
    if method == "jps":
        require_blocks(terrain.ground, "method jps")
        if not uniform:
            raise InputError("method jps needs a map whose cells all cost the same; use astar")
    if method in NATURAL:
        require_uniform(terrain.ground, f"method {method}")
    if shortest and not is_optimal(method, terrain.ground, terrain.rule):
        raise InputError(
            f"method {method} need not find the cheapest path on this map; "
            "use astar or dijkstra, or ask for any path"
        )
    for name in given:
        if method != OWN_OPTIONS[name]:
            raise InputError(f"{name} is for method {OWN_OPTIONS[name]}, not {method}")
    if method == "backtrack" and nearest:
        raise InputError(
            "the robot does not know where the goal is, so it cannot get nearest to it"
        )
    if fewest_turns and method in ("jps", "bfs", *NATURAL):
        raise InputError(f"method {method} cannot find the fewest turns; use astar or dijkstra")
    if method == "detour":
        polish = one_of("polish", given.get("polish", "shortcut"), POLISHES)
        return Plan(method, nearest, False, traced, polish)
    if method == "any-angle":
        anchor = one_of("anchor", given.get("anchor", "center"), INSETS)
        if anchor == "corner" and terrain.rule.keeps_clear:
            raise InputError(
                "a robot's radius is kept clear at the centres of cells, and not at their "
                "corners; leave out --anchor (anchor=)"
            )
        return Plan(method, nearest, False, traced, anchor)
    return Plan(method, nearest, fewest_turns, True, given.get("order"))


def implied(method: str | None, options: Iterable[str]) -> str | None:
    """An option that only one method has names that method."""
    return next((OWN_OPTIONS[name] for name in options), None) if method is None else method


def require_blocks(ground: Ground, subject: str) -> None:
    """For whatever looks at more than the exits of a cell."""
    if ground.passages is not None:
        raise InputError(
            f"{subject} needs walls that fill whole cells, and this maze's lie between its cells; "
            "convert it with maze.to_grid(), or read its text with --separator none"
        )


def require_uniform(ground: Ground, subject: str) -> None:
    require_blocks(ground, subject)
    if ground.costs is not None:
        raise InputError(
            f"{subject} would ignore this map's terrain costs; use shortest_path, "
            "or a grid of the walls alone: Grid(walls=grid.walls)"
        )


def is_optimal(method: str | None, ground: Ground, rule: Rule) -> bool:
    if method == "bfs":
        return ground.costs is None and not rule.diagonal
    return method not in (*BACKTRACKING, "detour")


def answer(job: Job, plan: Plan, start: int, goals: list[int]) -> Result:
    """The way from a cell to the best of some sorted cells."""
    job.space.progress.fill(0)
    route: Route | None
    robot = Robot(job, start, goals, plan.option, ONE) if plan.method == "backtrack" else None
    try:
        if plan.nearest:
            status, route = _nearest(job, plan, start, goals)
        else:
            route = next(robot.routes(), None) if robot else _route(job, plan, start, goals)
            status = NONE if route is None else FOUND
    except Stopped:
        status, route = STOPPED, None
    asked = None if status is FOUND else (start, goals, job.terrain.width)
    outcome = result_of(status, stats_of(job), route, job.terrain.size, job.trace, asked)
    outcome.walk = robot and robot.walk()
    return outcome


def stats_of(job: Job) -> Stats:
    slot = job.space.progress.item
    return Stats(slot(EXPANDED), slot(GENERATED), slot(BACKTRACKS), job.limits.seconds())


def _route(job: Job, plan: Plan, start: int, goals: list[int]) -> Route | None:
    regions = job.terrain.regions
    if not plan.watched:
        goals = regions.within_reach(start, goals)
    if not goals:
        return None
    if plan.method == "jps":
        route = by_jumps(job, start, goals)
    elif plan.method == "detour":
        route = detour_route(job, start, goals, plan.option)
    elif plan.method == "any-angle":
        route = any_angle_route(job, start, goals, plan.option)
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
