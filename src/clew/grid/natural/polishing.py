"""The detour planner from end to end, and the smoothing of any path."""

import math
from contextlib import suppress
from itertools import pairwise

import numpy as np

from clew.errors import Stopped
from clew.grid.compass import NOWHERE
from clew.grid.natural.detour import detour
from clew.grid.natural.legs import length_of, turning_points, walk_along
from clew.grid.natural.replanning import improvements
from clew.grid.natural.shortcuts import shortcut
from clew.grid.natural.tightening import pulled_tight
from clew.grid.recording import ARRIVES, REVIEWS, SHORTCUT, STRAIGHTENS, Recorder
from clew.grid.searches import Job, Route, recorder_for
from clew.native.records import Array
from clew.search.limits import Limits

POLISHES = ("none", "shortcut", "repeat")


def detour_route(job: Job, start: int, goals: list[int], polish: str) -> Route | None:
    """To the goal that is nearest in a straight line, of those within reach."""
    terrain = job.terrain
    recorder = recorder_for(job, "detour", terrain.ground.cheapest) if job.trace else None
    chart, here = terrain.chart(job.limits), divmod(start, terrain.width)
    left = sorted(goals, key=lambda goal: math.dist(here, divmod(goal, terrain.width)))
    while (path := detour(job, chart, start, left[0], recorder)) is None:
        if len(left) > 1:
            with suppress(Stopped):
                terrain.regions.flood(start, job.limits)
        if not (left := terrain.regions.within_reach(start, left[1:])):
            return None
    route = _polished(job, path, polish, recorder)
    for _ in goals[1:]:  # A path ends at the first goal that it meets.
        met = np.isin(_cells(job, route.path[:-1]), goals)
        if not met.any():
            break
        route = _polished(job, route.path[: met.argmax() + 1], polish, recorder)
    if recorder:
        goal, cost = _cells(job, route.path[-1:]).item(), length_of(route.waypoints)
        recorder.tell(job.space.progress, [(ARRIVES, goal, 0, NOWHERE, cost)])
    return route


def straightened(job: Job, waypoints: Array, recorder: Recorder | None = None) -> Array:
    """A polyline with its shortcuts taken, and pulled tight."""
    waypoints = _told(job, shortcut(job, waypoints), recorder)
    return _told(job, pulled_tight(job, waypoints), recorder)


def _polished(job: Job, path: Array, polish: str, recorder: Recorder | None) -> Route:
    waypoints = turning_points(path)
    if polish != "none":
        waypoints = straightened(job, waypoints, recorder)
        if polish == "repeat":
            with suppress(Stopped):  # A limit ends the improving, and keeps what there is.
                for better in improvements(job, waypoints):
                    waypoints = _told(job, better, recorder)
            job = job._replace(limits=Limits())
        path = walk_along(job, 2 * waypoints + 3)
    return Route(path, length_of(waypoints) * job.terrain.ground.cheapest, waypoints)


def _cells(job: Job, positions: Array) -> Array:
    cells: Array = (positions[:, 0] + 1) * job.terrain.width + positions[:, 1] + 1
    return cells


def _told(job: Job, waypoints: Array, recorder: Recorder | None) -> Array:
    if recorder:
        cells = _cells(job, waypoints).tolist()
        costs = np.hypot(*np.diff(waypoints, axis=0).T).cumsum().tolist()
        legs = zip(pairwise(cells), costs, strict=True)
        events = [(STRAIGHTENS, end, before, SHORTCUT, cost) for (before, end), cost in legs]
        opening = (REVIEWS, cells[0], 0, NOWHERE, 0.0)
        recorder.tell(job.space.progress, [opening, *events])
    return waypoints
