"""A heuristic learnt by one backward search, which all of Yen's deviations then share.

A problem need not say what leads to a state, and may have no end. So a region round the start is
explored forwards, and Dijkstra's algorithm runs backwards over its moves, from its goals and from
its edge. That is never too high, and is exact for any path that stays inside.

Martins and Pascoal, "A new implementation of Yen's ranking loopless paths algorithm", 2003.
"""

import math
from collections import defaultdict
from itertools import islice
from typing import cast

from clew.core.limits import UNLIMITED, Meter
from clew.core.protocols import Cost, Move, State
from clew.core.result import TIE
from clew.core.trace.events import NOTHING
from clew.search.algorithms.astar import STATE, BestFirst, distances
from clew.search.problem.goals import never
from clew.search.problem.interfaces import Space
from clew.search.tracer import LOOKS_BACK, Tracer

Step = tuple[State, Cost]  # The other end of a move, and its cost.

EXACT_FRACTIONS = 1024  # Floats that are whole multiples of one part in this add up exactly.


class CostToGo:
    def __init__(self, space: Space, meter: Meter, tracer: Tracer | None) -> None:
        self._space, self._meter, self._tracer = space, meter, tracer
        self._into: dict[State, list[Step]] = defaultdict(list)
        self._goals: list[State] = []
        self._inside: set[State] = set()  # Goals, and states whose moves are all in `_into`.
        self._costs: dict[State, Cost] = {}
        self._is_rounded = self._is_complete = False
        self._due_at = 0  # The count of expansions at which to widen the region.
        recording = space.varied(moves=self._recorded, apply=_state_of, cost=_cost_of)
        self._search = BestFirst(recording, meter, None, guided=True)
        self._expansions = self._search.expansions()

    def estimate(self, state: State) -> Cost:
        if (cost := self._costs.get(state)) is not None:
            return cost
        return math.inf if state in self._inside else self._guess(state)

    def refresh(self) -> None:
        """Widen the region, each time that the work done has doubled, by twice that work."""
        meter = self._meter
        if self._is_complete or meter.expanded < self._due_at:
            return
        # Half of any limit is left for the search itself.
        nodes = min(2 * meter.expanded, (meter.max_nodes - meter.expanded) // 2)
        for node, is_goal in islice(self._expansions, nodes):
            nodes -= 1
            if is_goal:
                self._goals.append(node[STATE])
                self._inside.add(node[STATE])
            if len(self._search.best) > meter.max_states // 2:
                break
        self._is_complete = nodes > 0  # It ran out of states, or of room.
        self._due_at = 2 * meter.expanded
        if self._tracer:
            self._tracer.log_event(LOOKS_BACK, NOTHING)
        self._search_backwards()

    def _guess(self, state: State) -> Cost:
        return self._space.estimate(state) if self._space.estimate else 0

    def _recorded(self, state: State) -> list[Step]:
        space = self._space
        steps = [
            (space.apply(state, move), space.price(state, move)) for move in space.moves(state)
        ]
        if state not in self._inside:
            self._inside.add(state)
            for child, cost in steps:
                self._into[child].append((state, cost))
                self._is_rounded |= isinstance(cost, float) and cost * EXACT_FRACTIONS % 1 != 0
        return steps

    def _search_backwards(self) -> None:
        edge = (state for state in self._search.best if state not in self._inside)
        ends: list[Step] = [
            (state, cost) for state in edge if (cost := self._guess(state)) < math.inf
        ]
        ends += [(goal, 0) for goal in self._goals]
        top = object()  # It leads to each end, at the cost that is left from there.
        backward = Space(
            starts=[top],
            moves=lambda state: ends if state is top else self._into.get(state, ()),
            apply=_state_of,
            is_goal=never,
            cost=_cost_of,
            estimate=None,
        )
        limits = Meter(self._meter.left(), None, UNLIMITED)
        self._costs = distances(backward, limits, None, math.inf)
        if self._is_rounded:  # Added up backwards, a path may seem to cost a little more.
            farthest = max(map(self._search.cost_to, self._inside))
            margin = TIE * (farthest + max(self._costs.values()))
            self._costs = {state: max(cost - margin, 0) for state, cost in self._costs.items()}


def _state_of(_: State, step: Move) -> State:
    return cast(Step, step)[0]


def _cost_of(_: State, step: Move) -> Cost:
    return cast(Step, step)[1]
