"""The exits of a map that is not flat and square: hexes, wrap-around, voxels or floors."""

import threading
from itertools import product

import numpy as np

from clew.core.limits import Limits
from clew.graph.adjacency import Exits, find_exits
from clew.graph.lattice import Lattice
from clew.grid.model.cost_map import CostMap
from clew.grid.model.window import BAND_CELLS
from clew.native.arrays import Numbers

BAND = BAND_CELLS // 4


class LatticeTables:
    """As `MoveTables` are for a flat map, they are built on demand, in short steps."""

    size = 1

    def __init__(self, cost_map: CostMap, lattice: Lattice) -> None:
        self.cost_map, self._steps = cost_map, lattice.steps
        self.fits, self.width = cost_map.free, self._steps.width
        kind = np.uint8 if len(lattice.names) <= 8 else np.uint32
        self.exits: Exits = np.zeros(self.fits.size, kind)
        self._built = 0  # Cells.
        self._lock = threading.Lock()

    @property
    def costs(self) -> Numbers | None:
        return None if self.cost_map.costs is None else self.cost_map.costs.ravel()

    def build(self, limits: Limits) -> None:
        while self._built < len(self.exits):
            limits.check_time()
            with self._lock:
                count = min(BAND, len(self.exits) - self._built)
                find_exits(self._steps, self.fits.ravel(), self.exits, self._built, count, 1)
                self._built += count

    def holds(self, line: int, col: int) -> bool:
        return self.fits.item(line + 1, col + 1)

    def repair(self, edited: tuple[slice, ...]) -> bool:
        """Follow an edit of the cost map, unless starting afresh would be better; say which."""
        shape = (1, *self.cost_map.shape)[-3:]
        levels, rows, cols = map(_around, (slice(None), *edited)[-3:], shape)
        if len(levels[0]) * len(rows[0]) * len(cols[0]) > BAND:
            return False
        for level, down, along in product(levels[0], rows, cols):
            first = (level * shape[1] + down.start + 1) * self.width + along.start + 1
            find_exits(self._steps, self.fits.ravel(), self.exits, first, len(along), len(down))
        return True


def _around(part: slice, length: int) -> list[range]:
    """The lines of a slice and beside it, and then any at the far side, which may adjoin them."""
    lines = range(length)[part]
    low, high = sorted([lines[0], lines[-1]])
    near = range(max(low - 1, 0), min(high + 2, length))
    return [near, *[range(length - 1, length)] * (low == 0), *[range(1)] * (high == length - 1)]
