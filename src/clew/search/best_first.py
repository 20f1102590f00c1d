"""Dijkstra's algorithm and A*: one loop, which its caller steps through."""

import math
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Any

from clew.search.limits import Meter
from clew.search.rules import NO_MOVE, Solution, Space, way_to
from clew.search.tracer import ARRIVES, EXPANDS, IMPROVES, REACHES, STARTS, Story, Tracer


class BestFirst:
    """A state is expanded again if a cheaper path turns up, so an estimate need only never be high.

    Ties go to the state that is further along, then to the older. States are never compared.
    """

    def __init__(
        self,
        space: Space,
        meter: Meter,
        tracer: Tracer | None,
        guided: bool,
        arrival: Story = ARRIVES,
    ) -> None:
        self._arrival = arrival
        self._space, self._meter, self._tracer = space, meter, tracer
        self._estimate = space.estimate if guided else None
        self.costs: dict[Any, Any] = {}
        self.parents: dict[Any, tuple[Any, Any]] = {}

    def solution(self) -> Solution | None:
        for _, state, is_goal in self.expansions():
            if is_goal:
                return self._space.solution(*way_to(state, self.parents))
        return None

    def expansions(self, cost: Any = 0, origin: Any = None) -> Iterator[tuple[Any, Any, bool]]:
        """For each state taken: the least that a solution can now cost, it, and if it is a goal.

        A search that goes on from an earlier path has that path's cost, and its last step as
        `origin`.
        """
        space, meter, tracer, estimate = self._space, self._meter, self._tracer, self._estimate
        costs, parents = self.costs, self.parents
        costs[space.start], parents[space.start] = cost, (space.start, NO_MOVE)
        frontier = [(cost, -cost, 0, space.start)]
        while frontier:
            least, negated, _, state = heappop(frontier)
            if (cost := -negated) > costs[state]:
                continue
            if len(costs) >= meter.weigh_at:
                meter.weigh(state, len(costs))
            meter.admit(len(costs))
            is_goal = bool(space.is_goal(state))
            if tracer:
                self._tell_entry(tracer, state, is_goal, origin)
            yield least, state, is_goal
            for move in () if is_goal else space.moves(state):
                total = cost + (space.cost(state, move) if space.cost else 1)
                child = space.apply(state, move)
                meter.generated += 1
                known = costs.get(child, math.inf)
                if total < known:
                    costs[child], parents[child] = total, (state, move)
                    least = total + estimate(child) if estimate else total
                    if least < math.inf:
                        heappush(frontier, (least, -total, meter.generated, child))
                    if tracer:
                        story = IMPROVES if known < math.inf else REACHES
                        tracer.tell_of(space, story, child, state, move, total)

    def _tell_entry(self, tracer: Tracer, state: Any, is_goal: bool, origin: Any) -> None:
        step = self.parents[state]
        if step[1] is NO_MOVE and origin:
            step = origin
        first = STARTS if step[1] is NO_MOVE else EXPANDS
        for story in (first, self._arrival) if is_goal else (first,):
            tracer.tell_of(self._space, story, state, *step, self.costs[state])
