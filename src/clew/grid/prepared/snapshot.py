"""A copy of a map's graph, which no edit reaches."""

from typing import NamedTuple

import numpy as np

from clew.graph.adjacency import Graph
from clew.graph.lattice import Lattice
from clew.grid.model.cost_map import CostMap
from clew.grid.tables.jump_table import LONGEST
from clew.native.arrays import Numbers

MODEST_RANGE = 256  # Of costs. Beyond it, half of a high cost would round away the low ones.


class Snapshot(NamedTuple):
    lattice: Lattice
    graph: Graph
    links: dict[tuple[int, int], float]
    has_subgoals: bool  # The corners of its walls stand for it.

    @classmethod
    def of(cls, lattice: Lattice, graph: Graph, cost_map: CostMap) -> "Snapshot":
        costs = _narrowed(np.where(graph.free, graph.costs, 0)) if graph.cost_mask else graph.costs
        copy = graph._replace(free=graph.free.copy(), exits=graph.exits.copy(), costs=costs)
        snapshot = cls(lattice, copy, dict(cost_map.links), False)
        has_thick_walls = cost_map.passages is None
        return snapshot._replace(has_subgoals=has_thick_walls and snapshot.could_have_subgoals)

    @property
    def could_have_subgoals(self) -> bool:
        shape = self.lattice.shape
        is_flat_square = len(shape) == 2 and not (self.lattice.hex or self.lattice.wrap)
        return is_flat_square and not (self.links or self.graph.cost_mask) and max(shape) < LONGEST

    @property
    def is_directed(self) -> bool:
        """Whether the hierarchy must be, which doubles its size.

        A step pays for the cell entered. If all steps have one length, it may as well pay half for
        each of its ends: every path between two cells then changes by the same amount.
        """
        costs = self.graph.costs
        if self.links:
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
            narrow: Numbers = costs.astype(kind)
            if (narrow == costs).all():
                return narrow
    return costs
