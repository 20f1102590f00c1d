"""Sums, tables and functions. Each rules out atoms, and writes its reason as a clause only when
conflict analysis asks for it.

Ohrimenko, Stuckey and Codish, "Propagation via Lazy Clause Generation", 2009. Tables are bit sets
of rows, after Demeulenaere and others, "Compact-Table", 2016.
"""

from clew.constraints.cdcl.formula import (
    END_TERM,
    FALSE,
    FIRST_TERM,
    FUNCTION,
    HIGH,
    KIND,
    LITERALS,
    LOW,
    NO_ATOM,
    NO_REASON,
    PROPAGATOR,
    SIZE,
    SUM,
    TABLE,
    TRUE,
    WORDS,
    Formula,
    assign,
)
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import helper

HUGE = 2**62  # No weight or sum comes near it.
NONE_OPEN, SEVERAL_OPEN = -1, -2


@helper
def wake(formula: Formula) -> None:
    """Queue the propagators of the variables that have changed."""
    state, rules, last = formula.state[0], formula.rules, -1
    for place in range(state.woken, state.assigned):
        variable = unsigned(rules.owners[unsigned(formula.trail[unsigned(place)] >> 1)])
        if variable != last:
            last = variable
            for index in range(rules.first_wakes[variable], rules.first_wakes[variable + 1]):
                number = unsigned(rules.wakes[unsigned(index)])
                if not formula.is_queued[number]:
                    formula.is_queued[number] = True
                    formula.queue[_in_ring(formula, state.head + state.waiting)] = number
                    state.waiting += 1
    state.woken = state.assigned


@helper
def _in_ring(formula: Formula, index: int) -> int:
    return index - len(formula.queue) if index >= len(formula.queue) else index


@helper
def run_next(formula: Formula) -> int:
    """Run the propagator that has waited longest. Gives it as a reason, if it cannot hold."""
    state = formula.state[0]
    number = as_int64(formula.queue[state.head])
    kind = formula.rules.propagators[number, KIND]
    if kind == SUM:
        holds = _bound_sum(formula, number)
    elif kind == TABLE:
        holds = _filter_table(formula, number)
    else:
        last = _last_open(formula, number)
        if last != SEVERAL_OPEN and kind == FUNCTION and not state.is_answered:
            state.asked = PROPAGATOR + number  # It stays at the head of the queue.
            return NO_REASON
        holds = last == SEVERAL_OPEN or _check_forward(formula, number, last)
        state.asked = state.is_answered = 0
    formula.is_queued[number] = False
    state.head, state.waiting = _in_ring(formula, state.head + 1), state.waiting - 1
    return NO_REASON if holds else PROPAGATOR + number


@helper
def _scope(formula: Formula, number: int) -> tuple[int, int]:
    row = formula.rules.propagators[number]
    return as_int64(row[FIRST_TERM]), as_int64(row[END_TERM])


@helper
def _atoms(formula: Formula, term: int) -> tuple[int, int, int]:
    """A term's range of atoms, and where their data begins."""
    rules = formula.rules
    variable = unsigned(rules.terms[unsigned(term), 0])
    first, end = unsigned(rules.firsts[variable]), unsigned(rules.firsts[variable + 1])
    formula.state[0].work += end - first
    return first, end, unsigned(rules.terms[unsigned(term), 1])


@helper
def _was(formula: Formula, atom: int, value: int, place: int) -> bool:
    """Whether an atom had this value before that place on the trail."""
    atom = unsigned(atom)
    return bool(formula.values[2 * atom] == value and formula.places[atom] < place)


