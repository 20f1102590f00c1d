"""Contraction: removing a graph's nodes, least important first, and keeping its distances.

Nodes leave in rounds. No two of one round are neighbours, so threads find their shortcuts
independently, and the result does not depend on the number of threads. What is left is then copied,
which keeps it dense in memory.
"""

import math

import numpy as np

from clew.graph.hierarchy.edge_lists import (
    GONE,
    NO_CHANGES,
    Change,
    EdgeLists,
    copied,
    edges_at,
    node_count,
)
from clew.graph.hierarchy.hierarchy import is_whole
from clew.graph.hierarchy.tasks import BUDGET, Task, Threads, spans
from clew.graph.hierarchy.witness import estimate, find_shortcuts, new_scratch
from clew.native.arrays import Bools, Floats, Int32s, Records
from clew.native.bits import unsigned
from clew.native.kernel import kernel
from clew.native.records import joined, records

EFFORT = 100  # The most nodes that a witness search goes on from.
GROWTH_WEIGHT = 4  # In a node's priority, beside its level.
ROUNDING = 2**-48  # Inexact sums this close count as equal, or ties would add shortcuts at random.


def contract(graph: EdgeLists, threads: Threads) -> Task[tuple[Int32s, EdgeLists]]:
    """The nodes in order of rank, and by rank their edges to and from higher ones."""
    count, rest = node_count(graph), _Remainder(graph, threads)
    order, parts = [np.zeros(0, np.int32)], [graph._replace(edges=graph.edges[:0])]
    del graph
    while len(rest.names):
        yield from rest.estimate()
        leaving = yield from rest.choose()
        order.append(rest.names[leaving])
        parts.append((yield from rest.remove(leaving)))
        yield 1 - (len(rest.names) / count) ** 0.3  # The last nodes take far the longest.
    nodes = np.concatenate(order)
    ranks = np.empty(count + 1, np.int32)
    ranks[nodes], ranks[-1] = np.arange(count), -1  # NO_MIDDLE stays as it is.
    degrees = [np.zeros(1, np.uint32)]
    for part in parts[1:]:
        for field in ("end", "middle"):
            part.edges[field][:] = ranks[part.edges[field].astype(np.int32)]
        degrees.append(np.diff(part.first))
        yield None
    first = np.cumsum(np.concatenate(degrees), dtype=np.uint32)
    return nodes, EdgeLists(first, joined([part.edges for part in parts]), parts[0].directed)


class _Remainder:
    """The nodes that have not left. They are numbered afresh in each round."""

    def __init__(self, graph: EdgeLists, threads: Threads) -> None:
        count = node_count(graph)
        self._graph, self._threads = graph, threads
        self._tie = 1.0 if is_whole(graph) else 1 + ROUNDING
        self.names = np.arange(count, dtype=np.int32)  # Their first numbers.
        self._levels = np.random.default_rng(0).random(count) / 1024  # The noise breaks ties.
        self._growth = np.zeros(count)
        self._is_stale = np.ones(count, np.bool_)
        self._scratch = [new_scratch(count) for _ in range(threads.count)]
        self._changes = [records(Change, 2**16) for _ in range(threads.count)]

    def estimate(self) -> Task[None]:
        stale = np.flatnonzero(self._is_stale).astype(np.int32)

        def work(thread: int, begin: int, end: int) -> int:
            scratch = self._scratch[thread]
            return estimate(self._graph, scratch, stale, self._tie, self._growth, begin, end)

        yield from self._threads.share(len(stale), work, self._worth_a_thread())
        self._is_stale.fill(False)

    def choose(self) -> Task[Int32s]:
        """Nodes that come before all their neighbours."""
        priorities = self._levels + GROWTH_WEIGHT * self._growth
        is_least = np.empty(len(priorities), np.bool_)
        for begin, end in spans(len(is_least), BUDGET // self._degree() + 1):
            _mark_least(self._graph, priorities, is_least, begin, end)
            yield None
        return np.flatnonzero(is_least).astype(np.int32)

    def remove(self, leaving: Int32s) -> Task[EdgeLists]:
        """Returns the lists of those nodes, under the first numbers."""
        graph, is_leaving = self._graph, np.zeros(len(self.names), np.bool_)
        is_leaving[leaving] = True
        changes = yield from self._shortcuts(leaving, is_leaving)
        middles = changes["middle"]
        middles[middles >= 0] = self.names[middles[middles >= 0].astype(np.int32)]
        _tell_neighbors(graph, leaving, self._levels, self._is_stale)
        lists = yield from copied(graph, leaving, self.names)
        staying = np.flatnonzero(~is_leaving).astype(np.int32)
        numbers = np.full(len(self.names), GONE, np.int32)
        numbers[staying] = np.arange(len(staying))
        self._graph = yield from copied(graph, staying, numbers, changes)
        self.names, self._levels = self.names[staying], self._levels[staying]
        self._growth, self._is_stale = self._growth[staying], self._is_stale[staying]
        return lists._replace(edges=joined([lists.edges]))

    def _shortcuts(self, leaving: Int32s, is_leaving: Bools) -> Task[Records[Change]]:
        found = {-1: NO_CHANGES}

        def work(thread: int, begin: int, end: int) -> int:
            scratch, changes = self._scratch[thread], self._changes[thread]
            reached, count = find_shortcuts(
                self._graph, scratch, leaving, is_leaving, self._tie, EFFORT, changes, begin, end
            )
            found[begin] = joined([changes[:count]])
            if reached == begin:
                self._changes[thread] = records(Change, 2 * len(changes))
            return reached

        yield from self._threads.share(len(leaving), work, self._worth_a_thread() // 4 + 1)
        return joined([found[begin] for begin in sorted(found)])

    def _degree(self) -> int:
        return len(self._graph.edges) // len(self.names) + 1

    def _worth_a_thread(self) -> int:
        return 2**14 // self._degree() ** 2 + 1


@kernel
def _mark_least(
    graph: EdgeLists, priorities: Floats, is_least: Bools, begin: int, end: int
) -> None:
    for node in range(begin, end):
        own, is_beaten = priorities[unsigned(node)], False
        for side in range(1 + graph.directed):
            for number in edges_at(graph, node, side):
                other = graph.edges[unsigned(number)].end
                is_beaten |= (priorities[other] < own) | (
                    (priorities[other] == own) & (other < node)
                )
        is_least[unsigned(node)] = not is_beaten


@kernel
def _tell_neighbors(graph: EdgeLists, leaving: Int32s, levels: Floats, is_stale: Bools) -> None:
    """A node's level is above those of the neighbours that left, so nodes leave evenly."""
    for node in leaving:
        for side in range(1 + graph.directed):
            for number in edges_at(graph, node, side):
                neighbor = graph.edges[unsigned(number)].end
                levels[neighbor] += max(
                    math.floor(levels[node]) + 1 - math.floor(levels[neighbor]), 0
                )
                is_stale[neighbor] = True
