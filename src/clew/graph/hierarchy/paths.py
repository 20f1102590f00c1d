"""What a search leaves behind, and the unpacking of that into a path of the first graph."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from clew.graph.hierarchy.edge_lists import IN, NO_MIDDLE, OUT, EdgeLists, edges_at, node_count
from clew.graph.hierarchy.hierarchy import Hierarchy
from clew.native.arrays import Int32s, Records
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import helper, kernel
from clew.native.records import sparse_records

SEED = -1  # In place of a parent, this less a number that names where the search began.
NO_VISIT = TOO_LONG = -1
SPARE_VISITS = 2**20  # Beyond two for each node.


class Visit:
    node: Annotated[int, np.uint32]
    parent: Annotated[int, np.int32]  # The visit that led to it.
    cost: float


class Hop:
    """An edge of a path, from where the one before it ends."""

    end: Annotated[int, np.int32]
    middle: Annotated[int, np.int32]


class Trail(NamedTuple):
    """Only the start of each list is ever touched."""

    visits: Records[Visit]  # A search is given its seeds here: those of the start, then the goal's.
    hops: Records[Hop]  # A stack of what is yet to be unpacked.
    path: Int32s


def new_trail(hierarchy: Hierarchy) -> Trail:
    count = node_count(hierarchy.graph)
    return Trail(
        sparse_records(Visit, 2 * count + SPARE_VISITS),
        sparse_records(Hop, 4 * count + 4),
        sparse_records(Hop, count + 1).view(np.int32),
    )


@helper
def note(trail: Trail, count: int, node: int, parent: int, cost: float) -> int:
    """Add a visit to so many."""
    visit = trail.visits[unsigned(count)]
    visit.node, visit.parent, visit.cost = node, parent, cost
    return count + 1


@helper
def seed_of(trail: Trail, visit: int) -> int:
    while visit > SEED:
        visit = as_int64(trail.visits[unsigned(visit)].parent)
    return SEED - visit


@kernel
def unpack(hierarchy: Hierarchy, trail: Trail, up: int, down: int) -> int:
    """Put the nodes of the path through two visits in `path`. Returns their number, or TOO_LONG."""
    graph, hops, path = hierarchy.graph, trail.hops, trail.path
    top = _stack_hops(hierarchy, trail, up, down)
    here, count = as_int64(path[0]), 1
    while top:
        top -= 1
        there, middle = as_int64(hops[unsigned(top)].end), as_int64(hops[unsigned(top)].middle)
        while middle != NO_MIDDLE:
            hop = hops[unsigned(top)]
            hop.end, hop.middle = there, _middle_at(graph, middle, OUT, there)
            there, middle = middle, _middle_at(graph, middle, IN, here)
            top += 1
        if count == len(path):
            return TOO_LONG
        path[unsigned(count)] = here = there
        count += 1
    return count


@helper
def without_loops(path: Int32s, places: Int32s) -> int:
    """Cut out each return to a node, and give the length left. `places` may hold anything."""
    count = 0
    for node in path:
        place = as_int64(places[node])
        count = place if 0 <= place < count and path[place] == node else count
        path[count], places[node] = node, count
        count += 1
    return count


@helper
def _stack_hops(hierarchy: Hierarchy, trail: Trail, up: int, down: int) -> int:
    """Put the first node in `path`, and the hierarchy's edges from there in `hops`, last first."""
    visits, hops, path = trail
    top, count = _chain(visits, down), _chain(visits, up)
    here, there = as_int64(visits[up].node), as_int64(visits[down].node)
    for place in range(top - 1, -1, -1):
        hops[place].end, down = visits[down].node, as_int64(visits[down].parent)
    for place in range(count - 1, -1, -1):
        path[place], up = visits[up].node, as_int64(visits[up].parent)
    while here != there:
        if here < there:
            path[count] = here = _next_in_core(hierarchy, here, there, OUT)
            count += 1
        else:
            hops[top].end = there = _next_in_core(hierarchy, there, here, IN)
            top += 1
    for place in range(count - 2, -1, -1):
        hops[top].end = path[place]
        top += 1
    for place in range(top - 1):
        source, target = as_int64(hops[place + 1].end), as_int64(hops[place].end)
        lower, side = (source, OUT) if source < target else (target, IN)
        hops[place].middle = _middle_at(hierarchy.graph, lower, side, max(source, target))
    return top - 1


@helper
def _chain(visits: Records[Visit], visit: int) -> int:
    """The number of visits from one back to its seed."""
    count = 0
    while visit > SEED:
        visit = as_int64(visits[unsigned(visit)].parent)
        count += 1
    return count


@helper
def _next_in_core(hierarchy: Hierarchy, node: int, higher: int, side: int) -> int:
    """A node's neighbour on the way to a higher one, or on the side IN from it."""
    graph, core, table = hierarchy.graph, hierarchy.core, hierarchy.table
    best, choice, far = math.inf, higher, unsigned(higher - core)
    by_row = side == IN or not graph.directed
    known = table[far, node - core] if by_row else table[node - core, far]
    for number in edges_at(graph, node, side):
        edge = graph.edges[unsigned(number)]
        near = unsigned(as_int64(edge.end) - core)
        total = edge.cost + (table[far, near] if by_row else table[near, far])
        if total < best:
            best, choice = total, as_int64(edge.end)
            if best == known:
                break
    return choice


@helper
def _middle_at(graph: EdgeLists, node: int, side: int, end: int) -> int:
    """That of an edge which the node is known to list."""
    number = edges_at(graph, node, side).start
    while graph.edges[unsigned(number)].end != end:
        number += 1
    return as_int64(graph.edges[unsigned(number)].middle)
