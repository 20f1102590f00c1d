"""Breadth-first search, Dijkstra's algorithm and A* over integer states, compiled."""

import math
from collections.abc import Callable

import numpy as np

from clew.compiler.frontend.adapters import Rules
from clew.compiler.loops import state_table
from clew.compiler.loops.binary_heap import new_heap, pop, push
from clew.compiler.loops.driver import (
    CURRENT,
    EXPANDED,
    GENERATED,
    HELD,
    MOVES,
    STORED,
    WAITING,
    Driver,
    explained,
    longer_stack,
    specialized,
)
from clew.compiler.loops.state_table import ABSENT, Table, add, find
from clew.core.limits import Meter
from clew.native.arrays import Ints, UInt8s
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import EXHAUSTED, FOUND, FULL, PAUSED, helper
from clew.native.records import Array, doubled
from clew.search.problem.interfaces import Cursor

START = 1  # The start's entry.


def build(rules: Rules, by_cost: bool, guided: bool) -> Callable[..., int]:
    """Breadth-first, the table's own order is the queue, and a state is tested for the goal as it
    is generated. By cost, a binary heap is the queue, and a state is tested as it is expanded."""
    gather, take, advance = rules.gather, rules.take, rules.advance
    is_goal, total_of, estimate, as_self = rules.is_goal, rules.total, rules.estimate, rules.as_self

    def search(
        memory: UInt8s,
        table: Table,
        heap: Array,
        stack: Ints,
        progress: Ints,
        start: int,
        max_states: int,
        stop_at: int,
    ) -> int:
        problem, notes = as_self(memory), table.entries
        if progress[STORED] == 0:
            add(table, START, (start,))
            heap[0].entry = progress[STORED] = progress[WAITING] = progress[CURRENT] = START
            if not by_cost and is_goal(problem, start):
                return FOUND
        while progress[WAITING]:
            entry = as_int64(heap[0].entry if by_cost else progress[STORED] - progress[WAITING] + 1)
            state, cost = notes[entry].key[0], notes[entry].cost
            if by_cost and heap[0].cost > cost:
                pop(heap, progress)
                continue
            progress[CURRENT], progress[HELD] = entry, progress[STORED]
            if progress[EXPANDED] >= stop_at or progress[STORED] > max_states:
                return PAUSED
            if by_cost and is_goal(problem, state):
                progress[EXPANDED] += 1
                return FOUND
            next_move, stop, count = gather(problem, state, stack, 0)
            if count > len(stack) or not _has_room(table, heap, stack, progress, by_cost):
                progress[MOVES] = count
                return FULL
            progress[EXPANDED] += 1
            if by_cost:
                pop(heap, progress)
            else:
                progress[WAITING] -= 1

            while next_move != stop:
                move, next_move = take(stack, next_move)
                total = total_of(problem, state, move, cost) if by_cost else cost
                child = advance(problem, state, move)
                progress[GENERATED] += 1
                found = find(table, (child,))
                if found == ABSENT:
                    progress[STORED] += 1
                    found = unsigned(progress[STORED])
                    add(table, found, (child,))
                elif not by_cost or notes[found].cost <= total:
                    continue
                notes[found].parent, notes[found].move, notes[found].cost = entry, move, total
                least = total + estimate(problem, child) if guided else total
                if not by_cost:
                    progress[WAITING] += 1
                    progress[CURRENT] = found
                    if is_goal(problem, child):
                        return FOUND
                    progress[CURRENT] = entry
                elif least < math.inf:
                    push(heap, progress, least, total, found)
        return EXHAUSTED

    return specialized(search)


@helper
def _has_room(table: Table, heap: Array, stack: Ints, progress: Ints, by_cost: bool) -> bool:
    """Whether a whole stack of moves would fit. The stack is never shorter than a mask."""
    in_heap = not by_cost or progress[WAITING] + len(stack) < len(heap)
    return in_heap and as_int64(progress[STORED]) + len(stack) < len(table.entries)


class FrontierSearch:
    def __init__(self, rules: Rules, meter: Meter) -> None:
        self._meter, self._driver = meter, Driver(meter)
        notes = [("parent", np.uint32), ("move", np.int64), ("cost", rules.number)]
        self._table = state_table.new_table(1, notes)
        self._heap = new_heap(rules.number)
        self._stack = np.zeros(64, np.int64)

    def run(
        self, loop: Callable[..., int], problem: UInt8s, start: int, cursor: Cursor
    ) -> tuple[list[int], list[int]] | None:
        """The states and moves of a solution. The cursor has the rules in Python."""
        progress = self._driver.progress

        def call(stop_at: int) -> int:
            tables = self._table, self._heap, self._stack, progress
            try:
                return loop(problem, *tables, start, self._meter.max_states, stop_at)
            except Exception as error:
                raise explained(error, cursor, self._way()[1]) from None

        return self._way() if self._driver.run(call, self._grow) else None

    def _way(self) -> tuple[list[int], list[int]]:
        notes = self._table.entries
        parents = notes["parent"]
        entries = [self._driver.progress.item(CURRENT)]
        while entries[-1] > START:
            entries.append(parents.item(entries[-1]))
        entries.reverse()
        return notes["key"][entries, 0].tolist(), notes["move"][entries[1:]].tolist()

    def _grow(self) -> None:
        stored, moves = self._driver.progress[[STORED, MOVES]].tolist()
        if moves > len(self._stack):
            self._stack = longer_stack(self._stack, 0)
        elif stored + len(self._stack) >= len(self._table.entries):
            self._table = state_table.grown(self._table, stored, self._meter)
        else:
            self._heap = doubled(self._heap)
