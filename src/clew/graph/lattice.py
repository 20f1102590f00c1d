"""The shapes of maps: squares and hexes, flat or in levels, with edges that may wrap round.

Nodes number a sheet on which the levels lie one below another, with a ring of unused nodes round
it. So a flat map's nodes are the cells of the square grid's own kernels.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from clew.core.limits import Limits
from clew.graph.adjacency import NO_STEP, Steps, neighbors_of
from clew.graph.heuristic import FAR, SHIFTED_COLS, SHIFTED_ROWS, SQUARES, Metric
from clew.native.arrays import Floats, Int32s, Ints, Records, UInt8s
from clew.native.bits import as_int64
from clew.native.kernel import direct_call, kernel
from clew.native.records import records

LINK = "link"  # The name of a move between cells that are not neighbours.
COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
WORDS = {"N": "north", "E": "east", "S": "south", "W": "west", "U": "up ", "D": "down "}
OPPOSITE = str.maketrans("NESWUD", "SWNEDU")


@dataclass(frozen=True)
class Lattice:
    shape: tuple[int, ...]  # Rows and columns, perhaps after levels.
    diagonal: bool = False
    cut_corners: bool = False
    hex: str | None = None
    wrap: str | None = None
    floors: bool = False

    def __reduce__(self) -> tuple[object, ...]:
        rule = self.diagonal, self.cut_corners, self.hex, self.wrap, self.floors
        return Lattice, (self.shape, *rule)

    @property
    def has_voxels(self) -> bool:
        return len(self.shape) == 3 and not self.floors

    @property
    def wraps(self) -> tuple[bool, bool]:
        """Whether the last row adjoins the first, and the last column."""
        return self.wrap in ("rows", "both"), self.wrap in ("cols", "both")

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Of the steps. A flat square lattice lists diagonals even if it has none."""
        if self.hex:
            half = ["NE", "E", "SE"] if self.hex.endswith("r") else ["N", "NE", "SE"]
        else:
            half = ["N", "E"] if self.has_voxels and not self.diagonal else [*COMPASS[:4]]
        if self.has_voxels:
            half += ["U", *("U" + name for name in COMPASS if self.diagonal)]
        return (*half, *(name.translate(OPPOSITE) for name in half))

    @cached_property
    def headings(self) -> dict[str, int]:
        """The steps that a unit may take, by name."""
        every = self.diagonal or self.hex
        return {name: step for step, name in enumerate(self.names) if every or len(name) == 1}

    @property
    def words(self) -> list[str]:
        """The names of the steps, spelled out."""
        return ["".join(map(WORDS.__getitem__, name)).strip() for name in self.names]

    @cached_property
    def steps(self) -> Steps:
        levels, rows, cols = (1, *self.shape)[-3:]
        (level_kinds, some_levels), (row_kinds, some_rows), (col_kinds, some_cols) = map(
            _kinds_along, (levels, rows, cols)
        )
        offsets = [
            [self._offset(place, name) if name in self.headings else 0 for name in self.names]
            for place in product(some_levels, some_rows, some_cols)
        ]
        lines = (level_kinds[:, None] * len(some_rows) + row_kinds).ravel() * len(some_cols)
        beside = [
            (step, sum(1 << self.headings[name.replace(letter, "")] for letter in name))
            for name, step in sorted(self.headings.items(), key=lambda item: len(item[0]))
            if self.diagonal and len(name) > 1
        ]
        return Steps(
            cols + 2,
            np.pad(lines, 1),
            np.pad(col_kinds, 1),
            np.array(offsets, np.int64),
            np.array([1.0 if self.hex else math.sqrt(len(name)) for name in self.names]),
            np.array(beside, np.int64).reshape(-1, 2),
            self.cut_corners,
        )

    @cached_property
    def metric(self) -> Records[Metric]:
        rows, cols = self.shape[-2:]
        tiling = SQUARES if not self.hex else SHIFTED_ROWS if self.hex[-1] == "r" else SHIFTED_COLS
        metrics = records(Metric, 1)
        metric = metrics[0]
        metric.width, metric.rows, metric.climbs = cols + 2, rows, self.has_voxels
        metric.tiling, metric.shifted = tiling, self._shifted
        metric.y_period = rows * (1 + (tiling == SHIFTED_COLS)) if self.wraps[0] else FAR
        metric.x_period = cols * (1 + (tiling == SHIFTED_ROWS)) if self.wraps[1] else FAR
        metric.second = math.sqrt(2) - 1 if self.diagonal else 1
        metric.third = math.sqrt(3) - math.sqrt(2) if self.diagonal else 1
        return metrics

    def nodes(self, positions: Ints | Int32s) -> Ints:
        """Of an array of positions, a row each."""
        lines = positions[:, -2].astype(np.int64)
        if len(self.shape) == 3:
            lines += positions[:, 0].astype(np.int64) * self.shape[1]
        return (lines + 1) * (self.shape[-1] + 2) + positions[:, -1] + 1

    def node(self, position: tuple[int, ...]) -> int:
        line = position[0] if len(position) == 2 else position[0] * self.shape[1] + position[1]
        return (line + 1) * (self.shape[-1] + 2) + position[-1] + 1

    def positions(self, nodes: Ints | Int32s) -> Int32s:
        positions = np.empty((len(nodes), len(self.shape)), np.int32)
        nodes = np.ascontiguousarray(nodes, np.int64)
        _locate(nodes, self.shape[-2], self.shape[-1] + 2, positions)
        return positions

    def position(self, node: int) -> tuple[int, ...]:
        line, col = divmod(node, self.shape[-1] + 2)
        if len(self.shape) == 2:
            return line - 1, col - 1
        return *divmod(line - 1, self.shape[1]), col - 1

    def steps_along(self, path: Int32s) -> Ints:
        """The step that each move of a path takes, or NO_STEP."""
        nodes = self.nodes(path)
        matches = neighbors_of(self.steps, nodes[:-1]) == nodes[1:, None]
        # Round a narrow map two steps may lead to one cell, and a search takes the shorter.
        shortest = np.where(matches, self.steps.lengths, math.inf).argmin(axis=1)
        return np.where(matches.any(axis=1), shortest, NO_STEP)

    def name_of(self, step: int) -> str:
        return LINK if step == NO_STEP else self.names[step]

    def within(self, nodes: Ints, count: int, limits: Limits) -> Ints:
        """The nodes at most so many steps from some sorted ones, were there no walls; sorted."""
        rings = [nodes[:0], nodes]
        while len(rings) - 2 < count and len(rings[-1]):
            limits.check_time()
            reached = np.unique(neighbors_of(self.steps, rings[-1]))
            rings.append(np.setdiff1d(reached, np.concatenate(rings[-2:]), assume_unique=True))
        return np.sort(np.concatenate(rings))

    def squared_distances(self, nodes: Ints, targets: Ints) -> Floats:
        """In a straight line, from each node to each target, in proportion and free of rounding.

        Another floor is further than anywhere on this one.
        """
        gaps = np.abs(self._places(nodes)[:, None] - self._places(targets))
        metric = self.metric[0]
        gaps = np.minimum(gaps, np.array([FAR, metric.y_period, metric.x_period]) - gaps)
        weights = {SQUARES: [1, 1, 1], SHIFTED_ROWS: [4, 3, 1], SHIFTED_COLS: [4, 1, 3]}[
            metric.tiling
        ]
        if self.floors:
            weights[0] = 4 * sum(self.shape[1:]) ** 2
        distances: Floats = gaps**2 @ np.array(weights, np.float64)
        return distances

    @property
    def _shifted(self) -> int:
        return int(self.hex is not None and self.hex.startswith("odd"))

    def _places(self, nodes: Ints) -> Ints:
        """As the heuristic has them."""
        places = np.zeros((len(nodes), 3), np.int64)
        places[:, -len(self.shape) :] = self.positions(nodes)
        if self.hex:
            lines, along = (1, 2) if self.hex.endswith("r") else (2, 1)
            places[:, along] = 2 * places[:, along] + (places[:, lines] % 2 == self._shifted)
        return places

    def _offset(self, place: tuple[int, ...], name: str) -> int:
        levels, rows, cols = (1, *self.shape)[-3:]
        up, down, right = ((more in name) - (less in name) for more, less in ("UD", "SN", "EW"))
        if self.hex and down and right:  # Only half a cell along its line.
            if self.hex.endswith("r"):
                right = (right > 0) - (place[1] % 2 != self._shifted)
            else:
                down = (down > 0) - (place[2] % 2 != self._shifted)
        level, row, col = place[0] + up, place[1] + down, place[2] + right
        row, col = row % rows if self.wraps[0] else row, col % cols if self.wraps[1] else col
        if not (0 <= level < levels and 0 <= row < rows and 0 <= col < cols):
            return 0
        return (up * rows + row - place[1]) * (cols + 2) + col - place[2]


def _kinds_along(length: int) -> tuple[UInt8s, list[int]]:
    """Lines are first, odd, even or last. Gives the kind of each, and a line of each kind."""
    examples = sorted({*range(min(length, 3)), length - 1})
    kinds = np.full(length, 2, np.uint8)
    kinds[1::2], kinds[0], kinds[-1] = 1, 0, len(examples) - 1
    return kinds, examples


@direct_call
@kernel
def _locate(nodes: Ints, rows: int, width: int, positions: Int32s) -> None:
    for index in range(len(nodes)):
        line = as_int64(np.uint32(nodes[index]) // np.uint32(width)) - 1
        positions[index, -1] = nodes[index] - (line + 1) * width - 1
        if positions.shape[1] == 3:
            positions[index, 0], line = divmod(line, rows)
        positions[index, -2] = line
