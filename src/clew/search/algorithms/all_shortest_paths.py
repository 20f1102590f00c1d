"""All the shortest paths."""

import math
from collections.abc import Hashable, Iterator

from clew.core.limits import Meter
from clew.core.result import costs_more, with_tolerance
from clew.search.algorithms.astar import STATE, BestFirst
from clew.search.algorithms.dfs import EVERY, PythonDfs
from clew.search.problem.interfaces import Solution, Space, cursor_over
from clew.search.tracer import UNRANKED, Tracer


def all_shortest_paths(space: Space, meter: Meter, tracer: Tracer | None) -> Iterator[Solution]:
    """Learn the least cost of every state that a shortest path could use. Then backtrack along
    only the moves that keep to those costs, which lists each path once, circles of cost 0 or not.
    """
    search = BestFirst(space, meter, tracer, guided=True, phrases=UNRANKED)
    best, best_depth = math.inf, 0
    depths: dict[Hashable, int] = {}  # Of the states that a shortest path could use.
    goals = []
    for (least, negated, _, state, parent, _), is_goal in search.expansions():
        if least > with_tolerance(best):
            break
        depths[state] = depths[parent[STATE]] + 1 if parent else 0
        if is_goal:
            goals.append(state)
            best, best_depth = min((best, best_depth), (-negated, depths[state]))
    if not goals:
        return
    for goal in goals:
        if goal in depths and costs_more(search.cost_to(goal), best, depths[goal] + best_depth):
            del depths[goal]

    def tight_moves(state: Hashable) -> Iterator[object]:
        for move in space.moves(state):
            cost = search.cost_to(state) + space.price(state, move)
            child = space.apply(state, move)
            if child in depths:
                steps = depths[state] + 1 + depths[child]
                if not costs_more(cost, search.cost_to(child), steps):
                    yield move

    starts = [start for start in space.starts if start in depths]
    cursor = cursor_over(space.varied(starts=starts, moves=tight_moves))
    yield from PythonDfs(EVERY, meter, cursor, tracer).solutions()
