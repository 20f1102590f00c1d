"""Driving breadth-first search, Dijkstra's algorithm and A*."""

from ctypes import sizeof

from clew.compiler.drivers.driver import Driver
from clew.compiler.loops import best_first, state_table
from clew.compiler.loops.adapters import STATE
from clew.compiler.loops.best_first import Reach, Visit
from clew.compiler.loops.binary_heap import Node
from clew.compiler.loops.interface import COSTS, DISTINCT
from clew.compiler.runtime.machine import Machine, packed_at
from clew.compiler.translator.library.records import nth
from clew.core.limits import Meter


class FrontierSearch(Driver):
    def __init__(self, machine: Machine, meter: Meter, by_cost: bool, is_guided: bool) -> None:
        super().__init__(machine, meter, sizeof(Node), sizeof(Reach if by_cost else Visit))
        program, self._by_cost = machine.program, by_cost
        self.search.keeps_states = program.style.has_key
        self.search.wants = COSTS * by_cost | DISTINCT * (
            program.style.has_key or program.gives_costs
        )
        if by_cost:
            self._loop = program.loop(best_first.best_first, is_guided)
        else:
            self._loop = program.loop(best_first.breadth_first)

    def finds_goal(self) -> bool:
        self.meter.allowance()
        self.write_starts()
        return self.run(lambda: self._loop)

    def grow(self) -> None:
        search = self.search
        if search.needed > search.stack_end:
            self.grow_stack(search.needed)
            return
        size = search.needed - search.stack
        count = size // state_table.LEAST_ITEM
        self.grow_table(count, size)
        if self._by_cost:
            self.grow_frames(search.waiting + count)

    @property
    def cost(self) -> float:
        return nth(Reach, state_table.notes_of(self.search, self.search.current)).cost

    def states(self) -> list[object]:
        """From a start to the goal, or to the state at which the rules failed."""
        search, states, entry = self.search, [], self.search.current
        while entry != state_table.ABSENT:
            packed = packed_at(state_table.state_of(search, entry))
            states.append(self.machine.program.unpacked(STATE, packed))
            entry = nth(Visit, state_table.notes_of(search, entry)).parent
        return states[::-1]
