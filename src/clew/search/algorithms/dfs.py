"""Depth-first backtracking on an explicit stack: one loop for both styles of problem.

What it remembers of states, if they have keys, depends on the task.

ONE       Every state is remembered, so a dead end is never entered again.
EVERY     Backing out of a state that led to a goal frees it, with all that was met beneath it. A
          dead end stays closed until then: only the path above it stood between it and a goal. So
          the wait for the next path is never exponential.
CHEAPEST  A state is entered again only by a cheaper path, or as cheaply in a later pass.

The last two can do without their memory, so when it is full they free states on backing out,
unless they are told to keep all.

Golomb and Baumert, "Backtrack programming", 1965. The closing of dead ends is after Johnson,
"Finding all the elementary circuits of a directed graph", 1975.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from operator import length_hint

from clew.core.limits import Meter
from clew.core.protocols import Cost, Move, State
from clew.core.trace.events import BACK, NOTHING
from clew.search import tracer as templates
from clew.search.problem.interfaces import NO_MOVE, Cursor, Solution
from clew.search.tracer import EventTemplate, Tracer

ONE, EVERY, CHEAPEST = range(3)
WORTH_REMEMBERING = 1 / 8  # A memory must turn down this many moves for each expansion,
TRIAL = 8  # once it holds one part in this many of its capacity.


class DepthFirstSearch(ABC):
    """Makes passes over a problem, each from its start. Compiled rules have a kind of their own."""

    def __init__(self, task: int, meter: Meter, keyed: bool) -> None:
        self.task = task
        self.meter = meter
        self.remembers = keyed
        self.capacity = meter.max_states  # Of its memory.
        self.keeps_all = task == ONE  # Then it stops at the cap on states, and never forgets.
        self.ceiling: Cost = math.inf  # A path that must cost this much is dropped.
        self.least_cut: Cost = math.inf  # The least cost of a path that the last bound cut off.
        self.fruitful = 0  # This many steps, from the first, have had a goal beneath them.
        self.may_forget = False  # Set where the bound is sure to end every circle.

    @abstractmethod
    def solutions(self, bound: Cost | None = None) -> Generator[Solution, None, None]:
        """One pass, cut off where cost plus estimate is over the bound, if one is given."""

    @abstractmethod
    def count(self) -> None:
        """One pass that only adds to `meter.solutions`."""

    @abstractmethod
    def goals(self) -> Generator[object, None, None]:
        """One pass that only pauses at each goal."""

    @abstractmethod
    def follow(self, choices: Sequence[Sequence[Move]], fruitful: int) -> None:
        """Begin the next pass part way: its first states offer just these moves, and are not
        counted as expanded."""

    @abstractmethod
    def untried(self) -> list[int]:
        """At a goal, or once over budget: the moves left to try at each step of the path."""

    @abstractmethod
    def ahead(self) -> list[list[Move]]:
        """Once over budget, as the last call: at each step, the move taken and those left."""


class _Step:
    __slots__ = ("cost", "move", "node", "remembered", "untried")

    def __init__(self, move: Move, cost: Cost, remembered: int) -> None:
        self.move, self.cost = move, cost
        self.remembered = remembered  # The size of the memory before this state was met.
        self.untried: Iterator[Move] = iter(())
        self.node = NOTHING


class PythonDfs(DepthFirstSearch):
    def __init__(
        self, task: int, meter: Meter, cursor: Cursor, tracer: Tracer | None, guided: bool = False
    ) -> None:
        super().__init__(task, meter, cursor.key is not None)
        self._cursor, self._tracer = cursor, tracer
        self._estimate = cursor.estimate if guided else None
        self._memory: dict[
            State, tuple[Cost, ...]
        ] = {}  # Key -> the least (cost, -pass) that it was met with.
        self._pass = self._repeats = 0
        self._steps: list[_Step] = []
        self._depth = 0  # The moves of `_steps` that the cursor has made.

    def solutions(self, bound: Cost | None = None) -> Generator[Solution, None, None]:
        try:
            for _ in self._goals(bound):
                steps = self._steps
                solution = self._cursor.solution([step.move for step in steps[1:]], steps[-1].cost)
                if self._cursor.in_place:  # The user sees their problem only at its start.
                    self._go_to(0)
                yield solution
                self._go_to(len(steps) - 1)
        finally:
            self._go_to(0)

    def count(self) -> None:
        with closing(self.goals()) as goals:
            for _ in goals:
                self.meter.solutions += 1

    def goals(self) -> Generator[None, None, None]:
        try:
            yield from self._goals(None)
        finally:
            self._go_to(0)

    def follow(self, choices: Sequence[Sequence[Move]], fruitful: int) -> None:
        given, moves = iter(choices), self._cursor.moves
        self._cursor = replace(self._cursor, moves=lambda: next(given, None) or moves())
        self.meter.expanded -= len(choices)
        self.fruitful = fruitful

    def untried(self) -> list[int]:
        return [length_hint(step.untried) for step in self._steps[:-1]]

    def ahead(self) -> list[list[Move]]:
        return [[after.move, *step.untried] for step, after in pairwise(self._steps)]

    def _goals(self, bound: Cost | None) -> Iterator[None]:
        """Walk the tree, pausing at each goal."""
        cursor, meter = self._cursor, self.meter
        if self._pass:
            self.fruitful = 0
        self._pass += 1
        self.least_cut = math.inf
        self._steps = steps = [_Step(NO_MOVE, 0, 0)]
        self._is_new(0)
        while True:
            if len(self._memory) >= meter.measure_at and cursor.key:
                meter.measure(cursor.key(), len(self._memory))
            meter.admit(max(len(steps), len(self._memory) if self.keeps_all else 0))
            if self._tracer:
                self._log_entry()
            if cursor.is_goal():
                self.fruitful = len(steps)
                self._log(templates.ARRIVES)
                yield
            elif cursor.way_back and bound is not None and len(steps) > 1:
                back = cursor.way_back(steps[-1].move)
                steps[-1].untried = iter([move for move in cursor.moves() if move != back])
            else:
                steps[-1].untried = iter(cursor.moves())
            while not self._advance(bound):
                led_to_goal = len(steps) <= self.fruitful
                self._log(templates.BACKS_UP if led_to_goal else templates.DEAD_END)
                if led_to_goal:
                    self.fruitful = len(steps) - 1
                if len(steps) == 1:
                    return
                self._back_up(led_to_goal)

    def _advance(self, bound: Cost | None) -> bool:
        """Take the next move that leads somewhere worth going, if one is left."""
        cursor, here = self._cursor, self._steps[-1]
        for move in here.untried:
            cost = here.cost + (cursor.cost(move) if cursor.cost else 1)
            self._steps.append(_Step(move, cost, len(self._memory)))
            cursor.do(move)
            self._depth += 1
            self.meter.generated += 1
            if bound is not None and not self._is_affordable(cost, bound):
                refusal = templates.TOO_COSTLY
            elif not self._is_new(cost):
                refusal = templates.REPEATS
            else:
                return True
            self._retreat()
            if self._tracer:
                self._tracer.log_event(refusal, NOTHING, here.node, move, cost)
        return False

    def _is_affordable(self, cost: Cost, bound: Cost) -> bool:
        least = cost + self._estimate() if self._estimate else cost
        if least > bound:
            self.least_cut = min(self.least_cut, least)
        return bool(least <= bound and least < self.ceiling)

    def _is_new(self, cost: Cost) -> bool:
        """Whether to enter the cursor's state, which is then remembered."""
        if not (self.remembers and self._cursor.key):
            return True
        key = self._cursor.key()
        visit = (cost, -self._pass) if self.task == CHEAPEST else ()
        if key in self._memory and self._memory[key] <= visit:
            self._repeats += 1
            return False
        self._memory[key] = visit
        return True

    def _back_up(self, led_to_goal: bool) -> None:
        self.meter.backtracks += 1
        remembered = self._retreat().remembered
        stored = len(self._memory)
        is_full = not self.keeps_all and (stored > self.capacity or stored > self.meter.max_states)
        if self.may_forget:
            has_had_trial = is_full or (not self.keeps_all and stored > self.capacity // TRIAL)
            if has_had_trial and self._repeats < WORTH_REMEMBERING * self.meter.expanded:
                self.remembers = False
        if is_full or (led_to_goal and self.task == EVERY):
            while len(self._memory) > remembered:
                self._memory.popitem()

    def _retreat(self) -> _Step:
        self._depth -= 1
        step = self._steps.pop()
        self._cursor.undo(step.move)
        return step

    def _go_to(self, depth: int) -> None:
        while self._depth > depth:
            self._depth -= 1
            self._cursor.undo(self._steps[self._depth + 1].move)
        while self._depth < depth:
            self._cursor.do(self._steps[self._depth + 1].move)
            self._depth += 1

    def _log_entry(self) -> None:
        assert self._tracer
        if (depth := len(self._steps) - self._cursor.picks_start) > 0:
            key = self._cursor.key() if self._cursor.key else object()
            self._steps[-1].node = self._tracer.node(key, self._cursor.snapshot)
            self._log(templates.STEPS if depth > 1 else templates.STARTS)

    def _log(self, template: EventTemplate) -> None:
        if self._tracer and (depth := len(self._steps) - self._cursor.picks_start) > 0:
            step = self._steps[-1]
            template = templates.ENDS if depth == 1 and template.kind == BACK else template
            parent, move = (NOTHING, NO_MOVE) if depth == 1 else (self._steps[-2].node, step.move)
            self._tracer.log_event(template, step.node, parent, move, step.cost)
