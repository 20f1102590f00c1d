"""The verbs for one puzzle, which is whatever `Sudoku` takes."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from clew.core.errors import InputError, Stopped, whole_number
from clew.core.limits import UNLIMITED, Limits, Meter
from clew.core.methods import method_named, names_for
from clew.core.result import Result
from clew.core.status import Stats, Status
from clew.core.trace.trace import Trace, log_of, trace_for
from clew.native.records import Array
from clew.sudoku.answer import Answer
from clew.sudoku.board import Sudoku, puzzle_of
from clew.sudoku.logic.candidates import level_needed
from clew.sudoku.logic.hints import Hint, LogicTracer, next_hint
from clew.sudoku.logic.solver import PLACES, Reasoner
from clew.sudoku.puzzle import Puzzle
from clew.sudoku.solvers import backtracking
from clew.sudoku.solvers.dispatch import SolutionStream, solve_one

METHODS = names_for("sudoku")
LISTED_AT_ONCE = 256


def solve(
    puzzle: Any,
    *,
    method: str | None = None,
    limit: int = 2,
    timeout: float | None = None,
    max_nodes: int | None = None,
    trace: bool | Trace = False,
) -> Answer:
    """A `solution`, with the `count` of them up to `limit`: 1 proves that it is the only one.

    `method` is `"fast"`; `"backtrack"`, the textbook's brute force; or `"logic"`, which reasons as
    a person does, and is the default with a trace.
    """
    board, limit = puzzle_of(Sudoku(puzzle)), min(whole_number("limit", limit, 1), UNLIMITED)
    filled = trace_for(trace)
    method = _method(method, filled, METHODS, "logic")
    if method == "fast":
        return _quickly(board, limit, Limits(timeout, max_nodes))
    meter = Meter(timeout, max_nodes)
    known = _quickly(board, limit, Limits(meter.left()))
    if known.clash or known.status is Status.STOPPED:
        if filled is not None:
            known.trace, log_of(filled).status = filled, known.status
        return known
    if method == "logic":
        return _by_logic(board, known.count, meter, filled)
    with backtracking.engine(board, meter, filled) as engine:
        return _completed(board, engine.one("dfs", shortest=False), known.count)


def count_solutions(
    puzzle: Any,
    *,
    method: str | None = None,
    timeout: float | None = None,
    max_nodes: int | None = None,
    trace: bool | Trace = False,
) -> int:
    """The exact number, by `"fast"` or `"backtrack"`. A limit raises `clew.Stopped`."""
    return SolutionCounter(Sudoku(puzzle), method, timeout, max_nodes, trace).count()


def all_solutions(
    puzzle: Any,
    *,
    method: str | None = None,
    timeout: float | None = None,
    max_nodes: int | None = None,
    trace: bool | Trace = False,
) -> Iterator[Answer]:
    """A result for each, lazily, whose `count` is its number. A limit raises `clew.Stopped`."""
    return SolutionCounter(Sudoku(puzzle), method, timeout, max_nodes, trace).answers()


def hint(puzzle: Any, *, timeout: float | None = None, max_nodes: int | None = None) -> Hint | None:
    """The next digit that a person could find, and how; None for a full board."""
    board, meter = puzzle_of(Sudoku(puzzle)), Meter(timeout, max_nodes)
    _count_of_solvable(board, Limits(meter.left()), "hint")
    return next_hint(board, meter)


def grade(puzzle: Any, *, timeout: float | None = None, max_nodes: int | None = None) -> str:
    """`"easy"`, `"medium"`, `"hard"`, `"expert"` or `"extreme"`, by the hardest technique."""
    board = puzzle_of(Sudoku(puzzle))
    if _count_of_solvable(board, Limits(timeout, max_nodes), "level") > 1:
        raise InputError("this puzzle has several solutions, and so no level; add a clue")
    return level_needed(board.layout, board.clues)


def _method(method: Any, trace: Trace | None, choices: tuple[str, ...], traced: str) -> str:
    name = method_named((traced if trace else "fast") if method is None else method, choices)
    if trace and name == "fast":
        others = " or ".join(choices[1:])
        raise InputError(f"the fast solver has no steps to show; trace {others}")
    return name


def _quickly(board: Puzzle, limit: int, limits: Limits) -> Answer:
    tally, digits = solve_one(board.layout, board.clues, limit, limits)
    found, nodes, backtracks, complete = tally.item()
    stats = Stats(nodes, nodes, backtracks, limits.seconds())
    return Answer(board, found, digits, complete, stats)


def _count_of_solvable(board: Puzzle, limits: Limits, wanted: str) -> int:
    answer = _quickly(board, 2, limits)
    if answer.status is Status.STOPPED:
        raise Stopped(
            "a limit was reached before the puzzle was solved", answer.count, answer.stats
        )
    if not answer:
        why = answer.clash or "one of its digits is wrong"
        raise InputError(f"this puzzle has no solution, and so no {wanted}: {why}")
    return answer.count


def _by_logic(board: Puzzle, count: int, meter: Meter, trace: Trace | None) -> Answer:
    reasoner, moves, complete = Reasoner(board, meter), [], False
    narrator = trace and LogicTracer(board, trace)
    with suppress(Stopped):
        for step in reasoner.steps():
            if narrator:
                narrator.tell(step)
            if step.act == PLACES and step.depth == 0 and step.choice:
                moves.append((*divmod(step.choice[0], board.layout.side), step.choice[1]))
        complete = True
    if narrator and complete and count:
        narrator.finish()
    digits, count = reasoner.position.digits, count if complete else 0
    return Answer(board, count, digits, complete, meter.stats(), trace, moves)


def _completed(board: Puzzle, result: Result, count: int) -> Answer:
    """The engine's result, whose moves are the digits of the blanks in reading order."""
    digits: Array = board.clues.copy()
    if result:
        digits[digits == 0] = np.array(result.moves, np.uint8)
    complete = result.status is not Status.STOPPED
    count = count if result else 0
    return Answer(board, count, digits, complete, result.stats, result.trace)


