"""Driving the smoothing kernels over a workspace's polyline."""

from clew.grid.planners.polyline import length_of, rework, turning_points
from clew.grid.planners.smoothing.funnel import Funnel
from clew.grid.planners.smoothing.shortcuts import Scan, straighten
from clew.grid.planners.smoothing.string_pulling import (
    NUDGE,
    ROUND,
    SHORTCUTS,
    SLIDE,
    Pull,
    passes_of,
    pull_string,
)
from clew.grid.runtime.context import Context
from clew.grid.runtime.polyline_buffer import LINE
from clew.native.arrays import Int32s
from clew.native.kernel import direct_call

LIGHTLY = passes_of(NUDGE, NUDGE)
THOROUGHLY = passes_of(SHORTCUTS, NUDGE, NUDGE, ROUND, NUDGE, SLIDE, SLIDE, ROUND, NUDGE)

_straighten, _pull_string = direct_call(straighten), direct_call(pull_string)


class Smoother:
    """It holds one polyline, for the unit that stands at a position."""

    def __init__(self, context: Context, row: int, col: int) -> None:
        self.context = context
        self.bitmap = context.tables.bitmap(context.limits, row, col)

    def read(self) -> Int32s:
        lines = self.context.space.polylines
        return turning_points(lines.points[LINE, : lines.counts.item(LINE)])

    def write(self, waypoints: Int32s) -> None:
        space = self.context.space
        if len(waypoints) > space.polylines.points.shape[1]:
            space.polylines = space.polylines.grown(len(waypoints))
        points, counts = space.polylines
        points[LINE, : len(waypoints)], counts[LINE] = waypoints, len(waypoints)

    def straighten(self) -> None:
        space = self.context.space
        state = space.scratch(Funnel), space.scratch(Scan), space.progress
        rework(self.context, lambda lines, stop, _: _straighten(self.bitmap, lines, *state, stop))

    def pulled(self, passes: int) -> Int32s:
        space = self.context.space
        state = space.scratch(Pull), space.scratch(Scan), passes, space.progress
        rework(self.context, lambda lines, stop, _: _pull_string(self.bitmap, lines, *state, stop))
        return self.read()

    def pulled_within(self, rough: Int32s, passes: int) -> Int32s:
        """The same, but no longer than the polyline that was straightened, which may graze."""
        if length_of(waypoints := self.pulled(passes)) <= length_of(rough):
            return waypoints
        self.write(rough)
        return self.pulled(passes)


def straightened(context: Context, waypoints: Int32s) -> Int32s:
    """A polyline with its shortcuts taken, and pulled tight."""
    smoother = Smoother(context, *waypoints[0].tolist())
    smoother.write(waypoints)
    smoother.straighten()
    return smoother.pulled_within(waypoints, THOROUGHLY)
