"""The choice of solver for a layout, and its use on one puzzle or on a block of them."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from clew.core.errors import AttachStats, Stopped
from clew.core.limits import Limits
from clew.core.status import Stats
from clew.native.records import Array, records
from clew.sudoku.layout import Layout
from clew.sudoku.solvers.cdcl.search import CdclSolver
from clew.sudoku.solvers.simd.search import SimdSolver
from clew.sudoku.solvers.stats import SolveStats

LARGEST_SHARE = 4096  # Puzzles that a thread takes at once.

_idle: list[SimdSolver] = []


def solve_block(
    layout: Layout, puzzles: Array, tallies: Array, solutions: Array, limit: int, limits: Limits
) -> None:
    """Fill in each puzzle's tally and first solution. One that a limit stopped is not complete."""
    try:
        if not layout.is_classic:
            CdclSolver(layout).solve(puzzles, tallies, solutions, limit, limits)
            return
        try:
            solver = _idle.pop()
        except IndexError:
            solver = SimdSolver()
        solver.solve(puzzles, tallies, solutions, limit, limits)
        _idle.append(solver)
    except Stopped:
        pass


def solve_one(layout: Layout, clues: Array, limit: int, limits: Limits) -> tuple[Any, Array]:
    """One puzzle's tally, and its first solution or zeros."""
    tallies, solutions = records(SolveStats, 1), np.zeros((1, len(clues)), np.uint8)
    solve_block(layout, clues[None], tallies, solutions, limit, limits)
    return tallies[0], solutions[0]


def solve_batch(
    layout: Layout, puzzles: Array, limit: int, limits: Limits, threads: int = 1
) -> tuple[Array, Array]:
    tallies, solutions = records(SolveStats, len(puzzles)), np.zeros(puzzles.shape, np.uint8)
    if threads == 1:
        solve_block(layout, puzzles, tallies, solutions, limit, limits)
        return tallies, solutions
    size = min(len(puzzles) // (4 * threads) + 1, LARGEST_SHARE)
    shared = Limits(limits.left(), limits.max_nodes)

    def solve_share(first: int) -> None:
        share = slice(first, first + size)
        solve_block(layout, puzzles[share], tallies[share], solutions[share], limit, shared)

    with ThreadPoolExecutor(threads) as pool:
        try:
            list(pool.map(solve_share, range(0, len(puzzles), size)))
        finally:
            shared.deadline = 0  # After Ctrl-C, the threads give up at once.
    return tallies, solutions


class SolutionStream:
    """All the solutions of one puzzle. A limit raises `Stopped`, with the count so far."""

    def __init__(self, layout: Layout, clues: Array, limits: Limits) -> None:
        self._solver = SimdSolver() if layout.is_classic else CdclSolver(layout)
        self._clues, self._limits, self._tallies = clues, limits, records(SolveStats, 1)

    @property
    def found(self) -> int:
        return int(self._tallies[0].found)

    def stats(self) -> Stats:
        return stats_of(self._tallies[0], self._limits.seconds())

    def blocks(self, room: int) -> Iterator[Array]:
        """Solutions, up to `room` at a time and often none. With no room they are only counted."""
        with AttachStats(lambda: (self.found, self.stats())):
            yield from self._solver.solutions(self._clues, self._tallies, room, self._limits)


def stats_of(tally: Any, seconds: float) -> Stats:
    _, nodes, backtracks, _ = tally.item()
    return Stats(nodes, nodes, backtracks, seconds)
