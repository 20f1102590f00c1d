"""The solver of any layout: backtracking that learns from each dead end, and restarts.

To list solutions without a clause against each, it turns the last guess round after one, and
raises its floor so that no jump or restart undoes that.
"""

from collections.abc import Iterator

import numpy as np

from clew.core.limits import UNLIMITED, Limits
from clew.native.bits import as_int64, lowest_bit, unsigned
from clew.native.kernel import helper, kernel
from clew.native.records import Array, records
from clew.sudoku.layout import Layout
from clew.sudoku.solvers.cdcl.conflict_analysis import LOOSEST, forget, learn
from clew.sudoku.solvers.cdcl.propagation import (
    DIGIT_BITS,
    LITERALS,
    TRUE,
    UNFORCED,
    Formula,
    SolverState,
    assign,
    back_to,
    pose,
    propagate,
)

STEPS_AT_ONCE = 512  # Guesses and conflicts.
RESTART_UNIT = 100  # Conflicts.
FIRST_MEMORY = 2**16  # Words of learnt clauses. It grows by a part at each forgetting.
MEMORY_PER_CELL = 2**13


class CdclSolver:
    """It answers as `LaneSolver` does, for one layout."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def solve(
        self, puzzles: Array, tallies: Array, solutions: Array, limit: int, limits: Limits
    ) -> None:
        for index, puzzle in enumerate(puzzles):
            limits.check_time()
            tally, first = tallies[index : index + 1], solutions[index : index + 1]
            formula = self._formula(puzzle, tally)
            while not tally[0].complete and tally[0].nodes < limits.max_nodes:
                limits.check_time()
                _search(formula, tally, first[: not tally[0].found], limit, limits.max_nodes)

    def solutions(
        self, puzzle: Array, tallies: Array, room: int, limits: Limits
    ) -> Iterator[Array]:
        formula = self._formula(puzzle, tallies)
        while not tallies[0].complete:
            limits.check(tallies[0].nodes)
            block = np.empty((room, len(puzzle)), np.uint8)
            yield block[: _search(formula, tallies, block, UNLIMITED, limits.max_nodes)]

    def _formula(self, puzzle: Array, tallies: Array) -> Formula:
        layout, variables = self._layout, len(puzzle) << DIGIT_BITS
        rules = (len(puzzle) + layout.houses.size) * (LITERALS + layout.side)
        formula = Formula(
            registers=records(SolverState, 1),
            peers=layout.peers,
            side=layout.side,
            arena=np.empty(rules + MEMORY_PER_CELL * len(puzzle), np.int32),
            watches=np.zeros(2 * variables, np.int32),
            values=np.zeros(2 * variables, np.int8),
            trail=np.empty(variables, np.int32),
            levels=np.zeros(variables, np.int32),
            reasons=np.zeros(variables, np.int32),
            activities=np.zeros(variables),
            phases=np.zeros(variables, np.bool_),
            marks=np.zeros(variables, np.bool_),
            starts=np.empty(variables, np.int32),
            open=np.empty(variables, np.int32),
            scratch=np.empty(variables + LOOSEST, np.int32),
        )
        _begin(formula, puzzle, layout.houses, tallies)
        return formula


@kernel
def _begin(formula: Formula, clues: Array, houses: Array, tallies: Array) -> None:
    registers = formula.registers[0]
    tallies[0].complete = not pose(formula, clues, houses) or propagate(formula) != UNFORCED
    for cell in range(len(clues)):
        first = as_int64(registers.live)
        for variable in range(cell << DIGIT_BITS, (cell << DIGIT_BITS) + formula.side):
            if formula.values[2 * variable] == 0:
                formula.open[registers.live] = variable
                registers.live += 1
        for index in range(first, registers.live):  # At first, guess where there is least choice.
            formula.activities[formula.open[index]] = 1 / (registers.live - first)
    registers.given_end, registers.bump = registers.end, 1.0
    registers.restart_at = RESTART_UNIT
    _forget_at(formula, registers.end + FIRST_MEMORY)


@kernel
def _search(formula: Formula, tallies: Array, solutions: Array, limit: int, max_nodes: int) -> int:
    """Go on until any room in `solutions` is full, or for a while. Gives how many it wrote."""
    registers, tally, written = formula.registers[0], tallies[0], 0
    for _ in range(STEPS_AT_ONCE):
        if tally.complete or tally.nodes >= max_nodes or 0 < len(solutions) == written:
            break
        tally.nodes += 1
        conflict = propagate(formula)
        if conflict and registers.level > registers.floor:
            tally.backtracks += 1
            learn(formula, conflict)
            _restart_if_due(formula, tally.backtracks)
        elif conflict:
            tally.backtracks += 1
            tally.complete = not _turn_guess_round(formula)
        elif not _guess(formula):
            if len(solutions):
                _read_solution(formula, solutions[written])
                written += 1
            tally.found += 1
            tally.complete = tally.found >= limit or not _turn_guess_round(formula)
    return written


@helper
def _guess(formula: Formula) -> bool:
    """Decide the open variable that was in most recent conflicts, if any is open."""
    registers, best, most = formula.registers[0], -1, -1.0
    for index in range(registers.live):
        variable = unsigned(formula.open[index])
        if formula.activities[variable] > most and formula.values[2 * variable] == 0:
            best, most = variable, formula.activities[variable]
    if best < 0:
        return False
    registers.level += 1
    formula.starts[registers.level] = registers.assigned
    assign(formula, 2 * best + (not formula.phases[best]), UNFORCED)
    return True


@helper
def _turn_guess_round(formula: Formula) -> bool:
    """All that lies under the last guess has been seen. False if there was no guess."""
    registers = formula.registers[0]
    if registers.level == 0:
        return False
    guess = as_int64(formula.trail[formula.starts[registers.level]])
    registers.floor = registers.level - 1
    back_to(formula, registers.floor)
    assign(formula, guess ^ 1, UNFORCED)
    return True


@helper
def _restart_if_due(formula: Formula, conflicts: int) -> None:
    registers = formula.registers[0]
    is_full = registers.end >= registers.forget_at
    if is_full or conflicts >= registers.restart_at:
        back_to(formula, registers.floor)
        registers.restarts += 1
        registers.restart_at = conflicts + (RESTART_UNIT << lowest_bit(registers.restarts) // 2)
    if is_full:
        forget(formula)
        _forget_at(formula, registers.forget_at + FIRST_MEMORY // 8)


@helper
def _forget_at(formula: Formula, end: int) -> None:
    longest_clause = LITERALS + len(formula.trail)
    formula.registers[0].forget_at = min(end, len(formula.arena) - longest_clause)


@helper
def _read_solution(formula: Formula, solution: Array) -> None:
    for cell in range(len(solution)):
        for digit in range(formula.side):
            if formula.values[2 * (cell << DIGIT_BITS | digit)] == TRUE:
                solution[cell] = digit + 1
