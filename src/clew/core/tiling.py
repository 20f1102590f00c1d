"""The cells of a shaped maze as a graph, and their places in its scene."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from clew.core.cell_shapes import SHAPES
from clew.core.errors import InputError, one_of, whole_number
from clew.core.layout import Cells, Points

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_CELLS = 512 * 512
MAX_RINGS = 256
OUTSIDE = -1


class Tiling:
    """A board of one shape of cell, or the part of it that a mask keeps.

    Cells are numbered in reading order. `sides` has the two cells at each side, and the first
    `edges` of them lie between two cells. The rest are the border, with OUTSIDE second.
    """

    def __init__(
        self, shape: str, rows: int, cols: int, mask: NDArray[np.bool_] | None = None
    ) -> None:
        self.shape = one_of("shape", shape, SHAPES)
        rows, cols = checked_size(shape, rows, cols)
        self.geometry = geometry = SHAPES[shape](rows, cols)
        self.rows, self.cols, present = rows, geometry.cols, geometry.present()
        self.mask = present if mask is None else present & mask
        self.is_whole = bool((self.mask == present).all())
        self.positions: Cells = np.argwhere(self.mask)
        if not len(self.positions):
            raise InputError("the mask leaves no cell")
        padded = np.full((self.rows + 2, self.cols + 2), OUTSIDE)
        self.numbers = padded[1:-1, 1:-1]
        self.numbers[self.mask] = np.arange(len(self.positions))

        cells = np.argwhere(present)
        beyond = geometry.beyond(cells)
        owners, sides = np.nonzero(geometry.owns(cells, beyond))
        pairs = np.column_stack(
            [padded[tuple(each.T + 1)] for each in (cells[owners], beyond[owners, sides])]
        )
        inside = (pairs != OUTSIDE).sum(axis=1)
        order = np.concatenate([np.flatnonzero(inside == 2), np.flatnonzero(inside == 1)])
        self.edges = int(np.count_nonzero(inside == 2))
        self.sides: Cells = np.sort(pairs[order], axis=1)[:, ::-1]
        self.names: Cells = np.column_stack([cells[owners], sides])[order]  # Row, column and side.

    def __len__(self) -> int:
        return len(self.positions)

    def __reduce__(self) -> tuple[object, ...]:
        return Tiling, (self.shape, self.rows, self.cols, self.mask)

    @property
    def size(self) -> str:
        """In words."""
        if self.shape == "round" and self.is_whole:
            return f"{self.rows:,} rings"
        return f"{self.rows} x {self.cols} cells" if self.is_whole else f"{len(self):,} cells"

    @cached_property
    def _frame(self) -> tuple[Points, tuple[int, int]]:
        """What moves the cells to the middle of their scene, and the size of that."""
        border = self.names[self.edges :]
        points = self.geometry.strokes(border[:, :2], border[:, 2])[0].reshape(-1, 2)
        low, high = points.min(axis=0), points.max(axis=0)
        rows, cols = (math.ceil(side - 1e-6) for side in high - low)
        return ((rows, cols) - low - high) / 2 - 0.5, (rows, cols)

    @property
    def board(self) -> tuple[int, int]:
        """The rows and columns of its scene."""
        return self._frame[1]

    @cached_property
    def centers(self) -> Points:
        return self.geometry.centers(self.positions) + self._frame[0]

    def outlines(self) -> Points:
        return self.geometry.outlines(self.positions) + self._frame[0]

    @cached_property
    def holes(self) -> Points:
        """The outlines of the cells that the mask leaves out and the maze surrounds."""
        left_out = self.geometry.present() & ~self.mask
        if not left_out.any():
            return self.outlines()[:0]
        rest = Tiling(self.shape, self.rows, self.cols, left_out)
        pieces, border = rest.pieces(), rest.names[rest.edges :]
        beyond = self.geometry.beyond(border[:, :2])[np.arange(len(border)), border[:, 2]]
        is_rim = ((beyond < 0) | (beyond >= self.mask.shape)).any(axis=1)
        is_hole = ~np.isin(pieces, pieces[rest.sides[rest.edges :, 0][is_rim]])
        return self.geometry.outlines(rest.positions[is_hole]) + self._frame[0]

    def adjacency(self) -> "csr_array":
        """With each edge in one direction."""
        from scipy.sparse import csr_array

        ends = self.sides[: self.edges].T.astype(np.int32)
        return csr_array((np.ones(self.edges), tuple(ends)), (len(self), len(self)))

    def pieces(self) -> Cells:
        """The connected piece that each cell is in."""
        from scipy.sparse.csgraph import connected_components

        return np.asarray(connected_components(self.adjacency(), directed=False)[1], np.int64)

    def strokes(self, sides: Cells) -> tuple[Points, Cells]:
        """These sides as straight pieces, and the side that each is of."""
        pieces, which = self.geometry.strokes(self.names[sides, :2], self.names[sides, 2])
        return pieces + self._frame[0], sides[which]

    def route(self, cells: NDArray[np.integer]) -> Points:
        """A line through these cells that crosses no side but those between them."""
        return self.geometry.route(self.positions[cells]) + self._frame[0]

    def headings(self, cells: NDArray[np.integer], neighbors: NDArray[np.integer]) -> Cells:
        return self.geometry.headings(self.positions[cells], self.positions[neighbors])

    def cells_at(self, positions: NDArray[np.integer]) -> Cells:
        """OUTSIDE where there is none."""
        is_on = ((positions >= 0) & (positions < self.mask.shape)).all(axis=1)
        return np.where(is_on, self.numbers[tuple(positions.T * is_on)], OUTSIDE)

    def edges_between(self, cells: NDArray[np.integer], others: NDArray[np.integer]) -> Cells:
        """The side that parts each two cells, or OUTSIDE if they are no neighbours."""
        keys, order = self._sorted_edges
        wanted = np.maximum(cells, others) * np.int64(len(self)) + np.minimum(cells, others)
        places = np.searchsorted(keys[:-1], wanted)
        return np.where(keys[places] == wanted, order[places], OUTSIDE)

    @cached_property
    def _sorted_edges(self) -> tuple[Cells, Cells]:
        keys = self.sides[: self.edges] @ (len(self), 1)
        order = np.argsort(keys)
        return np.append(keys[order], OUTSIDE), np.append(order, OUTSIDE)


def checked_size(shape: str, rows: object, cols: object) -> tuple[int, int]:
    """The rows and columns of a board. Those of a round one follow from its rings."""
    if shape == "round":
        if (rings := whole_number("the number of rings", rows, 2)) > MAX_RINGS:
            raise InputError(f"a round maze has at most {MAX_RINGS} rings, not {rings:,}")
        return rings, SHAPES[shape](rings, 0).cols
    rows = whole_number("rows", rows, 1)
    cols = whole_number("cols", cols, 2 if shape == "triangle" else 1)
    if rows * cols > MAX_CELLS:
        raise InputError(
            f"a shaped maze of {rows} x {cols} cells is over the limit of {MAX_CELLS:,} cells "
            "(512 x 512); choose a smaller size"
        )
    return rows, cols
