"""A*, Dijkstra's algorithm and breadth-first search: one loop, with the queue in three orders."""

from typing import NamedTuple

import numpy as np

from clew.grid.compass import COL_STEP, NOWHERE, ROW_STEP, SQRT2, offset_of
from clew.grid.recording import ARRIVES, EXPANDS, IMPROVES, REACHES, STARTS, can_log, log
from clew.grid.terrain import Chart
from clew.grid.workspace import CELL, CLOSED, EXPANDED, GENERATED, HEADING_MASK, SEEDED
from clew.native.bits import float_bits, lowest_bit, prefetch, unsigned, wide
from clew.native.kernel import EXHAUSTED, FOUND, FULL, PAUSED, helper, kernel
from clew.native.radix_queue import Queue, clear, has_room, last_key, pop, push, size, upcoming
from clew.native.records import Array

STEP_LENGTH = np.array([1.0, SQRT2] * 4)
# This puts a whole number in a float's lowest bits, which the queue sorts with least work.
WHOLE_BIAS = 2.0**52
LONG_FRONTIER = 4096  # The cells round a longer one no longer fit in the processor's cache.


class Aim(NamedTuple):
    """What a search looks for, and in which order."""

    targets: Array  # Sorted cells. With none, the search covers all that it can reach.
    top: int  # The box round the targets, edges included. Estimates are distances to this.
    left: int
    bottom: int
    right: int
    cheapest: float  # The least that a straight step costs; on a uniform map, what each does.
    bias: float  # Added to keys: WHOLE_BIAS if they are all whole numbers, otherwise 0.
    guided: bool  # A*: cells leave the queue by cost plus estimate, not by cost alone.
    in_turn: bool  # Breadth-first: they leave in the order in which they came.
    backward: bool  # Paths will be walked towards the sources, so a step costs the cell left.


class Slate(NamedTuple):
    """What a search has written down about each cell."""

    distances: Array
    marks: Array
    stamp: int


@kernel
def search(
    chart: Chart,
    costs: Array | None,
    slate: Slate,
    queue: Queue,
    progress: Array,
    sources: Array,
    aim: Aim,
    ceiling: float,
    stop_at: int,
    buffer: Array | None,
) -> int:
    """Search until a target is met, or no path within the `ceiling` is left. Call again for more.

    A closed cell has its least distance (breadth-first: its fewest steps), and its mark holds the
    heading by which that path enters it.
    """
    distances, marks, stamp = slate
    width = unsigned(chart.width)
    if progress[SEEDED] == 0:
        clear(queue)
    for source in sources[progress[SEEDED] :]:
        if not (has_room(queue, 1) and can_log(buffer, progress)):
            return FULL
        distances[source], marks[source] = 0.0, stamp | NOWHERE
        push(queue, 0, source)
        log(buffer, progress, STARTS, source, source, NOWHERE, 0)
        progress[SEEDED] += 1

    while size(queue):
        if progress[EXPANDED] >= stop_at:
            return PAUSED
        if not (has_room(queue, 8) and can_log(buffer, progress)):
            return FULL
        cell = unsigned(pop(queue))
        if size(queue) > LONG_FRONTIER:
            _fetch_around(chart, costs, slate, upcoming(queue))
        if marks[cell] & CLOSED:
            continue
        if last_key(queue) > _key(aim, ceiling):
            break
        marks[cell] |= CLOSED
        progress[EXPANDED] += 1
        so_far = distances[cell]
        arrival = wide(marks[cell]) & HEADING_MASK
        parent = cell - offset_of(arrival, width)
        log(buffer, progress, EXPANDS, cell, parent, arrival, so_far)
        row, col = divmod(cell, width)
        in_box = (aim.top <= row) & (row <= aim.bottom) & (aim.left <= col) & (col <= aim.right)
        if in_box and is_among(cell, aim.targets):
            log(buffer, progress, ARRIVES, cell, parent, arrival, so_far)
            progress[CELL] = cell
            return FOUND

        headings = _gains(chart, costs, slate, aim, cell, 0)
        if chart.diagonal:
            headings |= _gains(chart, costs, slate, aim, cell, 1)
        while headings:
            heading = lowest_bit(headings)
            headings &= headings - 1
            neighbor = unsigned(cell + offset_of(heading, width))
            story = IMPROVES if marks[neighbor] >= stamp else REACHES
            distance = so_far + _step(costs, aim, cell, neighbor, heading)
            distances[neighbor], marks[neighbor] = distance, stamp | heading
            progress[GENERATED] += 1
            rest = _estimate(chart, aim, row + ROW_STEP[heading], col + COL_STEP[heading])
            key = wide(progress[GENERATED]) if aim.in_turn else _key(aim, distance + rest)
            push(queue, key, neighbor)
            _fetch(costs, slate, 2 * neighbor - cell)  # The frontier is on its way there.
            log(buffer, progress, story, neighbor, cell, heading, distance)
    return EXHAUSTED


@helper
def _gains(chart: Chart, costs: Array | None, slate: Slate, aim: Aim, cell: int, first: int) -> int:
    """Of every second heading from `first`, those that give a neighbour a better path, a bit each.

    No processor can guess these tests, so they are done as arithmetic, without branches.
    """
    distances, marks, stamp = slate
    headings = 0
    for heading in range(first, 8, 2):
        neighbor = unsigned(cell + offset_of(heading, chart.width))
        mark = wide(marks[neighbor])
        distance = distances[cell] + _step(costs, aim, cell, neighbor, heading)
        cheaper = (mark < stamp | CLOSED) & (distance < distances[neighbor]) & (not aim.in_turn)
        headings |= wide((mark < stamp) | cheaper) << heading
    return headings & wide(chart.exits[cell])


@helper
def _fetch_around(chart: Chart, costs: Array | None, slate: Slate, cell: int) -> None:
    """Have the processor fetch all that expanding a cell will read."""
    prefetch(chart.exits, cell)
    for rows in range(-1, 2):
        _fetch(costs, slate, cell + rows * chart.width)


@helper
def _fetch(costs: Array | None, slate: Slate, cell: int) -> None:
    prefetch(slate.distances, cell)
    prefetch(slate.marks, cell)
    if costs is not None:
        prefetch(costs, cell)


@helper
def _step(costs: Array | None, aim: Aim, cell: int, neighbor: int, heading: int) -> float:
    return step_cost(costs, aim.cheapest, cell if aim.backward else neighbor, heading)


@helper
def _key(aim: Aim, cost: float) -> int:
    return float_bits(cost + aim.bias)


@helper
def step_cost(costs: Array | None, uniform: float, cell: int, heading: int) -> float:
    """The cost of entering a cell."""
    cost: float = STEP_LENGTH[heading] * (uniform if costs is None else costs[unsigned(cell)])
    return cost


@helper
def _estimate(chart: Chart, aim: Aim, row: int, col: int) -> float:
    if not aim.guided:
        return 0.0
    rows = max(aim.top - row, row - aim.bottom, 0)
    cols = max(aim.left - col, col - aim.right, 0)
    if chart.diagonal:
        return aim.cheapest * (max(rows, cols) + (SQRT2 - 1) * min(rows, cols))
    return aim.cheapest * (rows + cols)


@helper
def is_among(cell: int, cells: Array) -> bool:
    low, high = 0, len(cells)
    while low < high:
        middle = (low + high) >> 1
        if cells[middle] == cell:
            return True
        low, high = (middle + 1, high) if cells[middle] < cell else (low, middle)
    return False
