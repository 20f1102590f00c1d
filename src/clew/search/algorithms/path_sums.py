"""The number of paths, and the longest, by backtracking that remembers what it soundly can.

A path visits no state twice, so the paths onward from a state depend on how it was come to, but
only on the part of the way that lies in its own strongly connected component. So the sum at a state
is kept for the next time that its component is entered there. Without circles each state is a
component, and the work is linear.

Components are found on the way, by low links. Dead ends are closed as in `dfs`.

Tarjan, "Depth-first search and linear graph algorithms", 1972.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVar

from clew.core.limits import Meter
from clew.core.protocols import Cost, Move, State
from clew.core.trace.events import NOTHING
from clew.search import tracer as templates
from clew.search.problem.checks import FIRST_MOVES
from clew.search.problem.interfaces import NO_MOVE, Solution, Space
from clew.search.tracer import EventTemplate, Tracer

Sum = TypeVar("Sum")  # What is known of all the paths onward from a state. None if there are none.
NO_MOVES: Iterator[Move] = iter(())


class _Frame(Generic[Sum]):
    __slots__ = ("cost", "index", "is_goal", "low", "move", "state", "sum", "unplaced", "untried")

    def __init__(self, state: State, move: Move, index: int, unplaced: int) -> None:
        self.state, self.move = state, move
        self.index = index  # Its place among the closed states.
        self.low: float = math.inf  # The first place among them that the search beneath it met.
        self.unplaced = unplaced  # How many states awaited a component when it was entered.
        self.is_goal = False
        self.cost: Cost = 0  # Kept only for a trace.
        self.sum: Sum | None = None
        self.untried: Iterator[Move] = NO_MOVES


class _PathSum(ABC, Generic[Sum]):
    arrival: EventTemplate

    def __init__(self, space: Space, meter: Meter, tracer: Tracer | None) -> None:
        self.space, self.meter, self.tracer = space, meter, tracer
        self._path: list[_Frame[Sum]] = []
        self._closed: dict[State, int] = {}  # The path, and the dead ends that it cuts off.
        self._sums: dict[State, Sum | None] = {}
        self._components: dict[State, object] = {}  # Of the states that lie on circles.
        self._unplaced: dict[State, None] = {}  # On a circle through a state of the path.
        self._is_full = not space.keyed

    @abstractmethod
    def ending_at(self, state: State, is_goal: bool) -> Sum | None:
        """The sum of the path that has no moves, if one may end here."""

    @abstractmethod
    def added(self, so_far: Sum | None, state: State, move: Move, onward: Sum) -> Sum:
        """With the paths that take this move and then go on."""

    def recalled(self, onward: Sum) -> None:
        """Told of each sum that is used again."""

    def sum_from(self, start: State) -> Sum | None:
        space, meter, tracer = self.space, self.meter, self.tracer
        path, closed, sums, components = self._path, self._closed, self._sums, self._components
        here = self._enter(start, NO_MOVE)
        while True:
            state = here.state
            for move in here.untried:
                child = space.apply(state, move)
                meter.generated += 1
                if (index := closed.get(child)) is not None:
                    here.low = min(here.low, index)
                    template = templates.REPEATS
                elif child in sums and not (
                    (component := components.get(child)) and component is components.get(state)
                ):
                    if (onward := sums[child]) is not None:
                        here.sum = self.added(here.sum, state, move, onward)
                        self.recalled(onward)
                    template = templates.REPEATS if onward is None else templates.RECALLS
                else:
                    here = self._enter(child, move)
                    break
                if tracer:
                    node = tracer.node(state, lambda: space.snapshot(path[-1].state))
                    cost = here.cost + space.price(state, move)
                    tracer.log_event(template, NOTHING, node, move, cost)
            else:
                done = self._leave()
                if not path:
                    return done.sum
                meter.backtracks += 1
                here = path[-1]
                here.low = min(here.low, done.low)
                if done.sum is not None:
                    here.sum = self.added(here.sum, here.state, done.move, done.sum)

    def _enter(self, state: State, move: Move) -> _Frame[Sum]:
        space, meter, path = self.space, self.meter, self._path
        stored = len(self._closed) + len(self._sums) + len(self._components) + len(self._unplaced)
        if stored >= meter.measure_at:
            meter.measure(state, stored)
        self._is_full |= stored > meter.max_states
        meter.admit(len(path) + 1)
        frame: _Frame[Sum] = _Frame(state, move, len(self._closed), len(self._unplaced))
        if path and (self.tracer or meter.expanded <= FIRST_MOVES):  # A bad cost is refused.
            frame.cost = path[-1].cost + space.price(path[-1].state, move)
        self._closed[state] = frame.index
        path.append(frame)
        frame.is_goal = is_goal = bool(space.is_goal(state))
        if self.tracer:
            self._log(self.tracer, templates.STARTS if move is NO_MOVE else templates.STEPS)
            if is_goal:
                self._log(self.tracer, self.arrival)
        frame.sum = self.ending_at(state, is_goal)
        if not is_goal:
            frame.untried = iter(space.moves(state))
        return frame

    def _leave(self) -> _Frame[Sum]:
        frame, closed, unplaced = self._path[-1], self._closed, self._unplaced
        is_dead, is_entrance = frame.sum is None, frame.low >= frame.index
        if self.tracer:
            back = templates.DEAD_END if is_dead else templates.BACKS_UP
            self._log(self.tracer, templates.ENDS if frame.move is NO_MOVE else back)
        self._path.pop()
        if not self._is_full:
            if frame.low <= frame.index and frame.state not in self._components:
                unplaced[frame.state] = None
            if is_entrance:
                self._remember(frame)
        if is_entrance or not is_dead or len(closed) > self.meter.max_states:
            while len(closed) > frame.index:
                closed.popitem()
        return frame

    def _remember(self, frame: _Frame[Sum]) -> None:
        """Nothing beneath the frame leads above it, so its component is whole."""
        while len(self._unplaced) > frame.unplaced:
            state, _ = self._unplaced.popitem()
            if frame.sum is None:
                self._sums[state] = None
            else:
                self._components[state] = frame
        if not frame.is_goal:  # It is as quick to test again, and a trace shows each arrival.
            self._sums[frame.state] = frame.sum

    def _log(self, tracer: Tracer, template: EventTemplate) -> None:
        frame = self._path[-1]
        parent = None if frame.move is NO_MOVE else self._path[-2].state
        tracer.log_state(self.space, template, frame.state, parent, frame.move, frame.cost)


class _Count(_PathSum[int]):
    """The meter has the running total, for a search that is stopped."""

    arrival = templates.ARRIVES

    def ending_at(self, state: State, is_goal: bool) -> int | None:
        self.meter.solutions += is_goal
        return 1 if is_goal else None

    def added(self, so_far: int | None, state: State, move: Move, onward: int) -> int:
        return onward if so_far is None else so_far + onward

    def recalled(self, onward: int) -> None:
        self.meter.solutions += onward


class _Way(NamedTuple):
    cost: Cost
    state: State
    move: Move = NO_MOVE
    rest: "_Way | None" = None


class _Longest(_PathSum[_Way]):
    arrival = templates.SIGHTS_ONE
    ends_anywhere = False

    def ending_at(self, state: State, is_goal: bool) -> _Way | None:
        return _Way(0, state) if is_goal or self.ends_anywhere else None

    def added(self, so_far: _Way | None, state: State, move: Move, onward: _Way) -> _Way:
        cost = self.space.price(state, move) + onward.cost
        return so_far if so_far and so_far.cost >= cost else _Way(cost, state, move, onward)


def count_paths(space: Space, meter: Meter, tracer: Tracer | None) -> None:
    """Leave the count in `meter.solutions`."""
    search = _Count(space, meter, tracer)
    for start in space.starts:
        search.sum_from(start)


def longest_path(
    space: Space, meter: Meter, tracer: Tracer | None, ends_anywhere: bool
) -> Solution | None:
    search = _Longest(space, meter, tracer)
    search.ends_anywhere = ends_anywhere
    ways = [way for start in space.starts if (way := search.sum_from(start))]
    if not ways:
        return None
    steps = [max(ways, key=lambda way: way.cost)]
    while steps[-1].rest:
        steps.append(steps[-1].rest)
    states, moves = [step.state for step in steps], [step.move for step in steps[:-1]]
    if space.keyed:  # A remembered way may go on from a state's mirror image.
        states, moves = space.retraced(states, costliest=True)
    if tracer:
        tracer.log_path(space, states, moves, templates.ENDS_AT)
    return space.solution(states, moves)
