"""A hierarchy from its outline: the order of its nodes, and the ends of its edges.

Costs and middles are worked out afresh from the graph. So whatever the outline is, every edge
stands for a true path, and no kernel is led out of bounds.
"""

import math
from typing import NamedTuple

import numpy as np

from clew.graph.hierarchy.edge_lists import NO_MIDDLE, Edge, EdgeLists, edges_at, node_count
from clew.graph.hierarchy.tasks import BUDGET, Task
from clew.native.arrays import Floats, Int32s, UInt32s
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import helper, kernel
from clew.native.records import records


class Outline(NamedTuple):
    order: UInt32s  # The nodes, by rank.
    degrees: UInt32s  # Of each list.
    ends: UInt32s


def outline_of(order: UInt32s, ranked: EdgeLists) -> Outline:
    return Outline(order, np.diff(ranked.first), ranked.edges["end"].astype(np.uint32))


def restore(graph: EdgeLists, outline: Outline) -> Task[EdgeLists]:
    """What `contract` gave for this graph. An outline that cannot be its is a `ValueError`."""
    order, degrees, ends = outline
    count = node_count(graph)
    if (len(order), len(degrees), len(ends)) != (count, len(graph.first) - 1, degrees.sum()):
        raise ValueError("the outline is of another size")
    ranks = np.full(count, -1, np.int32)
    ranks[order[order < count]] = np.flatnonzero(order < count)
    lower = np.repeat(np.arange(len(degrees), dtype=np.uint32) >> graph.directed, degrees)
    if (ranks < 0).any() or ((ends <= lower) | (ends >= count)).any():
        raise ValueError("the outline is out of order")
    edges, first = records(Edge, len(ends)), np.zeros(len(degrees) + 1, np.uint32)
    edges["end"], edges["cost"], first[1:] = ends, math.inf, degrees.cumsum()
    ranked, known = EdgeLists(first, edges, graph.directed), np.full(count, math.inf)
    _price_edges(graph, order, ranks, ranked, known)
    done = 0
    while done < count:
        done = _price_shortcuts(ranked, known, done)
        yield None
    if not (edges["cost"] < math.inf).all():
        raise ValueError("the outline has an edge that is no path")
    return ranked


@kernel
def _price_edges(
    graph: EdgeLists, order: UInt32s, ranks: Int32s, ranked: EdgeLists, known: Floats
) -> None:
    for rank in range(len(order)):
        for side in range(1 + graph.directed):
            for number in edges_at(graph, order[rank], side):
                known[ranks[graph.edges[number].end]] = graph.edges[number].cost
            _lower(ranked, rank, side, known, 0.0, NO_MIDDLE)
            for number in edges_at(graph, order[rank], side):
                known[ranks[graph.edges[number].end]] = math.inf


@kernel
def _price_shortcuts(ranked: EdgeLists, known: Floats, begin: int) -> int:
    """Offer each pair of a node's edges to the edge between their ends. Returns the next node."""
    work = 0
    for node in range(begin, len(known)):
        if work > BUDGET:
            return node
        for side in range(1 + ranked.directed):
            for number in edges_at(ranked, node, side):
                known[ranked.edges[number].end] = ranked.edges[number].cost
            for number in edges_at(ranked, node, 1 - side):
                edge = ranked.edges[unsigned(number)]
                work += _lower(ranked, as_int64(edge.end), side, known, edge.cost, node)
            for number in edges_at(ranked, node, side):
                known[ranked.edges[number].end] = math.inf
    return len(known)


@helper
def _lower(ranked: EdgeLists, node: int, side: int, known: Floats, cost: float, middle: int) -> int:
    """Take a way by the middle for each edge of a list that it beats. Returns the list's length."""
    edges = edges_at(ranked, node, side)
    for number in edges:
        edge = ranked.edges[unsigned(number)]
        if cost + known[edge.end] < edge.cost:
            edge.cost, edge.middle = cost + known[edge.end], middle
    return len(edges)
