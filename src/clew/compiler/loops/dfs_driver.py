"""Driving the compiled depth-first loop, as the engine drives its own."""

import math
from collections.abc import Callable, Generator, Sequence
from typing import cast

import numpy as np

from clew.compiler.frontend.adapters import Rules
from clew.compiler.loops import state_table
from clew.compiler.loops.dfs import UNSEEN, Pass, frame_type
from clew.compiler.loops.driver import (
    CURRENT,
    FORGOT,
    FRUITFUL,
    GENERATED,
    SOLUTIONS,
    STORED,
    Driver,
    explained,
    longer_stack,
)
from clew.core.errors import Stopped
from clew.core.limits import MAX_BYTES, MAX_STATES, UNLIMITED, Meter
from clew.core.protocols import Move
from clew.native.arrays import UInt8s
from clew.native.records import Array, doubled
from clew.search.algorithms.dfs import DepthFirstSearch
from clew.search.problem.interfaces import Cursor, Solution, bits


class CompiledDfs(DepthFirstSearch):
    def __init__(
        self,
        task: int,
        meter: Meter,
        rules: Rules,
        loop_for: Callable[[bool, bool], Callable[..., int]],
        problem: UInt8s,
        start: int,
        cursor: Cursor,
        solution: Callable[[list[int], float], Solution],
        exhausted: Callable[[Array], None],
    ) -> None:
        """`loop_for(bounded, remembers)` gives a loop, and `cursor` has the rules in Python.

        `solution(moves, cost)` makes each solution. `exhausted` is given the problem after a pass.
        """
        notes = [("number", np.uint32), ("cost", rules.number)]
        self._table = state_table.new_table(rules.key_words, notes)
        if meter.has_default_cap:  # While the table grows, each entry is held twice.
            meter.max_states = min(MAX_STATES, MAX_BYTES // (2 * self._table.entries.itemsize))
        super().__init__(task, meter, rules.key_words > 0)
        self._loop_for, self._problem, self._cursor = loop_for, problem, cursor
        self._solution, self._exhausted = solution, exhausted
        self._number, self._masked = rules.number, rules.masked
        self._choices: Sequence[Sequence[int]] = ()
        self._driver = Driver(meter)
        self._frames = np.zeros(256, frame_type(rules.number))
        self._frames["state"][0] = start
        self._stack = np.zeros(1024, np.int64)
        self._passes = 0

    def solutions(self, bound: float | None = None) -> Generator[Solution, None, None]:
        for depth in self._goals(bound, counting=False):
            yield self._solution(self._moves(depth), self._frames["cost"].item(depth))

    def count(self) -> None:
        next(self._goals(None, counting=True), None)

    def goals(self) -> Generator[int, None, None]:
        return self._goals(None, counting=False)

    def follow(self, choices: Sequence[Sequence[Move]], fruitful: int) -> None:
        self._choices, self.fruitful = cast(Sequence[Sequence[int]], choices), fruitful

    def untried(self) -> list[int]:
        path = self._frames[: self._driver.progress[CURRENT]]
        left = np.bitwise_count(path["next"]) if self._masked else path["stop"] - path["next"]
        return [*left.tolist()]

    def ahead(self) -> list[list[Move]]:
        depth = self._driver.progress.item(CURRENT)
        return [
            [move, *(bits(first) if self._masked else self._stack[first:stop])]
            for move, (first, stop) in zip(
                self._moves(depth), self._frames[["next", "stop"]][:depth].tolist(), strict=True
            )
        ]

    def _goals(self, bound: float | None, counting: bool) -> Generator[int, None, None]:
        self._passes += 1
        this = Pass(
            number=self._passes,
            task=self.task,
            counting=counting,
            max_states=self.meter.max_states,
            capacity=self.capacity,
            keeps_all=self.keeps_all,
            may_forget=self.may_forget,
        )
        problem, progress = self._problem.copy(), self._driver.progress
        progress[[CURRENT, FRUITFUL]] = 0, self.fruitful if self._choices else 0
        self._frames["stop"][0], self._frames["top"][0] = UNSEEN, 0
        endless = math.inf if self._number is np.float64 else UNLIMITED
        bounds = np.array(
            [endless if bound is None else min(bound, endless), 0, endless], self._number
        )

        def call(stop_at: int) -> int:
            self.remembers &= not progress[FORGOT]
            loop = self._loop_for(bound is not None, self.remembers)
            bounds[1] = min(self.ceiling, endless)
            try:
                return loop(
                    problem, self._frames, self._stack, self._table, progress, this, bounds, stop_at
                )
            except Exception as error:
                raise explained(error, self._cursor, self._moves(progress.item(CURRENT))) from None
            finally:
                if counting:
                    self.meter.solutions = progress.item(SOLUTIONS)

        if self._choices:
            self._descend(call)
        try:
            while self._driver.run(call, self._grow):
                yield progress.item(CURRENT)
        finally:
            self.fruitful = progress.item(FRUITFUL)
        self._exhausted(problem)
        self.least_cut = math.inf if bounds[2] == endless else bounds.item(2)

    def _descend(self, call: Callable[[int], int]) -> None:
        """Fill in each frame as if it had been expanded. With no budget, the loop steps once."""
        call(0)
        for depth, moves in enumerate(self._choices):
            top = self._frames["top"].item(depth)
            while self._is_cramped() or top + len(moves) > len(self._stack):
                self._grow()
            frame = self._frames[depth]
            if self._masked:
                frame["next"], frame["stop"] = sum(1 << move for move in moves), 0
            else:
                self._stack[top : top + len(moves)] = moves
                frame["next"], frame["stop"], frame["top"] = top, *[top + len(moves)] * 2
            call(0)
        self.meter.generated += self._driver.progress.item(GENERATED)

    def _is_cramped(self) -> bool:
        depth, stored = self._driver.progress[[CURRENT, STORED]].tolist()
        return bool(depth + 2 > len(self._frames) or stored + 2 > len(self._table.entries))

    def _moves(self, depth: int) -> list[int]:
        moves: list[int] = self._frames["move"][1 : depth + 1].tolist()
        return moves

    def _grow(self) -> None:
        depth, stored = self._driver.progress[[CURRENT, STORED]].tolist()
        if depth + 2 > len(self._frames):
            self._frames = doubled(self._frames)
        elif self.remembers and stored + 2 > len(self._table.entries):
            self._table = state_table.grown(self._table, stored, self.meter)
        elif self.meter.has_default_cap and 2 * self._stack.nbytes > MAX_BYTES:
            raise Stopped(f"the limit of {MAX_BYTES // 10**9} GB of untried moves was reached")
        else:
            self._stack = longer_stack(self._stack, self._frames["top"].item(depth))
