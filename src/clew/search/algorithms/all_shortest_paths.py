"""All the shortest paths."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import replace

from clew.core.limits import Meter
from clew.core.result import costs_more, with_tolerance
from clew.search.algorithms.astar import BestFirst
from clew.search.algorithms.dfs import EVERY, PythonDfs
from clew.search.problem.interfaces import NO_MOVE, Solution, Space, cursor_over
from clew.search.tracer import SIGHTS, Tracer


def all_shortest_paths(space: Space, meter: Meter, tracer: Tracer | None) -> Iterator[Solution]:
    """Learn the least cost of every state that a shortest path could use. Then backtrack along
    only the moves that keep to those costs, which lists each path once, circles of cost 0 or not.
    """
    search = BestFirst(space, meter, tracer, guided=True, arrival=SIGHTS)
    best, best_depth = math.inf, 0
    depths: dict[Hashable, int] = {}  # Of the states that a shortest path could use.
    goals = []
    for least, state, is_goal in search.expansions():
        if least > with_tolerance(best):
            break
        parent, move = search.parents[state]
        depths[state] = 0 if move is NO_MOVE else depths[parent] + 1
        if is_goal:
            goals.append(state)
            best, best_depth = min((best, best_depth), (search.costs[state], depths[state]))
    if not goals:
        return
    for goal in goals:
        if goal in depths and costs_more(search.costs[goal], best, depths[goal] + best_depth):
            del depths[goal]

    def tight_moves(state: Hashable) -> Iterator[object]:
        for move in space.moves(state):
            cost = search.costs[state] + space.price(state, move)
            child = space.apply(state, move)
            if child in depths:
                steps = depths[state] + 1 + depths[child]
                if not costs_more(cost, search.costs[child], steps):
                    yield move

    cursor = cursor_over(replace(space, moves=tight_moves))
    yield from PythonDfs(EVERY, meter, cursor, tracer).solutions()
