"""The detour planner from end to end."""

import math
from contextlib import suppress
from itertools import pairwise
from typing import cast

import numpy as np

from clew.core.errors import Stopped
from clew.core.limits import Limits
from clew.grid.model.directions import NOWHERE
from clew.grid.planners.detour import events
from clew.grid.planners.detour.replanning import improvements
from clew.grid.planners.detour.wall_following import detour
from clew.grid.planners.polyline import length_of, turning_points, walk_along
from clew.grid.planners.smoothing.shortcuts import shortcut
from clew.grid.planners.smoothing.string_pulling import pull_string
from clew.grid.runtime.context import Choice, Context, Route
from clew.grid.runtime.driver import recorder_for
from clew.grid.runtime.trace_buffer import SHORTCUT, Recorder
from clew.native.arrays import Int32s


def find_route(context: Context, choice: Choice, start: int, goals: list[int]) -> Route | None:
    """To the goal that is nearest in a straight line, of those within reach."""
    tables, polish = context.tables, choice.option
    recorder = recorder_for(context, "detour", events.EVENTS, tables.cost_map.cheapest)
    graph, here = tables.graph(context.limits), divmod(start, tables.width)
    left = sorted(goals, key=lambda goal: math.dist(here, divmod(goal, tables.width)))
    while (path := detour(context, graph, start, left[0], recorder)) is None:
        if len(left) > 1:
            with suppress(Stopped):
                tables.components.flood(start, context.limits)
        if not (left := tables.components.within_reach(start, left[1:])):
            return None
    route = _polished(context, path, polish, recorder)
    for _ in goals[1:]:  # A path ends at the first goal that it meets.
        met = np.isin(_cells(context, route.path[:-1]), goals)
        if not met.any():
            break
        route = _polished(context, route.path[: met.argmax() + 1], polish, recorder)
    if recorder:
        goal = _cells(context, route.path[-1:]).item()
        cost = length_of(cast(Int32s, route.waypoints))
        recorder.record(context.space.progress, [(events.ARRIVES, goal, 0, NOWHERE, cost)])
    return route


def _polished(
    context: Context, path: Int32s, polish: str | None, recorder: Recorder | None
) -> Route:
    waypoints = turning_points(path)
    if polish != "none":
        for stage in (shortcut, pull_string):
            waypoints = _recorded(context, stage(context, waypoints), recorder)
        if polish == "repeat":
            with suppress(Stopped):  # A limit ends the improving, and keeps what there is.
                for better in improvements(context, waypoints):
                    waypoints = _recorded(context, better, recorder)
            context = context._replace(limits=Limits())
        path = walk_along(context, 2 * waypoints + 3)
    return Route(path, length_of(waypoints) * context.tables.cost_map.cheapest, waypoints)


def _cells(context: Context, positions: Int32s) -> Int32s:
    return (positions[:, 0] + 1) * context.tables.width + positions[:, 1] + 1


def _recorded(context: Context, waypoints: Int32s, recorder: Recorder | None) -> Int32s:
    if recorder:
        cells = _cells(context, waypoints).tolist()
        costs = np.hypot(*np.diff(waypoints, axis=0).T).cumsum().tolist()
        legs = zip(pairwise(cells), costs, strict=True)
        steps = [(events.STRAIGHTENS, end, before, SHORTCUT, cost) for (before, end), cost in legs]
        opening = (events.REVIEWS, cells[0], 0, NOWHERE, 0.0)
        recorder.record(context.space.progress, [opening, *steps])
    return waypoints
