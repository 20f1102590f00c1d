"""The depth-first loop, compiled. `clew.search.algorithms.dfs` explains its tasks."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clew.compiler.frontend.adapters import Rules
from clew.compiler.frontend.number_types import CostType
from clew.compiler.loops.driver import (
    BACKTRACKS,
    CURRENT,
    EXPANDED,
    FORGOT,
    FRUITFUL,
    GENERATED,
    HELD,
    REPEATS,
    SOLUTIONS,
    STORED,
    specialized,
)
from clew.compiler.loops.state_table import ABSENT, Table, add, find, remove
from clew.native.arrays import Ints, Numbers, UInt8s
from clew.native.bits import unsigned
from clew.native.kernel import EXHAUSTED, FOUND, FULL, PAUSED
from clew.native.records import Array
from clew.search.algorithms.dfs import CHEAPEST, EVERY, TRIAL, WORTH_REMEMBERING

# In place of a frame's `stop`:
UNEXPANDED = -1  # Its state is yet to be tested and asked for its moves.
UNSEEN = -2  # The start, which is not yet in the memory either.


class Pass(NamedTuple):
    """One walk of the tree from its start. Deepening makes several."""

    number: int
    task: int
    counting: bool  # Go on at a goal, and only count it.
    max_states: int
    capacity: int
    keeps_all: bool
    may_forget: bool


def frame_type(number: CostType) -> np.dtype[np.void]:
    """One step of the path: how it was reached, its untried moves, and the stacks' heights."""
    names = ("move", "state", "next", "stop", "top", "remembered")
    return np.dtype([*((name, np.int64) for name in names), ("cost", number)])


def build(rules: Rules, bounded: bool, guided: bool, remembers: bool) -> Callable[..., int]:
    """The flags are constants of the compiled loop, so what they switch off costs nothing."""
    gather, take, advance, retreat = rules.gather, rules.take, rules.advance, rules.retreat
    is_goal, total_of, estimate, key_of = rules.is_goal, rules.total, rules.estimate, rules.key
    spare, as_self = rules.spare, rules.as_self

    def walk(
        memory: UInt8s,
        frames: Array,
        stack: Ints,
        table: Table,
        progress: Ints,
        this: Pass,
        bounds: Numbers,
        stop_at: int,
    ) -> int:
        """`frames[: depth + 1]` is the path, and the problem is in the state at its end."""
        problem = as_self(memory)
        depth, stored = unsigned(progress[CURRENT]), progress[STORED]
        expanded, generated = progress[EXPANDED], progress[GENERATED]
        bound, ceiling, least_cut = bounds[0], bounds[1], bounds[2]
        backtracks = progress[BACKTRACKS]

        def is_new(state: int, cost: float, stored: int) -> tuple[bool, int]:
            key = key_of(problem, state)
            entry = find(table, key)
            if entry == ABSENT:
                entry = stored = stored + 1
                add(table, entry, key)
            else:
                note = table.entries[entry]
                is_better = cost < note.cost or (cost == note.cost and note.number < this.number)
                if this.task != CHEAPEST or not is_better:
                    progress[REPEATS] += 1
                    return False, stored
            table.entries[entry].cost, table.entries[entry].number = cost, this.number
            return True, stored

        here = frames[depth]
        if remembers and here.stop == UNSEEN:
            _, stored = is_new(here.state, here.cost, stored)
            here.stop = UNEXPANDED
        state, cost, next_move, stop, top = here.state, here.cost, here.next, here.stop, here.top
        arrived = stop < 0
        outcome = EXHAUSTED
        while True:
            if arrived:  # Expand the state, unless it is time to pause.
                progress[CURRENT] = depth
                held = max(depth + 1, stored if remembers and this.keeps_all else 0)
                if expanded >= stop_at or held > this.max_states:
                    outcome, progress[HELD], stop = PAUSED, held, UNEXPANDED
                    break
                if depth + 2 > len(frames) or (remembers and stored + 2 > len(table.entries)):
                    outcome, stop = FULL, UNEXPANDED
                    break
                if is_goal(problem, state):
                    next_move = stop = 0
                    progress[FRUITFUL] = depth + 1
                    progress[SOLUTIONS] += 1
                    if not this.counting:
                        outcome, expanded = FOUND, expanded + 1
                        break
                else:
                    next_move, stop, new_top = gather(problem, state, stack, top)
                    if new_top > len(stack):
                        outcome, stop = FULL, UNEXPANDED
                        break
                    top = new_top
                    if bounded and depth:
                        next_move = spare(problem, frames[depth].move, stack, next_move, stop)
                expanded += 1
                arrived = False

            if next_move != stop:  # Try its next move, and go there unless that is pruned.
                move, next_move = take(stack, next_move)
                total = total_of(problem, state, move, cost)
                child = advance(problem, state, move)
                generated += 1
                arrived = True
                if bounded:
                    least = total + estimate(problem, child) if guided else total
                    if least > bound:
                        least_cut, arrived = min(least_cut, least), False
                    elif least >= ceiling:
                        arrived = False
                remembered = stored
                if remembers and arrived and not progress[FORGOT]:
                    arrived, stored = is_new(child, total, stored)
                if not arrived:
                    retreat(problem, move)
                    continue
                here = frames[depth]
                here.next, here.stop, here.top = next_move, stop, top
                depth = unsigned(depth + 1)
                here = frames[depth]
                here.move, here.state, here.cost, here.remembered = move, child, total, remembered
                state, cost = child, total
            elif depth == 0:
                break
            else:  # Back up, and forget what must not or need not be remembered.
                here = frames[depth]
                retreat(problem, here.move)
                backtracks += 1
                if remembers:
                    is_full = stored > this.capacity and not this.keeps_all
                    saves_little = progress[REPEATS] < WORTH_REMEMBERING * expanded
                    has_had_trial = stored > this.capacity // TRIAL and not this.keeps_all
                    if has_had_trial and this.may_forget and saves_little:
                        progress[FORGOT], stop_at = True, 0  # The next call is to a leaner loop.
                    if is_full or (depth < progress[FRUITFUL] and this.task == EVERY):
                        while stored > here.remembered:
                            remove(table, stored)
                            stored -= 1
                    progress[FRUITFUL] = min(progress[FRUITFUL], depth)
                depth = unsigned(depth - 1)
                progress[CURRENT] = depth
                here = frames[depth]
                state, cost = here.state, here.cost
                next_move, stop, top = here.next, here.stop, here.top

        here = frames[depth]
        here.next, here.stop, here.top = next_move, stop, top
        progress[STORED], progress[BACKTRACKS], bounds[2] = stored, backtracks, least_cut
        progress[EXPANDED], progress[GENERATED] = expanded, generated
        return outcome

    return specialized(walk)
