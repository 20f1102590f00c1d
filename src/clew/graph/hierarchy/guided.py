"""A* upwards from both ends of an undirected hierarchy, with landmarks for its heuristic.

Where many paths tie, as on open ground, a hierarchy has many edges, and a blind search reads them
all. This one reads only those of the nodes that could lie on a shortest path. Once each side has
reached the core, the table gives a cost to beat, and the search ends when no estimate is below it.
"""

import math
from typing import NamedTuple

import numpy as np

from clew.graph.hierarchy.edge_lists import IN, OUT, edges_at
from clew.graph.hierarchy.hierarchy import Hierarchy
from clew.graph.hierarchy.landmarks import Landmarks
from clew.graph.hierarchy.paths import NO_VISIT, SPARE_VISITS, Trail, Visit, note
from clew.native.arrays import Int32s, Ints, Records
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import helper, kernel
from clew.native.records import sparse_records
from clew.native.simd import Vector, filled, greatest, load, maximum, minimum

SHIFT = SPARE_VISITS.bit_length()  # An entry of the heap is   | estimate | visit | side |
ROUNDING = 3  # Grains by which an estimate may be too high.
FAR = 2**38  # Grains.
OVERFLOWED = -1  # In place of the nodes expanded.


class Frontier(NamedTuple):
    landmarks: Landmarks
    best_visits: Int32s  # By twice a node, plus a side. Between searches each is NO_VISIT.
    heap: Ints
    in_core: Int32s  # The visits to it that have been expanded, with the two sides' in alternation.


def new_frontier(landmarks: Landmarks) -> Frontier:
    heap, in_core = (sparse_records(Visit, SPARE_VISITS // 2) for _ in range(2))
    best_visits = np.full(2 * len(landmarks.potentials), NO_VISIT, np.int32)
    return Frontier(landmarks, best_visits, heap.view(np.int64), in_core.view(np.int32))


@kernel
def search(
    hierarchy: Hierarchy, frontier: Frontier, trail: Trail, split: int, seeds: int
) -> tuple[float, int, int, int]:
    """Between the seeds before `split` and the rest, of which there are at most SPARE_VISITS.

    Returns the least cost, the two visits that give it, and the number of nodes expanded.
    """
    (potentials, grain), best_visits, heap, in_core = frontier
    visits, core, scale = trail.visits, hierarchy.core, 1 / grain
    of_start = _bounds(frontier.landmarks, visits[:split])
    of_goal = _bounds(frontier.landmarks, visits[split:seeds])
    size = 0
    for index in range(seeds):
        node, cost = as_int64(visits[index].node), visits[index].cost
        side, bounds = (OUT, of_goal) if index < split else (IN, of_start)
        if _improves(frontier, trail, node, side, cost):
            best_visits[unsigned(2 * node + side)] = index
            estimate = int(cost * scale) + _heuristic(load(potentials, node), bounds)
            size = _push(heap, size, estimate << SHIFT | index << 1 | side)

    best, up, down, limit = math.inf, NO_VISIT, NO_VISIT, FAR
    count, expanded, entries, exits = seeds, 0, 0, 0
    while size and heap[0] >> SHIFT < limit:
        side, index = as_int64(heap[0]) & 1, unsigned(as_int64(heap[0]) >> 1 & SPARE_VISITS - 1)
        size = _pop(heap, size)
        node, cost = as_int64(visits[index].node), visits[index].cost
        if best_visits[unsigned(2 * node + side)] != index:
            continue
        expanded += 1
        other, rest = _best_meeting(
            hierarchy, frontier, trail, node, side, entries if side else exits
        )
        if cost + rest < best:
            best, limit = cost + rest, int((cost + rest) * scale) + ROUNDING
            up, down = (other, index) if side else (index, other)
        if node >= core:
            in_core[unsigned(2 * (exits if side else entries) + side)] = index
            entries, exits = entries + 1 - side, exits + side
            continue
        edges, bounds = edges_at(hierarchy.graph, node, side), of_start if side else of_goal
        if count + len(edges) > SPARE_VISITS:
            expanded = OVERFLOWED
            break
        for number in edges:
            edge = hierarchy.graph.edges[unsigned(number)]
            end, total = as_int64(edge.end), cost + edge.cost
            estimate = int(total * scale) + _heuristic(load(potentials, end), bounds)
            if estimate < limit and _improves(frontier, trail, end, side, total):
                best_visits[unsigned(2 * end + side)] = count
                size = _push(heap, size, estimate << SHIFT | count << 1 | side)
                count = note(trail, count, end, index, total)
    for index in range(count):
        slot = unsigned(2 * as_int64(visits[index].node))
        best_visits[slot + OUT] = best_visits[slot + IN] = NO_VISIT
    return best, up, down, expanded


@helper
def _bounds(landmarks: Landmarks, seeds: Records[Visit]) -> tuple[Vector, Vector]:
    """The range in which each potential of an end lies, as far as its seeds tell."""
    low, high, scale = filled(2**31 + 2**30), filled(2**30), 1 / landmarks.grain  # From -2**30.
    for index in range(len(seeds)):
        potentials = load(landmarks.potentials, as_int64(seeds[index].node))
        length = int(seeds[index].cost * scale)
        low, high = maximum(low, potentials - length), minimum(high, potentials + length)
    return low, high


@helper
def _heuristic(potentials: Vector, bounds: tuple[Vector, Vector]) -> int:
    """The way on from a node ends with some seed's own cost, so it is at least this long."""
    low, high = bounds
    return max(greatest(maximum(potentials - low, high - potentials)), 0)


@helper
def _improves(frontier: Frontier, trail: Trail, node: int, side: int, cost: float) -> bool:
    known = as_int64(frontier.best_visits[unsigned(2 * node + side)])
    return known == NO_VISIT or cost < trail.visits[unsigned(known)].cost


@helper
def _best_meeting(
    hierarchy: Hierarchy, frontier: Frontier, trail: Trail, node: int, side: int, in_core: int
) -> tuple[int, float]:
    """The other side's visit to finish by, and what that adds. It has so many in the core."""
    if node < hierarchy.core:
        other = as_int64(frontier.best_visits[unsigned(2 * node + 1 - side)])
        return other, math.inf if other == NO_VISIT else trail.visits[unsigned(other)].cost
    best, choice, row = math.inf, NO_VISIT, hierarchy.table[unsigned(node - hierarchy.core)]
    for place in range(in_core):
        other = unsigned(frontier.in_core[unsigned(2 * place + 1 - side)])
        visit = trail.visits[other]
        total = row[unsigned(as_int64(visit.node) - hierarchy.core)] + visit.cost
        if total < best:
            best, choice = total, other
    return choice, best


@helper
def _push(heap: Ints, size: int, entry: int) -> int:
    """A binary heap, as the radix heap takes no key below the last, and a rounded one may be."""
    place = unsigned(size)
    while place and heap[unsigned(place - 1 >> 1)] > entry:
        heap[place], place = heap[unsigned(place - 1 >> 1)], unsigned(place - 1 >> 1)
    heap[place] = entry
    return size + 1


@helper
def _pop(heap: Ints, size: int) -> int:
    size = unsigned(size - 1)
    place, child = 0, 1
    while child < size:
        child = unsigned(child + as_int64(heap[child + 1] < heap[child]))
        if heap[child] >= heap[size]:
            break
        heap[place], place, child = heap[child], child, unsigned(2 * child + 1)
    heap[place] = heap[size]
    return size
