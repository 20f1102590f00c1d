"""A board of any layout as a SAT formula, and unit propagation with two watched literals.

Variable `32 * cell + digit` says that a cell holds a digit, counted from 0. Literal `2 * variable`
asserts it, and the next one denies it. "A digit somewhere" is a clause. "No digit twice" would be
a quarter of a million clauses on the largest board, and is read from the table of peers instead.

    a clause in the arena:  size | glue | next of watch 0 | next of watch 1 | literals ...

Its first two literals are watched: it sleeps until one of those is false.

Moskewicz, Madigan, Zhao, Zhang and Malik, "Chaff: Engineering an Efficient SAT Solver", 2001.
"""

from typing import NamedTuple

from clew.native.arrays import (
    Bools,
    Floats,
    Int8s,
    Int16s,
    Int32s,
    Records,
    UInt8s,
)
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import helper

DIGIT_BITS = 5
SIZE, GLUE, NEXT, LITERALS = 0, 1, 2, 4
END = 0  # Of a list of watches. No clause starts there.
FIRST_CLAUSE = 1
TRUE, FALSE = 1, -1
# A reason is a clause, or `~variable` for the true variable that rules this one out, or else:
NO_REASON = 0


class SolverState:
    """The scalars of a search."""

    assigned: int  # The length of the trail.
    propagated: int  # How much of it has been propagated.
    level: int  # Decisions in force.
    floor: int  # Decisions that may not be taken back, as solutions were counted under them.
    given_end: int  # In the arena, where the rules end and what was learnt begins.
    end: int
    clashing: int  # With a conflict that is no clause, its other variable.
    live: int  # The length of `open`.
    bump: float
    restart_at: int
    restarts: int
    reduce_at: int


class Formula(NamedTuple):
    state: Records[SolverState]
    peers: Int16s
    side: int
    arena: Int32s
    watches: Int32s  # By literal: `2 * clause + which watch` for the first in its list.
    values: Int8s  # By literal.
    trail: Int32s  # The true literals, in order.
    levels: Int32s  # By variable.
    reasons: Int32s
    activities: Floats
    phases: Bools  # Whether it was true when last it had a value.
    marks: Bools
    starts: Int32s  # By level: where on the trail its decision is.
    open: Int32s  # The variables that the clues leave undecided.
    scratch: Int32s


@helper
def assign(formula: Formula, literal: int, reason: int) -> None:
    state, literal = formula.state[0], unsigned(literal)
    formula.values[literal], formula.values[literal ^ 1] = TRUE, FALSE
    formula.levels[literal >> 1], formula.reasons[literal >> 1] = state.level, reason
    formula.trail[unsigned(state.assigned)] = literal
    state.assigned += 1


@helper
def backjump(formula: Formula, level: int) -> None:
    state = formula.state[0]
    if level < state.level:
        start = as_int64(formula.starts[level + 1])
        for place in range(start, state.assigned):
            literal = unsigned(formula.trail[unsigned(place)])
            formula.values[literal] = formula.values[literal ^ 1] = 0
            formula.phases[literal >> 1] = not literal & 1
        state.assigned = state.propagated = start
        state.level = level


@helper
def watch(formula: Formula, clause: int, which: int) -> None:
    literal = unsigned(formula.arena[unsigned(clause + LITERALS + which)])
    formula.arena[unsigned(clause + NEXT + which)] = formula.watches[literal]
    formula.watches[literal] = 2 * clause + which


@helper
def add_clause(formula: Formula, size: int, glue: int) -> int:
    """Keep the literals that were written past the arena's end. Gives the reason that they make."""
    state = formula.state[0]
    clause = as_int64(state.end)
    if size == 1:
        return NO_REASON
    formula.arena[clause + SIZE], formula.arena[clause + GLUE] = size, glue
    watch(formula, clause, 0)
    watch(formula, clause, 1)
    state.end += LITERALS + size
    return clause


@helper
def propagate(formula: Formula) -> int:
    """Follow the trail to its end, or to a conflict, which is given as a reason."""
    state = formula.state[0]
    while state.propagated < state.assigned:
        literal = unsigned(formula.trail[unsigned(state.propagated)])
        state.propagated += 1
        if not literal & 1 and not _rule_out_rivals(formula, literal >> 1):
            return ~(literal >> 1)
        conflict = _visit_watches(formula, literal ^ 1)
        if conflict:
            return conflict
    return NO_REASON


@helper
def _rule_out_rivals(formula: Formula, variable: int) -> bool:
    cell, digit = variable >> DIGIT_BITS, variable & (1 << DIGIT_BITS) - 1
    for other in range(formula.side):
        if other != digit and not _rule_out(formula, cell << DIGIT_BITS | other, variable):
            return False
    for index in range(formula.peers.shape[1]):
        if not _rule_out(
            formula, as_int64(formula.peers[cell, index]) << DIGIT_BITS | digit, variable
        ):
            return False
    return True


@helper
def _rule_out(formula: Formula, rival: int, variable: int) -> bool:
    value = formula.values[unsigned(2 * rival)]
    if value == 0:
        assign(formula, 2 * rival + 1, ~variable)
    elif value == TRUE:
        formula.state[0].clashing = rival
        return False
    return True


@helper
def _visit_watches(formula: Formula, false: int) -> int:
    """Have each clause that watches a false literal watch another, or force its last."""
    arena, values = formula.arena, formula.values
    link, formula.watches[false] = as_int64(formula.watches[false]), END
    conflict = NO_REASON
    while link != END:
        clause, which = unsigned(link >> 1), link & 1
        link = as_int64(arena[clause + NEXT + which])
        first = clause + LITERALS
        other = unsigned(arena[first + (which ^ 1)])
        if not conflict and values[other] != TRUE:
            spare, end = first + 2, first + unsigned(arena[clause + SIZE])
            while spare < end and values[unsigned(arena[spare])] == FALSE:
                spare += 1
            if spare < end:
                arena[first + which], arena[spare] = arena[spare], false
            elif values[other] == FALSE:
                conflict = clause
            else:
                assign(formula, other, clause)
        watch(formula, clause, which)
    return conflict


@helper
def encode(formula: Formula, clues: UInt8s, houses: Int16s) -> bool:
    """Write the rules, less what the clues settle. False if they cannot be kept."""
    formula.state[0].end = FIRST_CLAUSE
    for cell in range(len(clues)):
        if clues[cell]:
            assign(formula, 2 * (cell << DIGIT_BITS | as_int64(clues[cell]) - 1), NO_REASON)
    if propagate(formula):
        return False
    choices = formula.scratch[: formula.side]
    for cell in range(len(clues)):
        for digit in range(formula.side):
            choices[digit] = 2 * (cell << DIGIT_BITS | digit)
        if not _require_one(formula, choices):
            return False
    for house in range(len(houses)):
        for digit in range(formula.side):
            for index in range(formula.side):
                choices[index] = 2 * (as_int64(houses[house, index]) << DIGIT_BITS | digit)
            if not _require_one(formula, choices):
                return False
    return True


@helper
def _require_one(formula: Formula, literals: Int32s) -> bool:
    first, size = formula.state[0].end + LITERALS, 0
    for literal in literals:
        if formula.values[literal] == TRUE:
            return True
        if formula.values[literal] == 0:
            formula.arena[first + size] = literal
            size += 1
    if size and not add_clause(formula, size, 0):
        assign(formula, formula.arena[first], NO_REASON)
    return size > 0
