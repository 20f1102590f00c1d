"""Delta-stepping with A*'s heuristic: the cheapest path over rough terrain, without a heap.

Cells wait in a ring of buckets, each for a range of cost plus heuristic that is `delta` wide. A
bucket's cells are expanded in batches, in no order of cost, and again if a cheaper way turns up.
So the steps of a batch neither wait for each other nor branch, which makes up for the repeats.

That fails on a plateau, which A* crosses in a straight line and this would flood, and on costs that
no one `delta` suits. So the search keeps count, and gives up when it has wasted too much.

Dial, "Algorithm 360: Shortest-Path Forest with Topological Ordering", 1969.
Meyer and Sanders, "Δ-stepping: A Parallelizable Shortest Path Algorithm", 2003.
"""

from typing import Annotated, NamedTuple

import numpy as np

from clew.grid.model.directions import EAST, NOWHERE, SOUTH, SQRT2, offset_of, step_cost
from clew.grid.model.positions import Position
from clew.grid.runtime.context import Context
from clew.grid.runtime.driver import drive
from clew.grid.runtime.progress import CELL, EXPANDED, GENERATED, SEEDED
from clew.grid.runtime.workspace import CLOSED, SearchState
from clew.grid.tables.graph import Graph
from clew.native.arrays import Floats, Ints, Records
from clew.native.bits import as_int64, prefetch, unsigned
from clew.native.kernel import EXHAUSTED, FOUND, PAUSED, direct_call, helper, kernel
from clew.native.records import Array

BUCKETS = 64  # A cell beyond the ring waits in its last bucket, and so is expanded early.
BATCH = 128
MOST_ROOM = 2**16  # In a bucket.
SAMPLES = 32
LEAST_DELTA = 1e-300  # Its inverse is finite.
# With a longer frontier, what is fetched for a cell as it is reached leaves the processor's cache
# while it waits. So it is fetched as the cell joins a batch.
LONG_FRONTIER = 4096
GRACE = 1024  # Wasted expansions that any search may have.
EMPTY_BUCKETS_A_NODE = 8  # Passing so many takes as long as an expansion.


class Waiting:
    cell: Annotated[int, np.uint32]


class Ring:
    delta: float
    bucket: int  # The one in hand, counted from a cost of 0.
    taken: int  # Of its cells.
    frontier: int  # The cells that wait in all buckets.
    earlier: int  # The cells expanded before it.
    waste: int  # Cells expanded again, and the time spent on empty buckets.
    has_given_up: int
    counts: Annotated[Array, (np.int32, BUCKETS)]
    batch: Annotated[Array, (np.uint32, BATCH)]
    # The steps out of the batch that may be improvements: 8 * the cell entered + the heading.
    steps: Annotated[Array, (np.int64, 8 * BATCH + 1)]
    totals: Annotated[Array, (np.float64, 8 * BATCH + 1)]


class Query(NamedTuple):
    start: int
    goal: int
    cheapest: float
    room: int  # In each bucket.


def reaches(context: Context, start: int, goal: int) -> bool | None:
    """Whether there is a path, which is left in the marks and distances. None if it gave up."""
    tables, space, limits, _ = context
    graph, costs = tables.graph(limits), tables.costs
    assert costs is not None
    # The odd 16 keeps the buckets out of each other's places in the processor's cache.
    room = min(4 * sum(tables.fits.shape) + 8 * BATCH, MOST_ROOM) // 16 * 16 | 16
    rings, waiting = space.scratch(Ring), space.scratch(Waiting, BUCKETS * room)
    stamp = space.stamp_marks()
    state = SearchState(space.distances, space.marks, stamp)
    job = graph, costs, state, rings, waiting, Query(start, goal, tables.cost_map.cheapest, room)
    space.progress[SEEDED] = 0
    if drive(context, lambda stop_at, _: _search(*job, space.progress, stop_at), None):
        return True
    return None if rings["has_given_up"].item() else False


