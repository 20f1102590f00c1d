"""Witness searches: which shortcuts keep the distances when a node is removed.

A search that stops early only misses witnesses, which costs a needless shortcut and no wrong
answer. So each is short, and takes its nodes first in, first out, which needs no heap.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from clew.graph.hierarchy.edge_lists import IN, OUT, REMOVED, Change, EdgeLists, edges_at
from clew.graph.hierarchy.tasks import BUDGET
from clew.native.arrays import Bools, Floats, Int32s, Records
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import helper, kernel
from clew.native.records import sparse_records

SAMPLED = 4  # The neighbours from which a node's shortcuts are estimated.
QUEUE = 2**14  # Beyond a node's own edges.
MARGIN = 1 - 2**-36  # A path below this share of an edge's cost is cheaper by more than rounding.


class Reached:
    node: Annotated[int, np.uint32]
    cost: float


class Scratch(NamedTuple):
    """What one thread searches with."""

    costs: Floats  # Infinite between searches.
    queue: Records[Reached]
    wanted: Records[Reached]  # The neighbours with no witness yet, and the cost through the node.


def new_scratch(count: int) -> Scratch:
    queue = sparse_records(Reached, count + QUEUE)
    return Scratch(np.full(count, math.inf), queue, sparse_records(Reached, count + 1))


@kernel
def estimate(
    graph: EdgeLists,
    scratch: Scratch,
    nodes: Int32s,
    tie: float,
    growth: Floats,
    begin: int,
    end: int,
) -> int:
    """For some nodes, the shortcuts that each would add for an edge removed. Returns the next."""
    work = 0
    for index in range(begin, end):
        if work > BUDGET:
            return index
        node = as_int64(nodes[index])
        entries, degree = edges_at(graph, node, IN), len(edges_at(graph, node, OUT))
        needed = tried = 0
        for entry in range(entries.start, entries.stop, max(len(entries) // SAMPLED, 1)):
            wanted = _want(graph, scratch, node, entry, 0)
            tail = _begin(graph, scratch, node, entry)
            needed += _unwitnessed(graph, scratch, tie, wanted)
            _forget(scratch, node, tail)
            tried += 1
            work += tail * (wanted + 4)
        growth[node] = needed * len(entries) / max(tried * (len(entries) + degree), 1)
    return end


@kernel
def find_shortcuts(
    graph: EdgeLists,
    scratch: Scratch,
    nodes: Int32s,
    is_leaving: Bools,
    tie: float,
    effort: int,
    changes: Records[Change],
    begin: int,
    end: int,
) -> tuple[int, int]:
    """For nodes that leave in one round, of which no two are neighbours.

    They leave in order, so no witness may pass through an earlier one. Returns the next node, and
    the number of changes. Those stop short of a node for which there might be no room.
    """
    work = count = 0
    for index in range(begin, end):
        node = as_int64(nodes[index])
        exits = edges_at(graph, node, OUT)
        entries = edges_at(graph, node, IN)
        if work > BUDGET or count + 2 * len(entries) * len(exits) > len(changes):
            return index, count
        for entry in entries:
            source = as_int64(graph.edges[entry].end)
            wanted = _want(graph, scratch, node, entry, 0 if graph.directed else entry + 1)
            if not wanted:
                continue
            tail = _begin(graph, scratch, node, entry)
            _shun(scratch, is_leaving, node, tail)
            work += tail * (wanted + 4)
            head, most = 1, tail
            wanted = _unwitnessed(graph, scratch, tie, wanted)
            while wanted and head < min(tail, effort):
                most = min(tail, effort)
                tail, read = _spread(graph, scratch, is_leaving, node, wanted, head, most, tail)
                head = most
                wanted = _unwitnessed(graph, scratch, tie, wanted)
                work += read
            for number in range(wanted):
                target = scratch.wanted[number]
                count = _note(changes, count, source, target.node, node, target.cost)
            spare = len(exits)
            for number in edges_at(graph, source, OUT):
                edge = graph.edges[unsigned(number)]
                if spare and scratch.costs[edge.end] < edge.cost * MARGIN * MARGIN:
                    count = _note(changes, count, source, edge.end, REMOVED, edge.cost * MARGIN)
                    spare -= 1
            _forget(scratch, node, tail)
    return end, count


@helper
def _want(graph: EdgeLists, scratch: Scratch, node: int, entry: int, least: int) -> int:
    """List where the node leads from one of its entries, by edges numbered `least` or more."""
    before, exits, wanted = graph.edges[unsigned(entry)], edges_at(graph, node, OUT), 0
    for number in range(max(exits.start, least), exits.stop):
        after, target = graph.edges[unsigned(number)], scratch.wanted[unsigned(wanted)]
        target.node, target.cost = after.end, before.cost + after.cost
        wanted += as_int64(after.end != before.end)
    return wanted


@helper
def _begin(graph: EdgeLists, scratch: Scratch, node: int, entry: int) -> int:
    """Queue an entry's source and its neighbours, and return their number.

    A cost that is not a number is never lowered and never a witness, which bars the node itself.
    """
    source, tail = graph.edges[unsigned(entry)].end, 1
    scratch.costs[source], scratch.queue[0].node = 0.0, source
    for number in edges_at(graph, source, OUT):
        edge, reached = graph.edges[unsigned(number)], scratch.queue[unsigned(tail)]
        reached.node = edge.end
        reached.cost = scratch.costs[edge.end] = edge.cost
        tail += 1
    scratch.costs[unsigned(node)] = math.nan
    return tail


@helper
def _shun(scratch: Scratch, is_leaving: Bools, node: int, tail: int, head: int = 1) -> None:
    """Bar the queued nodes that leave before this one."""
    for place in range(head, tail):
        other = scratch.queue[unsigned(place)].node
        if is_leaving[other] & (other < node):
            scratch.costs[other] = math.nan


@helper
def _spread(
    graph: EdgeLists,
    scratch: Scratch,
    is_leaving: Bools,
    node: int,
    wanted: int,
    head: int,
    stop: int,
    tail: int,
) -> tuple[int, int]:
    """Go one edge on from `queue[head:stop]`. Returns the new tail, and the edges read."""
    costs, queue = scratch.costs, scratch.queue
    radius, read, fresh = 0.0, 0, tail
    for number in range(wanted):
        radius = max(radius, scratch.wanted[number].cost)
    for place in range(head, stop):
        here, cost = queue[unsigned(place)].node, queue[unsigned(place)].cost
        exits = edges_at(graph, here, OUT)
        if cost != costs[here] or cost > radius or tail + len(exits) >= len(queue):
            continue
        read += len(exits) + 4
        for number in exits:
            edge, reached = graph.edges[unsigned(number)], queue[unsigned(tail)]
            total, known = cost + edge.cost, costs[edge.end]
            is_better = (total < known) & (total <= radius)
            costs[edge.end] = total if is_better else known
            reached.node, reached.cost = edge.end, total
            tail += as_int64(is_better)
    _shun(scratch, is_leaving, node, tail, fresh)
    return tail, read


@helper
def _unwitnessed(graph: EdgeLists, scratch: Scratch, tie: float, wanted: int) -> int:
    """Keep the wanted nodes to which no edge gives a witness, and return their number."""
    kept = 0
    for index in range(wanted):
        target, cost = scratch.wanted[index].node, scratch.wanted[index].cost
        if scratch.costs[target] <= cost * tie:
            continue
        best = math.inf
        for number in edges_at(graph, target, IN):
            edge = graph.edges[unsigned(number)]
            total = scratch.costs[edge.end] + edge.cost
            best = total if total < best else best
        scratch.wanted[unsigned(kept)].node, scratch.wanted[unsigned(kept)].cost = target, cost
        kept += as_int64(best > cost * tie)
    return kept


@helper
def _forget(scratch: Scratch, node: int, tail: int) -> None:
    for place in range(tail):
        scratch.costs[scratch.queue[place].node] = math.inf
    scratch.costs[unsigned(node)] = math.inf


@helper
def _note(
    changes: Records[Change], count: int, source: int, target: int, middle: int, cost: float
) -> int:
    change = changes[unsigned(count)]
    change.source, change.target, change.middle, change.cost = source, target, middle, cost
    return count + 1
