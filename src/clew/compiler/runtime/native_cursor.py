"""Compiled rules, moved a step at a time from Python, in order to check them."""

from functools import partial

from clew.compiler.loops.adapters import KEY_ROLE, MOVE, STATE, Neighbors
from clew.compiler.loops.interface import KEY, Item
from clew.compiler.runtime.machine import WHOLE_MOVES, Machine, Step, items_in, packed_at, step_at
from clew.compiler.runtime.memory import Block
from clew.compiler.runtime.program import Program
from clew.compiler.translator.errors import NeedsPython
from clew.compiler.translator.image import float_of
from clew.compiler.translator.library.records import nth
from clew.search.problem.edges import target_of
from clew.search.problem.interfaces import Cursor, StartChoice, bits

FIRST_STACK = 2**12


def move_of(program: Program, step: Step) -> object:
    if isinstance(step.move, int):
        return step.move
    is_state = step.start or (
        isinstance(program.adapter, Neighbors) and not program.adapter.is_graph
    )
    return program.unpacked(STATE if is_state else MOVE, step.move)


class NativeCursor:
    def __init__(self, machine: Machine, picks_start: bool) -> None:
        self._machine, self._program, self._picks_start = machine, machine.program, picks_start
        self._is_reversible = machine.program.style.is_reversible
        self._path: list[tuple[Block | None, int]] = []  # Each move, with the memory that it is in.
        if not (self._is_reversible or picks_start):
            machine.fill(stack := Block(FIRST_STACK), partial(machine.ask, "starts"))
            self._path.append((stack, stack.address))
        self._offered: dict[Step, tuple[Block | None, int]] = {}

    @property
    def _state(self) -> int:
        return 0 if self._is_reversible else self._path[-1][1] + nth(Item, self._path[-1][1]).state

    @property
    def is_above_starts(self) -> bool:
        return self._picks_start and not self._path

    def steps(self) -> list[Step]:
        machine = self._machine
        if self._program.style.is_masked:
            self._offered = {Step(bit): (None, bit) for bit in bits(machine.ask("gather"))}
            return [*self._offered]
        stack = Block(FIRST_STACK)
        if self.is_above_starts:
            stop = machine.fill(stack, partial(machine.ask, "starts"))
        else:
            stop = machine.fill(
                stack, lambda *ends: machine.ask("gather", self._state, *ends, WHOLE_MOVES)
            )
        steps = [(step_at(item), item) for item in items_in(stack.address, stop)]
        self._offered = {step: (stack, item) for step, item in steps}
        return [step for step, _ in steps]

    def price(self, step: Step) -> float:
        """That of one of the steps that were last offered."""
        if not self._is_reversible:
            return step.cost
        return float_of(self._machine.ask("price", self._offered[step][1]))

    def do(self, step: Step) -> None:
        self._path.append(self._offered[step])
        if self._is_reversible:
            self._machine.ask("do", self._path[-1][1])

    def undo(self) -> None:
        if self._is_reversible:
            self._machine.ask("undo", self._path[-1][1])
        self._path.pop()

    def is_goal(self) -> bool:
        return not self.is_above_starts and bool(self._machine.ask("is_goal", self._state))

    def estimate(self) -> float:
        return float_of(self._machine.ask("estimate", self._state))

    def state(self) -> object:
        return self._program.unpacked(STATE, packed_at(self._state))

    def key(self) -> object:
        address = self._machine.ask("key") if self._is_reversible else self._path[-1][1] + KEY
        return self._program.unpacked(KEY_ROLE, packed_at(address))

    def moves(self) -> list[object]:
        return [move_of(self._program, step) for step in self.steps()]

    def follow(self, move: object) -> None:
        """Make one of Python's moves."""
        steps, wanted = self.steps(), target_of(move) if self._program.gives_costs else move
        if isinstance(move, StartChoice):
            return self.do(steps[move.number])
        for step in steps:
            if move_of(self._program, step) == wanted:
                return self.do(step)
        raise NeedsPython(f"when compiled, {move!r:.60} is no move")

    def as_cursor(self) -> Cursor:
        """For reversible rules, with moves that are Python's objects."""
        return Cursor(
            *(self.moves, self.follow, lambda _: self.undo(), self.is_goal, None, None),
            key=self.key if self._program.style.has_key else None,
            snapshot=tuple,
            path=list,
            in_place=True,
        )
