"""The search upwards from both ends, and their meeting.

Every edge leads to a higher node, so a search takes its nodes in order of number, from a set of
bits, and needs no heap. It goes no further than the core, which the table crosses.
"""

import math
from typing import NamedTuple

import numpy as np

from clew.graph.hierarchy.edge_lists import IN, OUT, edges_at, node_count
from clew.graph.hierarchy.hierarchy import Hierarchy
from clew.graph.hierarchy.paths import NO_VISIT, Trail, note
from clew.native.arrays import Floats, Int32s, Ints
from clew.native.bits import as_int64, lowest_bit, unsigned
from clew.native.kernel import helper, kernel


class Queue(NamedTuple):
    """A search leaves it empty."""

    costs: Floats
    parents: Int32s
    bits: Ints  # One for each node, and after those one for each of their words.


def new_queue(hierarchy: Hierarchy) -> Queue:
    count = node_count(hierarchy.graph)
    bits = np.zeros((count >> 6) + (count >> 12) + 2, np.int64)
    return Queue(np.full(count, math.inf), np.zeros(count, np.int32), bits)


@helper
def search(
    hierarchy: Hierarchy, queue: Queue, trail: Trail, split: int, seeds: int
) -> tuple[float, int, int, int]:
    """Between the seeds before `split` and the rest.

    Returns the least cost, the two visits that give it, and the number of nodes expanded.
    """
    middle = _climb(hierarchy, queue, trail, OUT, 0, split, seeds)
    end = _climb(hierarchy, queue, trail, IN, split, seeds, middle)
    cost, up, down = _meet(hierarchy, trail, seeds, middle, end)
    return cost, up, down, end - seeds


@kernel
def _climb(
    hierarchy: Hierarchy, queue: Queue, trail: Trail, side: int, first: int, stop: int, count: int
) -> int:
    """From the seeds `visits[first:stop]`. Adds visits to so many, and returns their end."""
    graph, (costs, parents, bits) = hierarchy.graph, queue
    for seed in range(first, stop):
        visit = trail.visits[seed]
        _offer(queue, as_int64(visit.node), visit.cost, as_int64(visit.parent))
    summary = (len(costs) >> 6) + 1
    for group in range(summary, len(bits)):
        while bits[group]:
            word = unsigned((group - summary) << 6 | lowest_bit(bits[group]))
            node = unsigned(word << 6 | lowest_bit(bits[word]))
            bits[word] ^= _bit(node)
            bits[group] ^= _bit(word) * (bits[word] == 0)
            cost, costs[node] = costs[node], math.inf
            # Stall on demand: no path need climb on from a node that is best reached from above.
            best = math.inf
            for number in edges_at(graph, node, 1 - side):
                edge = graph.edges[unsigned(number)]
                best = min(best, costs[edge.end] + edge.cost)
            if best + hierarchy.margin < cost:
                continue
            if node < hierarchy.core:
                for number in edges_at(graph, node, side):
                    edge = graph.edges[unsigned(number)]
                    _offer(queue, as_int64(edge.end), cost + edge.cost, count)
            count = note(trail, count, node, as_int64(parents[node]), cost)
    return count


@helper
def _offer(queue: Queue, node: int, cost: float, parent: int) -> None:
    costs, parents, bits = queue
    node, known = unsigned(node), costs[unsigned(node)]
    keep = as_int64(cost < known) - 1  # As a mask, since a branch here would be a coin's toss.
    parents[node] = as_int64(parents[node]) & keep | parent & ~keep
    costs[node] = min(cost, known)
    bits[node >> 6] |= _bit(node)
    bits[(len(costs) >> 6) + 1 + (node >> 12)] |= _bit(node >> 6)


@helper
def _bit(number: int) -> np.int64:
    return np.int64(1) << (number & 63)


@helper
def _meet(
    hierarchy: Hierarchy, trail: Trail, first: int, split: int, stop: int
) -> tuple[float, int, int]:
    """The best pair of a visit before `split` and one after. Each list is in order of node."""
    visits, core = trail.visits, hierarchy.core
    best, up, down = math.inf, NO_VISIT, NO_VISIT
    one, other = first, split
    while one < split and other < stop:
        mine, theirs = visits[unsigned(one)], visits[unsigned(other)]
        if min(mine.node, theirs.node) >= core:
            break
        if mine.node == theirs.node and mine.cost + theirs.cost < best:
            best, up, down = mine.cost + theirs.cost, one, other
        one += as_int64(mine.node <= theirs.node)
        other += as_int64(theirs.node <= mine.node)
    for entry in range(one, split if other < stop else one):
        mine = visits[unsigned(entry)]
        row = hierarchy.table[unsigned(as_int64(mine.node) - core)]
        for leaving in range(other, stop):
            theirs = visits[unsigned(leaving)]
            total = mine.cost + row[unsigned(as_int64(theirs.node) - core)] + theirs.cost
            if total < best:
                best, up, down = total, entry, leaving
    return best, up, down
