"""A directed, weighted graph in the form that kernels take.

A node's edges are its open steps and then its arcs. A lattice needs a byte or four for each node
and few arcs or none. A graph of no regular shape is all arcs.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clew.core.limits import Limits
from clew.native.arrays import Bools, Floats, Int32s, Ints, Numbers, Records, UInt8s
from clew.native.bits import as_int64, bit_count, lowest_bit, unsigned
from clew.native.kernel import SLICE, helper, kernel
from clew.native.records import records, sparse_records

NO_STEP = 29  # The direction of an arc whose ends are not neighbours. A lattice has fewer steps.
EVERY_NODE = -1  # As a `cost_mask`.

Exits = NDArray[np.uint8 | np.uint32]


class Steps(NamedTuple):
    """The edges that a lattice repeats. Each step's opposite is half of the list further on."""

    width: int
    row_kinds: UInt8s  # A node's kind is the sum of these two, by its `divmod` by the width.
    col_kinds: UInt8s
    offsets: Ints  # What `[kind, step]` adds to a node: 0 where it would leave the map.
    lengths: Floats
    corners: Ints  # Rows of a diagonal step, and a bit for each step beside it; shortest first.
    cut_corners: bool  # One of the steps beside a diagonal must be open, not all of them.


class Arc:
    source: Annotated[int, np.int32]
    target: Annotated[int, np.int32]
    step: int  # Its direction.
    cost: float


class Slot:
    """The arcs of one node, which end where those of the next slot begin."""

    first: int
    replaced: int  # A bit for each step that an arc stands in for, or that is forbidden.


class Arcs(NamedTuple):
    slot_of: Int32s  # For each node. Slot 0 is empty.
    slots: Records[Slot]
    listed: Records[Arc]
    degree: int  # The most that one node has.


class Graph(NamedTuple):
    free: Bools  # No edge enters or leaves any other node.
    exits: Exits  # A bit for each step that is open, as its opposite then is from the other end.
    costs: Numbers  # A step costs its length times `costs[node entered & cost_mask]`.
    cost_mask: int  # EVERY_NODE, or 0 if all cost the same.
    steps: Steps
    arcs: Arcs
    backward: bool  # Every edge is reversed, so a step costs the node left.


class Edges(NamedTuple):
    """Compressed sparse rows: a node's edges are those from `first[node]` to `first[node + 1]`."""

    first: Ints
    targets: Int32s
    costs: Floats


NO_ARCS = Arcs(np.zeros(0, np.int32), records(Slot, 2), records(Arc, 0), 0)


