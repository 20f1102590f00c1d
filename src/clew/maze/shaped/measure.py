"""A shaped maze's graph, and the measures of `clew.maze.measure` on it."""

import numpy as np

from clew.core.limits import Limits
from clew.core.tiling import Tiling
from clew.graph.adjacency import Graph, graph_of_arcs
from clew.graph.best_first import Query, Search
from clew.graph.workspace import Workspace
from clew.maze.measure import farthest_apart
from clew.native.arrays import Bools, Int32s, Ints
from clew.native.bits import highest_bit
from clew.native.kernel import kernel
from clew.native.records import Array


def graph_of(tiling: Tiling, is_open: Bools) -> Graph:
    ends = tiling.sides[: tiling.edges][is_open[: tiling.edges]]
    return graph_of_arcs(len(tiling), ends.ravel(), ends[:, ::-1].ravel(), np.ones(ends.size))


def settled_from(graph: Graph, start: int) -> Array:
    """The cells within reach, nearest first, each with its parent and its distance."""
    query = Query(np.array([start]), fifo=True, lists=True)
    search = Search(graph, Workspace(len(graph.free)), query)
    search.run(Limits())
    return search.settled()


def diameter(graph: Graph, is_perfect: bool) -> list[int]:
    """Its two ends."""
    distances = np.zeros(len(graph.free), np.int32)

    def bfs(start: int) -> Int32s:
        settled = settled_from(graph, start)
        distances[settled["state"]] = settled["cost"]
        return settled["state"].astype(np.int32)

    return farthest_apart(bfs, distances, 0, is_perfect)


def difficulty(graph: Graph, start: int, goals: list[int]) -> int | None:
    settled = settled_from(graph, start)
    order = settled["state"].astype(np.int64)
    if not len(reached := order[np.isin(order, goals)]):
        return None
    parents, behind = np.ones((2, len(graph.free)), np.int64)
    parents[order] = settled["parent"]
    return _score(order, parents, behind, np.zeros(len(parents), np.bool_), reached.item(0))


@kernel
def _score(order: Ints, parents: Ints, behind: Ints, is_on_route: Bools, goal: int) -> int:
    """A shaped maze is small enough for this to need no budget."""
    cell = goal
    while not is_on_route[cell]:
        is_on_route[cell] = True
        cell = parents[cell]
    points = 0
    for cell in order[::-1]:
        if not is_on_route[parents[cell]]:
            behind[parents[cell]] += behind[cell]
        elif not is_on_route[cell] and parents[cell] != goal:
            points += highest_bit(behind[cell]) + 1
    return points
