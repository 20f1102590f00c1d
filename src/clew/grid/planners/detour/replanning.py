"""Which sweeps of local search a detour is given: a few to mend gross errors, or many to repeat."""

import heapq
import math
from collections.abc import Iterator
from itertools import count

from clew.grid.planners.detour.local_search import OTHER_SIDES, Sweep, SweepState, sweep_route
from clew.grid.planners.detour.wall_following import Bug, floor_of
from clew.grid.planners.polyline import length_of, rework
from clew.grid.planners.smoothing.funnel import Funnel
from clew.grid.planners.smoothing.shortcuts import Scan
from clew.grid.planners.smoothing.smoother import Smoother
from clew.grid.runtime.workspace import Workspace
from clew.native.arrays import Int32s
from clew.native.kernel import direct_call

# Savings, as shares of the route's length.
GROSS = 0.07  # Worth the time of any polished route.
WORTH_A_ROUND = 0.01
WORTH_A_DETOUR = 0.005
LONG_ROUTE = 1000  # Cells. In a longer route, a stretch is worth a detour for as little as in this.
MOST_DOUBTS_TAKEN = 12  # In a round.
MOST_UPHILL = 1.3  # The longest route whose own doubts are taken, over the best.

_sweep_route = direct_call(sweep_route)


def mend(smoother: Smoother) -> None:
    """Take a taut route to the better side of each large obstacle."""
    while _sweep(smoother, OTHER_SIDES, GROSS) > GROSS / 2:
        pass


def improvements(smoother: Smoother, taut: Int32s) -> Iterator[Int32s]:
    """Ever shorter taut routes, one from each round, until a round gains little."""
    while len(taut) > 2:
        before, span = length_of(taut), len(taut)
        smoother.write(taut)
        while span >= 2:
            _sweep(smoother, span, WORTH_A_DETOUR * min(LONG_ROUTE / before, 1))
            span //= 2
        _sweep(smoother, OTHER_SIDES, 0.0)
        better, enough = smoother.read(), before * (1 - WORTH_A_ROUND)
        if length_of(better) >= enough:
            better = _best_of_doubts(smoother, better)
        if length_of(better) < before:
            yield (taut := better)
        if length_of(better) >= enough:
            return


def _best_of_doubts(smoother: Smoother, best: Int32s) -> Int32s:
    """A best-first search over routes that each take one more doubt, from the last sweep's."""
    shortest, order = length_of(best), count()
    if shortest < math.dist(*best[[0, -1]].tolist()) * (1 + 2 * WORTH_A_ROUND):
        return best
    waiting = [(shortest, next(order), cell, best) for cell in _doubts(smoother)]
    seen = {round(shortest, 6)}  # Its length tells a route from others well enough.
    for _ in range(MOST_DOUBTS_TAKEN):
        if not waiting or waiting[0][0] > shortest * MOST_UPHILL:
            break
        _, _, cell, route = heapq.heappop(waiting)
        smoother.write(route)
        _sweep(smoother, OTHER_SIDES, 2 * WORTH_A_ROUND, cell)
        if round(length := length_of(route := smoother.read()), 6) not in seen:
            seen.add(round(length, 6))
            for cell in _doubts(smoother):
                heapq.heappush(waiting, (length, next(order), cell, route))
            if length < shortest:
                best, shortest = route, length
    return best


def _doubts(smoother: Smoother) -> list[int]:
    sweeps = smoother.context.space.scratch(Sweep)
    cells: list[int] = sweeps["doubts"][0, : int(sweeps["doubt_count"].item())].tolist()
    return cells


def _sweep(smoother: Smoother, span: int, least: float, forced: int = 0) -> float:
    """Gives the share of the route's length that it saved."""
    context, space = smoother.context, smoother.context.space
    state, floor = sweep_state(space), floor_of(context)
    job = state, span, least, forced, space.progress
    rework(context, lambda lines, stop, _: _sweep_route(floor, smoother.bitmap, lines, *job, stop))
    return float(state.sweeps["saved"].item())


def sweep_state(space: Workspace) -> SweepState:
    scratch = space.scratch
    return SweepState(scratch(Sweep), scratch(Bug), scratch(Funnel), scratch(Scan))
