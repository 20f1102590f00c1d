"""The depth-first loop, compiled. `clew.search.depth_first` explains its tasks and its memory."""

import math
from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple

import numpy as np

from clew.native.bits import unsigned
from clew.native.kernel import EXHAUSTED, FOUND, FULL, PAUSED
from clew.native.records import Array, doubled
from clew.native.rules import state_table
from clew.native.rules.adapters import Rules
from clew.native.rules.driving import (
    BACKTRACKS,
    CURRENT,
    EXPANDED,
    FORGOT,
    FRUITFUL,
    GENERATED,
    HELD,
    REPEATS,
    SOLUTIONS,
    STORED,
    Driver,
    explained,
    longer_stack,
    specialized,
)
from clew.native.rules.state_table import ABSENT, Table, add, find, remove
from clew.search.depth_first import CHEAPEST, EVERY, TRIAL, WORTH_REMEMBERING, Walker
from clew.search.limits import UNLIMITED, Meter
from clew.search.rules import Cursor, Solution, States, bits

# In place of a frame's `stop`:
UNEXPANDED = -1  # Its state is yet to be tested and asked for its moves.
UNSEEN = -2  # The start, which is not yet in the memory either.


class Pass(NamedTuple):
    number: int
    task: int
    counting: bool  # Go on at a goal, and only count it.
    max_states: int
    capacity: int
    keeps_all: bool
    may_forget: bool


def frame_type(number: Any) -> np.dtype[Any]:
    """One step of the path: how it was reached, its untried moves, and the stacks' heights."""
    names = ("move", "state", "next", "stop", "top", "remembered")
    return np.dtype([*((name, np.int64) for name in names), ("cost", number)])


def build(rules: Rules, bounded: bool, guided: bool, remembers: bool) -> Callable[..., int]:
    """The flags are constants of the compiled loop, so what they switch off costs nothing."""
    gather, take, advance, retreat = rules.gather, rules.take, rules.advance, rules.retreat
    is_goal, cost_of, estimate, key_of = rules.is_goal, rules.cost, rules.estimate, rules.key

    def walk(
        problems: Array,
        frames: Array,
        stack: Array,
        table: Table,
        progress: Array,
        this: Pass,
        bounds: Array,
        stop_at: int,
    ) -> int:
        """`frames[: depth + 1]` is the path, and the problem is in the state at its end."""
        problem = problems[0]
        depth, stored = unsigned(progress[CURRENT]), progress[STORED]
        expanded, generated = progress[EXPANDED], progress[GENERATED]
        bound, ceiling, least_cut = bounds[0], bounds[1], bounds[2]
        backtracks = progress[BACKTRACKS]

        def is_new(state: int, cost: Any, stored: int) -> tuple[bool, int]:
            key = key_of(problem, state)
            entry = find(table, key)
            if entry == ABSENT:
                entry = stored = stored + 1
                add(table, entry, key)
            else:
                note = table.entries[entry]
                is_better = cost < note.cost or (cost == note.cost and note.number < this.number)
                if this.task != CHEAPEST or not is_better:
                    progress[REPEATS] += 1
                    return False, stored
            table.entries[entry].cost, table.entries[entry].number = cost, this.number
            return True, stored

        here = frames[depth]
        if remembers and here.stop == UNSEEN:
            _, stored = is_new(here.state, here.cost, stored)
            here.stop = UNEXPANDED
        state, cost, next_move, stop, top = here.state, here.cost, here.next, here.stop, here.top
        arrived = stop < 0
        outcome = EXHAUSTED
        while True:
            if arrived:
                progress[CURRENT] = depth
                held = max(depth + 1, stored if remembers and this.keeps_all else 0)
                if expanded >= stop_at or held > this.max_states:
                    outcome, progress[HELD], stop = PAUSED, held, UNEXPANDED
                    break
                if depth + 2 > len(frames) or (remembers and stored + 2 > len(table.entries)):
                    outcome, stop = FULL, UNEXPANDED
                    break
                if is_goal(problem, state):
                    next_move = stop = 0
                    progress[FRUITFUL] = depth + 1
                    progress[SOLUTIONS] += 1
                    if not this.counting:
                        outcome, expanded = FOUND, expanded + 1
                        break
                else:
                    next_move, stop, new_top = gather(problem, state, stack, top)
                    if new_top > len(stack):
                        outcome, stop = FULL, UNEXPANDED
                        break
                    top = new_top
                expanded += 1
                arrived = False

            if next_move != stop:
                move, next_move = take(stack, next_move)
                total = cost + cost_of(problem, state, move)
                child = advance(problem, state, move)
                generated += 1
                arrived = True
                if bounded:
                    least = total + estimate(problem, child) if guided else total
                    if least > bound:
                        least_cut, arrived = min(least_cut, least), False
                    elif least >= ceiling:
                        arrived = False
                remembered = stored
                if remembers and arrived and not progress[FORGOT]:
                    arrived, stored = is_new(child, total, stored)
                if not arrived:
                    retreat(problem, move)
                    continue
                here = frames[depth]
                here.next, here.stop, here.top = next_move, stop, top
                depth = unsigned(depth + 1)
                here = frames[depth]
                here.move, here.state, here.cost, here.remembered = move, child, total, remembered
                state, cost = child, total
            elif depth == 0:
                break
            else:
                here = frames[depth]
                retreat(problem, here.move)
                backtracks += 1
                if remembers:
                    is_full = stored > this.capacity and not this.keeps_all
                    saves_little = progress[REPEATS] < WORTH_REMEMBERING * expanded
                    has_had_trial = stored > this.capacity // TRIAL and not this.keeps_all
                    if has_had_trial and this.may_forget and saves_little:
                        progress[FORGOT], stop_at = True, 0  # The next call is to a leaner loop.
                    if is_full or (depth < progress[FRUITFUL] and this.task == EVERY):
                        while stored > here.remembered:
                            remove(table, stored)
                            stored -= 1
                    progress[FRUITFUL] = min(progress[FRUITFUL], depth)
                depth = unsigned(depth - 1)
                progress[CURRENT] = depth
                here = frames[depth]
                state, cost = here.state, here.cost
                next_move, stop, top = here.next, here.stop, here.top

        here = frames[depth]
        here.next, here.stop, here.top = next_move, stop, top
        progress[STORED], progress[BACKTRACKS], bounds[2] = stored, backtracks, least_cut
        progress[EXPANDED], progress[GENERATED] = expanded, generated
        return outcome

    return specialized(rules, walk)


