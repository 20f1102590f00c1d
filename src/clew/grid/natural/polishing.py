"""The detour planner from end to end, and the smoothing of any path."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import pairwise

import numpy as np

from clew.errors import Stopped
from clew.grid.compass import NOWHERE
from clew.grid.natural.detour import detour
from clew.grid.natural.legs import length_of, turning_points, walk_along
from clew.grid.natural.shortcuts import shortcut
from clew.grid.natural.tightening import GAIN, tighten
from clew.grid.recording import ARRIVES, REVIEWS, SHORTCUT, STRAIGHTENS, Recorder
from clew.grid.searches import Job, Route, recorder_for
from clew.native.records import Array
from clew.search.limits import Limits

POLISHES = ("none", "shortcut", "repeat")
ALL_PAIRS = 24  # Up to this many legs apart, `repeat` tries every pair of waypoints.
SLIDE, ROUND = True, False
PASSES = (SLIDE, SLIDE, ROUND, SLIDE)  # An even number, as each turns the polyline round.


def detour_route(job: Job, start: int, goals: list[int], polish: str) -> Route | None:
    """To the goal that is nearest in a straight line, of those within reach."""
    terrain = job.terrain
    recorder = recorder_for(job, "detour", terrain.ground.cheapest) if job.trace else None
    here = divmod(start, terrain.width)
    left = sorted(goals, key=lambda goal: math.dist(here, divmod(goal, terrain.width)))
    while (path := detour(job, start, left[0], recorder)) is None:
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
    return _told(job, _pulled_tight(job, waypoints), recorder)


def _polished(job: Job, path: Array, polish: str, recorder: Recorder | None) -> Route:
    waypoints = turning_points(path)
    if polish != "none":
        waypoints = straightened(job, waypoints, recorder)
        if polish == "repeat":
            plan = cache(partial(_planned, job))  # Each round asks mostly what the last one did.
            with suppress(Stopped):  # A limit ends the improving, and keeps what there is.
                while (better := _replanned(job, plan, waypoints)) is not None:
                    waypoints = _told(job, better, recorder)
            job = job._replace(limits=Limits())
        path = walk_along(job, 2 * waypoints + 3)
    return Route(path, length_of(waypoints) * job.terrain.ground.cheapest, waypoints)


def _pulled_tight(job: Job, waypoints: Array) -> Array:
    if len(waypoints) <= 2:
        return turning_points(waypoints)
    for sliding in PASSES:
        waypoints = tighten(job, waypoints, sliding)
    return turning_points(shortcut(job, waypoints))


def _planned(job: Job, start: int, goal: int) -> Array:
    path = detour(job, start, goal, None)
    assert path is not None, "the polyline itself joins the two"
    return straightened(job, turning_points(path))


def _replanned(job: Job, plan: Callable[[int, int], Array], waypoints: Array) -> Array | None:
    """A shorter polyline, from running the planner between pairs of its points, if there is one."""
    before = length_of(waypoints)
    for span in _spans(len(waypoints) - 1):
        first = 0
        while first + span < len(waypoints):
            stretch = waypoints[first : first + span + 1]
            one, other = _cells(job, stretch[[0, -1]]).tolist()
            for way, fresh in ((1, plan(one, other)), (-1, plan(other, one))):
                if length_of(fresh) < length_of(stretch) - GAIN:
                    rest = waypoints[first + len(stretch) :]
                    stretch = fresh[::way].copy()
                    waypoints = np.concatenate([waypoints[:first], stretch, rest])
            job.limits.check_time()
            first += 1 if span <= ALL_PAIRS else span // 2
    waypoints = _pulled_tight(job, waypoints)
    return waypoints if length_of(waypoints) < before * (1 - GAIN) else None


def _spans(legs: int) -> Iterator[int]:
    while legs >= 2:
        yield legs
        legs = legs - 1 if legs <= ALL_PAIRS else max(legs // 2, ALL_PAIRS)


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
