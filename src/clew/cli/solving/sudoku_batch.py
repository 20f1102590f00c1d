"""Answering a file of Sudokus with a line for each, a block at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clew import sudoku
from clew.cli.options import Options
from clew.cli.output.report import EXIT_STATUS, Report
from clew.cli.solving.aims import take_aim, take_limit
from clew.cli.solving.sudoku_batch_format import AnswerFormatter
from clew.cli.workers import Workers
from clew.core.errors import InputError, Stopped
from clew.core.limits import UNLIMITED, Limits
from clew.core.messages import counted
from clew.core.methods import BACKTRACKING, method_named
from clew.core.progress import ProgressReading, show_progress
from clew.core.status import Status
from clew.formats.sudokus import SudokuStream
from clew.native.arrays import UInt8s
from clew.native.records import records
from clew.parallel.pool.worker_pool import WorkerPool, thread_count
from clew.sudoku.api import METHODS, SolutionCounter
from clew.sudoku.board import Sudoku
from clew.sudoku.puzzle import Puzzle
from clew.sudoku.solvers import SolveStats
from clew.sudoku.solvers.dispatch import solve_batch
from clew.sudoku.text import Entry, Fault, PuzzleBlock

QUICK_BLOCK, SLOW_BLOCK = 8192, 4  # Puzzles for each thread.


class Answered(NamedTuple):
    line: int  # Where its last puzzle begins.
    text: str
    outcomes: Counter[str]


def take_sudoku_aim(options: Options) -> str:
    """Every solution is as short as any other."""
    aim = take_aim(options, "any")
    if aim == "shortest" and options.peek("method") in BACKTRACKING:
        raise InputError("method backtrack looks for any solution; leave out --aim")
    return "any" if aim == "shortest" else aim


def take_measures(options: Options) -> list[str]:
    """The names of the measures of difficulty that are asked for."""
    return [name for name, flag in (("level", "grade"), ("rating", "rate")) if options.take(flag)]


class BatchOptions:
    """How each puzzle of a file is to be answered. Each worker gets a copy."""

    def __init__(self, options: Options, as_json: bool) -> None:
        aim = take_sudoku_aim(options)
        if aim == "all":
            raise InputError("--aim all lists the solutions of one puzzle, and this file has many")
        self._is_counting, self._as_json = aim == "count", as_json
        self._most = (take_limit(options) if self._is_counting else None) or UNLIMITED - 1
        methods = METHODS[:2] if self._is_counting else METHODS
        self._method = method_named(options.take("method", "fast"), methods)
        self._threads = 1
        if self._method == "fast":
            self._threads = thread_count(options.take("threads", 1), None)
        self._measures = take_measures(options)
        self.limits = Limits(options.take("timeout"), options.take("max_nodes"))
        options.reject_unused(f"a file of many Sudokus with --aim {aim} and method {self._method}")

    def blocks(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            if isinstance(entry, Fault):
                yield entry
                continue
            size = self._block_size(entry)
            for first in range(0, len(entry.lines), size):
                block = slice(first, first + size)
                yield entry._replace(lines=entry.lines[block], clues=entry.clues[block])

    def answer(self, run: Entry) -> Answered | Fault:
        """A fault keeps its place."""
        if isinstance(run, Fault):
            return run
        began = self.limits.seconds()
        tallies, solutions = self._solved(run)
        tallies["complete"][tallies["found"] > self._most] = False
        tallies["found"] = np.minimum(tallies["found"], self._most)
        block = AnswerFormatter(run, tallies, solutions, self._measures, self.limits)
        seconds = self.limits.seconds() - began
        lines = block.as_json(seconds) if self._as_json else block.in_words(self._is_counting)
        return Answered(run.lines[-1], "\n".join(lines), Counter(block.statuses))

    def _block_size(self, run: PuzzleBlock) -> int:
        if not run.layout.is_classic or self._method != "fast" or "rating" in self._measures:
            return SLOW_BLOCK * self._threads
        is_plain = not (self._is_counting or self._measures)
        return (QUICK_BLOCK if is_plain else QUICK_BLOCK // 32) * min(self._threads, 4)

    def _solved(self, run: PuzzleBlock) -> tuple[NDArray[np.record], UInt8s]:
        if self._method == "fast":
            limit = self._most + 1 if self._is_counting else 2
            return solve_batch(run.layout, run.clues, limit, self.limits, self._threads)
        tallies, solutions = records(SolveStats, len(run.lines)), np.zeros_like(run.clues)
        for index, clues in enumerate(run.clues):
            if self.limits.left():
                tallies[index], solutions[index] = self._step_by_step(
                    Sudoku(Puzzle(run.layout, clues))
                )
        return tallies, solutions

    def _step_by_step(self, board: Sudoku) -> tuple[tuple[int, int, int, bool], Any]:
        method, limits = self._method, self.limits
        answer = sudoku.solve(
            board, method=method, timeout=limits.left(), max_nodes=limits.max_nodes
        )
        count, complete = answer.count, answer.status is not Status.STOPPED
        if self._is_counting and answer:
            try:
                count = SolutionCounter(board, method, limits.left(), limits.max_nodes).count(
                    self._most
                )
            except Stopped as stop:
                count, complete = max(stop.count, 1), False
        tally = count, answer.stats.expanded, answer.stats.backtracks, complete
        return tally, 0 if answer.solution is None else answer.solution.ravel()


def solve_each(
    stream: SudokuStream, entries: Iterable[Entry], options: Options, report: Report
) -> None:
    workers, report.has_several = Workers(options), True
    batch, outcomes, line = BatchOptions(options, report.as_json), report.outcomes, 0

    def read() -> ProgressReading:
        return counted(outcomes.total(), "puzzle"), stream.share_up_to(line)

    outcomes.update(dict.fromkeys(EXIT_STATUS, 0))  # The progress thread reads these meanwhile.
    with workers.executor() as executor, show_progress(read, wanted=not report.is_on_screen):
        pool = WorkerPool(executor, batch)
        for answered in pool.in_order(
            BatchOptions.answer, batch.blocks(entries), batch.limits, finish=True
        ):
            line = answered.line
            if isinstance(answered, Fault):
                report.bad_line(*answered)
            else:
                report.write(answered.text)
                report.has_results = True
                outcomes.update(answered.outcomes)
    report.summarize(batch.limits.seconds())