class NativeWalker(Walker):
    def __init__(
        self,
        task: int,
        meter: Meter,
        rules: Rules,
        loop_for: Callable[[bool, bool], Callable[..., int]],
        problem: Array,
        start: int,
        cursor: Cursor,
        path: States,
    ) -> None:
        """`loop_for(bounded, remembers)` gives a loop. `cursor` and `path` use the Python rules."""
        super().__init__(task, meter, rules.key_words > 0)
        self._loop_for, self._problem, self._cursor, self._path = loop_for, problem, cursor, path
        self._number, self._masked = rules.number, rules.masked
        self._choices: Sequence[Sequence[int]] = ()
        self._driver = Driver(meter)
        self._frames = np.zeros(256, frame_type(rules.number))
        self._frames["state"][0] = start
        self._stack = np.zeros(1024, np.int64)
        notes = [("number", np.uint32), ("cost", rules.number)]
        self._table = state_table.new_table(rules.key_words, notes)
        self._passes = 0

    def solutions(self, bound: Any = None) -> Generator[Solution, None, None]:
        for depth in self._goals(bound, counting=False):
            yield Solution(self._moves(depth), self._frames["cost"].item(depth), self._path)

    def count(self) -> None:
        try:
            next(self._goals(None, counting=True), None)
        finally:
            self.meter.solutions = self._driver.progress.item(SOLUTIONS)

    def goals(self) -> Generator[int, None, None]:
        return self._goals(None, counting=False)

    def follow(self, choices: Sequence[Sequence[int]], fruitful: int) -> None:
        self._choices, self.fruitful = choices, fruitful

    def untried(self) -> list[int]:
        path = self._frames[: self._driver.progress[CURRENT]]
        left = np.bitwise_count(path["next"]) if self._masked else path["stop"] - path["next"]
        return [*left.tolist()]

    def ahead(self) -> list[list[int]]:
        depth = self._driver.progress.item(CURRENT)
        return [
            [move, *(bits(first) if self._masked else self._stack[first:stop])]
            for move, (first, stop) in zip(
                self._moves(depth), self._frames[["next", "stop"]][:depth].tolist(), strict=True
            )
        ]

    def _goals(self, bound: Any, counting: bool) -> Generator[int, None, None]:
        self._passes += 1
        this = Pass(
            *(self._passes, self.task, counting, self.meter.max_states),
            *(self.capacity, self.keeps_all, self.may_forget),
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

        if self._choices:
            self._descend(call)
        try:
            while self._driver.run(call, self._grow):
                yield progress.item(CURRENT)
        finally:
            self.fruitful = progress.item(FRUITFUL)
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
        else:
            self._stack = longer_stack(self._stack, self._frames["top"].item(depth))