def arcs_of(steps: Steps, count: int, sources: Ints, targets: Ints, costs: Floats) -> Arcs:
    """Among `count` nodes. Each replaces any step between its ends; one of cost inf only that."""
    if not len(sources):
        return NO_ARCS
    order = np.argsort(sources, kind="stable")
    sources, targets, costs = sources[order], targets[order], costs[order]
    nodes, firsts = np.unique(sources, return_index=True)
    matches = neighbors_of(steps, sources) == targets[:, None]
    bits = matches @ (1 << np.arange(matches.shape[1]))
    is_open = costs < np.inf
    slots = records(Slot, len(nodes) + 2)
    slots["first"][2:] = np.cumsum(np.add.reduceat(is_open.astype(np.int64), firsts))
    slots["replaced"][1:-1] = np.bitwise_or.reduceat(bits, firsts)
    listed = records(Arc, len(sources))
    listed["source"], listed["target"], listed["cost"] = sources, targets, costs
    listed["step"] = NO_STEP
    for step in reversed(range(matches.shape[1])):
        listed["step"][matches[:, step]] = step
    slot_of = sparse_records(Slot, count // 4 + 1).view(np.int32)[:count]
    slot_of[nodes] = np.arange(1, len(nodes) + 1)
    return Arcs(slot_of, slots, listed[is_open], int(np.diff(slots["first"]).max()))


def graph_of_arcs(count: int, sources: Ints, targets: Ints, costs: Floats) -> Graph:
    """A graph of no regular shape. Swap `sources` and `targets` for its reverse."""
    kinds, none = np.zeros(count, np.uint8), np.zeros((1, 0), np.int64)
    steps = Steps(count, kinds[:1], kinds, none, np.zeros(0), np.zeros((0, 2), np.int64), False)
    arcs = arcs_of(steps, count, sources, targets, costs)
    return Graph(np.ones(count, np.bool_), kinds, np.ones(1), 0, steps, arcs, False)


def neighbors_of(steps: Steps, nodes: Ints) -> Ints:
    """Where each step leads from each node, open or not. One that leaves the map stays put."""
    rows, cols = np.divmod(nodes, steps.width)
    offsets: Ints = steps.offsets[steps.row_kinds[rows] + steps.col_kinds[cols]]
    return nodes[:, None] + offsets


def edges_of(graph: Graph, limits: Limits, nodes: Ints | None = None) -> Edges:
    """Every edge, or only those of some nodes, which `first` then counts in their order."""
    nodes = np.arange(len(graph.free)) if nodes is None else nodes
    room = sum(_most_edges(graph, nodes[at : at + SLICE]) for at in range(0, len(nodes), SLICE))
    edges = Edges(np.zeros(len(nodes) + 1, np.int64), np.empty(room, np.int32), np.empty(room))
    for at in range(0, len(nodes), SLICE):
        limits.check_time()
        _list_edges(graph, nodes, at, min(at + SLICE, len(nodes)), edges)
    return Edges(edges.first, edges.targets[: edges.first[-1]], edges.costs[: edges.first[-1]])


@helper
def kind_of(steps: Steps, node: int) -> int:
    row = np.uint32(node) // np.uint32(steps.width)
    col = unsigned(node - as_int64(row) * steps.width)
    return unsigned(as_int64(steps.row_kinds[row]) + as_int64(steps.col_kinds[col]))


@helper
def slot_at(arcs: Arcs, node: int) -> int:
    return unsigned(arcs.slot_of[node]) if len(arcs.slot_of) else 0


@helper
def step_cost(graph: Graph, node: int, neighbor: int, step: int) -> float:
    paid = unsigned((node if graph.backward else neighbor) & graph.cost_mask)
    cost: float = graph.steps.lengths[step] * graph.costs[paid]
    return cost


@helper
def round_corners(steps: Steps, open_steps: int) -> int:
    """Without the diagonals that the steps beside them rule out."""
    for corner in range(len(steps.corners)):
        beside = as_int64(steps.corners[corner, 1])
        passes = open_steps & beside != 0 if steps.cut_corners else open_steps & beside == beside
        open_steps &= ~(as_int64(not passes) << as_int64(steps.corners[corner, 0]))
    return open_steps


@kernel
def find_exits(steps: Steps, free: Bools, exits: Exits, first: int, count: int, rows: int) -> None:
    """Work out the exits of `count` nodes from `first`, in each of so many rows."""
    for row in range(rows):
        for node in range(first + row * steps.width, first + row * steps.width + count):
            open_steps = 0
            if free[unsigned(node)]:
                kind = kind_of(steps, node)
                for step in range(len(steps.lengths)):
                    offset = steps.offsets[kind, step]
                    open_steps |= as_int64(free[unsigned(node + offset)] & (offset != 0)) << step
            exits[unsigned(node)] = round_corners(steps, open_steps)


@kernel
def _most_edges(graph: Graph, nodes: Ints) -> int:
    count = 0
    for node in nodes:
        slot = slot_at(graph.arcs, node)
        count += graph.arcs.slots[slot + 1].first - graph.arcs.slots[slot].first
        count += bit_count(as_int64(graph.exits[node]))
    return count


@kernel
def _list_edges(graph: Graph, nodes: Ints, begin: int, end: int, edges: Edges) -> None:
    count = as_int64(edges.first[begin])
    for index in range(begin, end):
        node = as_int64(nodes[index])
        if graph.free[node]:
            kind, slot = kind_of(graph.steps, node), slot_at(graph.arcs, node)
            open_steps = as_int64(graph.exits[node]) & ~graph.arcs.slots[slot].replaced
            while open_steps:
                step = lowest_bit(open_steps)
                open_steps &= open_steps - 1
                edges.targets[count] = neighbor = node + as_int64(graph.steps.offsets[kind, step])
                edges.costs[count] = step_cost(graph, node, neighbor, step)
                count += 1
            for number in range(graph.arcs.slots[slot].first, graph.arcs.slots[slot + 1].first):
                arc = graph.arcs.listed[number]
                if graph.free[arc.target]:
                    edges.targets[count], edges.costs[count] = arc.target, arc.cost
                    count += 1
        edges.first[index + 1] = count
