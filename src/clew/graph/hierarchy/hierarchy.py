"""A contracted graph, with the table of distances among the nodes of its core."""

import math
from typing import NamedTuple

import numpy as np

from clew.graph.hierarchy.edge_lists import IN, OUT, EdgeLists, edges_at, node_count
from clew.graph.hierarchy.tasks import BUDGET, Task, spans
from clew.native.arrays import Floats
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import kernel

EXACT = 2**51  # Below this, sums of halves have no rounding.
DOUBT = 2**-40  # Of the costliest path: more than its rounding.


class Hierarchy(NamedTuple):
    graph: EdgeLists  # Each node lists only its edges to and from higher ones.
    core: int  # Its lowest node.
    table: Floats  # `[source - core, target - core]`.
    # A way to a node makes another needless if it is cheaper by more than this. It is below 0 where
    # a tie will do, and otherwise allows for rounding.
    margin: float
    may_loop: bool  # Some edges cost so little that a shortest path could go round in a circle.


def is_whole(graph: EdgeLists) -> bool:
    """Whether all costs are whole numbers, or the halves of those that undirecting a map gives."""
    doubled = 2 * graph.edges["cost"]
    return bool((doubled == np.floor(doubled)).all())


def with_table(graph: EdgeLists, core_size: int) -> Task[Hierarchy]:
    count = node_count(graph)
    size, climbs = min(core_size, count), np.zeros(count)
    for begin, end in spans(count, BUDGET // 32):
        _costliest_climbs(graph, climbs, count - end, count - begin)
        yield None
    costliest = 2 * float(climbs.max(initial=0))
    doubt = 0.0 if costliest < EXACT and is_whole(graph) else DOUBT * costliest
    may_loop = bool((graph.edges["cost"] <= doubt).any())
    margin = doubt if doubt or may_loop else -0.5
    hierarchy = Hierarchy(graph, count - size, np.empty((size, size)), margin, may_loop)
    for begin, end in spans(size, 16):
        _fill(hierarchy, size - end, size - begin)
        yield None
    return hierarchy


@kernel
def _costliest_climbs(graph: EdgeLists, climbs: Floats, low: int, high: int) -> None:
    for node in range(high - 1, low - 1, -1):
        for side in range(1 + graph.directed):
            for number in edges_at(graph, node, side):
                edge = graph.edges[unsigned(number)]
                climbs[node] = max(climbs[node], edge.cost + climbs[edge.end])


@kernel
def _fill(hierarchy: Hierarchy, low: int, high: int) -> None:
    """Work out the rows and columns from `high` down to `low`, as far as they concern higher nodes.

    The way between a node and a higher one begins, at the lower, with an edge to a higher one.
    """
    graph, core, table = hierarchy.graph, hierarchy.core, hierarchy.table
    size = len(table)
    for node in range(high - 1, low - 1, -1):
        row = table[node, node + 1 :]
        row[:] = math.inf
        for number in edges_at(graph, core + node, OUT):
            edge = graph.edges[unsigned(number)]
            cost, onward = edge.cost, table[as_int64(edge.end) - core, node + 1 :]
            for index in range(len(row)):
                total = cost + onward[index]
                row[index] = total if total < row[index] else row[index]
        table[node, node] = 0.0
        for other in range(node + 1, size):
            best = math.inf if graph.directed else table[node, other]
            if graph.directed:
                for number in edges_at(graph, core + node, IN):
                    edge = graph.edges[unsigned(number)]
                    best = min(best, table[other, unsigned(as_int64(edge.end) - core)] + edge.cost)
            table[other, node] = best
