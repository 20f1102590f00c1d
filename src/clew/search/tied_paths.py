"""All the shortest paths."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from clew.search.best_first import BestFirst
from clew.search.depth_first import EVERY, PythonWalker
from clew.search.limits import Meter
from clew.search.result import is_dearer
from clew.search.rules import Solution, Space, cursor_over
from clew.search.tracer import Tracer


def tied_paths(space: Space, meter: Meter, tracer: Tracer | None) -> Iterator[Solution]:
    """Learn the least cost of every state that a shortest path could use. Then backtrack along
    only the moves that keep to those costs, which lists each path once, circles of cost 0 or not.
    """
    search = BestFirst(space, meter, tracer, guided=True)
    best = math.inf
    useful = set()
    for least, state, is_goal in search.expansions():
        if is_dearer(least, best):
            break
        if is_goal:
            if is_dearer(search.costs[state], best):  # A float estimate may have made it look tied.
                continue
            best = min(best, search.costs[state])
        useful.add(state)
    if best == math.inf:
        return

    def tight_moves(state: Any) -> Iterator[Any]:
        for move in space.moves(state):
            cost = search.costs[state] + space.price(state, move)
            child = space.apply(state, move)
            if child in useful and not is_dearer(cost, search.costs[child]):
                yield move

    cursor = cursor_over(replace(space, moves=tight_moves))
    yield from PythonWalker(EVERY, meter, cursor, tracer).solutions()
