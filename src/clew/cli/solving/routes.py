"""One query on a map, with a drawing."""

from functools import partial

from clew.cli.options import Options, Params, pair, position
from clew.cli.output.report import Report, stats_text
from clew.cli.solving.aims import Tracing, count_all, list_all, take_aim, take_limit
from clew.core.errors import InputError, Stopped
from clew.core.messages import counted, flag
from clew.core.methods import PLANNER_OF_OPTION, PLANNERS
from clew.core.result import Result
from clew.core.status import Status
from clew.formats.ros.inflated_grid import cost_suffix
from clew.grid.grid import WALL, Grid, model_of
from clew.grid.model.coordinates import describe, unit_of
from clew.grid.model.positions import Position
from clew.grid.model.tile_frame import TileFrame
from clew.grid.query.method_choice import implied, is_optimal
from clew.grid.query.result import line_of

_ALWAYS = ("size", "timeout", "max_nodes")
_OF_GAMES = ("blocked", "within", "max_cost", "turn_cost", "heading")
OPTIONS_BY_AIM = {
    "shortest": (*_ALWAYS, *_OF_GAMES, "method", "nearest", "fewest_turns"),
    "any": (*_ALWAYS, *_OF_GAMES, "method", "nearest", "order", "polish"),
    "all": (*_ALWAYS, "method", "cheapest_first", "order", "max_states"),
    "count": _ALWAYS,
}
ANY_ANGLE = {*_ALWAYS, "method", "nearest"}


def solve_grid(grid: Grid, options: Options, report: Report) -> None:
    if len(starts := _ends(grid, options, "start")) > 1:
        raise InputError("a route has one start; give --start or --start-xy once, and not both")
    grid.start = starts[0] if starts else grid.start
    for text in options.take("link", ()):
        _link(grid, text)
    if options.peek("reach") is None:
        _solve_route(grid, options, report)
    else:
        _show_reach(grid, options, report)
    model = model_of(grid)
    moves = f"{len(model.lattice.headings)}-way moves"
    features = model.cost_map.features and f", with {model.cost_map.features}"
    report.note(f"Read as: {grid.legend or 'all floor'}; {moves}{features}.")


def take_search(options: Options, axes: int, *names: str) -> Params:
    """Those of the named options that were given, as a grid's methods take them."""
    search = options.take_all(*names)
    if "blocked" in search:
        search["blocked"] = [position("blocked", text, axes) for text in search["blocked"]]
    return search


def _link(grid: Grid, text: str) -> None:
    try:
        one, other, cost = (*text.split(":"), "1") if text.count(":") == 1 else text.split(":")
        price = WALL if cost.strip().lower() == "wall" else float(cost)
    except ValueError:
        raise InputError(
            f"--link needs FROM:TO or FROM:TO:COST, such as 0,0:5,7:2, not {text!r}"
        ) from None
    axes = len(grid.shape)
    grid.link(position("link", one, axes), position("link", other, axes), price)


def _show_reach(grid: Grid, options: Options, report: Report) -> None:
    budget, tracing = options.take("reach"), Tracing(options, report)
    search = take_search(options, len(grid.shape), *_ALWAYS, "blocked")
    options.reject_unused("--reach")
    try:
        area = grid.reach(max_cost=budget, trace=tracing.trace, **search)
    except Stopped as stop:
        tracing.finish()
        report.answer(Result(Status.STOPPED, stop.stats), f"Stopped: {stop}")
        return
    tracing.finish()
    if not report.as_json:
        report.picture(grid.scene(area))
    result, start = Result(Status.FOUND, area.stats), describe(grid.frame, area.cells[0])
    words = f"{counted(len(area), 'cell')} within a cost of {budget:g} from {start}"
    report.answer(result, f"{words} ({stats_text(result)})", cells=area.cells, costs=area.costs)


