"""The engine for compiled rules. Where they might not give Python's answer, it turns to Python."""

import logging
from collections.abc import Callable
from contextlib import closing
from functools import cache, cached_property, partial
from itertools import islice

import numpy as np

from clew.compiler.frontend.adapters import Rules
from clew.compiler.frontend.number_types import NeedsPython
from clew.compiler.frontend.self_record import Packed
from clew.compiler.loops import best_first as frontier
from clew.compiler.loops import dfs
from clew.compiler.loops.dfs_driver import CompiledDfs
from clew.compiler.verification import Verifier, checked_in_python, copy_of, cursor_of
from clew.core.limits import Meter
from clew.core.result import Result
from clew.native.records import Array
from clew.search.algorithms.dfs import DepthFirstSearch
from clew.search.engine import Engine, Solutions, Value
from clew.search.problem.interfaces import Solution, key_of
from clew.search.problem.undo_check import UndoCheck


class Program:
    """The machine code for one class and layout. Each loop is compiled when first needed."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.depth_first = cache(partial(dfs.build, rules))
        self.frontier = cache(partial(frontier.build, rules))


@cache
def tell_once(reason: str) -> None:
    logging.getLogger("clew").warning(
        "The compiled rules run in Python, far more slowly: %s", reason
    )


class CompiledEngine(Engine):
    def __init__(
        self, problem: object, meter: Meter, program: Program, packed: Packed, start: int
    ) -> None:
        super().__init__(problem, meter, None)
        self._program, self._packed, self._start = program, packed, start
        self._memory = packed.record.view(np.uint8)
        self._is_native = True
        self._after_pass: Array | None = None

    def attempt(self, work: Callable[[], Value]) -> Value:
        try:
            return work()
        except NeedsPython as reason:
            self._turn_to_python(reason)
        self.meter.solutions = 0
        return work()

    def listing(self, solutions: Callable[[], Solutions]) -> Solutions:
        given = 0
        try:
            with closing(solutions()) as compiled:
                for solution in compiled:
                    given += 1
                    yield solution
            return
        except NeedsPython as reason:
            self._turn_to_python(reason)
        with closing(solutions()) as in_same_order:
            yield from islice(in_same_order, given, None)

    def _turn_to_python(self, reason: NeedsPython) -> None:
        tell_once(str(reason))
        self._is_native, self._after_pass = False, None
        self.meter.expanded = self.meter.generated = self.meter.backtracks = 0

    def depth_first(self, task: int, guided: bool = False) -> DepthFirstSearch:
        if not self._is_native:
            return super().depth_first(task, guided)

        def loop_for(bounded: bool, remembers: bool) -> Callable[..., int]:
            return self._program.depth_first(bounded, guided, remembers)

        def exhausted(memory: Array) -> None:
            self._after_pass = memory

        rules, start = self._program.rules, (self._memory, self._start)
        return CompiledDfs(
            task, self.meter, rules, loop_for, *start, self.cursor, self._verified, exhausted
        )

    @property
    def _has_native_frontier(self) -> bool:
        return self._is_native and not self.reversible and not key_of(self.problem)

    def breadth_first(self) -> Solution | None:
        return self._search(False, False) if self._has_native_frontier else super().breadth_first()

    def best_first(self, guided: bool) -> Solution | None:
        if self._has_native_frontier:
            return self._search(True, guided)
        return super().best_first(guided)

    def _search(self, by_cost: bool, guided: bool) -> Solution | None:
        search = frontier.FrontierSearch(self._program.rules, self.meter)
        loop = self._program.frontier(by_cost, guided)
        way = search.run(loop, self._memory, self._start, self.cursor)
        return way and self._verified(way[1])._replace(path=way[0])

    def _verified(self, moves: list[int], compiled_cost: float | None = None) -> Solution:
        cost = self._verifier.cost_of(moves)
        if compiled_cost not in (None, cost):
            raise NeedsPython(f"in Python, a solution costs {cost}, not {compiled_cost}")
        problem = self.problem
        path = partial(_replayed, lambda state, move: problem.apply(state, move), self._start)
        return Solution([*moves], cost, path)

    @cached_property
    def _verifier(self) -> Verifier:
        return Verifier(cursor_of(copy_of(self.problem, self._packed.values)))

    def check_restored(self) -> None:
        super().check_restored()
        if (
            self.reversible
            and self._is_native
            and self._undo_check_on_copy
            and self._after_pass is not None
        ):
            values = self._packed.unpacked(self._after_pass)
            self._undo_check_on_copy.replay(cursor_of(copy_of(self.problem, values)))

    @cached_property
    def _undo_check_on_copy(self) -> UndoCheck | None:
        return checked_in_python(copy_of(self.problem, self._packed.values), self.meter.expanded)


def _replayed(apply: Callable[[int, int], int], start: int, result: Result) -> list[int]:
    states = [start]
    for move in result.moves or ():
        states.append(apply(states[-1], move))
    return states
