"""Rules of either style, as the depth-first loops move through them.

The moves still to be tried from a state are a pair `(next, stop)`, and none is left when the two
are equal: either a range of items on the stack, or a bit mask and 0.
"""

from ctypes import Structure

from clew.compiler.loops.interface import AT_GOAL, KEY, UNLESS_GOAL, Item, Rules, Search, Style
from clew.compiler.translator.library.primitives import count_bits
from clew.compiler.translator.library.records import nth, record

IS_CHECKED = False
UNEXPANDED = -1  # In place of a frame's `stop`: its state is yet to be asked for its moves.
UNSEEN = -2  # The start, which is not yet in the memory either.


@record
class Frame(Structure):
    """One step of the path: how it was reached, its untried moves, and the stack's height."""

    move: int
    next: int
    stop: int
    top: int
    cost: float
    remembered: int  # The table's size before its state was met; or, in a count, its entry.
    # For a count that remembers, as in the Python loop.
    sum: int
    index: int
    low: int
    unplaced: int


def expand(
    style: Style, rules: Rules, search: Search, depth: int, move: int, top: int, wants: int
) -> tuple[int, int, int]:
    """The moves after one, and the stack's new top. That is AT_GOAL, or may be beyond its end."""
    if style.is_reversible:
        if rules.is_goal(0):
            return 0, 0, AT_GOAL
        stop = rules.gather(move, top, search.stack_end, wants)
        return (stop, 0, top) if style.is_masked else (top, stop, stop)
    if depth == 0 and search.picks_start:
        return search.stack, search.after_starts, top
    stop = rules.gather(move + nth(Item, move).state, top, search.stack_end, wants | UNLESS_GOAL)
    return (0, 0, AT_GOAL) if stop == AT_GOAL else (top, stop, stop)


def take(style: Style, untried: int) -> tuple[int, int]:
    if style.is_masked:
        return count_bits("cttz", untried), untried & untried - 1
    return untried, untried + nth(Item, untried).size


def advance(style: Style, rules: Rules, move: int) -> float:
    """It gives the move's cost."""
    if not style.is_reversible:
        return nth(Item, move).cost
    cost = rules.price(move)
    rules.do(move)
    return cost


def retreat(style: Style, rules: Rules, move: int) -> None:
    if style.is_reversible:
        rules.undo(move)


def estimate_after(style: Style, rules: Rules, move: int) -> float:
    return rules.estimate(0 if style.is_reversible else move + nth(Item, move).state)


def key_after(style: Style, rules: Rules, move: int) -> int:
    return rules.key() if style.is_reversible else move + KEY
