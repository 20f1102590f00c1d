"""Counting paths, remembering what is sound. `clew.search.algorithms.path_sums` explains it."""

from ctypes import Structure

from clew.compiler.loops import cursor, state_table
from clew.compiler.loops.cursor import UNEXPANDED, UNSEEN, Frame
from clew.compiler.loops.dfs import has_room
from clew.compiler.loops.interface import (
    AT_GOAL,
    EXHAUSTED,
    FULL,
    PAUSED,
    TOO_LARGE,
    Rules,
    Search,
    Style,
    hash_of,
    size_of,
)
from clew.compiler.loops.state_table import ABSENT
from clew.compiler.translator.library.records import UInt32, Word, nth, record

IS_CHECKED = False
UNKNOWN = -1
MOST = 2**62
NO_COMPONENT, UNPLACED = 0, 1  # Any other is known by the entry at which it was entered.


@record
class Tally(Structure):
    sum: int  # Of the paths onward from the state.
    component: UInt32
    index: UInt32  # 1 more than its place among the closed states, or 0.
    closed_before: UInt32  # The entries beneath it on the two stacks.
    unplaced_before: UInt32


def _tally(search: Search, entry: int) -> Tally:
    return nth(Tally, state_table.notes_of(search, entry))


def _entry_for(search: Search, key: int) -> int:
    slot, entry = state_table.find(search, key, code := hash_of(key))
    if entry == ABSENT:
        entry = state_table.add(search, slot, key, code, size_of(key))
        search.stored += 1
        tally = _tally(search, entry)
        tally.sum, tally.component, tally.index = UNKNOWN, NO_COMPONENT, 0
    return entry


def _enter(search: Search, frame: Frame, entry: int) -> None:
    frame.remembered, frame.stop, frame.sum, frame.low = entry, UNEXPANDED, 0, MOST
    frame.index, frame.unplaced = search.closed, search.unplaced
    search.closed += 1
    tally = _tally(search, entry)
    tally.index, tally.closed_before, search.last_closed = search.closed, search.last_closed, entry


def _leave(search: Search, frame: Frame) -> None:
    entry, is_entrance = frame.remembered, frame.low >= frame.index
    tally = _tally(search, entry)
    if frame.low <= frame.index and tally.component == NO_COMPONENT:
        tally.component, tally.unplaced_before = UNPLACED, search.last_unplaced
        search.unplaced, search.last_unplaced = search.unplaced + 1, entry
    if is_entrance:
        while search.unplaced > frame.unplaced:
            member = _tally(search, search.last_unplaced)
            search.unplaced, search.last_unplaced = search.unplaced - 1, member.unplaced_before
            if frame.sum:
                member.component = entry
            else:
                member.sum, member.component = 0, NO_COMPONENT
        tally.sum = frame.sum
    while (is_entrance or frame.sum > 0) and search.closed > frame.index:
        closed = _tally(search, search.last_closed)
        search.closed, search.last_closed, closed.index = search.closed - 1, closed.closed_before, 0


def _above_starts(search: Search) -> int:
    """A key that no state has, as it ends half way through a number."""
    nth(Word, search.after_starts).value = -(2**16) + 1
    return search.after_starts


def count(style: Style, rules: Rules, address: int) -> int:
    search = nth(Search, address)
    here = nth(Frame, search.frames, search.current)
    if here.stop == UNSEEN:
        key = (
            _above_starts(search)
            if search.picks_start
            else cursor.key_after(style, rules, here.move)
        )
        _enter(search, here, _entry_for(search, key))
    while search.solutions < MOST:
        depth = search.current
        here = nth(Frame, search.frames, depth)
        if here.stop == UNEXPANDED:
            search.held, search.needed = depth + 1, here.top
            if search.expanded >= search.stop_at or search.stored > search.max_states:
                return PAUSED
            if depth + 2 > search.most_frames or not has_room(search):
                return FULL
            first, stop, top = cursor.expand(
                style, rules, search, depth, here.move, here.top, search.wants
            )
            if top > search.stack_end:
                search.needed = top
                return FULL
            search.expanded += 1
            here.next, here.stop, here.top, here.sum = (
                first,
                stop,
                max(top, here.top),
                top == AT_GOAL,
            )
            search.solutions += here.sum
        elif here.next != here.stop:
            move, here.next = cursor.take(style, here.next)
            cursor.advance(style, rules, move)
            search.generated += 1
            entry = _entry_for(search, cursor.key_after(style, rules, move))
            tally = _tally(search, entry)
            is_within = (
                tally.component > UNPLACED
                and tally.component == _tally(search, here.remembered).component
            )
            if tally.index:
                here.low = min(here.low, tally.index - 1)
            elif tally.sum != UNKNOWN and not is_within:
                here.sum += tally.sum
                search.solutions += tally.sum
            else:
                child = nth(Frame, search.frames, depth + 1)
                child.move, child.top, search.current = move, here.top, depth + 1
                _enter(search, child, entry)
                continue
            cursor.retreat(style, rules, move)
        else:
            _leave(search, here)
            if not depth:
                return EXHAUSTED
            cursor.retreat(style, rules, here.move)
            parent = nth(Frame, search.frames, depth - 1)
            parent.low, parent.sum = min(parent.low, here.low), parent.sum + here.sum
            search.current, search.backtracks = depth - 1, search.backtracks + 1
    return TOO_LARGE