@kernel
def search(
    graph: Graph,
    costs: Floats,
    state: SearchState,
    rings: Records[Ring],
    waiting: Records[Waiting],
    query: Query,
    progress: Ints,
    stop_at: int,
) -> int:
    """EXHAUSTED means that there is no path, unless the ring says that it has given up."""
    ring, (distances, marks, stamp) = rings[0], state
    if progress[SEEDED] == 0:
        progress[SEEDED] = 1
        _begin(graph, costs, state, ring, waiting, query, as_int64(progress[EXPANDED]))
    while not ring.has_given_up:
        slot = unsigned(ring.bucket & BUCKETS - 1)
        if ring.taken == ring.counts[slot]:
            ring.waste += as_int64(ring.taken == 0 and slot % EMPTY_BUCKETS_A_NODE == 0)
            ring.counts[slot] = ring.taken = 0
            ring.bucket, ring.earlier = ring.bucket + 1, progress[EXPANDED]
            is_over = ring.frontier == 0
            if marks[query.goal] >= stamp and (
                is_over or distances[query.goal] < ring.bucket * ring.delta
            ):
                progress[CELL] = query.goal
                return FOUND
            if is_over:
                break
        elif progress[EXPANDED] >= stop_at:
            return PAUSED
        else:
            cells = _take_batch(graph, costs, state, ring, waiting, slot * query.room)
            steps = _list_steps(graph, costs, state, ring, cells)
            progress[EXPANDED] += cells
            progress[GENERATED] += _relax(graph, costs, state, ring, waiting, query, steps)
            is_plateau = progress[EXPANDED] > 2 * ring.earlier + GRACE
            ring.has_given_up |= as_int64(is_plateau or 2 * ring.waste > progress[EXPANDED] + GRACE)
    return EXHAUSTED


_search = direct_call(search)


@helper
def _begin(
    graph: Graph,
    costs: Floats,
    state: SearchState,
    ring: Ring,
    waiting: Records[Waiting],
    query: Query,
    expanded: int,
) -> None:
    excess = _median_cost(graph, costs, ring, query) - query.cheapest
    ring.delta = max(excess / 2, query.cheapest * 4 / BUCKETS)
    # Where most cells are of the cheapest kind, the heuristic is exact, and makes plateaus.
    ring.has_given_up = as_int64(excess == 0 or ring.delta < LEAST_DELTA)
    if ring.has_given_up:
        return
    for slot in range(BUCKETS):
        ring.counts[slot] = 0
    steps = _steps_to(graph, divmod(query.goal, graph.width), query.start)
    ring.bucket = int(query.cheapest * steps / ring.delta)
    ring.taken, ring.earlier, ring.waste, ring.frontier = 0, expanded, 0, 1
    state.distances[query.start], state.marks[query.start] = 0.0, state.stamp | NOWHERE
    slot = ring.bucket & BUCKETS - 1
    waiting[slot * query.room].cell, ring.counts[slot] = query.start, 1


