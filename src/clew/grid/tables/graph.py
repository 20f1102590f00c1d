"""Who neighbours whom: the move tables in the form that kernels take."""

from typing import NamedTuple

import numpy as np

from clew.grid.model.directions import EAST, NORTH, SOUTH, WEST
from clew.grid.model.window import Window
from clew.native.arrays import Int16s, UInt8s


class Graph(NamedTuple):
    exits: UInt8s
    jumps: Int16s
    successors: UInt8s
    width: int  # Of the padded map.
    diagonal: bool

    def clipped(self, window: Window) -> "Graph":
        """The exits of a window, as those of a map of its own. Its jumps are not to be used."""
        top, left, bottom, right = window
        with_ring = np.s_[top - 1 : bottom + 1, left - 1 : right + 1]
        exits = self.exits.reshape(-1, self.width)[with_ring].copy()
        edges = {NORTH: exits[1], SOUTH: exits[-2], WEST: exits[:, 1], EAST: exits[:, -2]}
        for heading, edge in edges.items():
            edge &= 0xFF ^ (1 << heading | 1 << heading + 1 | 1 << (heading - 1) % 8)
        return self._replace(exits=exits.ravel(), width=exits.shape[1])
