"""The usual query, with no options on a uniform map, in one call of one kernel.

A short jump point search takes less time than the Python that would drive it. So this tries the
whole query at once, and gives up on whatever is not plain sailing, for the planner to do afresh.
"""

from clew.grid import planner
from clew.grid.jump_search import STRAIGHT, search
from clew.grid.results import result_of
from clew.grid.searches import Route
from clew.grid.terrain import Chart, Terrain
from clew.grid.trails import from_legs
from clew.grid.workspace import CELL, EXPANDED, GENERATED, LENGTH, TRAIL_CELLS, Workspace
from clew.native.bits import wide
from clew.native.kernel import FOUND, SLICE, kernel, undispatched
from clew.native.radix_queue import Queue
from clew.native.records import Array
from clew.search.limits import CLOCK
from clew.search.result import Result, Stats

MAX_NODES = 4 * SLICE
GAVE_UP = -1


def answer(terrain: Terrain, space: Workspace, start: int, goal: int) -> Result | None:
    """The terrain's jump table must be ready."""
    began = CLOCK.now()
    if terrain.regions.apart(start, goal):
        stats, asked = Stats(0, 0, 0, CLOCK.now() - began), (start, [goal], terrain.width)
        return result_of(planner.NONE, stats, None, terrain.size, None, asked)
    stamp, trail = space.stamp_nodes(), space.trail
    space.source[0] = start
    first, length, expanded, generated = _attempt(
        terrain.tables,
        space.nodes,
        stamp,
        space.queue,
        space.progress,
        space.source,
        goal,
        MAX_NODES,
        trail,
        TRAIL_CELLS,
    )
    if first == GAVE_UP:
        return None
    route = Route(trail[first:].copy(), length / STRAIGHT * terrain.ground.cheapest)
    stats = Stats(expanded, generated, 0, CLOCK.now() - began)
    return result_of(planner.FOUND, stats, route, terrain.size)


@kernel
def attempt(
    chart: Chart,
    nodes: Array,
    stamp: int,
    queue: Queue,
    progress: Array,
    source: Array,
    goal: int,
    max_nodes: int,
    trail: Array,
    room: int,
) -> tuple[int, int, int, int]:
    """Put a path in `trail[first:room]`. Returns `first` or GAVE_UP, its length, and the work."""
    for slot in range(len(progress)):
        progress[slot] = 0
    first = GAVE_UP
    if search(chart, nodes, stamp, queue, progress, source, goal, max_nodes, None) == FOUND:
        room = from_legs(nodes, chart.width, progress, trail, room)
        first = GAVE_UP if progress[CELL] else room
    return first, wide(progress[LENGTH]), wide(progress[EXPANDED]), wide(progress[GENERATED])


_attempt = undispatched(attempt)
