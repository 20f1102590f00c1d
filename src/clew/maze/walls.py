"""Thin walls in their three forms: as users give them, as passages, and as strokes to draw."""

import numpy as np
from numpy.typing import ArrayLike

from clew.core.errors import InputError
from clew.core.scene import Scene, content_of
from clew.grid.model.cost_map import CostMap
from clew.grid.model.directions import EAST, NORTH, SOUTH, WEST
from clew.grid.model.validate import checked_walls
from clew.grid.model.window import INSIDE
from clew.native.arrays import Bools, Floats, UInt8s

MAX_CELLS = 8192 * 8192  # The text of the largest maze is a file that can still be read.


class ThinWallMap(CostMap):
    """Its cells are free and cost 1, until they are edited as those of any cost map are."""

    passages: UInt8s

    def __init__(self, passages: UInt8s) -> None:
        self._lay_out(passages[INSIDE].shape)
        self.free[INSIDE] = True
        self.passages = passages

    def horizontal(self) -> Bools:
        """True where there is a wall above a cell, with one more row for those below the last."""
        cells = self.passages[INSIDE]
        walls: Bools = np.concatenate([cells & 1 << NORTH, cells[-1:] & 1 << SOUTH]) == 0
        return walls

    def vertical(self) -> Bools:
        """The same for the wall on a cell's left, with one more column."""
        cells = self.passages[INSIDE]
        walls: Bools = np.concatenate([cells & 1 << WEST, cells[:, -1:] & 1 << EAST], axis=1) == 0
        return walls

    def scene(self) -> Scene:
        scene = super().scene() if self.edits else Scene(*self.shape)
        strokes = _strokes(self.horizontal()), _strokes(self.vertical().T)[..., ::-1]
        content_of(scene).add_walls(np.concatenate(strokes))
        return scene


def check_size(rows: int, cols: int) -> None:
    if rows * cols > MAX_CELLS:
        raise InputError(
            f"a maze of {rows} x {cols} cells is over the limit of {MAX_CELLS:,} cells "
            "(8192 x 8192); choose a smaller size"
        )


def passages_between(horizontal: ArrayLike, vertical: ArrayLike) -> UInt8s:
    """The passages of each cell of the padded map."""
    across, down = checked_walls("horizontal", horizontal), checked_walls("vertical", vertical)
    rows, cols = len(down), across.shape[1]
    if across.shape != (rows + 1, cols) or down.shape != (rows, cols + 1):
        raise InputError(
            f"horizontal has shape {across.shape} and vertical {down.shape}; with the border, "
            "they must be (rows + 1, cols) and (rows, cols + 1)"
        )
    check_size(rows, cols)
    passages = np.zeros((rows + 2, cols + 2), np.uint8)
    sides = {NORTH: across[:-1], SOUTH: across[1:], WEST: down[:, :-1], EAST: down[:, 1:]}
    for heading, walls in sides.items():
        passages[INSIDE] |= ~walls * np.uint8(1 << heading)
    return passages


def blocks_of(horizontal: Bools, vertical: Bools) -> Bools:
    """A map with a block for each post, wall and cell, which is true for the first two."""
    walls = np.ones((2 * len(horizontal) - 1, 2 * vertical.shape[1] - 1), np.bool_)
    walls[::2, 1::2], walls[1::2, ::2], walls[1::2, 1::2] = horizontal, vertical, False
    return walls


def _strokes(walls: Bools) -> Floats:
    """The endpoints of each unbroken stretch of the rows of horizontal walls."""
    corners = np.argwhere(np.diff(walls, axis=1, prepend=False, append=False))
    return np.subtract(corners.reshape(-1, 2, 2), 0.5, dtype=np.float64)
