"""Lower bounds on distances in an undirected hierarchy, by the triangle inequality.

Each node has a row of *potentials*, such as its distances from some landmarks. No edge changes a
potential by more than its cost, so nor does a path. They are rounded to fit one cache line.

Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory", 2005.
"""

import math
from typing import NamedTuple

import numpy as np

from clew.graph.hierarchy.edge_lists import OUT, EdgeLists, edges_at, node_count
from clew.graph.hierarchy.tasks import Task
from clew.native.arrays import Floats, Int32s, UInt32s
from clew.native.bits import unsigned
from clew.native.kernel import kernel
from clew.native.simd import LANES, vectors

HIGHEST = 2**28  # Of a rounded potential. A few of them add up within 32 bits.


class Landmarks(NamedTuple):
    potentials: UInt32s  # `[node, lane]`, signed, in units of `grain`.
    grain: float


def landmarks_of(graph: EdgeLists, known: list[Floats], least_range: float) -> Task[Landmarks]:
    """With some potentials that are known, and landmarks for the other lanes.

    Each lane has a landmark in every connected component, as far as can be from the earlier ones.
    """
    count = node_count(graph)
    roots = np.arange(count, dtype=np.int32)
    _find_roots(graph, roots)
    nearest = np.where(roots == np.arange(count), 0.0, math.inf)
    _spread(graph, nearest)
    spans = [least_range, 2 * nearest.max(initial=0), *(abs(each).max(initial=0) for each in known)]
    landmarks = Landmarks(vectors(count), float(max(spans)) / HIGHEST)
    for lane in range(LANES):
        if lane < len(known):
            values = known[lane]
        else:
            values = np.empty(count)
            _mark_farthest(nearest, roots, roots.copy(), values)
            _spread(graph, values)
            nearest = values if lane == len(known) else np.minimum(nearest, values)
        landmarks.potentials.view(np.int32)[:, lane] = np.floor(values / landmarks.grain)
        yield None
    return landmarks


@kernel
def _find_roots(graph: EdgeLists, roots: Int32s) -> None:
    """The highest node of each node's component, to which any edge leads on."""
    for node in range(len(roots) - 1, -1, -1):
        for number in edges_at(graph, node, OUT):
            roots[node] = roots[graph.edges[unsigned(number)].end]


@kernel
def _mark_farthest(distances: Floats, roots: Int32s, farthest: Int32s, marks: Floats) -> None:
    """Put 0 at one node of each component, and infinity elsewhere."""
    for node, root in enumerate(roots):
        if distances[node] > distances[farthest[root]]:
            farthest[root] = node
    for node, root in enumerate(roots):
        marks[node] = 0 if farthest[root] == node else math.inf


@kernel
def _spread(graph: EdgeLists, costs: Floats) -> None:
    """From the nodes that have a cost to all: one sweep up the hierarchy, and one down."""
    for node in range(len(costs)):
        if costs[node] < math.inf:
            for number in edges_at(graph, node, OUT):
                edge = graph.edges[unsigned(number)]
                costs[edge.end] = min(costs[edge.end], costs[node] + edge.cost)
    for node in range(len(costs) - 1, -1, -1):
        for number in edges_at(graph, node, OUT):
            edge = graph.edges[unsigned(number)]
            costs[node] = min(costs[node], costs[edge.end] + edge.cost)
