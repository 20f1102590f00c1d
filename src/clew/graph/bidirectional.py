"""Bidirectional Dijkstra: one search from the sources and one back from the targets, in turns.

Where no heuristic guides, two small balls hold far fewer nodes than one large one. It ends once
their radii add up to the cheapest path that they have joined.

Nicholson, "Finding the Shortest Route between Two Points in a Network", 1966.
"""

import math

import numpy as np

from clew.core.limits import Limits
from clew.core.status import Stats
from clew.graph.adjacency import Graph
from clew.graph.best_first import NO_NODES, Query, Search
from clew.graph.workspace import Workspace
from clew.native.arrays import Ints
from clew.native.kernel import PAUSED, SLICE

FIRST_TURN = 256  # Nodes. Later turns grow with the search, so that few are needed.


class Bidirectional:
    """It answers as a `Search` does. The graphs and workspaces are for forwards and backwards."""

    def __init__(
        self, graphs: tuple[Graph, Graph], spaces: tuple[Workspace, Workspace], query: Query
    ) -> None:
        self._halves = ahead, back = (
            Search(graphs[0], spaces[0], query._replace(targets=NO_NODES)),
            Search(graphs[1], spaces[1], query._replace(sources=query.targets, targets=NO_NODES)),
        )
        self._meetings = meetings = spaces[0].meeting
        meetings[0] = math.nextafter(query.ceiling, math.inf), -1, (0, 0)
        ahead.oppose(spaces[1], meetings)
        back.oppose(spaces[0], meetings)

    def run(self, limits: Limits) -> int | None:
        """The node at which the halves of the cheapest path meet, if there is a path."""
        ahead, back = self._halves
        for half in self._halves:
            while not half.is_seeded:
                limits.check_time()
                half.advance(0)
        outcome = PAUSED
        while outcome >= PAUSED:
            limits.check(expanded := ahead.expanded + back.expanded)
            turn = min(FIRST_TURN + expanded // 4, SLICE, limits.max_nodes - expanded)
            half = back if back.expanded < ahead.expanded else ahead
            outcome = half.advance(half.expanded + turn)
        node: int = self._meetings["node"].item()
        return None if node < 0 else node

    def stats(self, limits: Limits) -> Stats:
        one, other = (half.stats(limits) for half in self._halves)
        return Stats(
            one.expanded + other.expanded, one.generated + other.generated, 0, other.seconds
        )

    def path(self, node: int, limits: Limits) -> Ints:
        ahead, back = self._halves
        return np.concatenate([ahead.path(node, limits), back.states_back_from(node, limits)[1:]])

    def cost(self, node: int) -> float:
        return sum(half.cost(node) for half in self._halves)
