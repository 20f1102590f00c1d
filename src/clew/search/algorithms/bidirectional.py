"""Dijkstra's algorithm from both ends at once.

The first state that both searches reach need not be on a cheapest path. So they go on until the
costs at their two frontiers add up to that of the best meeting. The smaller search steps next.

Nicholson, "Finding the shortest route between two points in a network", 1966. Pohl,
"Bi-directional search", 1971.
"""

import math
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise

from clew.core.limits import Meter
from clew.core.protocols import Cost
from clew.core.trace.events import NOTHING
from clew.search.algorithms.astar import NEGATED_COST, PARENT, STATE, BestFirst, Node, path_to
from clew.search.problem.backward import BackwardRules
from clew.search.problem.checks import FIRST_MOVES
from clew.search.problem.goals import never
from clew.search.problem.interfaces import Solution, Space
from clew.search.tracer import BACKWARD, MEETS, Tracer


def bidirectional(
    space: Space, backward: BackwardRules, meter: Meter, tracer: Tracer | None
) -> Solution | None:
    for start in space.starts:
        if space.is_goal(start):
            if tracer:
                tracer.log_path(space, [start], [])
            return space.solution([start], [])
    ahead = BestFirst(replace(space, is_goal=never), meter, tracer, guided=False)
    behind = BestFirst(backward.space, meter, tracer, guided=False, phrases=BACKWARD)
    meeting = _meeting(ahead, behind, meter)
    first_moves = (
        (parent[STATE], node[STATE]) for node in ahead.best.values() if (parent := node[PARENT])
    )
    backward.check(space, islice(first_moves, FIRST_MOVES))
    if not meeting:
        return None
    like = path_to(meeting[0])[0] + path_to(meeting[1])[0][-2::-1]
    backward.check(space, pairwise(like))
    states, moves = space.retraced(like)
    solution = space.solution(states, moves)
    if tracer:
        tracer.log_event(MEETS, NOTHING, cost=solution.cost)
        tracer.log_path(space, states, moves)
    return solution


def _meeting(ahead: BestFirst, behind: BestFirst, meter: Meter) -> tuple[Node, Node] | None:
    """The two halves of a cheapest path."""
    meeting: tuple[Node, Node] | None = None
    cheapest: Cost = math.inf

    def meet(other: BestFirst, node: Node) -> None:
        nonlocal meeting, cheapest
        match = other.best.get(node[STATE])
        if match and (cost := -node[NEGATED_COST] - match[NEGATED_COST]) < cheapest:
            meeting, cheapest = (node, match) if other is behind else (match, node), cost

    ahead.on_reach, behind.on_reach = partial(meet, behind), partial(meet, ahead)
    sides = ahead.expansions(), behind.expansions()
    radii = [-next(side)[0][NEGATED_COST] for side in sides]
    while radii[0] + radii[1] < cheapest:
        if (stored := len(ahead.best) + len(behind.best)) > meter.max_states:
            meter.allowance(stored)
        side = len(behind.best) < len(ahead.best)
        if not (taken := next(sides[side], None)):
            break
        radii[side] = -taken[0][NEGATED_COST]
    return meeting
