"""How a detour is improved: a few sweeps of local search mend gross errors, and many repeat it."""

import math
from collections.abc import Iterator

from clew.grid.planners.any_angle.planner import shortest_line
from clew.grid.planners.detour.local_search import OTHER_SIDES, Sweep, SweepState, sweep_route
from clew.grid.planners.detour.wall_following import Bug, floor_of
from clew.grid.planners.polyline import length_of, rework, turning_points, walk_along
from clew.grid.planners.smoothing.funnel import Funnel
from clew.grid.planners.smoothing.shortcuts import Scan
from clew.grid.planners.smoothing.smoother import Smoother
from clew.grid.runtime.workspace import Workspace
from clew.native.arrays import Int32s
from clew.native.kernel import direct_call

# Savings, as shares of the route's length.
GROSS = 0.07  # Worth the time of any polished route.
WORTH_A_ROUND = 0.03
WORTH_A_CHANGE = 0.01
WORTH_A_DETOUR = 0.005
LONG_ROUTE = 1000  # Cells. In a longer route, a stretch is worth a detour for as little as in this.
CORNERS_A_CELL = 16  # Of the route: the most that the check may expand. It mostly needs 1 or 2.

_sweep_route = direct_call(sweep_route)


def mend(smoother: Smoother) -> None:
    """Take a taut route to the better side of each large obstacle."""
    while _sweep(smoother, OTHER_SIDES, GROSS) > GROSS / 2:
        pass


def improvements(smoother: Smoother, taut: Int32s) -> Iterator[Int32s]:
    """Ever shorter taut routes: one from each round until that gains little, then from a check."""
    length, before = length_of(taut), math.inf
    while len(taut) > 2 and length < before * (1 - WORTH_A_ROUND):
        before, span, saved = length, len(taut), 0.0
        smoother.write(taut)
        while span >= 2:
            saved += _sweep(smoother, span, WORTH_A_DETOUR * min(LONG_ROUTE / before, 1))
            span //= 4
        if saved:
            yield (taut := smoother.read())
            length = length_of(taut)
    yield from _check(smoother, taut, length)


def _check(smoother: Smoother, taut: Int32s, length: float) -> Iterator[Int32s]:
    """No round finds a way that is better only on the other side of several obstacles.

    So a route that may yet be too long is compared with a search over corners, on a budget.
    """
    context, start, goal = smoother.context, taut[0].tolist(), taut[-1].tolist()
    if math.dist(start, goal) > length * (1 - WORTH_A_ROUND):
        return
    line = shortest_line(context, start, goal, int(CORNERS_A_CELL * length))
    if line is not None and length_of(line) / 2 < length * (1 - WORTH_A_CHANGE):
        smoother.write(turning_points(walk_along(context, line)))
        smoother.straighten()
        if length_of(better := smoother.read()) < length:
            yield better


def _sweep(smoother: Smoother, span: int, least: float) -> float:
    """Gives the share of the route's length that it saved."""
    context, space = smoother.context, smoother.context.space
    state, floor = sweep_state(space), floor_of(context)
    job = state, span, least, space.progress
    rework(context, lambda lines, stop, _: _sweep_route(floor, smoother.bitmap, lines, *job, stop))
    return float(state.sweeps[0].saved)


def sweep_state(space: Workspace) -> SweepState:
    scratch = space.scratch
    return SweepState(scratch(Sweep), scratch(Bug), scratch(Funnel), scratch(Scan))
