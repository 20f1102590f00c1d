"""The ground as a unit of one size finds it, and the tables that searches read."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from clew.errors import InputError
from clew.grid import jump_table
from clew.grid.compass import COL_STEP, EAST, NORTH, ROW_STEP, SOUTH, WEST, Rule, headings_along
from clew.grid.ground import BAND_CELLS, Ground, Window
from clew.grid.regions import Regions
from clew.grid.sight import Sight, draw, new_sight
from clew.native.bits import unsigned, wide
from clew.native.kernel import helper, kernel
from clew.native.records import Array
from clew.search.limits import Limits


class Chart(NamedTuple):
    """A terrain's tables, as kernels take them."""

    exits: Array
    jumps: Array
    onward: Array
    width: int  # Of the padded map.
    diagonal: bool

    def fenced(self, window: Window) -> "Chart":
        """The exits of a window, as those of a map of its own. Its jumps are not to be used."""
        top, left, bottom, right = window
        with_ring = np.s_[top - 1 : bottom + 1, left - 1 : right + 1]
        exits = self.exits.reshape(-1, self.width)[with_ring].copy()
        edges = {NORTH: exits[1], SOUTH: exits[-2], WEST: exits[:, 1], EAST: exits[:, -2]}
        for heading, edge in edges.items():
            edge &= 0xFF ^ (1 << heading | 1 << heading + 1 | 1 << (heading - 1) % 8)
        return self._replace(exits=exits.ravel(), width=exits.shape[1])