@helper
def _median_cost(graph: Graph, costs: Floats, ring: Ring, query: Query) -> float:
    """Of some free cells on the straight line between the ends, by insertion sort."""
    row, col = divmod(query.start, graph.width)
    rows, cols = query.goal // graph.width - row, query.goal % graph.width - col
    ring.totals[0], count = query.cheapest, 1
    for sample in range(SAMPLES + 1):
        cell = (row + rows * sample // SAMPLES) * graph.width + col + cols * sample // SAMPLES
        if graph.exits[cell]:
            place, count = count, count + 1
            while place and ring.totals[place - 1] > costs[cell]:
                ring.totals[place], place = ring.totals[place - 1], place - 1
            ring.totals[place] = costs[cell]
    return float(ring.totals[count // 2])


@helper
def _take_batch(
    graph: Graph,
    costs: Floats,
    state: SearchState,
    ring: Ring,
    waiting: Records[Waiting],
    first: int,
) -> int:
    """Close the bucket's next cells, leaving out those that are closed. Gives their number."""
    taken, count, is_long = as_int64(ring.taken), 0, ring.frontier > LONG_FRONTIER
    ring.taken = min(taken + BATCH, as_int64(ring.counts[ring.bucket & BUCKETS - 1]))
    ring.frontier -= ring.taken - taken
    for index in range(first + taken, first + ring.taken):
        cell = unsigned(waiting[unsigned(index)].cell)
        ring.batch[unsigned(count)] = cell
        count += as_int64(state.marks[cell] & CLOSED == 0)
        state.marks[cell] |= CLOSED
        if is_long:
            _fetch(graph, costs, state, cell, EAST)
    return count


@helper
def _list_steps(graph: Graph, costs: Floats, state: SearchState, ring: Ring, cells: int) -> int:
    count = 0
    for index in range(cells):
        cell = unsigned(ring.batch[unsigned(index)])
        count = _list_every_second(graph, costs, state, ring, cell, 0, count)
        if graph.diagonal:
            count = _list_every_second(graph, costs, state, ring, cell, 1, count)
    return count


@helper
def _list_every_second(
    graph: Graph, costs: Floats, state: SearchState, ring: Ring, cell: int, first: int, count: int
) -> int:
    """Each step is written, and the next overwrites it unless it is an improvement."""
    distances, marks, stamp = state
    exits, so_far = as_int64(graph.exits[cell]), distances[cell]
    for heading in range(first, 8, 2):
        neighbor = unsigned(cell + offset_of(heading, graph.width))
        total = so_far + step_cost(costs, 0.0, neighbor, heading)
        ring.steps[unsigned(count)], ring.totals[unsigned(count)] = neighbor * 8 + heading, total
        is_better = (as_int64(marks[neighbor]) < stamp) | (total < distances[neighbor])
        count += as_int64(is_better) & exits >> heading
    return count


@helper
def _relax(
    graph: Graph,
    costs: Floats,
    state: SearchState,
    ring: Ring,
    waiting: Records[Waiting],
    query: Query,
    steps: int,
) -> int:
    """Take the steps that are still improvements, and file their cells. Gives their number."""
    distances, marks, stamp = state
    first, scale, goal = as_int64(ring.bucket), 1 / ring.delta, divmod(query.goal, graph.width)
    taken, reopened, is_short = 0, 0, ring.frontier <= LONG_FRONTIER
    for index in range(steps):
        step, total = as_int64(ring.steps[unsigned(index)]), ring.totals[unsigned(index)]
        cell = unsigned(step >> 3)
        mark = as_int64(marks[cell])
        if (mark < stamp) | (total < distances[cell]):
            distances[cell], marks[cell] = total, stamp | step & 7
            bucket = (total + query.cheapest * _steps_to(graph, goal, cell)) * scale
            slot = unsigned(max(int(min(bucket, first + BUCKETS - 1.0)), first) & BUCKETS - 1)
            count = as_int64(ring.counts[slot])
            if count == query.room:
                ring.has_given_up = 1
                break
            waiting[unsigned(slot * query.room + count)].cell, ring.counts[slot] = cell, count + 1
            taken, reopened = taken + 1, reopened + as_int64(mark >= stamp | CLOSED)
            if is_short:
                _fetch(graph, costs, state, cell, SOUTH)
    ring.waste += reopened
    ring.frontier += taken
    return taken


@helper
def _fetch(graph: Graph, costs: Floats, state: SearchState, cell: int, turn: int) -> None:
    """Have the processor fetch a cell's neighbour to the north, and those at each turn from it."""
    prefetch(graph.exits, cell)
    for heading in range(0, 8, turn):
        neighbor = cell + offset_of(heading, graph.width)
        prefetch(state.marks, neighbor)
        prefetch(state.distances, neighbor)
        prefetch(costs, neighbor)


@helper
def _steps_to(graph: Graph, goal: Position, cell: int) -> float:
    """The Manhattan or octile distance."""
    row = int((cell + 0.5) * (1 / graph.width))  # Quicker than dividing, and as exact.
    rows, cols = abs(row - goal[0]), abs(cell - row * graph.width - goal[1])
    return max(rows, cols) + (SQRT2 - 1) * min(rows, cols) if graph.diagonal else rows + cols
