"""The detour planner's last stage: planning again between the ends of stretches of a polyline.

A detour traces all round an obstacle, which in a maze is the whole map. So each stretch is planned
within a fence, and long stretches overlap only in part: a round's work follows the route's length.
"""

from collections.abc import Iterator

import numpy as np

from clew.grid.ground import Window
from clew.grid.natural.detour import detour
from clew.grid.natural.legs import length_of, turning_points
from clew.grid.natural.shortcuts import shortcut
from clew.grid.natural.tightening import GAIN, pulled_tight
from clew.grid.searches import Job
from clew.native.records import Array

# By the positions at a stretch's ends, the best that was planned between them.
Plans = dict[bytes, Array]


def improvements(job: Job, waypoints: Array) -> Iterator[Array]:
    """Ever shorter polylines, one from each round, until a round gains nothing."""
    plans: Plans = {}  # Each round asks mostly what the last one did.
    while True:
        before = length_of(waypoints)
        for span in _spans(len(waypoints) - 1):
            waypoints = _bettered(job, plans, waypoints, span)
        waypoints = pulled_tight(job, waypoints)
        if length_of(waypoints) >= before * (1 - GAIN):
            return
        yield waypoints


def _spans(legs: int) -> Iterator[int]:
    while legs >= 2:
        yield legs
        legs = legs - 1 if legs <= 4 else legs * 2 // 3


def _bettered(job: Job, plans: Plans, waypoints: Array, span: int) -> Array:
    """Slide a stretch of so many legs along a polyline, a third of itself at a time."""
    done, stretch, rest = [], waypoints[:1], waypoints[1:]
    while len(rest):
        job.limits.check_time()
        more = max(span + 1 - len(stretch), 1)
        stretch, rest = np.concatenate([stretch, rest[:more]]), rest[more:]
        if (ends := stretch[[0, -1]].tobytes()) not in plans:
            plans[ends] = _planned(job, stretch)
        if length_of(plans[ends]) < length_of(stretch) - GAIN:
            stretch = plans[ends]
        stride = min(max(span // 3, 1), len(stretch) - 1)
        done.append(stretch[:stride])
        stretch = stretch[stride:]
    return np.concatenate([*done, stretch])


def _planned(job: Job, stretch: Array) -> Array:
    """The shorter of the two detours between its ends, one from each."""
    (top, left), (bottom, right) = stretch.min(axis=0).tolist(), stretch.max(axis=0).tolist()
    margin = max(bottom - top, right - left) // 3 + 2
    fence = Window(top + 1, left + 1, bottom + 2, right + 2)
    fence = fence.grown(margin, margin, job.terrain.ground.shape)
    chart, corner = job.terrain.tables.fenced(fence), np.array(fence[:2], np.int32) - 1
    ends = [(row + 1) * chart.width + col + 1 for row, col in (stretch[[0, -1]] - corner).tolist()]

    def plan(way: int) -> Array:
        start, goal = ends[::way]
        path = detour(job, chart, start, goal, None)
        assert path is not None, "the stretch itself joins the two"
        return pulled_tight(job, shortcut(job, turning_points(path) + corner))[::way].copy()

    return min(plan(1), plan(-1), key=length_of)
