"""What the drivers share: pacing a loop, and the memory that it works in."""

import ctypes
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

import numpy as np

from clew.compiler.loops import state_table
from clew.compiler.loops.dfs import LARGEST_ENTRY
from clew.compiler.loops.interface import FOUND, FULL, PAUSED, TOO_LARGE, Search
from clew.compiler.runtime.machine import Machine, longer
from clew.compiler.runtime.machine_code import Native
from clew.compiler.runtime.memory import Block
from clew.compiler.runtime.program import without_rules
from clew.compiler.translator.errors import NeedsPython
from clew.core.errors import Stopped
from clew.core.limits import CLOCK, MAX_BYTES, MAX_STATES, Meter

SHORT_CALL = 0.01  # Seconds.
FIRST_STACK, FIRST_FRAMES, FIRST_SLOTS = 2**16, 2**8, 2**12
MOST_LOAD = 0.625  # Of the slots.
SMALL_TABLE = 2**16  # With fewer slots, it grows fourfold.
MOST_BYTES = 2**34  # So that a slot can tell where an entry is.
RELINK_SLICE = 2**18


class Driver(ABC):
    """Nobody knows how slow the rules are, so calls start short, and grow while they stay so."""

    def __init__(self, machine: Machine, meter: Meter, frame_size: int, notes_size: int) -> None:
        self.machine, self.meter, self._frame_size = machine, meter, frame_size
        self.search = search = Search()
        self.stack, self.frames = Block(FIRST_STACK), Block(FIRST_FRAMES * frame_size)
        self._entries, self._slots = Block(2 * LARGEST_ENTRY), np.zeros(0, np.uint32)
        self._nodes = 16
        search.notes, search.used = notes_size, 4 * state_table.FIRST_ENTRY
        search.frames, search.most_frames = self.frames.address, FIRST_FRAMES
        self._place_stack(0)
        self._link(FIRST_SLOTS)

    def write_starts(self) -> None:
        stop = self.machine.fill(self.stack, partial(self.machine.ask, "starts"))
        self._place_stack(stop - self.stack.address)

    def _place_stack(self, starts_size: int) -> None:
        search = self.search
        search.stack, search.stack_end = self.stack.address, self.stack.end
        search.after_starts = search.stack + starts_size

    def step(self, loop: Native, stop_at: int) -> int:
        meter, search = self.meter, self.search
        search.expanded, search.generated = meter.expanded, meter.generated
        search.backtracks, search.max_states = meter.backtracks, meter.max_states
        search.stop_at = stop_at
        outcome = self.machine.call(loop, ctypes.addressof(search), is_brief=not stop_at)
        meter.expanded, meter.generated = search.expanded, search.generated
        meter.backtracks = search.backtracks
        return outcome

    def run(self, loop: Callable[[], Native]) -> bool:
        """Call a loop until it finds a goal or has nothing left, and say which."""
        meter = self.meter
        while True:
            meter.check_time()
            began = CLOCK.now()
            outcome = self.step(
                loop(), min(meter.expanded + self._nodes, meter.max_nodes, meter.budget)
            )
            if outcome == PAUSED:
                self.on_pause()
                meter.allowance(self.search.held)
                is_short = CLOCK.now() - began < SHORT_CALL
                self._nodes = 2 * self._nodes if is_short else max(self._nodes // 2, 1)
            elif outcome == FULL:
                self.grow()
            elif outcome == TOO_LARGE:
                raise NeedsPython("a total cost, or a count, is too large to be added exactly")
            else:
                return outcome == FOUND

    @abstractmethod
    def grow(self) -> None:
        """Make room for the next step."""

    def on_pause(self) -> None:  # noqa: B027
        """Called before the limits are checked."""

    def grow_stack(self, needed: int) -> int:
        """It gives the distance that the stack has moved."""
        search, size = self.search, longer(self.stack.size, needed - self.stack.end)
        if self.meter.has_default_cap and self.stack.size > MAX_BYTES:
            raise Stopped(f"the limit of {MAX_BYTES // 10**9} GB of untried moves was reached")
        old, starts_size = search.stack, search.after_starts - search.stack
        self.stack.resize(size)
        self._place_stack(starts_size)
        return search.stack - old

    def grow_frames(self, count: int) -> None:
        if count >= self.search.most_frames:
            self.frames.resize(2 * count * self._frame_size)
            self.search.frames, self.search.most_frames = self.frames.address, 2 * count

    def grow_table(self, count: int, size: int) -> None:
        """So that it can take so many more entries, of so many bytes in all."""
        search, slots = self.search, len(self._slots)
        if self.meter.has_default_cap and search.used > MAX_BYTES // 8:  # Large states.
            self.meter.max_states = min(MAX_STATES, MAX_BYTES * search.stored // search.used)
        while search.stored + count >= int(MOST_LOAD * slots):
            slots *= 4 if slots < SMALL_TABLE else 2
        if search.used + size > search.room:
            if search.used + size > MOST_BYTES:
                raise MemoryError(
                    f"a compiled search holds at most {MOST_BYTES >> 30} GB of states"
                )
            self._entries.resize(min(2 * (search.used + size), MOST_BYTES))
        search.entries, search.room = self._entries.address, self._entries.size
        if slots > len(self._slots) or search.room // 4 > search.entry_mask:
            self._link(slots)

    def _link(self, count: int) -> None:
        """The entries have their keys, so the old slots are dropped before the new are made."""
        search, self._slots = self.search, np.zeros(0, np.uint32)
        self._slots = np.zeros(count, np.uint32)
        search.slots, search.slot_mask = self._slots.ctypes.data, count - 1
        search.entries, search.room = self._entries.address, self._entries.size
        search.most_stored = int(MOST_LOAD * count)
        search.entry_mask = min(2 ** (2 * search.room).bit_length(), 2**32) - 1
        entry, codes = state_table.FIRST_ENTRY, (ctypes.c_int64 * state_table.LOOKAHEAD)()
        while 4 * entry < search.used:
            self.meter.check_time()
            arguments = ctypes.addressof(search), entry, RELINK_SLICE, ctypes.addressof(codes)
            entry = self.machine.call(without_rules(state_table.relink), *arguments)
