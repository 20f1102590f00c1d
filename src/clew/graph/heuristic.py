"""A*'s estimate on a lattice: the distance, were there no walls, to the box round the targets.

A *shortcut* is an arc that costs less than that distance between its ends, as a portal does. A path
that takes any must get to the box round their entrances, and from there costs no less than the best
of them plus the distance from its exit. The lesser of the two bounds is consistent, and takes no
longer for a thousand portals than for one.

Hexes are measured in doubled coordinates, in which neighbours along a line are 2 apart.

Patel, "Hexagonal Grids", Red Blob Games, 2013.
"""

import math
from typing import Annotated

import numpy as np

from clew.graph.adjacency import Arc
from clew.native.arrays import Ints, Records
from clew.native.bits import as_int64
from clew.native.kernel import direct_call, helper, kernel
from clew.native.records import Array

SQUARES, SHIFTED_ROWS, SHIFTED_COLS = range(3)
FAR = 2**40  # A period that never comes round.
Place = tuple[int, int, int]  # Level, y and x.


class Metric:
    """Where a lattice's nodes lie, and what it costs at the least to go between them."""

    width: int
    rows: int  # Of each level.
    tiling: int
    shifted: int  # The parity of the lines of hexes that lie half a cell further on.
    y_period: int
    x_period: int
    climbs: int  # 1 if steps join the levels.
    second: float  # What a unit of the second longest side of a gap adds; the longest adds 1.
    third: float


class Aim:
    """The estimate of one search. A box is the least and the greatest of each part of a place."""

    scale: float  # The cost of the cheapest step. At 0, there is no estimate.
    by_shortcut: float
    targets: Annotated[Array, (np.int64, 6)]
    entrances: Annotated[Array, (np.int64, 6)]


@helper
def estimate(metric: Metric, aim: Aim, node: int) -> float:
    if aim.scale == 0:
        return 0.0
    place = _place_of(metric, node)
    direct = aim.scale * _distance(metric, place, aim.targets)
    if direct <= aim.by_shortcut:
        return direct
    return min(direct, aim.by_shortcut + aim.scale * _distance(metric, place, aim.entrances))


@direct_call
@kernel
def take_aim(
    metrics: Records[Metric], aims: Records[Aim], scale: float, targets: Ints, arcs: Records[Arc]
) -> None:
    metric, aim = metrics[0], aims[0]
    aim.scale, aim.by_shortcut = scale, math.inf
    for axis in range(3):
        aim.targets[axis] = aim.entrances[axis] = FAR
        aim.targets[axis + 3] = aim.entrances[axis + 3] = -FAR
    for target in targets:
        _widen(aim.targets, _place_of(metric, target))
    for number in range(len(arcs)):
        arc = arcs[number]
        near, far = _place_of(metric, arc.source), _place_of(metric, arc.target)
        levels = abs(near[0] - far[0])
        ys = _gap(near[1], far[1], far[1], metric.y_period)
        xs = _gap(near[2], far[2], far[2], metric.x_period)
        if arc.cost < scale * _length(metric, levels, ys, xs):
            _widen(aim.entrances, near)
            onward = arc.cost + scale * _distance(metric, far, aim.targets)
            aim.by_shortcut = min(aim.by_shortcut, onward)


@direct_call
@kernel
def outlook(metrics: Records[Metric], aims: Records[Aim], node: int) -> tuple[float, bool]:
    """A node's steps to the targets, and whether shortcuts all round it blunt the estimate."""
    metric, aim = metrics[0], aims[0]
    place = _place_of(metric, node)
    steps = _distance(metric, place, aim.targets)
    box = aim.entrances
    is_among_them = _distance(metric, place, box) < steps / 8 < box[4] - box[1] + box[5] - box[2]
    return steps, is_among_them and 2 * aim.by_shortcut < aim.scale * steps


@helper
def _place_of(metric: Metric, node: int) -> Place:
    line = as_int64(np.uint32(node) // np.uint32(metric.width))
    level, y, x = 0, line - 1, node - line * metric.width - 1
    if y >= metric.rows:
        level = as_int64(np.uint32(y) // np.uint32(metric.rows))
        y -= level * metric.rows
    if metric.tiling == SHIFTED_ROWS:
        x = 2 * x + as_int64(y & 1 == metric.shifted)
    elif metric.tiling == SHIFTED_COLS:
        y = 2 * y + as_int64(x & 1 == metric.shifted)
    return level, y, x


@helper
def _widen(box: Ints, place: Place) -> None:
    for axis in range(3):
        box[axis], box[axis + 3] = min(box[axis], place[axis]), max(box[axis + 3], place[axis])


@helper
def _distance(metric: Metric, place: Place, box: Ints) -> float:
    levels = max(box[0] - place[0], place[0] - box[3], 0)
    ys = _gap(place[1], box[1], box[4], metric.y_period)
    return _length(metric, levels, ys, _gap(place[2], box[2], box[5], metric.x_period))


@helper
def _gap(at: int, low: int, high: int, period: int) -> int:
    """To a range, the shorter way round."""
    gap = max(low - at, at - high, 0)
    return min(gap, period - (high - low) - gap)


@helper
def _length(metric: Metric, levels: int, ys: int, xs: int) -> float:
    levels *= metric.climbs
    if metric.tiling != SQUARES:
        lines = ys if metric.tiling == SHIFTED_ROWS else xs
        return float(levels + max(lines, (ys + xs + 1) >> 1))
    longest, shortest = max(levels, ys, xs), min(levels, ys, xs)
    middle = levels + ys + xs - longest - shortest
    return longest + metric.second * middle + metric.third * shortest
