"""Unit propagation, with two watched literals.

"Some value" is a clause. "No value twice" would be a quarter of a million clauses on the largest
Sudoku, and is read from lists of rivals instead.

Moskewicz, Madigan, Zhao, Zhang and Malik, "Chaff: Engineering an Efficient SAT Solver", 2001.
"""

from clew.constraints.cdcl.formula import (
    END,
    FALSE,
    LITERALS,
    NEXT,
    NO_REASON,
    SIZE,
    TRUE,
    Formula,
    add_clause,
    assign,
    watch,
)
from clew.native.bits import as_int64, prefetch, unsigned
from clew.native.kernel import helper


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
def _rule_out_rivals(formula: Formula, atom: int) -> bool:
    rules = formula.rules
    variable = unsigned(rules.owners[atom])
    for rival in range(unsigned(rules.firsts[variable]), unsigned(rules.firsts[variable + 1])):
        if not _rule_out(formula, rival, atom):
            return False
    for run in range(rules.first_runs[atom], rules.first_runs[atom + 1]):
        shift = as_int64(rules.runs[run, 2])
        for index in range(unsigned(rules.runs[run, 0]), unsigned(rules.runs[run, 1])):
            if not _rule_out(formula, as_int64(rules.rivals[unsigned(index)]) + shift, atom):
                return False
    return True


@helper
def _rule_out(formula: Formula, rival: int, atom: int) -> bool:
    value = formula.values[unsigned(2 * rival)]
    if value == FALSE:
        return True
    if value == 0:
        assign(formula, 2 * rival + 1, ~atom)
    elif rival != atom:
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
        prefetch(arena, (link >> 1) + LITERALS)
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
def load_clauses(formula: Formula) -> bool:
    """Copy the rules' clauses, less what the facts settle. False if one cannot be kept."""
    clauses, start = formula.rules.clauses, 0
    while start < len(clauses):
        end = start + 1 + as_int64(clauses[start])
        if not _load_clause(formula, start + 1, end):
            return False
        start = end
    return True


@helper
def _load_clause(formula: Formula, start: int, end: int) -> bool:
    first, size, highest = formula.state[0].end + LITERALS, 0, FALSE
    for index in range(start, end):
        literal = unsigned(formula.rules.clauses[unsigned(index)])
        value = as_int64(formula.values[literal])
        formula.arena[unsigned(first + size)] = literal
        size, highest = size + as_int64(value == 0), max(highest, value)
    if highest == TRUE:
        return True
    if size and not add_clause(formula, size, 0):
        assign(formula, as_int64(formula.arena[first]), NO_REASON)
    return size > 0
