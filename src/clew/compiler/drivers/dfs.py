"""Driving the depth-first loop, as the engine drives its own."""

import ctypes
import math
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager

from clew.compiler.drivers.walk import Walk
from clew.compiler.loops import dfs
from clew.compiler.loops.dfs import Meeting, Variant
from clew.compiler.runtime.machine import Machine, Step
from clew.compiler.runtime.machine_code import Native
from clew.compiler.runtime.native_cursor import move_of
from clew.compiler.translator.errors import NeedsPython
from clew.compiler.verification import Replay
from clew.core.limits import Meter
from clew.core.protocols import Cost, Move
from clew.search.algorithms.dfs import CHEAPEST, DepthFirstSearch
from clew.search.problem.interfaces import Solution

# Explains a failure of the rules, given the way to the state at which it came.
Explaining = Callable[[Callable[[], list[Step]]], AbstractContextManager[None]]


class CompiledDfs(DepthFirstSearch):
    def __init__(
        self,
        task: int,
        is_guided: bool,
        machine: Machine,
        meter: Meter,
        replay: Replay,
        explaining: Explaining,
    ) -> None:
        super().__init__(task, meter, replay.cursor.key is not None)
        notes_size = ctypes.sizeof(Meeting) * (task == CHEAPEST)
        self._walk = Walk(machine, meter, notes_size, replay.cursor.picks_start)
        self._is_guided, self._replay, self._explaining = is_guided, replay, explaining
        self._choices: Sequence[Sequence[Move]] = ()
        self.is_exhausted = False

    def solutions(self, bound: Cost | None = None) -> Generator[Solution, None, None]:
        for depth in self._goals(bound, is_counting=False):
            yield self._replay.solution(self._walk.path(), self._walk.frame(depth).cost)

    def count(self) -> None:
        try:
            next(self._goals(None, is_counting=True), None)
        finally:
            self.meter.solutions = self._walk.search.solutions

    def goals(self) -> Generator[int, None, None]:
        return self._goals(None, is_counting=False)

    def follow(self, choices: Sequence[Sequence[Move]], fruitful: int) -> None:
        self._choices, self.fruitful = choices, fruitful

    def untried(self) -> list[int]:
        return [len(self._walk.untried(depth)) for depth in range(self._walk.search.current)]

    def ahead(self) -> list[list[Move]]:
        walk, path = self._walk, self._walk.path()
        return [
            self._moves_for([step, *map(walk.step_of, walk.untried(depth))], path, depth)
            for depth, step in enumerate(path)
        ]

    def _moves_for(self, steps: list[Step], path: list[Step], depth: int) -> list[Move]:
        """Moves that equal Python's, at each depth in turn. Most need no replay to be told."""
        program, replay = self._walk.machine.program, self._replay
        if not (program.gives_costs or replay.cursor.picks_start):
            return [move_of(program, step) for step in steps]
        if depth:
            replay.take(path[depth - 1])
        else:
            replay.go_to([])
        return replay.moves_for(steps)

    def _goals(self, bound: Cost | None, is_counting: bool) -> Generator[int, None, None]:
        walk, search, program = self._walk, self._walk.search, self._walk.machine.program

        def loop() -> Native:
            self.remembers &= not search.has_forgotten
            search.ceiling = min(self.ceiling, math.inf)
            variant = Variant(
                bound is not None, self._is_guided and bound is not None, self.remembers
            )
            return program.loop(dfs.walk, program.style, variant)

        search.number += 1
        search.task, search.is_counting, search.capacity = self.task, is_counting, self.capacity
        search.keeps_all, search.may_forget = self.keeps_all, self.may_forget
        search.bound, search.least_cut = math.inf if bound is None else bound, math.inf
        search.fruitful, self.is_exhausted = self.fruitful if self._choices else 0, False
        try:
            with self._explaining(walk.path):
                walk.begin()
                self._descend(loop)
                while walk.run(loop):
                    yield search.current
        finally:
            self.fruitful = search.fruitful
        self.is_exhausted, cut = True, search.least_cut
        self.least_cut = int(cut) if cut.is_integer() else cut

    def _descend(self, loop: Callable[[], Native]) -> None:
        """With no budget, the loop takes one step."""
        walk, path = self._walk, list[Step]()
        if self._choices:
            walk.step(loop(), 0)
        for depth, choices in enumerate(self._choices):
            walk.gather()
            offered = walk.untried(depth)
            # The choices are a run of the moves. If one is given twice, either will do.
            moves = self._moves_for([*map(walk.step_of, offered)], path, depth)
            pairs = zip(offered, moves, strict=True)
            kept = [next((at for at, move in pairs if move == each), None) for each in choices]
            if None in kept:
                raise NeedsPython("the moves come in another order when compiled")
            walk.keep([each for each in kept if each is not None])
            walk.step(loop(), 0)
            if walk.search.current != depth + 1:
                return
            path.append(walk.step_of(walk.frame(depth + 1).move))