class Terrain:
    """Tables are built on demand, in short chores. A time limit or Ctrl-C loses none of them."""

    def __init__(self, ground: Ground, rule: Rule, size: int) -> None:
        if size > 1 and ground.passages is not None:
            raise InputError(f"a maze's corridors are one cell wide, so size must be 1, not {size}")
        self.ground = ground
        self.rule = rule
        self.size = size
        self.width: int = ground.free.shape[1]
        # Where the unit's top-left cell may be.
        self.fits = ground.free if size == 1 else np.zeros(ground.free.shape, np.bool_)
        # The same apart for land and water, each of which is a wall to a unit on the other.
        self._layers = [self.fits]
        if ground.water is not None:
            self._layers = [np.zeros(ground.free.shape, np.bool_) for _ in range(2)]
        self._costliest: Array | None = None  # Of the cells that a large unit covers.
        if size > 1 and ground.costs is not None:
            self._costliest = np.zeros(ground.free.shape)
        self.exits = np.zeros(self.fits.size, np.uint8)
        self.regions = Regions(self.exits, self.width)
        self.has_jumps = False
        self._sights: list[Sight] = []  # One for each layer.
        self.tables = Chart(
            self.exits,
            np.zeros((0, 4), np.int16),
            jump_table.onward_table(rule.diagonal),
            self.width,
            rule.diagonal,
        )
        self._offsets = (ROW_STEP * self.width + COL_STEP).tolist()
        self._lock = threading.Lock()
        self._chores: deque[Callable[[], None]] = deque()
        if size > 1 or ground.water is not None:  # This reads `size` more rows than it writes.
            self._chores += [partial(self._fit, window) for window in self._tiles(size)]
        self._chores += [partial(self._find_exits, window) for window in self._tiles()]

    @property
    def costs(self) -> Array | None:
        """What the unit pays to enter each cell, unless all cost the same. Ready with the chart."""
        costs = self.ground.costs if self._costliest is None else self._costliest
        return None if costs is None else costs.ravel()

    def chart(self, limits: Limits) -> Chart:
        """The tables, with the exits ready."""
        while self._chores:
            limits.check_time()
            with self._lock:
                if self._chores:
                    self._chores[0]()
                    self._chores.popleft()
        return self.tables

    def chart_with_jumps(self, limits: Limits) -> Chart:
        """The tables, with the jumps ready too."""
        if self.has_jumps:
            return self.tables
        with self._lock:
            if not len(self.tables.jumps):
                chart = self.tables._replace(jumps=np.zeros((self.exits.size, 4), np.int16))
                self._chores += [*self._jump_chores(chart)]
                self.tables = chart
        self.chart(limits)
        self.has_jumps = True
        return self.tables

    def sight(self, limits: Limits, row: int, col: int) -> Sight:
        """The walls as bits, as they are to a unit at a position."""
        if not self._sights:
            with self._lock:
                if not self._sights:
                    shape, keeps_clear = self.fits.shape, self.rule.keeps_clear
                    sights = [new_sight(shape[0], shape[1], keeps_clear) for _ in self._layers]
                    self._chores += [
                        partial(draw, bits, fits, *window)
                        for bits, fits in zip(sights, self._layers, strict=True)
                        for window in self._tiles()
                    ]
                    self._sights = sights
        self.chart(limits)
        return self._sights[self.layer_at(row, col)]

    def mend(self, edited: Window) -> bool:
        """Follow an edit of the ground, unless starting afresh would be better; say which."""
        moved = edited.grown(self.size - 1, 0, self.ground.shape)
        near = moved.grown(1, 1, self.ground.shape)
        if self._chores or (near.bottom - near.top) * (near.right - near.left) > BAND_CELLS:
            return False
        if self.size > 1 and (self._costliest is None) != (self.ground.costs is None):
            return False
        with self.regions.editing(near):
            if self.size > 1 or self.ground.water is not None:
                self._fit(moved)
            self._find_exits(near)
        if len(self.tables.jumps):
            self._repair_jumps(near)
        for layer, bits in enumerate(self._sights):
            draw(bits, self._layers[layer], *moved)
        return True

    def holds(self, row: int, col: int) -> bool:
        """Whether the unit fits at a position on the map. This needs no table."""
        if self.size == 1 or not self._chores:
            return self.fits.item(row + 1, col + 1)  # type: ignore[no-any-return]
        body = np.s_[row + 1 : row + 1 + self.size, col + 1 : col + 1 + self.size]
        return any(cells.all() for cells in self._open_cells(body))

    def layer_at(self, row: int, col: int) -> int:
        """1 for a position on water, and otherwise 0."""
        water = self.ground.water
        return 0 if water is None else int(water.item(row + 1, col + 1))

    def allows(self, positions: Sequence[tuple[int, int]]) -> bool:
        """Whether each step of a path of neighbouring positions may still be taken."""
        path, exits = np.array(positions), self.chart(Limits()).exits.reshape(-1, self.width)
        return bool((exits[path[:-1, 0] + 1, path[:-1, 1] + 1] >> headings_along(path) & 1).all())

    def _tiles(self, least_height: int = 1) -> Iterator[Window]:
        rows, cols = self.ground.shape
        width = min(cols, BAND_CELLS)
        height = max(BAND_CELLS // width, least_height)
        for top in range(1, rows + 1, height):
            for left in range(1, cols + 1, width):
                yield Window(top, left, min(top + height, rows + 1), min(left + width, cols + 1))

    def _open_cells(self, slices: tuple[slice, slice]) -> list[Array]:
        """The free cells of each layer, in a part of the padded map."""
        free, water = self.ground.free[slices], self.ground.water
        return [free] if water is None else [free & ~water[slices], free & water[slices]]

    def _fit(self, window: Window) -> None:
        """Work out where in a window the unit fits, and what it pays there."""
        top, left, bottom, right = window
        covered = np.s_[top : bottom + self.size - 1, left : right + self.size - 1]
        for fits, free in zip(self._layers, self._open_cells(covered), strict=True):
            _over_squares(np.logical_and, free, self.size, fits[window.slices])
        if self.size > 1 and self.ground.water is not None:
            land, water = (fits[window.slices] for fits in self._layers)
            self.fits[window.slices] = land | water
        if self._costliest is not None and self.ground.costs is not None:
            costs = self.ground.costs[covered]
            _over_squares(np.maximum, costs, self.size, self._costliest[window.slices])

    def _find_exits(self, window: Window) -> None:
        layout = self.exits, self.width, *window, self.rule.diagonal, self.rule.cut_corners
        _find_exits(self._layers[0].ravel(), *layout)
        if self.ground.water is not None:
            exits = self.exits.reshape(self.fits.shape)[window.slices]
            on_land = exits.copy()
            _find_exits(self._layers[1].ravel(), *layout)
            exits |= on_land
        if (passages := self.ground.passages) is not None:
            self.exits.reshape(passages.shape)[window.slices] &= passages[window.slices]

    def _jump_chores(self, chart: Chart) -> Iterator[Callable[[], None]]:
        first, stop = self.width, self.exits.size - self.width
        spans = [(at, min(at + BAND_CELLS, stop)) for at in range(first, stop, BAND_CELLS)]
        for heading in jump_table.rays(self.rule.diagonal):
            offset = self._offsets[heading]
            for span in spans if offset < 0 else reversed(spans):
                yield partial(jump_table.fill, *chart[:3], heading, offset, *span)

    def _repair_jumps(self, window: Window) -> None:
        top, left, bottom, right = window
        for heading in jump_table.rays(self.rule.diagonal):
            row = bottom - 1 if heading == SOUTH else top
            col = right - 1 if heading == EAST else left
            lines = (
                (self.width, bottom - top, right - left)
                if heading in (EAST, WEST)
                else (1, right - left, bottom - top)
            )
            corner = row * self.width + col
            jump_table.repair(*self.tables[:3], heading, self._offsets[heading], corner, *lines)


def _over_squares(combine: np.ufunc, cells: Array, size: int, out: Array) -> None:
    """Combine each square of cells, at its top left. One that overhangs them gives 0."""
    covered = 1
    while covered < size:  # Each round all but doubles the square.
        shift = min(covered, size - covered)
        cells = combine(cells[:-shift], cells[shift:])
        cells = combine(cells[:, :-shift], cells[:, shift:])
        covered += shift
    out[...] = 0
    out[: cells.shape[0], : cells.shape[1]] = cells


@kernel
def _find_exits(
    fits: Array,
    exits: Array,
    width: int,
    top: int,
    left: int,
    bottom: int,
    right: int,
    diagonal: bool,
    cut_corners: bool,
) -> None:
    for row in range(top, bottom):
        first = unsigned(row * width + left - 1)
        above, below = unsigned(first - width), unsigned(first + width)
        for step in range(right - left):
            north, south = wide(fits[above + step + 1]), wide(fits[below + step + 1])
            west, east = wide(fits[first + step]), wide(fits[first + step + 2])
            open_ways = north << NORTH | east << EAST | south << SOUTH | west << WEST
            if diagonal:
                open_ways |= (
                    _slant(fits[above + step + 2], north, east, cut_corners) << NORTH + 1
                    | _slant(fits[below + step + 2], south, east, cut_corners) << EAST + 1
                    | _slant(fits[below + step], south, west, cut_corners) << SOUTH + 1
                    | _slant(fits[above + step], north, west, cut_corners) << WEST + 1
                )
            exits[first + step + 1] = open_ways * wide(fits[first + step + 1])


@helper
def _slant(corner: int, one_side: int, other_side: int, cut_corners: bool) -> int:
    return wide(corner) & (one_side | other_side if cut_corners else one_side & other_side)
