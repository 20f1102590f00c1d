"""Driving the search over corners, and making a route of them."""

from itertools import count

import numpy as np

from clew.grid.ends import position_of
from clew.grid.natural import corner_search
from clew.grid.natural.legs import length_of, turning_points, walk_along
from clew.grid.natural.polishing import straightened
from clew.grid.natural.sightings import Beam, Corner, Ends, Root, Sweep
from clew.grid.natural.tightening import GAIN
from clew.grid.searches import Job, Route, by_jumps, drive, recorder_for
from clew.grid.workspace import SEEDED
from clew.native.kernel import EXHAUSTED
from clew.native.records import Array, dtype_of

INSETS = {"center": 1, "corner": 0}  # From a cell's top left to its anchor, in half cells.
CELLS_A_CALL = 2**18  # Those that a flood covers in about the time of one call of the sweep.
CALLS_OF_GRACE = 8  # A search that ends within these never floods.


def any_angle_route(job: Job, start: int, goals: list[int], anchor: str) -> Route | None:
    """Several goals are searched from, not for: the start is then the one target to steer by."""
    terrain, space, limits, trace = job
    inset, unit = INSETS[anchor], terrain.ground.cheapest / 2
    recorder = recorder_for(job, "any-angle", unit) if trace else None
    buffer = recorder.buffer if recorder else None
    here = position_of(start, terrain.width)
    if terrain.ground.water is not None:  # A sweep cannot start from, or end in, a wall.
        layer = terrain.layer_at(*here)
        goals = [at for at in goals if terrain.layer_at(*position_of(at, terrain.width)) == layer]
        if not goals:
            return None
    sources, target = ([start], goals[0]) if len(goals) == 1 else (goals, start)
    row, col = divmod(target, terrain.width)
    ends = Ends(np.array(sources), target, 2 * row + inset, 2 * col + inset, inset, terrain.width)
    sight, stamp = terrain.sight(limits, *here), space.stamp_nodes()
    corners = space.nodes.view(dtype_of(Corner))
    # A beam waits only for one that is further on, so a sweep has at most one to a row.
    beams = space.scratch(Beam, max(terrain.fits.shape) + 8)
    state = Sweep(sight, ends, corners, stamp, beams, space.scratch(Root), space.progress)

    calls = count(-CALLS_OF_GRACE)

    def advance(stop_at: int) -> int:
        # To prove by sight that there is no way takes a look from every corner. A flood is quicker.
        if next(calls) == terrain.exits.size // CELLS_A_CALL and not trace:
            terrain.regions.flood(start, limits)
            if not terrain.regions.within_reach(start, goals):
                return EXHAUSTED
        return corner_search.search(state, space.queue, stop_at, buffer)

    space.progress[SEEDED] = 0
    if not drive(job, advance, recorder):
        return None
    points = np.empty((64, 2), np.int32)
    while (needed := corner_search.read_points(state, points)) > len(points):
        points = np.empty((needed, 2), np.int32)
    points = turning_points(points[:needed][:: -1 if len(goals) == 1 else 1])
    if terrain.rule.keeps_clear:
        return _kept_clear(job._replace(trace=None), walk_along(job, points), start, goals)
    waypoints = (points - inset) / 2 - 1 if inset else (points >> 1) - 1
    return Route(walk_along(job, points), length_of(points) * unit, waypoints, not inset)


def _kept_clear(job: Job, path: Array, start: int, goals: list[int]) -> Route:
    """The sweep's line grazes walls, so the cells along it are pulled tight under the rule.

    That may lengthen it past a way round another side, so the grid's shortest path is tried too.
    """
    by_steps = by_jumps(job, start, goals)
    assert by_steps is not None, "the first path joins the ends"
    lines = [_taut(job, turning_points(each)) for each in (path, by_steps.path)]
    waypoints = min(lines, key=length_of)
    cost = length_of(waypoints) * job.terrain.ground.cheapest
    return Route(walk_along(job, 2 * waypoints + 3), cost, waypoints.astype(np.float64))


def _taut(job: Job, waypoints: Array) -> Array:
    while length_of(tighter := straightened(job, waypoints)) < length_of(waypoints) - GAIN:
        waypoints = tighter
    return tighter
