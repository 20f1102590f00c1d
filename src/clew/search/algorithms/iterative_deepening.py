"""Shortest paths in little memory: iterative deepening, IDA*, and branch and bound.

Korf, "Depth-first iterative-deepening: an optimal admissible tree search", 1985.
"""

import math
from contextlib import closing

from clew.core.limits import UNLIMITED, OverBudget
from clew.core.protocols import Cost
from clew.core.trace.events import NOTHING
from clew.search.algorithms.dfs import DepthFirstSearch
from clew.search.problem.interfaces import Solution
from clew.search.tracer import DEEPENS, Tracer

TEXTBOOK_PASSES = 100  # After so many, the bound may leap.
LEAP_BUDGET = 8  # A leap is given up once it takes this many times the nodes of the last pass.


def branch_and_bound(
    dfs: DepthFirstSearch, bound: Cost = math.inf, floor: Cost = 0
) -> Solution | None:
    """The cheapest solution within a bound. None is known to cost less than the floor."""
    best = None
    dfs.ceiling = math.inf
    with closing(dfs.solutions(bound)) as solutions:
        for best in solutions:
            if best.cost <= floor:
                break
            dfs.ceiling = best.cost
    return best


def deepen(dfs: DepthFirstSearch, floor: Cost, tracer: Tracer | None) -> Solution | None:
    """Search within a bound, and raise it each time to the least cost that it cut off.

    In a corridor, or with costs that all differ, that gains one state a pass, and the work would be
    quadratic. So while passes fail to double in size, the bound leaps twice as far each time. A
    leap that lands in a much larger tree is given up, and halved.
    """
    meter = dfs.meter
    leap: Cost = 0
    passes = last_nodes = 0
    while floor < math.inf:
        passes += 1
        bound, before = floor + leap, meter.expanded
        if tracer:
            tracer.log_event(DEEPENS, NOTHING, cost=bound)
        meter.budget = before + LEAP_BUDGET * last_nodes if leap else UNLIMITED
        try:
            if best := branch_and_bound(dfs, bound, floor):
                return best
        except OverBudget:
            leap = leap // 2 if isinstance(leap, int) else leap / 2 * (leap > floor / 2**20)
            continue
        finally:
            meter.budget = UNLIMITED
        nodes = meter.expanded - before
        is_slow = passes >= TEXTBOOK_PASSES and nodes < 2 * last_nodes
        leap = 2 * leap + (dfs.least_cut - bound) if is_slow else 0
        floor, last_nodes = dfs.least_cut, nodes
    return None
