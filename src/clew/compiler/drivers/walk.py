"""What the depth-first drivers share."""

import ctypes

from clew.compiler.drivers.driver import Driver
from clew.compiler.loops.cursor import UNSEEN, Frame
from clew.compiler.loops.dfs import LARGEST_ENTRY
from clew.compiler.loops.interface import Item
from clew.compiler.runtime.machine import WHOLE_MOVES, Machine, Step, items_in, step_at
from clew.compiler.translator.library.records import layout_of, nth
from clew.core.limits import Meter
from clew.native.arrays import Ints
from clew.search.problem.interfaces import bits


class Walk(Driver):
    """A path of frames, and the stack of their moves."""

    def __init__(self, machine: Machine, meter: Meter, notes_size: int, picks_start: bool) -> None:
        super().__init__(machine, meter, ctypes.sizeof(Frame), notes_size)
        self.search.wants, self.search.picks_start = WHOLE_MOVES, picks_start
        self.style = machine.program.style

    def begin(self) -> None:
        self.machine.reset()
        self.search.current = 0
        if not self.style.is_reversible:
            self.write_starts()
        first = self.frame(0)
        first.move, first.stop, first.top = self.search.stack, UNSEEN, self.search.after_starts
        first.cost, first.next, first.remembered = 0.0, 0, self.search.used

    def frame(self, depth: int) -> Frame:
        return nth(Frame, self.search.frames, depth)

    def grow(self) -> None:
        self.make_room(self.search.needed)

    def make_room(self, needed: int) -> None:
        self.grow_frames(self.search.current + 1)
        self.grow_table(2, LARGEST_ENTRY)
        if needed > self.search.stack_end:
            distance = self.grow_stack(needed)
            for name, stop in ("move", None), ("top", None), ("next", -1), ("stop", -1):
                self._column(name)[:stop] += distance

    def step_of(self, move: int) -> Step:
        return Step(move) if self.style.is_masked else step_at(move)

    def path(self) -> list[Step]:
        return [*map(self.step_of, self._column("move")[1:].tolist())]

    def _column(self, name: str) -> Ints:
        """One field of each frame on the path."""
        width, first = ctypes.sizeof(Frame) // 8, layout_of(Frame, name)[0] // 8
        return self.frames.words()[first : width * (self.search.current + 1) : width]

    def untried(self, depth: int) -> list[int]:
        frame = self.frame(depth)
        return [*(bits(frame.next) if self.style.is_masked else items_in(frame.next, frame.stop))]

    def gather(self) -> None:
        """Fill in the last frame, as if it had been expanded."""
        search, machine = self.search, self.machine
        self.make_room(0)
        while True:
            frame = self.frame(search.current)
            if search.picks_start and not search.current:
                frame.next, frame.stop = search.stack, search.after_starts
                return
            state = 0 if self.style.is_reversible else frame.move + nth(Item, frame.move).state
            stop = machine.ask("gather", state, frame.top, search.stack_end, search.wants)
            if self.style.is_masked:
                frame.next, frame.stop = stop, 0
                return
            if stop <= search.stack_end:
                frame.next, frame.stop, frame.top = frame.top, stop, stop
                return
            self.make_room(stop)

    def keep(self, moves: list[int]) -> None:
        """Leave the last frame with only these of its moves."""
        frame = self.frame(self.search.current)
        if self.style.is_masked:
            frame.next = sum(1 << move for move in moves)
            return
        items = b"".join(ctypes.string_at(move, nth(Item, move).size) for move in moves)
        ctypes.memmove(frame.next, items, len(items))
        frame.stop = frame.next + len(items)
