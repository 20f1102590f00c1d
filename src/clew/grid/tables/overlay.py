"""A private copy of a map's exits and jumps, in which one query at a time may block some cells.

Blocking a cell and opening it again each repair only the rays that pass it, as an edit does. So
jump point search runs at full speed, and no other thread sees the change.
"""

from copy import copy

from clew.core.limits import Limits
from clew.graph.adjacency import Steps, round_corners
from clew.grid.model.directions import EAST, NORTH, SOUTH, WEST, offset_of, opposite
from clew.grid.tables.graph import Graph
from clew.grid.tables.jump_table import repair_lines
from clew.grid.tables.move_tables import MoveTables
from clew.native.arrays import Ints, UInt8s
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import direct_call, kernel

CELLS_AT_ONCE = 256


class Overlay:
    def __init__(self, original: MoveTables, steps: Steps) -> None:
        self.original, self._steps = original, steps
        self.edits = original.cost_map.edits
        self._blocked: list[Ints] = []
        self.tables = tables = copy(original)
        jumps = original.arrays.jumps if tables.has_jumps else original.arrays.jumps[:0]
        tables.exits = original.exits.copy()
        tables.arrays = original.arrays._replace(exits=tables.exits, jumps=jumps.copy())

    def block(self, cells: Ints, limits: Limits) -> None:
        self._blocked.append(cells)
        self._update(cells, limits, is_blocked=True)

    def unblock(self) -> None:
        while self._blocked:
            self.restore(self._blocked.pop(), Limits())

    def restore(self, cells: Ints, limits: Limits) -> None:
        """Make the tables round some cells the same as the original's."""
        self._update(cells, limits, is_blocked=False)

    def _update(self, cells: Ints, limits: Limits, is_blocked: bool) -> None:
        for first in range(0, len(cells), CELLS_AT_ONCE):
            if first:
                limits.check_time()
            some = cells[first : first + CELLS_AT_ONCE]
            _update(self.tables.arrays, self.original.exits, self._steps, some, is_blocked)


@direct_call
@kernel
def _update(graph: Graph, original: UInt8s, steps: Steps, cells: Ints, is_blocked: bool) -> None:
    exits, width = graph.exits, graph.width
    for cell in cells:
        exits[cell] = 0 if is_blocked else original[cell]
        for heading in range(8):
            near = unsigned(cell + offset_of(heading, width))
            left = round_corners(steps, as_int64(exits[near]) & ~(1 << opposite(heading)))
            exits[near] = left if is_blocked else original[near]
    for cell in cells if len(graph.jumps) else cells[:0]:
        row, col = divmod(unsigned(cell), unsigned(width))
        top, bottom = max(row - 1, 1), min(row + 1, len(exits) // width - 2)
        left, right = max(col - 1, 1), min(col + 1, width - 2)
        rows, cols = bottom - top + 1, right - left + 1
        repair_lines(graph, EAST, 1, top * width + right, width, rows, cols)
        repair_lines(graph, WEST, -1, top * width + left, width, rows, cols)
        if graph.diagonal:
            repair_lines(graph, SOUTH, width, bottom * width + left, 1, cols, rows)
            repair_lines(graph, NORTH, -width, top * width + left, 1, cols, rows)
