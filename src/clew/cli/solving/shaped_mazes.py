"""One query in a shaped maze, with a drawing."""

from functools import partial

from clew.cli.options import Options, position
from clew.cli.output.report import Report, stats_text
from clew.cli.solving.aims import Tracing, count_all, list_all, take_aim, take_limit
from clew.cli.solving.routes import in_one_line
from clew.core.errors import InputError
from clew.core.messages import counted
from clew.core.methods import BACKTRACKING
from clew.core.result import Result
from clew.core.status import Status
from clew.maze.shaped.maze import ShapedMaze


def solve_shaped_maze(maze: ShapedMaze, options: Options, report: Report) -> None:
    starts, goals = (
        [position(role, text, 2) for text in options.take(role, ())] for role in ("start", "goal")
    )
    if len(starts) > 1:
        raise InputError("a route has one start; give --start once")
    maze.start, maze.goals = starts[0] if starts else maze.start, goals or maze.goals
    aim = take_aim(options, "any" if options.peek("method") in BACKTRACKING else "shortest")
    tracing = Tracing(options, report)
    own = {"count": (), "all": ("method", "cheapest_first")}.get(aim, ("method",))
    search = options.take_all("timeout", "max_nodes", *own)
    search["trace"] = tracing.trace
    limit = take_limit(options) if aim == "all" else None
    options.reject_unused(f"a shaped maze with --aim {aim}")
    if aim == "count":
        count_all(partial(maze.count_paths, **search), report)
        tracing.finish()
    elif aim == "all":
        list_all(maze.all_paths(**search), limit, report, in_one_line)
        tracing.finish()
    else:
        result = (maze.find_path if aim == "any" else maze.shortest_path)(**search)
        tracing.finish()
        if not report.as_json:
            report.picture(maze.scene(result))
        report.answer(result, f"{_summary(maze, result, aim)} ({stats_text(result)})")


def _summary(maze: ShapedMaze, result: Result, aim: str) -> str:
    if result.status is Status.STOPPED:
        return "Stopped by a limit, before a route was found or ruled out"
    if result.path is None:
        return f"No route from {maze.start} to {' or '.join(map(str, maze.goals))}"
    lead, moves = "A route" if aim == "any" else "Shortest route", len(result.path) - 1
    return f"{lead} from {maze.start} to {(*result.path[-1].tolist(),)}: {counted(moves, 'move')}"
