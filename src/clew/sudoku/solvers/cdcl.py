"""A board of any layout on the constraint core."""

from collections.abc import Iterator

import numpy as np

from clew.constraints.solver import Solver
from clew.core.limits import UNLIMITED, Limits
from clew.native.arrays import UInt8s
from clew.sudoku.layout import Layout
from clew.sudoku.solvers import StatsArray
from clew.sudoku.solvers.encoding import rules_of


class CdclSolver:
    """The interface of `SimdSolver`, for one layout."""

    def __init__(self, layout: Layout) -> None:
        self._rules, self._side = rules_of(layout), layout.side

    def solve(
        self, puzzles: UInt8s, all_stats: StatsArray, solutions: UInt8s, limit: int, limits: Limits
    ) -> None:
        for index, puzzle in enumerate(puzzles):
            limits.check_time()
            solver, stats = self._solver(puzzle), all_stats[index : index + 1]
            found = nodes = complete = 0
            while not complete and nodes < limits.max_nodes:
                limits.check_time()
                if len(first := self._advance(solver, stats, int(not found), limit, limits)):
                    solutions[index] = first[0]
                found, nodes, _, complete = stats.item()

    def solutions(
        self, puzzle: UInt8s, all_stats: StatsArray, room: int, limits: Limits
    ) -> Iterator[UInt8s]:
        solver = self._solver(puzzle)
        while not all_stats[0].complete:
            limits.check(all_stats[0].nodes)
            yield self._advance(solver, all_stats, room, UNLIMITED, limits)

    def _solver(self, puzzle: UInt8s) -> Solver:
        [cells] = puzzle.nonzero()
        return Solver(self._rules, (2 * (cells * self._side + puzzle[cells] - 1)).astype(np.int32))

    def _advance(
        self, solver: Solver, stats: StatsArray, room: int, limit: int, limits: Limits
    ) -> UInt8s:
        block = np.empty((room, self._side**2), np.int32)
        written = solver.advance(block, limit, limits.max_nodes)
        stats[0] = solver.tally()
        return (block[:written] + 1).astype(np.uint8)
