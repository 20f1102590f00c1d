"""The detour planner from end to end."""

import math
from contextlib import suppress
from itertools import pairwise, takewhile
from typing import cast

import numpy as np

from clew.core.errors import Stopped
from clew.core.limits import Limits
from clew.grid.model.directions import NOWHERE
from clew.grid.model.positions import Position, position_of
from clew.grid.planners.detour import events
from clew.grid.planners.detour.replanning import improvements, mend
from clew.grid.planners.detour.wall_following import find_detour, straight_line
from clew.grid.planners.polyline import length_of, turning_points, walk_along
from clew.grid.planners.smoothing.smoother import LIGHTLY, THOROUGHLY, Smoother
from clew.grid.runtime.context import Choice, Context, Route
from clew.grid.runtime.driver import marked_path, recorder_for
from clew.grid.runtime.trace_buffer import LINE, SHORTCUT, Recorder
from clew.native.arrays import Int32s


def find_route(context: Context, choice: Choice, start: int, goals: list[int]) -> Route | None:
    """To the goal that is nearest in a straight line, of those within reach."""
    tables, polish, width = context.tables, choice.option, context.tables.width
    recorder = recorder_for(context, "detour", events.EVENTS, tables.cost_map.cheapest)
    here, left = position_of(start, width), goals
    if len(goals) > 1:
        left = sorted(goals, key=lambda goal: math.dist(here, position_of(goal, width)))
    while not _sets_out(context, here, position_of(left[0], width), recorder):
        if len(left) > 1:
            with suppress(Stopped):
                tables.components.flood(start, context.limits)
        if not (left := tables.components.within_reach(start, left[1:])):
            return None
    rough = context.space.polylines.read()
    if polish == "none":
        route = _route(context, marked_path(context, width), rough)
    else:
        route = _polished(Smoother(context, *here), rough, polish, recorder)
    for _ in goals[1:]:  # A path ends at the first goal that it meets.
        met = np.isin(_cells(context, route.path[:-1]), goals)
        if not met.any():
            break
        path = route.path[: met.argmax() + 1]
        route = _route(context, path, rough := turning_points(path))
        if polish != "none":
            (smoother := Smoother(context, *here)).write(rough)
            route = _polished(smoother, rough, polish, recorder)
    if recorder:
        goal = _cells(context, route.path[-1:]).item()
        cost = length_of(cast(Int32s, route.waypoints))
        recorder.record(context.space.progress, [(events.ARRIVES, goal, 0, NOWHERE, cost)])
    return route


def _sets_out(context: Context, start: Position, goal: Position, recorder: Recorder | None) -> bool:
    if recorder:
        line = pairwise(_cells(context, straight_line(start, goal, context.tables.rule.diagonal)))
        guesses = ((events.GUESSES, cell, before, LINE, 0.0) for before, cell in line)
        recorder.record(context.space.progress, takewhile(lambda _: not recorder.is_full, guesses))
    return find_detour(context, start, goal, recorder)


def _polished(
    smoother: Smoother, rough: Int32s, polish: str | None, recorder: Recorder | None
) -> Route:
    """The smoother holds the rough route."""
    context = smoother.context
    smoother.straighten()
    if recorder:
        _record(context, smoother.read(), recorder)
    mend(smoother)
    taut = smoother.read() if polish == "repeat" else None
    waypoints = _record(context, smoother.pulled_within(rough, LIGHTLY), recorder)
    if taut is not None:
        return repeated(smoother, taut, waypoints, recorder)
    return _route(context, walk_along(context, 2 * waypoints + 3), waypoints)


def repeated(smoother: Smoother, taut: Int32s, best: Int32s, recorder: Recorder | None) -> Route:
    """Improve on the `best` waypoints, which were pulled from a taut route."""
    context = smoother.context
    with suppress(Stopped):  # A limit ends the improving, and keeps what there is.
        for better in improvements(smoother, taut):
            taut = _record(context, better, recorder)
        smoother.write(taut)
        taut = smoother.pulled(THOROUGHLY)
    best = _record(context, min(taut, best, key=length_of), recorder)
    return _route(context, walk_along(context._replace(limits=Limits()), 2 * best + 3), best)


def _route(context: Context, path: Int32s, waypoints: Int32s) -> Route:
    return Route(path, length_of(waypoints) * context.tables.cost_map.cheapest, waypoints)


def _cells(context: Context, positions: Int32s) -> Int32s:
    return (positions[:, 0] + 1) * context.tables.width + positions[:, 1] + 1


def _record(context: Context, waypoints: Int32s, recorder: Recorder | None) -> Int32s:
    if recorder:
        cells = _cells(context, waypoints).tolist()
        costs = np.hypot(*np.diff(waypoints, axis=0).T).cumsum().tolist()
        legs = zip(pairwise(cells), costs, strict=True)
        steps = [(events.STRAIGHTENS, end, before, SHORTCUT, cost) for (before, end), cost in legs]
        opening = (events.REVIEWS, cells[0], 0, NOWHERE, 0.0)
        recorder.record(context.space.progress, [opening, *steps])
    return waypoints
