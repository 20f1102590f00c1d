"""A copy of a map's graph, which no edit reaches."""

from typing import NamedTuple

import numpy as np

from clew.graph.adjacency import Graph
from clew.graph.lattice import Lattice
from clew.native.arrays import Numbers

MODEST_RANGE = 256  # Of costs. Beyond it, half of a high cost would round away the low ones.


class Snapshot(NamedTuple):
    lattice: Lattice
    graph: Graph
    has_subgoals: bool  # Jump point search could serve it, so the corners of walls will do.

    @classmethod
    def of(cls, lattice: Lattice, graph: Graph, has_subgoals: bool) -> "Snapshot":
        costs = _narrowed(graph.costs * graph.free) if graph.cost_mask else graph.costs
        copy = graph._replace(free=graph.free.copy(), exits=graph.exits.copy(), costs=costs)
        return cls(lattice, copy, has_subgoals)

    @property
    def is_directed(self) -> bool:
        """Whether the hierarchy must be, which doubles its size.

        A step pays for the cell entered. If all steps have one length, it may as well pay half for
        each of its ends: every path between two cells then changes by the same amount.
        """
        costs = self.graph.costs
        if len(self.graph.arcs.slot_of):
            return True
        if not self.graph.cost_mask:
            return False
        if self.lattice.diagonal:
            return True
        least = costs.min(where=self.graph.free, initial=costs.max())
        return costs.dtype != np.uint8 and bool(costs.max() / MODEST_RANGE > least)


def _narrowed(costs: Numbers) -> Numbers:
    """In the smallest type that holds them exactly."""
    with np.errstate(invalid="ignore", over="ignore"):
        for kind in (np.uint8, np.float32):
            if ((narrow := costs.astype(kind)) == costs).all():
                return narrow
    return costs
