"""The detour planner's last stage: planning again between the ends of stretches of a polyline.

A detour traces all round an obstacle, which in a maze is the whole map. So each stretch is planned
within a window, and long stretches overlap only in part: a round's work follows the route's length.
"""

from collections.abc import Iterator

import numpy as np

from clew.grid.model.window import Window
from clew.grid.planners.detour.wall_following import detour
from clew.grid.planners.polyline import length_of, turning_points
from clew.grid.planners.smoothing.shortcuts import shortcut
from clew.grid.planners.smoothing.string_pulling import GAIN, pull_string
from clew.grid.runtime.context import Context
from clew.native.arrays import Int32s

# By the positions at a stretch's ends, the best that was planned between them.
Plans = dict[bytes, Int32s]


def improvements(context: Context, waypoints: Int32s) -> Iterator[Int32s]:
    """Ever shorter polylines, one from each round, until a round gains nothing."""
    plans: Plans = {}  # Each round asks mostly what the last one did.
    while True:
        before = length_of(waypoints)
        for span in _spans(len(waypoints) - 1):
            waypoints = _improved(context, plans, waypoints, span)
        waypoints = pull_string(context, waypoints)
        if length_of(waypoints) >= before * (1 - GAIN):
            return
        yield waypoints


def _spans(legs: int) -> Iterator[int]:
    while legs >= 2:
        yield legs
        legs = legs - 1 if legs <= 4 else legs * 2 // 3


def _improved(context: Context, plans: Plans, waypoints: Int32s, span: int) -> Int32s:
    """Slide a stretch of so many legs along a polyline, a third of itself at a time."""
    done, stretch, rest = [], waypoints[:1], waypoints[1:]
    while len(rest):
        context.limits.check_time()
        more = max(span + 1 - len(stretch), 1)
        stretch, rest = np.concatenate([stretch, rest[:more]]), rest[more:]
        if (endpoints := stretch[[0, -1]].tobytes()) not in plans:
            plans[endpoints] = _planned(context, stretch)
        if length_of(plans[endpoints]) < length_of(stretch) - GAIN:
            stretch = plans[endpoints]
        stride = min(max(span // 3, 1), len(stretch) - 1)
        done.append(stretch[:stride])
        stretch = stretch[stride:]
    return np.concatenate([*done, stretch])


def _planned(context: Context, stretch: Int32s) -> Int32s:
    """The shorter of the two detours between its endpoints, one from each."""
    (top, left), (bottom, right) = stretch.min(axis=0).tolist(), stretch.max(axis=0).tolist()
    margin = max(bottom - top, right - left) // 3 + 2
    window = Window(top + 1, left + 1, bottom + 2, right + 2)
    window = window.grown(margin, margin, context.tables.cost_map.shape)
    graph, corner = context.tables.arrays.clipped(window), np.array(window[:2], np.int32) - 1
    endpoints = [
        (row + 1) * graph.width + col + 1 for row, col in (stretch[[0, -1]] - corner).tolist()
    ]

    def plan(way: int) -> Int32s:
        start, goal = endpoints[::way]
        path = detour(context, graph, start, goal, None)
        assert path is not None, "the stretch itself joins the two"
        return pull_string(context, shortcut(context, turning_points(path) + corner))[::way].copy()

    return min(plan(1), plan(-1), key=length_of)