@helper
def _bound_sum(formula: Formula, number: int) -> bool:
    """Rule out the values that would take a sum past a bound, whatever the other terms are."""
    rules, bounds = formula.rules, formula.words
    start, stop = _scope(formula, number)
    below, above = -rules.propagators[number, LOW], rules.propagators[number, HIGH]
    for term in range(start, stop):
        first, end, data = _atoms(formula, term)
        least, most = HUGE, -HUGE
        for atom in range(first, end):
            weight = rules.data[unsigned(data + atom - first)]
            is_out = formula.values[unsigned(2 * atom)] == FALSE
            least, most = (
                min(least, HUGE if is_out else weight),
                max(most, -HUGE if is_out else weight),
            )
        bounds[2 * (term - start)], bounds[2 * (term - start) + 1] = least, most
        below, above = below + most, above - least  # The slack on each side.
    if below < 0 or above < 0:
        return False
    for term in range(start, stop):
        least, most = bounds[2 * (term - start)], bounds[2 * (term - start) + 1]
        if most - least > min(below, above):
            first, end, data = _atoms(formula, term)
            has_value = False
            for atom in range(first, end):
                weight = rules.data[unsigned(data + atom - first)]
                if formula.values[2 * atom] == 0 and not most - below <= weight <= least + above:
                    assign(formula, 2 * atom + 1, PROPAGATOR + number)
                has_value |= formula.values[2 * atom] != FALSE
            if not has_value:  # Its clause is about to fail, and it has no bounds to explain by.
                break
    return True


@helper
def _filter_table(formula: Formula, number: int) -> bool:
    """Rule out the values that are in no row whose other values are all still possible."""
    rules, rows = formula.rules, formula.words
    start, stop = _scope(formula, number)
    words, any_row = as_int64(rules.propagators[number, WORDS]), 0
    for word in range(words):
        live = -1
        for term in range(start, stop):
            first, end, data = _atoms(formula, term)
            allowed, data = 0, data + word * (end - first) - first
            for atom in range(first, end):
                is_out = formula.values[unsigned(2 * atom)] == FALSE
                allowed |= 0 if is_out else as_int64(rules.data[unsigned(data + atom)])
            live &= allowed
            if not live:
                break
        rows[word] = live
        any_row |= live
    if not any_row:
        return False
    for term in range(start, stop):
        first, end, data = _atoms(formula, term)
        for atom in range(first, end):
            if formula.values[2 * atom] == 0 and not _meets(
                formula, data + atom - first, end - first, words
            ):
                assign(formula, 2 * atom + 1, PROPAGATOR + number)
    return True


@helper
def _meets(formula: Formula, data: int, stride: int, words: int) -> bool:
    """Whether an atom is in any of the rows in `formula.words`."""
    word = 0
    while word < words and not formula.words[word] & formula.rules.data[data + word * stride]:
        word += 1
    return word < words


@helper
def _true_atom(formula: Formula, first: int, end: int, place: int) -> int:
    for atom in range(first, end):
        if _was(formula, atom, TRUE, place):
            return atom
    return NO_ATOM


@helper
def _last_open(formula: Formula, number: int) -> int:
    """The one term that has no value yet."""
    start, stop = _scope(formula, number)
    last = NONE_OPEN
    for term in range(start, stop):
        first, end, _ = _atoms(formula, term)
        if _true_atom(formula, first, end, HUGE) == NO_ATOM:
            if last != NONE_OPEN:
                return SEVERAL_OPEN
            last = term
    return last


@helper
def _check_forward(formula: Formula, number: int, last: int) -> bool:
    """Rule out the values of the last term that break a rule. False if all do.

    Python has put a function's verdict on each of them in `scratch`.
    """
    rules = formula.rules
    start, stop = _scope(formula, number)
    last = stop - 1 if last == NONE_OPEN else last
    is_function = rules.propagators[number, KIND] == FUNCTION
    forbidden = rules.propagators[number, LOW]
    for term in range(start, start if is_function else stop):
        if term != last:
            first, end, data = _atoms(formula, term)
            forbidden -= rules.data[data + _true_atom(formula, first, end, HUGE) - first]
    first, end, data = _atoms(formula, last)
    holds = False
    for atom in range(first, end):
        if not is_function:
            formula.scratch[atom - first] = rules.data[data + atom - first] != forbidden
        holds |= formula.values[2 * atom] != FALSE and formula.scratch[atom - first] != 0
    for atom in range(first, end if holds else first):
        if formula.values[2 * atom] == 0 and not formula.scratch[atom - first]:
            assign(formula, 2 * atom + 1, PROPAGATOR + number)
    return holds


