"""Dijkstra's algorithm and A*: one loop, which its caller steps through.

Dijkstra, "A note on two problems in connexion with graphs", 1959. Hart, Nilsson and Raphael, "A
formal basis for the heuristic determination of minimum cost paths", 1968.
"""

import math
from collections.abc import Iterator
from heapq import heappop, heappush

from clew.core.limits import Meter
from clew.core.protocols import Cost, Move, State
from clew.search.problem.interfaces import NO_MOVE, Solution, Space, path_to
from clew.search.tracer import ARRIVES, EXPANDS, IMPROVES, REACHES, STARTS, EventTemplate, Tracer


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
        arrival: EventTemplate = ARRIVES,
    ) -> None:
        self._arrival = arrival
        self._space, self._meter, self._tracer = space, meter, tracer
        self._estimate = space.estimate if guided else None
        self.costs: dict[State, Cost] = {}
        self.parents: dict[State, tuple[State, Move]] = {}

    def solution(self) -> Solution | None:
        for _, state, is_goal in self.expansions():
            if is_goal:
                return self._space.solution(*path_to(state, self.parents))
        return None

    def expansions(
        self, cost: Cost = 0, origin: tuple[State, Move] | None = None
    ) -> Iterator[tuple[Cost, State, bool]]:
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
            if len(costs) >= meter.measure_at:
                meter.measure(state, len(costs))
            meter.admit(len(costs))
            is_goal = bool(space.is_goal(state))
            if tracer:
                self._log_entry(tracer, state, is_goal, origin)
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
                        template = IMPROVES if known < math.inf else REACHES
                        tracer.log_state(space, template, child, state, move, total)

    def _log_entry(
        self, tracer: Tracer, state: State, is_goal: bool, origin: tuple[State, Move] | None
    ) -> None:
        step = self.parents[state]
        if step[1] is NO_MOVE and origin:
            step = origin
        first = STARTS if step[1] is NO_MOVE else EXPANDS
        for template in (first, self._arrival) if is_goal else (first,):
            tracer.log_state(self._space, template, state, *step, self.costs[state])