def _solve_route(grid: Grid, options: Options, report: Report) -> None:
    grid.goals = _ends(grid, options, "goal") or grid.goals
    aim, method, tracing = take_map_aim(grid, options), _method(options), Tracing(options, report)
    verb = grid.find_path if aim == "any" else grid.shortest_path
    search = take_search(options, len(grid.shape), *OPTIONS_BY_AIM[aim])
    if method == "any-angle" and aim in ("any", "shortest"):
        for name in search.keys() - ANY_ANGLE:
            raise InputError(f"{flag(name)} does not apply to method any-angle")
        search.pop("method", None)
        verb = partial(grid.any_angle_path, **options.take_all("anchor"))
    search["trace"] = tracing.trace
    limit = take_limit(options) if aim == "all" else None
    by_method = f" and method {method}" if method and aim != "count" else ""
    options.reject_unused(f"this map with --aim {aim}{by_method}")
    if aim == "count":
        count_all(partial(grid.count_paths, **search), report)
        tracing.finish()
    elif aim == "all":
        list_all(
            grid.all_paths(**search), limit, report, in_one_line, partial(_world_waypoints, grid)
        )
        tracing.finish()
    else:
        result = verb(**search)
        model_of(grid).free_workspaces()  # The drawing of a large map can use that memory.
        tracing.finish()
        _print_result(grid, result, report, aim, method)


def _world_waypoints(grid: Grid, result: Result) -> dict[str, object]:
    """The waypoints in metres, or in a level's pixels, if the map has any such measure."""
    if len(grid.shape) > 2 or not (unit_of(grid.frame) or isinstance(grid.frame, TileFrame)):
        return {}
    line = None if result.path is None else grid.frame.to_xy(line_of(result))
    return {"waypoints_xy": line}


def _print_result(grid: Grid, result: Result, report: Report, aim: str, method: str | None) -> None:
    if not report.as_json:
        # A subclass adds a finish to its scene that a terminal could not show.
        report.picture(grid.scene(result) if report.image else Grid.scene(grid, result))
        if result.path is not None and unit_of(grid.frame):
            places = map(partial(describe, grid.frame), line_of(result))
            report.say("Waypoints in metres: " + " ".join(places))
        elif result.path is not None and method in PLANNERS and PLANNERS[method].any_angle:
            report.say(
                "Waypoints: " + " ".join(map(partial(describe, grid.frame), result.waypoints))
            )
    facts = f"{_summary(grid, result, aim == 'shortest')} ({stats_text(result)})"
    report.answer(result, facts, **_world_waypoints(grid, result))


def take_map_aim(grid: Grid, options: Options) -> str:
    optimal = is_optimal(method := _method(options), model_of(grid).cost_map, model_of(grid).rule)
    if not optimal and options.peek("aim") == "shortest":
        raise InputError(f"method {method} need not find the cheapest path here; leave out --aim")
    return take_aim(options, "shortest" if optimal else "any")


def _method(options: Options) -> str | None:
    return implied(options.peek("method"), filter(options.peek, PLANNER_OF_OPTION))


def in_one_line(result: Result) -> str:
    moves = result.moves or []
    return f"{counted(len(moves), 'move')}, cost {result.cost:.10g}: {' '.join(moves)}"


def _ends(grid: Grid, options: Options, role: str) -> list[Position]:
    cells, points = options.take(role, ()), options.take(f"{role}_xy", ())
    note = f" (a point is --{role}-xy)"
    return [position(role, text, len(grid.shape), note) for text in cells] + [
        grid.frame.to_cell(pair(f"{role}_xy", text, "X,Y", float)) for text in points
    ]


def _summary(grid: Grid, result: Result, shortest: bool) -> str:
    if result.status is Status.STOPPED:
        return "Stopped by a limit, before a route was found or ruled out"
    assert grid.start
    start = describe(grid.frame, grid.start)
    if result.path is None:
        many = len(grid.goals) > 1
        goal = f"any of {len(grid.goals)} goals" if many else describe(grid.frame, grid.goals[0])
        return f"No route from {start} to {goal}"
    lead = "Shortest route" if shortest else "A route"
    end = describe(grid.frame, result.path[-1])
    to = f"to {end}" if result else f"to {end}, the nearest to a goal that is out of reach"
    moves = counted(len(result.path) - 1, "move")
    turns = counted(max(len(result.waypoints) - 2, 0), "turn")
    walked = "" if result.walk is None else f", after walking {len(result.walk) - 1:,}"
    unit = cost_suffix(grid)
    return f"{lead} from {start} {to}: {moves}, {turns}, cost {result.cost:.10g}{unit}{walked}"