@helper
def explain(formula: Formula, number: int, atom: int, place: int) -> int:
    """A clause of the false literals for which a propagator ruled out the atom at this place on
    the trail, or, with NO_ATOM, failed."""
    clause = as_int64(formula.state[0].explanation)
    formula.arena[clause + SIZE] = 0
    kind = formula.rules.propagators[number, KIND]
    if kind == SUM:
        _explain_sum(formula, number, atom, place)
    elif kind == TABLE:
        _explain_table(formula, number, atom, place)
    else:
        _explain_by_values(formula, number, atom, place)
    return clause


@helper
def _blame(formula: Formula, literal: int) -> None:
    clause = as_int64(formula.state[0].explanation)
    formula.arena[clause + LITERALS + formula.arena[clause + SIZE]] = literal
    formula.arena[clause + SIZE] += 1


@helper
def _explain_sum(formula: Formula, number: int, ruled_out: int, place: int) -> None:
    """Blame the lost values that would have kept the sum within the bound that it passed."""
    rules, bounds = formula.rules, formula.words
    start, stop = _scope(formula, number)
    short, over = rules.propagators[number, LOW], -rules.propagators[number, HIGH]
    for term in range(start, stop):
        first, end, data = _atoms(formula, term)
        least, most = HUGE, -HUGE
        if first <= ruled_out < end:
            least = most = rules.data[data + ruled_out - first]
        else:
            for atom in range(first, end):
                if not _was(formula, atom, FALSE, place):
                    weight = rules.data[data + atom - first]
                    least, most = min(least, weight), max(most, weight)
        bounds[2 * (term - start)], bounds[2 * (term - start) + 1] = least, -most
        short, over = short - most, over + least
    # With the signs turned, a sum that falls short is one that goes over.
    sign, spare = (1, over - 1) if over > 0 else (-1, short - 1)
    for term in range(start, stop):
        first, end, data = _atoms(formula, term)
        if not first <= ruled_out < end:
            least, gain = bounds[2 * (term - start) + (sign < 0)], 0
            for atom in range(first, end):
                saving = least - sign * rules.data[data + atom - first]
                if saving > 0 and formula.levels[atom]:
                    if saving > spare:
                        _blame(formula, 2 * atom)
                    else:
                        gain = max(gain, saving)
            spare -= gain


@helper
def _explain_table(formula: Formula, number: int, ruled_out: int, place: int) -> None:
    """Blame lost values until each row that held the atom has one. Facts cost nothing, so they
    are tried first, and then what the clause already holds."""
    rules, rows = formula.rules, formula.words
    start, stop = _scope(formula, number)
    words = as_int64(rules.propagators[number, WORDS])
    for word in range(words):
        rows[word] = -1
    for turn in range(4):
        for term in range(start, stop):
            first, end, data = _atoms(formula, term)
            if first <= ruled_out < end:
                for word in range(words if turn == 0 else 0):
                    rows[word] = rules.data[data + word * (end - first) + ruled_out - first]
                continue
            for atom in range(first, end if turn else first):
                is_due = turn == 3 or (
                    formula.marks[atom] if turn == 2 else not formula.levels[atom]
                )
                own = data + atom - first
                if (
                    is_due
                    and _was(formula, atom, FALSE, place)
                    and _meets(formula, own, end - first, words)
                ):
                    _blame(formula, 2 * atom)
                    for word in range(words):
                        rows[word] &= ~rules.data[own + word * (end - first)]


@helper
def _explain_by_values(formula: Formula, number: int, ruled_out: int, place: int) -> None:
    """Blame each other variable's value, or the lost values of one that had none."""
    start, stop = _scope(formula, number)
    for term in range(start, stop):
        first, end, _ = _atoms(formula, term)
        if not first <= ruled_out < end:
            held = _true_atom(formula, first, end, place)
            if held != NO_ATOM:
                _blame(formula, 2 * held + 1)
            for atom in range(first, end if held == NO_ATOM else first):
                if _was(formula, atom, FALSE, place):
                    _blame(formula, 2 * atom)
