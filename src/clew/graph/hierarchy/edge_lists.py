"""A graph as lists of edges, and the copying by which one such graph is made from another."""

from typing import Annotated, NamedTuple

import numpy as np

from clew.graph.hierarchy.tasks import BUDGET, Task, spans
from clew.native.arrays import Int32s, Records, UInt32s
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import helper, kernel
from clew.native.records import dtype_of, records

OUT, IN = 0, 1  # The sides of a node.
NO_MIDDLE, REMOVED = -1, -2  # In place of a middle.
GONE = NO_CHANGE = -1


class Edge:
    end: Annotated[int, np.uint32]  # The other one.
    middle: Annotated[int, np.int32]
    cost: float


class Change:
    """A shortcut to add. If its middle is REMOVED, it takes away any costlier edge instead."""

    source: Annotated[int, np.uint32]
    target: Annotated[int, np.uint32]
    middle: int
    cost: float


class EdgeLists(NamedTuple):
    """Each node has a list of edges out and then one of edges in, or if undirected one for both."""

    first: UInt32s
    edges: Records[Edge]
    directed: int  # 0 or 1.


NO_CHANGES = records(Change, 0)


def node_count(graph: EdgeLists) -> int:
    return len(graph.first) - 1 >> graph.directed


@helper
def edges_at(graph: EdgeLists, node: int, side: int) -> range:
    index = unsigned(as_int64(node) << graph.directed | side & graph.directed)
    return range(as_int64(graph.first[index]), as_int64(graph.first[index + 1]))


def lists_of(count: int, edges: Records[Change], directed: bool) -> Task[EdgeLists]:
    """Of several edges from one node to another, the cheapest is kept."""
    empty = EdgeLists(np.zeros((count << directed) + 1, np.uint32), records(Edge, 0), int(directed))
    nodes = np.arange(count, dtype=np.int32)
    return (yield from copied(empty, nodes, nodes, edges))


def copied(
    graph: EdgeLists, nodes: Int32s, names: Int32s, changes: Records[Change] = NO_CHANGES
) -> Task[EdgeLists]:
    """The lists of some nodes, with changes. Each end is renamed, or left out if it is GONE."""
    heads = np.full(len(graph.first) - 1, NO_CHANGE, np.int32)
    links = np.empty(2 * len(changes), np.int32)
    for begin, end in spans(len(changes), BUDGET // 4):
        _link(changes, graph.directed, heads, links, begin, end)
        yield None
    edges = np.empty(len(graph.edges) + len(links), dtype_of(Edge))
    copy = EdgeLists(np.zeros((len(nodes) << graph.directed) + 1, np.uint32), edges, graph.directed)
    places, done = np.zeros(len(names), np.uint32), 0
    while done < len(copy.first) - 1:
        done = _copy(graph, nodes, names, changes, heads, links, places, copy, done)
        yield None
    return copy._replace(edges=edges[: copy.first[-1]])


@kernel
def _link(
    changes: Records[Change], directed: int, heads: Int32s, links: Int32s, begin: int, end: int
) -> None:
    """Chain the changes to each list. Twice a change's number, plus a side, names it there."""
    for number in range(begin, end):
        out = unsigned(as_int64(changes[number].source) << directed)
        into = unsigned(as_int64(changes[number].target) << directed | directed)
        links[2 * number + OUT], heads[out] = heads[out], 2 * number + OUT
        links[2 * number + IN], heads[into] = heads[into], 2 * number + IN


@kernel
def _copy(
    graph: EdgeLists,
    nodes: Int32s,
    names: Int32s,
    changes: Records[Change],
    heads: Int32s,
    links: Int32s,
    places: UInt32s,
    copy: EdgeLists,
    begin: int,
) -> int:
    """Write the copy's lists from `begin`, and return the next that is to be written."""
    directed, out = graph.directed, copy.edges
    count = as_int64(copy.first[begin])
    stop = count + BUDGET // 2
    for index in range(begin, len(copy.first) - 1):
        if count + index - begin > stop:
            return index
        node, side, first = as_int64(nodes[unsigned(index >> directed)]), index & directed, count
        for number in edges_at(graph, node, side):
            edge, new = graph.edges[unsigned(number)], out[unsigned(count)]
            name = as_int64(names[edge.end])
            new.end, new.middle, new.cost = max(name, 0), edge.middle, edge.cost
            count += as_int64(name != GONE)
        link = as_int64(heads[unsigned(node << directed | side)])
        if link != NO_CHANGE:
            count = _apply(changes, links, link, names, places, out, first, count)
        copy.first[index + 1] = count
    return len(copy.first) - 1


@helper
def _apply(
    changes: Records[Change],
    links: Int32s,
    link: int,
    names: Int32s,
    places: UInt32s,
    out: Records[Edge],
    first: int,
    count: int,
) -> int:
    """Make a chain of changes to the list `out[first:count]`, and return its new end."""
    for place in range(first, count):
        places[out[unsigned(place)].end] = place
    while link != NO_CHANGE:
        change = changes[unsigned(link >> 1)]
        name = as_int64(names[change.source if link & IN else change.target])
        link = as_int64(links[unsigned(link)])
        if name == GONE:
            continue
        place = as_int64(places[unsigned(name)])
        if not (first <= place < count and out[place].end == name):
            places[unsigned(name)] = place = count
            count += 1
        elif (out[place].cost, out[place].middle) <= (change.cost, change.middle):
            continue
        edge = out[unsigned(place)]
        edge.end, edge.middle, edge.cost = name, change.middle, change.cost
    kept = first
    for place in range(first, count):
        old, new = out[unsigned(place)], out[unsigned(kept)]
        kept += as_int64(old.middle != REMOVED)
        new.end, new.middle, new.cost = old.end, old.middle, old.cost
    return kept