class SolutionCounter:
    """Counting or listing one puzzle's solutions. Another thread may watch how many are `found`."""

    def __init__(
        self,
        board: Sudoku,
        method: str | None = None,
        timeout: float | None = None,
        max_nodes: int | None = None,
        trace: bool | Trace = False,
    ) -> None:
        self._board = puzzle = puzzle_of(board)
        self._meter, self._trace = Meter(timeout, max_nodes), trace_for(trace)
        is_fast = _method(method, self._trace, METHODS[:2], "backtrack") == "fast"
        self._listing = None  # The textbook would not notice a clash among the clues.
        if is_fast or puzzle.layout.clash(puzzle.clues):
            self._listing = SolutionStream(puzzle.layout, puzzle.clues, self._meter)

    @property
    def found(self) -> int:
        return self._listing.found if self._listing else self._meter.solutions

    def count(self, limit: int | None = None) -> int:
        """With more solutions than a `limit`, it is stopped there."""
        if not self._listing and limit is None:
            with backtracking.engine(self._board, self._meter, self._trace) as engine:
                return engine.count()
        for _ in self._listing.blocks(room=0) if self._listing else self.answers():
            if limit is not None and self.found > limit:
                stats = (self._listing or self._meter).stats()
                raise Stopped(f"the limit of {limit:,} was reached", limit, stats)
        return self.found

    def answers(self) -> Iterator[Answer]:
        board, numbers = self._board, itertools.count(1)
        if not self._listing:
            with backtracking.engine(board, self._meter, self._trace) as engine:
                for result in engine.all("dfs", cheapest_first=False):
                    yield _completed(board, result, next(numbers))
            return
        for block in self._listing.blocks(LISTED_AT_ONCE):
            stats = self._listing.stats()
            for digits in map(np.copy, block):
                yield Answer(board, next(numbers), digits, True, stats)
