"""A scenario file, with a line for each of its queries."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from clew.cli.options import Options, Params
from clew.cli.output.report import Report
from clew.cli.solving.routes import OPTIONS_BY_AIM, take_map_aim, take_search
from clew.cli.workers import Workers
from clew.core.errors import InputError
from clew.core.limits import Limits
from clew.core.messages import counted
from clew.core.progress import track_progress
from clew.core.result import Result
from clew.formats.moving_ai.scenarios import Query, Scenarios, entries_of
from clew.grid.grid import model_of
from clew.grid.query.endpoints import cell_of
from clew.grid.query.grid_model import GridModel
from clew.grid.query.method_choice import choose
from clew.grid.query.preparing import prepare_if_repaid
from clew.parallel.pool.worker_pool import thread_count
from clew.text.lines import Fault

QUERIES_AT_ONCE = 2048  # Their paths are held together.


def solve_scenarios(scenarios: Scenarios, options: Options, report: Report) -> None:
    if scenarios and take_map_aim(scenarios[0].grid, options) != "shortest":
        raise InputError("a scenario file asks for shortest paths, by an optimal method")
    if report.image:
        raise InputError(
            "a scenario file gives a line for each query; write to .txt or .jsonl, or draw one "
            "query by solving its map with --start-xy and --goal-xy"
        )
    workers, report.has_several = Workers(options), True
    search = take_search(options, 2, *OPTIONS_BY_AIM["shortest"], "threads")
    options.reject_unused("a scenario file")
    limits = Limits(search.pop("timeout", None))
    entries = [_checked(entry, search) for entry in entries_of(scenarios)]
    queries = [entry for entry in entries if isinstance(entry, Query)]
    with (
        workers.executor(is_native=True) as search["executor"],
        track_progress(entries, len(entries), "line", wanted=not report.is_on_screen) as lines,
    ):
        _prepare_maps(queries, search, limits)
        results = _answers(queries, search, limits)
        for entry in lines:
            if isinstance(entry, Fault):
                report.bad_line(*entry)
            else:
                _print_result(entry, next(results), report)
    report.summarize(limits.seconds())


def _print_result(query: Query, result: Result, report: Report) -> None:
    outcome = str(result.status)
    if result.path is not None:
        outcome += f", cost {result.cost:.10g} in {counted(len(result.path) - 1, 'move')}"
    words = f"line {query.line}: {query.start} to {query.goal}: {outcome}"
    report.answer(result, words, line=query.line, start=query.start, goal=query.goal)


def _checked(entry: Query | Fault, search: Params) -> Query | Fault:
    if isinstance(entry, Query):
        tables = model_of(entry.grid).tables(search.get("size", 1))
        try:
            cell_of(tables, "start", entry.start)
            cell_of(tables, "goal", entry.goal, not (search.get("nearest") or search.get("within")))
        except InputError as error:
            return Fault(entry.line, str(error))
    return entry


def _prepare_maps(queries: list[Query], search: Params, limits: Limits) -> None:
    """A batch decides this for itself, but sees only a part of a long file."""
    if len(queries) <= QUERIES_AT_ONCE or search.keys() - {"size", "threads", "executor"}:
        return
    by_map: dict[GridModel, list[Query]] = {}
    for query in queries:
        by_map.setdefault(model_of(query.grid), []).append(query)
    for model, asked in by_map.items():
        _, starts, goals, *_ = zip(*asked, strict=True)
        pairs = model.lattice.nodes(np.array(starts)), model.lattice.nodes(np.array(goals))
        choice = choose(model.cost_map, model.rule, None, False)
        threads = thread_count(search.get("threads", 1), None)
        with model.reading():
            prepare_if_repaid(model, search.get("size", 1), choice, limits, pairs, threads)


def _answers(queries: list[Query], search: Params, limits: Limits) -> Iterator[Result]:
    for first in range(0, len(queries), QUERIES_AT_ONCE):
        for grid, run in groupby(queries[first : first + QUERIES_AT_ONCE], lambda each: each.grid):
            _, starts, goals, *_ = zip(*run, strict=True)
            yield from grid.shortest_path_many(starts, goals, timeout=limits.left(), **search)
