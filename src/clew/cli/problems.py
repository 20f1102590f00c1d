"""Solving a puzzle on the command line."""

from functools import partial

from clew import api
from clew.cli.aims import Tracing, count_all, list_all, take_aim, take_limit
from clew.cli.options import Options
from clew.cli.report import Report, counted, effort
from clew.draw.states import states_of, table_of
from clew.puzzles.catalog import Puzzle
from clew.search.engine import is_optimal
from clew.search.result import Result, Status
from clew.search.tracer import label_of, scene_of

LONGEST_TABLE = 200  # Moves. A longer solution is given without its states.
WIDEST_STATE = 60


def solve_puzzle(puzzle: Puzzle, options: Options, report: Report) -> None:
    problem = puzzle.problem
    method = options.peek("method")
    aim = take_aim(options, puzzle.aim if is_optimal(problem, method) else "any")
    tracing = Tracing(options, report)
    search = options.take_all("timeout", "max_nodes", "max_states")
    search["trace"] = tracing.trace
    if aim != "count":
        search |= options.take_all("method")
    if aim == "all":
        search |= options.take_all("cheapest_first")
    limit = take_limit(options) if aim == "all" else None
    options.refuse_rest(f"this puzzle with --aim {aim}")

    if aim == "count":
        count_all(partial(api.count_paths, problem, **search), report)
    elif aim == "all":
        list_all(api.all_paths(problem, **search), limit, report, _in_one_line)
    else:
        if aim == "any":
            search.setdefault("method", puzzle.any_method)
        result = (api.find_path if aim == "any" else api.shortest_path)(problem, **search)
        tracing.finish()
        _show(problem, result, aim, report)
        return
    tracing.finish()


def _in_one_line(result: Result) -> str:
    moves = result.moves or []
    return f"{_size(result)}: {', '.join(map(label_of, moves))}"


def _size(result: Result) -> str:
    moves = len(result.moves or [])
    cost = "" if result.cost == moves else f", cost {float(result.cost or 0):.10g}"
    return counted(moves, "move") + cost


def _show(problem: object, result: Result, aim: str, report: Report) -> None:
    if result and not report.as_json:
        moves = [label_of(move) for move in result.moves or []]
        [last] = states_of(problem, result, [len(moves)])
        if len(moves) <= LONGEST_TABLE and len(label_of(last)) <= WIDEST_STATE:
            report.say("\n".join(table_of(problem, result)))
        else:
            report.say(f"Moves: {', '.join(moves)}")
        if scene := scene_of(problem, last):
            report.picture(scene)
    if result:
        facts = f"{'Shortest' if aim == 'shortest' else 'A'} solution: {_size(result)}"
    elif result.status is Status.NONE:
        facts = "No solution"
    else:
        facts = "Stopped by a limit on time, nodes or stored states, with nothing proved"
    report.answer(result, f"{facts} ({effort(result)})")
