"""Many puzzles in one call."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from clew.core.errors import InputError, Stopped, whole_number
from clew.core.limits import UNLIMITED, Limits
from clew.core.status import Stats
from clew.native.arrays import (
    Ints,
    UInt8s,
)
from clew.native.records import records
from clew.parallel.pool.worker_pool import WorkerPool, thread_count
from clew.sudoku import parse
from clew.sudoku.board import Sudoku, SudokuLike, Sudokus, blocks_of, puzzle_of
from clew.sudoku.layout import CLASSIC, Layout, layout_of
from clew.sudoku.solvers import SolveStats, StatsArray
from clew.sudoku.solvers.dispatch import solve_batch

LARGEST_CHUNK = 32_768  # Puzzles in one job.


@dataclass(frozen=True, eq=False)
class Batch:
    counts: Ints  # Of solutions, up to the limit.
    solutions: UInt8s  # A row of cells for each puzzle: its first solution, or zeros.


def solve_many(
    puzzles: Iterable[SudokuLike],
    *,
    limit: int = 2,
    threads: int = 1,
    executor: object = None,
    timeout: float | None = None,
    max_nodes: int | None = None,
) -> Batch:
    """The `counts` and first `solutions` of many puzzles of one layout.

    Args:
        puzzles: Strings or boards, a text of many, or an array with a puzzle in each row.
        limit: Stop counting each puzzle at this many solutions.
        threads: Threads to solve on.
        executor: A process pool or a Dask client, in place of threads.
        timeout: Seconds allowed for the whole batch.
        max_nodes: Search nodes allowed for each puzzle.

    Raises:
        InputError: A puzzle or an option is invalid, or the layouts differ.
        Stopped: A limit was reached. Its `count` is the number of puzzles finished.

    Example:
        >>> solve_many(["1.../..2./.3../...4", ".2.4/.4.2/2143/4321"]).counts.tolist()
        [1, 2]
    """
    limits, limit = Limits(timeout, max_nodes), min(whole_number("limit", limit, 1), UNLIMITED)
    threads, (layout, table) = thread_count(threads, executor), _table(puzzles)
    if executor is None:
        all_stats, solutions = solve_batch(layout, table, limit, limits, threads)
    else:
        all_stats, solutions = _solve_on_executor(layout, table, limit, limits, executor)
    if (finished := np.count_nonzero(all_stats["complete"])) < len(all_stats):
        nodes, backtracks = int(all_stats["nodes"].sum()), int(all_stats["backtracks"].sum())
        raise Stopped(
            f"a limit was reached with {len(all_stats) - finished:,} puzzles unfinished",
            int(finished),
            Stats(nodes, nodes, backtracks, limits.seconds()),
        )
    return Batch(all_stats["found"].astype(np.int64), solutions)


def _solve_on_executor(
    layout: Layout, table: UInt8s, limit: int, limits: Limits, executor: object
) -> tuple[StatsArray, UInt8s]:
    all_stats, solutions = records(SolveStats, len(table)), np.zeros_like(table)
    workers = WorkerPool(executor, (layout, limit, limits))
    chunks = workers.chunks(len(table), LARGEST_CHUNK)
    with suppress(Stopped):
        answers = workers.in_order(_solve_chunk, map(table.__getitem__, chunks), limits)
        for answer, chunk in zip(answers, chunks, strict=True):
            all_stats[chunk], solutions[chunk] = answer
    return all_stats, solutions


def _solve_chunk(job: tuple[Layout, int, Limits], puzzles: UInt8s) -> tuple[StatsArray, UInt8s]:
    layout, limit, limits = job
    return solve_batch(layout, puzzles, limit, limits)


def _table(puzzles: Iterable[SudokuLike]) -> tuple[Layout, UInt8s]:
    if isinstance(puzzles, str):
        puzzles = Sudokus(parse.blocks_in(puzzles, None, None))
    if isinstance(puzzles, Sudokus):
        return _joined([(block.layout, block.clues) for block in blocks_of(puzzles)])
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
    lines = [each for each in listed if isinstance(each, str) and len(each) == 81]
    if len(lines) == len(listed) and (cells := parse.plain("".join(lines))) is not None:
        return CLASSIC, cells.reshape(-1, 81)
    return _joined([_one(number, puzzle) for number, puzzle in enumerate(listed)])


def _one(number: int, puzzle: SudokuLike) -> tuple[Layout, UInt8s]:
    try:
        board = Sudoku(puzzle.strip() if isinstance(puzzle, str) and len(puzzle) < 90 else puzzle)
    except InputError as error:
        raise InputError(f"puzzle {number}: {error}") from None
    return puzzle_of(board).layout, puzzle_of(board).clues[None]


def _joined(parts: list[tuple[Layout, UInt8s]]) -> tuple[Layout, UInt8s]:
    layout = parts[0][0]
    for other, _ in parts:
        is_alike = (other.side, other.box, other.further) == (
            layout.side,
            layout.box,
            layout.further,
        )
        if not is_alike or other.variant.identity != layout.variant.identity:
            raise InputError(f"the puzzles differ in layout ({layout}, {other}); solve each apart")
    return layout, np.concatenate([cells for _, cells in parts])
