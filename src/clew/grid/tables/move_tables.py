"""The map as a unit of one size finds it: where it fits, its exits, and the other tables."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np

from clew.core.errors import InputError
from clew.core.limits import Limits
from clew.grid.model.cost_map import CostMap
from clew.grid.model.directions import COL_STEP, EAST, NORTH, ROW_STEP, SOUTH, WEST, MoveRule
from clew.grid.model.window import BAND_CELLS, Window
from clew.grid.tables import jump_table
from clew.grid.tables.connected_components import Components
from clew.grid.tables.graph import Graph
from clew.grid.tables.wall_bitmap import Bitmap, draw, new_bitmap
from clew.native.arrays import Bools, Floats, UInt8s
from clew.native.bits import as_int64, unsigned
from clew.native.kernel import direct_call, helper, kernel

Cells = TypeVar("Cells", Bools, Floats)


class MoveTables:
    """Tables are built on demand, in short steps. A time limit or Ctrl-C loses none of them."""

    def __init__(self, cost_map: CostMap, rule: MoveRule, size: int) -> None:
        if size > 1 and cost_map.passages is not None:
            raise InputError(f"a maze's corridors are one cell wide, so size must be 1, not {size}")
        self.cost_map = cost_map
        self.rule = rule
        self.size = size
        self.width: int = cost_map.free.shape[1]
        # Where the unit's top-left cell may be.
        self.fits = cost_map.free if size == 1 else np.zeros(cost_map.free.shape, np.bool_)
        # The same apart for land and water, each of which is a wall to a unit on the other.
        self._layers = [self.fits]
        if cost_map.water is not None:
            self._layers = [np.zeros(cost_map.free.shape, np.bool_) for _ in range(2)]
        self._costliest: Floats | None = None  # Of the cells that a large unit covers.
        if size > 1 and cost_map.costs is not None:
            self._costliest = np.zeros(cost_map.free.shape)
        self.exits = np.zeros(self.fits.size, np.uint8)
        self.components = Components(self.exits, self.width)
        self.has_jumps = False
        self._bitmaps: list[Bitmap] = []  # One for each layer.
        no_jumps, successors = np.zeros((0, 4), np.int16), jump_table.successor_table(rule.diagonal)
        self.arrays = Graph(self.exits, no_jumps, successors, self.width, rule.diagonal)
        self._offsets = (ROW_STEP * self.width + COL_STEP).tolist()
        self._lock = threading.Lock()
        self._pending: deque[Callable[[], None]] = deque()
        if size > 1 or cost_map.water is not None:  # This reads `size` more rows than it writes.
            self._pending += [partial(self._fit, window) for window in self._tiles(size)]
        self._pending += [partial(self._find_exits, window) for window in self._tiles()]

    @property
    def costs(self) -> Floats | None:
        """What the unit pays to enter each cell, unless all cost the same. Ready with the graph."""
        costs = self.cost_map.costs if self._costliest is None else self._costliest
        return None if costs is None else costs.ravel()

    def graph(self, limits: Limits) -> Graph:
        """The tables, with the exits ready."""
        if self._pending:
            self.build(limits)
        return self.arrays

    def build(self, limits: Limits) -> None:
        while self._pending:
            limits.check_time()
            with self._lock:
                if self._pending:
                    self._pending[0]()
                    self._pending.popleft()

    def graph_with_jumps(self, limits: Limits) -> Graph:
        """The tables, with the jumps ready too."""
        if self.has_jumps:
            return self.arrays
        with self._lock:
            if not len(self.arrays.jumps):
                graph = self.arrays._replace(jumps=np.zeros((self.exits.size, 4), np.int16))
                self._pending += [*self._jump_builds(graph)]
                self.arrays = graph
        self.graph(limits)
        self.has_jumps = True
        return self.arrays

    def bitmap(self, limits: Limits, row: int, col: int) -> Bitmap:
        """The walls as bits, as they are to a unit at a position."""
        if not self._bitmaps:
            with self._lock:
                if not self._bitmaps:
                    shape, keeps_clear = self.fits.shape, self.rule.keeps_clear
                    bitmaps = [new_bitmap(shape[0], shape[1], keeps_clear) for _ in self._layers]
                    self._pending += [
                        partial(draw, bits, fits, *window)
                        for bits, fits in zip(bitmaps, self._layers, strict=True)
                        for window in self._tiles()
                    ]
                    self._bitmaps = bitmaps
        self.graph(limits)
        return self._bitmaps[self.layer_at(row, col)]

    def repair(self, edited: Window) -> bool:
        """Follow an edit of the cost map, unless starting afresh would be better; say which."""
        moved = edited.grown(self.size - 1, 0, self.cost_map.shape)
        near = moved.grown(1, 1, self.cost_map.shape)
        if self._pending or (near.bottom - near.top) * (near.right - near.left) > BAND_CELLS:
            return False
        if self.size > 1 and (self._costliest is None) != (self.cost_map.costs is None):
            return False
        with self.components.editing(near):
            if self.size > 1 or self.cost_map.water is not None:
                self._fit(moved)
            self._find_exits(near)
        if len(self.arrays.jumps):
            self._repair_jumps(near)
        for layer, bits in enumerate(self._bitmaps):
            draw(bits, self._layers[layer], *moved)
        return True

    def holds(self, row: int, col: int) -> bool:
        """Whether the unit fits at a position on the map. This needs no table."""
        if self.size == 1 or not self._pending:
            return self.fits.item(row + 1, col + 1)
        body = np.s_[row + 1 : row + 1 + self.size, col + 1 : col + 1 + self.size]
        return any(cells.all() for cells in self._open_cells(body))

    def layer_at(self, row: int, col: int) -> int:
        """1 for a position on water, and otherwise 0."""
        water = self.cost_map.water
        return 0 if water is None else int(water.item(row + 1, col + 1))

    def _tiles(self, least_height: int = 1) -> Iterator[Window]:
        rows, cols = self.cost_map.shape
        width = min(cols, BAND_CELLS)
        height = max(BAND_CELLS // width, least_height)
        for top in range(1, rows + 1, height):
            for left in range(1, cols + 1, width):
                yield Window(top, left, min(top + height, rows + 1), min(left + width, cols + 1))

    def _open_cells(self, slices: tuple[slice, slice]) -> list[Bools]:
        """The free cells of each layer, in a part of the padded map."""
        free, water = self.cost_map.free[slices], self.cost_map.water
        return [free] if water is None else [free & ~water[slices], free & water[slices]]

    def _fit(self, window: Window) -> None:
        """Work out where in a window the unit fits, and what it pays there."""
        top, left, bottom, right = window
        covered = np.s_[top : bottom + self.size - 1, left : right + self.size - 1]
        for fits, free in zip(self._layers, self._open_cells(covered), strict=True):
            _over_squares(np.logical_and, free, self.size, fits[window.slices])
        if self.size > 1 and self.cost_map.water is not None:
            land, water = (fits[window.slices] for fits in self._layers)
            self.fits[window.slices] = land | water
        if self._costliest is not None and self.cost_map.costs is not None:
            costs = self.cost_map.costs[covered]
            _over_squares(np.maximum, costs, self.size, self._costliest[window.slices])

    def _find_exits(self, window: Window) -> None:
        layout = self.exits, self.width, window, self.rule
        _find_exits(self._layers[0].ravel(), *layout)
        if self.cost_map.water is not None:
            exits = self.exits.reshape(self.fits.shape)[window.slices]
            on_land = exits.copy()
            _find_exits(self._layers[1].ravel(), *layout)
            exits |= on_land
        if (passages := self.cost_map.passages) is not None:
            self.exits.reshape(passages.shape)[window.slices] &= passages[window.slices]

    def _jump_builds(self, graph: Graph) -> Iterator[Callable[[], None]]:
        first, stop = self.width, self.exits.size - self.width
        spans = [(at, min(at + BAND_CELLS, stop)) for at in range(first, stop, BAND_CELLS)]
        for heading in jump_table.rays(self.rule.diagonal):
            offset = self._offsets[heading]
            for span in spans if offset < 0 else reversed(spans):
                yield partial(jump_table.fill, graph, heading, offset, *span)

    def _repair_jumps(self, window: Window) -> None:
        top, left, bottom, right = window
        for heading in jump_table.rays(self.rule.diagonal):
            row = bottom - 1 if heading == SOUTH else top
            col = right - 1 if heading == EAST else left
            rows, cols = bottom - top, right - left
            lines = (self.width, rows, cols) if heading in (EAST, WEST) else (1, cols, rows)
            corner = row * self.width + col
            jump_table.repair(self.arrays, heading, self._offsets[heading], corner, *lines)


def _over_squares(combine: np.ufunc, cells: Cells, size: int, out: Cells) -> None:
    """Combine each square of cells, at its top left. One that overhangs them gives 0."""
    covered = 1
    while covered < size:  # Each round all but doubles the square.
        shift = min(covered, size - covered)
        cells = combine(cells[:-shift], cells[shift:])
        cells = combine(cells[:, :-shift], cells[:, shift:])
        covered += shift
    out[...] = 0
    out[: cells.shape[0], : cells.shape[1]] = cells


@direct_call
@kernel
def _find_exits(fits: Bools, exits: UInt8s, width: int, window: Window, rule: MoveRule) -> None:
    (top, left, bottom, right), (diagonal, cut_corners, _) = window, rule
    for row in range(top, bottom):
        first = unsigned(row * width + left - 1)
        above, below = unsigned(first - width), unsigned(first + width)
        for step in range(right - left):
            north, south = as_int64(fits[above + step + 1]), as_int64(fits[below + step + 1])
            west, east = as_int64(fits[first + step]), as_int64(fits[first + step + 2])
            open_ways = north << NORTH | east << EAST | south << SOUTH | west << WEST
            if diagonal:
                open_ways |= (
                    _diagonal_exit(fits[above + step + 2], north, east, cut_corners) << NORTH + 1
                    | _diagonal_exit(fits[below + step + 2], south, east, cut_corners) << EAST + 1
                    | _diagonal_exit(fits[below + step], south, west, cut_corners) << SOUTH + 1
                    | _diagonal_exit(fits[above + step], north, west, cut_corners) << WEST + 1
                )
            exits[first + step + 1] = open_ways * as_int64(fits[first + step + 1])


@helper
def _diagonal_exit(corner: int, one_side: int, other_side: int, cut_corners: bool) -> int:
    return as_int64(corner) & (one_side | other_side if cut_corners else one_side & other_side)
