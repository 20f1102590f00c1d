"""Breadth-first search, Dijkstra's algorithm and A*, over packed states."""

import math
from ctypes import Structure

from clew.compiler.loops import binary_heap, state_table
from clew.compiler.loops.binary_heap import Node
from clew.compiler.loops.interface import (
    AT_GOAL,
    EXHAUSTED,
    FOUND,
    FULL,
    KEY,
    MOST_COST,
    PAUSED,
    TOO_LARGE,
    UNLESS_GOAL,
    Item,
    Rules,
    Search,
    hash_of,
)
from clew.compiler.loops.state_table import ABSENT, LEAST_ITEM, notes_of, state_of
from clew.compiler.translator.library.primitives import bits_of
from clew.compiler.translator.library.records import UInt32, nth, record

IS_CHECKED = False
SUPERSEDED = -1.0  # In place of a cost.


@record
class Visit(Structure):
    """A breadth-first search's notes."""

    parent: UInt32


@record
class Reach(Structure):
    """A best-first search's."""

    parent: UInt32
    cost: float


def _prepare(search: Search, first: int, stop: int) -> bool:
    """Hash some items, and say whether there is room for them."""
    search.needed = stop
    if stop > search.stack_end or not state_table.has_room(search, stop - first):
        return False
    while first < stop:
        item = nth(Item, first)
        item.code = hash_of(first + KEY)
        state_table.expect(search, item.code)
        first += item.size
    return True


def breadth_first(rules: Rules, address: int) -> int:
    """The table's own order is the queue. `current` is ABSENT while the starts are added."""
    search = nth(Search, address)
    while 4 * (entry := search.current) < search.used:
        at, stop = search.stack, search.after_starts
        if entry != ABSENT:
            if search.expanded >= search.stop_at or search.stored > search.max_states:
                search.held = search.stored
                return PAUSED
            stop = rules.gather(state_of(search, entry), at, search.stack_end, search.wants)
        if not _prepare(search, at, stop):
            return FULL
        search.expanded += entry != ABSENT
        while at < stop:
            item = nth(Item, at)
            search.generated += entry != ABSENT
            slot, child = state_table.find(search, at + KEY, item.code)
            if child == ABSENT:
                child = state_table.add(search, slot, at + KEY, item.code, item.size - KEY)
                search.stored += 1
                nth(Visit, notes_of(search, child)).parent = entry
                if rules.is_goal(at + item.state):
                    search.current = child
                    return FOUND
            at += item.size
        search.current = state_table.after(search, entry) if entry else state_table.FIRST_ENTRY
    return EXHAUSTED


def best_first(is_guided: bool, rules: Rules, address: int) -> int:
    search = nth(Search, address)
    while search.waiting or not search.stored:
        entry, cost, at, stop = ABSENT, 0.0, search.stack, search.after_starts
        if search.stored:
            entry = search.current = nth(Node, search.frames).entry
            cost = nth(Reach, notes_of(search, entry)).cost
            if nth(Node, search.frames).negated_cost != -bits_of(cost):
                binary_heap.pop(search)
                continue
            if search.expanded >= search.stop_at or search.stored > search.max_states:
                search.held = search.stored
                return PAUSED
            wants = search.wants | UNLESS_GOAL
            stop = rules.gather(state_of(search, entry), at, search.stack_end, wants)
            if stop == AT_GOAL:
                search.expanded += 1
                return FOUND
        is_cramped = search.waiting + (stop - at) // LEAST_ITEM >= search.most_frames
        if not _prepare(search, at, stop) or is_cramped:
            return FULL
        if entry != ABSENT:
            search.expanded += 1
            binary_heap.pop(search)
        while at < stop:
            item = nth(Item, at)
            search.generated += entry != ABSENT
            if (total := cost + item.cost) >= MOST_COST:
                return TOO_LARGE
            if child := _reached(search, at, total):
                reach = nth(Reach, notes_of(search, child))
                reach.parent, reach.cost = entry, total
                least = total + rules.estimate(at + item.state) if is_guided and entry else total
                if least < math.inf:
                    binary_heap.push(search, least, total, child)
            at += item.size
    return EXHAUSTED


def _reached(search: Search, at: int, cost: float) -> int:
    """The entry of an item's state, unless a way to it is known that is as cheap."""
    item = nth(Item, at)
    slot, entry = state_table.find(search, at + KEY, item.code)
    if entry != ABSENT:
        known = nth(Reach, notes_of(search, entry))
        if known.cost <= cost:
            return ABSENT
        if not search.keeps_states:
            return entry
        known.cost = SUPERSEDED  # Another state with the same key takes its place.
    search.stored += entry == ABSENT
    return state_table.add(search, slot, at + KEY, item.code, item.size - KEY)
