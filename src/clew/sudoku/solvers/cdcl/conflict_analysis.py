"""Turning a conflict into a clause that prevents it, and forgetting the least useful of those."""

from clew.native.bits import as_int64, unsigned
from clew.native.kernel import helper
from clew.sudoku.solvers.cdcl.propagation import (
    END,
    FIRST_CLAUSE,
    GLUE,
    LITERALS,
    SIZE,
    UNFORCED,
    Formula,
    assign,
    back_to,
    close_clause,
    watch,
)

DECAY = 0.95  # Of a variable's activity, at each conflict in which it has no part.
HUGE = 1e100
LOOSEST = 63  # Glue is the number of levels in a clause, up to this. Little glue is good.


@helper
def learn(formula: Formula, conflict: int) -> None:
    """Resolve back to the first point through which this level's guess acts, and jump."""
    registers, arena = formula.registers[0], formula.arena
    first = as_int64(registers.end) + LITERALS
    size, pending = 1, 0  # The first literal's place is kept for that point.
    if conflict < 0:
        size, pending = _involve(formula, 2 * as_int64(registers.clashing) + 1, size, pending)
    place, reason = as_int64(registers.assigned), conflict
    while True:
        for index in range(_size_of(formula, reason)):
            size, pending = _involve(formula, _literal_of(formula, reason, index), size, pending)
        if place < registers.assigned:
            formula.marks[unsigned(formula.trail[place] >> 1)] = False
        place -= 1
        while not formula.marks[unsigned(formula.trail[place] >> 1)]:
            place -= 1
        pending -= 1
        if pending == 0:
            break
        reason = as_int64(formula.reasons[unsigned(formula.trail[place] >> 1)])
    arena[first] = formula.trail[place] ^ 1
    size = _shortened(formula, first, size)
    glue = _glue(formula, first, size)
    back_to(formula, max(_second_level(formula, first, size), as_int64(registers.floor)))
    assign(formula, arena[first], close_clause(formula, size, glue))
    _age(formula)


@helper
def _size_of(formula: Formula, reason: int) -> int:
    return 1 if reason < 0 else as_int64(formula.arena[unsigned(reason + SIZE)])


@helper
def _literal_of(formula: Formula, reason: int, index: int) -> int:
    if reason < 0:
        return 2 * ~reason + 1
    return as_int64(formula.arena[unsigned(reason + LITERALS + index)])


@helper
def _involve(formula: Formula, literal: int, size: int, pending: int) -> tuple[int, int]:
    """A literal of this level waits to be resolved. One of an earlier level joins the clause."""
    registers, variable = formula.registers[0], unsigned(literal >> 1)
    if formula.marks[variable] or formula.levels[variable] == 0:
        return size, pending
    formula.marks[variable] = True
    formula.activities[variable] += registers.bump
    if formula.levels[variable] == registers.level:
        return size, pending + 1
    formula.arena[unsigned(registers.end + LITERALS + size)] = literal
    return size + 1, pending


@helper
def _shortened(formula: Formula, first: int, size: int) -> int:
    """Drop the literals that the others imply, and clear the marks."""
    arena, kept = formula.arena, 1
    for index in range(1, size):
        literal = as_int64(arena[first + index])
        if not _is_implied(formula, unsigned(literal >> 1)):
            arena[first + index], arena[first + kept] = arena[first + kept], literal
            kept += 1
    for index in range(size):
        formula.marks[unsigned(arena[first + index] >> 1)] = False
    return kept


@helper
def _is_implied(formula: Formula, variable: int) -> bool:
    reason = as_int64(formula.reasons[variable])
    if reason == UNFORCED:
        return False
    for index in range(_size_of(formula, reason)):
        cause = unsigned(_literal_of(formula, reason, index) >> 1)
        if formula.marks[cause] or formula.levels[cause] == 0:
            continue
        # Most causes are candidates that one placed digit ruled out, so look one step further.
        further = as_int64(formula.reasons[cause])
        if further >= 0 or not formula.marks[unsigned(~further)]:
            return False
    return True


@helper
def _glue(formula: Formula, first: int, size: int) -> int:
    seen, glue = formula.scratch, 0
    for level in range(formula.registers[0].level + 1):
        seen[level] = 0
    for index in range(size):
        level = unsigned(formula.levels[unsigned(formula.arena[first + index] >> 1)])
        glue += not seen[level]
        seen[level] = 1
    return min(glue, LOOSEST)


@helper
def _second_level(formula: Formula, first: int, size: int) -> int:
    """The level at which the clause forces its first literal. A literal of it is put second."""
    arena, highest = formula.arena, 0
    for index in range(first + 1, first + size):
        level = as_int64(formula.levels[unsigned(arena[index] >> 1)])
        if level > highest:
            highest, arena[first + 1], arena[index] = level, arena[index], arena[first + 1]
    return highest


@helper
def _age(formula: Formula) -> None:
    registers = formula.registers[0]
    registers.bump /= DECAY
    if registers.bump > HUGE:
        registers.bump /= HUGE
        for variable in range(len(formula.activities)):
            formula.activities[variable] /= HUGE


@helper
def forget(formula: Formula) -> None:
    """Keep half of what was learnt, by least glue. Only the floor's guesses may be in force."""
    registers, arena = formula.registers[0], formula.arena
    bound, spare = _glue_of_half(formula)
    for literal in range(len(formula.watches)):
        formula.watches[literal] = END
        formula.reasons[literal >> 1] = UNFORCED
    clause, end, registers.end = FIRST_CLAUSE, as_int64(registers.end), FIRST_CLAUSE
    while clause < end:
        words, glue = LITERALS + as_int64(arena[clause + SIZE]), as_int64(arena[clause + GLUE])
        spare -= words if glue == bound else 0  # Of those on the border, the oldest go.
        if glue < bound or (glue == bound and spare < 0):
            kept = as_int64(registers.end)
            for word in range(words):
                arena[kept + word] = arena[clause + word]
            watch(formula, kept, 0)
            watch(formula, kept, 1)
            registers.end += words
        clause += words


@helper
def _glue_of_half(formula: Formula) -> tuple[int, int]:
    """The glue at which half of the learnt words are reached, and by how many it passes half."""
    registers, arena, words = formula.registers[0], formula.arena, formula.scratch
    for glue in range(LOOSEST + 1):
        words[glue] = 0
    clause = as_int64(registers.given_end)
    while clause < registers.end:
        words[arena[clause + GLUE]] += LITERALS + arena[clause + SIZE]
        clause += LITERALS + as_int64(arena[clause + SIZE])
    glue, excess = 0, -as_int64((registers.end - registers.given_end) // 2)
    while excess <= 0 and glue < LOOSEST:
        glue += 1
        excess += as_int64(words[glue])
    return glue, excess
