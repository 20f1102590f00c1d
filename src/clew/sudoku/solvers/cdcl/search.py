"""CDCL search for any layout, with VSIDS branching, phase saving and restarts.

To list solutions without a blocking clause for each, it flips the last decision after one, and
raises its floor so that no backjump or restart undoes that.

Marques-Silva and Sakallah, "GRASP: A Search Algorithm for Propositional Satisfiability", 1999.
"""

from collections.abc import Iterator

import numpy as np

from clew.core.limits import UNLIMITED, Limits
from clew.native.arrays import (
    Int16s,
    UInt8s,
)
from clew.native.bits import as_int64, lowest_bit, unsigned
from clew.native.kernel import helper, kernel
from clew.native.records import records
from clew.sudoku.layout import Layout
from clew.sudoku.solvers import StatsArray
from clew.sudoku.solvers.cdcl.conflict_analysis import MAX_GLUE, learn, reduce_clauses
from clew.sudoku.solvers.cdcl.propagation import (
    DIGIT_BITS,
    LITERALS,
    NO_REASON,
    TRUE,
    Formula,
    SolverState,
    assign,
    backjump,
    encode,
    propagate,
)

STEPS_AT_ONCE = 512  # Decisions and conflicts.
RESTART_UNIT = 100  # Conflicts.
FIRST_MEMORY = 2**16  # Words of learnt clauses. It grows by a part at each reduction.
MEMORY_PER_CELL = 2**13


class CdclSolver:
    """The interface of `SimdSolver`, for one layout."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def solve(
        self, puzzles: UInt8s, all_stats: StatsArray, solutions: UInt8s, limit: int, limits: Limits
    ) -> None:
        for index, puzzle in enumerate(puzzles):
            limits.check_time()
            stats, first = all_stats[index : index + 1], solutions[index : index + 1]
            formula = self._formula(puzzle, stats)
            while not stats[0].complete and stats[0].nodes < limits.max_nodes:
                limits.check_time()
                _search(formula, stats, first[: not stats[0].found], limit, limits.max_nodes)

    def solutions(
        self, puzzle: UInt8s, all_stats: StatsArray, room: int, limits: Limits
    ) -> Iterator[UInt8s]:
        formula = self._formula(puzzle, all_stats)
        while not all_stats[0].complete:
            limits.check(all_stats[0].nodes)
            block = np.empty((room, len(puzzle)), np.uint8)
            yield block[: _search(formula, all_stats, block, UNLIMITED, limits.max_nodes)]

    def _formula(self, puzzle: UInt8s, all_stats: StatsArray) -> Formula:
        layout, variables = self._layout, len(puzzle) << DIGIT_BITS
        rules = (len(puzzle) + layout.houses.size) * (LITERALS + layout.side)
        formula = Formula(
            state=records(SolverState, 1),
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
            scratch=np.empty(variables + MAX_GLUE, np.int32),
        )
        _begin(formula, puzzle, layout.houses, all_stats)
        return formula


@kernel
def _begin(formula: Formula, clues: UInt8s, houses: Int16s, all_stats: StatsArray) -> None:
    state = formula.state[0]
    all_stats[0].complete = not encode(formula, clues, houses) or propagate(formula) != NO_REASON
    for cell in range(len(clues)):
        first = as_int64(state.live)
        for variable in range(cell << DIGIT_BITS, (cell << DIGIT_BITS) + formula.side):
            if formula.values[2 * variable] == 0:
                formula.open[state.live] = variable
                state.live += 1
        for index in range(first, state.live):  # At first, branch on the fewest choices.
            formula.activities[formula.open[index]] = 1 / (state.live - first)
    state.given_end, state.bump = state.end, 1.0
    state.restart_at = RESTART_UNIT
    _reduce_at(formula, state.end + FIRST_MEMORY)


@kernel
def _search(
    formula: Formula, all_stats: StatsArray, solutions: UInt8s, limit: int, max_nodes: int
) -> int:
    """Go on until any room in `solutions` is full, or for a while. Gives how many it wrote."""
    state, stats, written = formula.state[0], all_stats[0], 0
    for _ in range(STEPS_AT_ONCE):
        if stats.complete or stats.nodes >= max_nodes or 0 < len(solutions) == written:
            break
        stats.nodes += 1
        conflict = propagate(formula)
        if conflict and state.level > state.floor:
            stats.backtracks += 1
            learn(formula, conflict)
            _restart_if_due(formula, stats.backtracks)
        elif conflict:
            stats.backtracks += 1
            stats.complete = not _flip_decision(formula)
        elif not _decide(formula):
            if len(solutions):
                _read_solution(formula, solutions[written])
                written += 1
            stats.found += 1
            stats.complete = stats.found >= limit or not _flip_decision(formula)
    return written


@helper
def _decide(formula: Formula) -> bool:
    """Branch on the open variable of highest VSIDS activity, in its saved phase, if any is open."""
    state, best, most = formula.state[0], -1, -1.0
    for index in range(state.live):
        variable = unsigned(formula.open[index])
        if formula.activities[variable] > most and formula.values[2 * variable] == 0:
            best, most = variable, formula.activities[variable]
    if best < 0:
        return False
    state.level += 1
    formula.starts[state.level] = state.assigned
    assign(formula, 2 * best + (not formula.phases[best]), NO_REASON)
    return True


@helper
def _flip_decision(formula: Formula) -> bool:
    """All that lies under the last decision has been seen. False if there was no decision."""
    state = formula.state[0]
    if state.level == 0:
        return False
    decision = as_int64(formula.trail[formula.starts[state.level]])
    state.floor = state.level - 1
    backjump(formula, state.floor)
    assign(formula, decision ^ 1, NO_REASON)
    return True


@helper
def _restart_if_due(formula: Formula, conflicts: int) -> None:
    state = formula.state[0]
    is_full = state.end >= state.reduce_at
    if is_full or conflicts >= state.restart_at:
        backjump(formula, state.floor)
        state.restarts += 1
        state.restart_at = conflicts + (RESTART_UNIT << lowest_bit(state.restarts) // 2)
    if is_full:
        reduce_clauses(formula)
        _reduce_at(formula, state.reduce_at + FIRST_MEMORY // 8)


@helper
def _reduce_at(formula: Formula, end: int) -> None:
    longest_clause = LITERALS + len(formula.trail)
    formula.state[0].reduce_at = min(end, len(formula.arena) - longest_clause)


@helper
def _read_solution(formula: Formula, solution: UInt8s) -> None:
    for cell in range(len(solution)):
        for digit in range(formula.side):
            if formula.values[2 * (cell << DIGIT_BITS | digit)] == TRUE:
                solution[cell] = digit + 1
