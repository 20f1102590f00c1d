"""Many puzzles in one call."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from clew.core.errors import InputError, Stopped, whole_number
from clew.core.limits import UNLIMITED, Limits
from clew.core.status import Stats
from clew.native.records import Array, records
from clew.parallel.pool.worker_pool import WorkerPool, thread_count
from clew.sudoku import parse
from clew.sudoku.board import Sudoku, Sudokus, blocks_of, puzzle_of
from clew.sudoku.layout import CLASSIC, Layout, layout_of
from clew.sudoku.solvers.dispatch import solve_batch
from clew.sudoku.solvers.stats import SolveStats

LARGEST_CHUNK = 32_768  # Puzzles in one job.


@dataclass(frozen=True, eq=False)
class Batch:
    counts: Array  # Of solutions, up to the limit.
    solutions: Array  # A row of cells for each puzzle: its first solution, or zeros.


def solve_many(
    puzzles: Any,
    *,
    limit: int = 2,
    threads: int = 1,
    executor: Any = None,
    timeout: float | None = None,
    max_nodes: int | None = None,
) -> Batch:
    """Solve strings, boards, or an array with a puzzle in each row, all of one layout.

    `timeout` is for the whole batch, and `max_nodes` for each puzzle. Either raises `clew.Stopped`,
    whose `count` is the number of puzzles finished.
    """
    limits, limit = Limits(timeout, max_nodes), min(whole_number("limit", limit, 1), UNLIMITED)
    threads, (layout, table) = thread_count(threads, executor), _table(puzzles)
    if executor is None:
        tallies, solutions = solve_batch(layout, table, limit, limits, threads)
    else:
        tallies, solutions = _shared_out(layout, table, limit, limits, executor)
    if (finished := np.count_nonzero(tallies["complete"])) < len(tallies):
        nodes, backtracks = int(tallies["nodes"].sum()), int(tallies["backtracks"].sum())
        raise Stopped(
            f"a limit was reached with {len(tallies) - finished:,} puzzles unfinished",
            int(finished),
            Stats(nodes, nodes, backtracks, limits.seconds()),
        )
    return Batch(tallies["found"].copy(), solutions)


def _shared_out(
    layout: Layout, table: Array, limit: int, limits: Limits, executor: Any
) -> tuple[Array, Array]:
    tallies, solutions = records(SolveStats, len(table)), np.zeros_like(table)
    crew = WorkerPool(executor, (layout, limit, limits))
    chunks = crew.chunks(len(table), LARGEST_CHUNK)
    with suppress(Stopped):
        answers = crew.in_order(_solve_chunk, map(table.__getitem__, chunks), limits)
        for answer, chunk in zip(answers, chunks, strict=True):
            tallies[chunk], solutions[chunk] = answer
    return tallies, solutions


def _solve_chunk(terms: tuple[Layout, int, Limits], puzzles: Array) -> tuple[Array, Array]:
    layout, limit, limits = terms
    return solve_batch(layout, puzzles, limit, limits)


def _table(puzzles: Any) -> tuple[Layout, Array]:
    if isinstance(puzzles, str):
        puzzles = Sudokus(parse.runs_in(puzzles, None, None))
    if isinstance(puzzles, Sudokus):
        return _joined([(run.layout, run.clues) for run in blocks_of(puzzles)])
    if isinstance(puzzles, np.ndarray) and puzzles.dtype.kind in "iuf" and puzzles.size:
        side = math.isqrt(puzzles[0].size) if puzzles.ndim else 0
        if puzzles.shape[1:] not in ((side * side,), (side, side)) or side < 4:
            raise InputError(f"puzzles has shape {puzzles.shape}, but needs one such as (n, 81)")
        layout = layout_of(side)
        return layout, parse.checked(puzzles.ravel(), side).reshape(-1, side * side)
    try:
        listed = [*puzzles]
    except TypeError:
        raise InputError(f"puzzles must be a list or an array, not {puzzles!r:.40}") from None
    are_lines = all(isinstance(each, str) and len(each) == 81 for each in listed)
    if are_lines and (cells := parse.plain("".join(listed))) is not None:
        return CLASSIC, cells.reshape(-1, 81)
    return _joined([_one(number, puzzle) for number, puzzle in enumerate(listed)])


def _one(number: int, puzzle: Any) -> tuple[Layout, Array]:
    try:
        board = Sudoku(puzzle.strip() if isinstance(puzzle, str) and len(puzzle) < 90 else puzzle)
    except InputError as error:
        raise InputError(f"puzzle {number}: {error}") from None
    return puzzle_of(board).layout, puzzle_of(board).clues[None]


def _joined(parts: list[tuple[Layout, Array]]) -> tuple[Layout, Array]:
    layout = parts[0][0]
    for other, _ in parts:
        if (other.side, other.box, other.further) != (layout.side, layout.box, layout.further):
            raise InputError(f"the puzzles differ in layout ({layout}, {other}); solve each apart")
    return layout, np.concatenate([cells for _, cells in parts])
