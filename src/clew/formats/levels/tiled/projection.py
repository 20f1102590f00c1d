"""Where Tiled draws the cells and the objects of a map, in each orientation."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from clew.core.errors import InputError, one_of
from clew.formats.levels.document import Node
from clew.grid.model.tile_frame import TileFrame, cell_of_tile, is_shifted
from clew.native.arrays import Floats

ORIENTATIONS = ("orthogonal", "isometric", "staggered", "hexagonal", "oblique")


class Extent(NamedTuple):
    """A rectangle of the editor's tiles."""

    left: int
    top: int
    cols: int
    rows: int


class Projection:
    def __init__(self, root: Node, extent: Extent) -> None:
        orientation = root.text("orientation", "orthogonal")
        self.orientation = one_of("its orientation", orientation, ORIENTATIONS)
        self.width, self.height = (root.whole(key, least=1) for key in ("tilewidth", "tileheight"))
        # From an object's x and y to pixels. Only an isometric or oblique map has a difference.
        self._matrix, self._shift = np.eye(2), np.zeros(2)
        if orientation in ("staggered", "hexagonal"):
            self.frame = self._staggered(root, extent)
            return
        width, height = float(self.width), float(self.height)
        across, down = (width, 0.0), (0.0, height)
        if orientation == "isometric":
            across, down = (width / 2, height / 2), (-width / 2, height / 2)
            self._matrix = np.array([across, down]) / height
            self._shift = np.array([root.whole("height", 0) * width / 2, 0])
        elif orientation == "oblique":
            across, down = (width, root.whole("skewy", 0)), (root.whole("skewx", 0), height)
            self._matrix = np.array([across, down]) / [[width], [height]]
            if across[1] * down[0] == width * height:
                raise InputError("its skew flattens its cells to lines")
        x, y = (np.add(extent[:2], 0.5) @ np.array([across, down]) + self._shift).tolist()
        self.frame = TileFrame((extent.rows, extent.cols), (x, y), across, down, first=extent[:2])

    def pixels(self, points: Floats) -> Floats:
        return points @ self._matrix + self._shift

    def _staggered(self, root: Node, extent: Extent) -> TileFrame:
        """Tiled halves sizes in whole pixels."""
        by_rows = one_of("its staggeraxis", root.text("staggeraxis", "y"), ("x", "y")) == "y"
        index = one_of("its staggerindex", root.text("staggerindex", "odd"), ("odd", "even"))
        is_hex, axis = self.orientation == "hexagonal", "r" if by_rows else "q"
        side = root.whole("hexsidelength", 0, least=0) if is_hex else 0
        side_x, side_y = (0, side) if by_rows else (side, 0)
        slope_x, slope_y = int((self.width - side_x) / 2), int((self.height - side_y) / 2)
        half_x, half_y = slope_x + side_x, slope_y + side_y
        if min(half_x, half_y) < 1:
            raise InputError("its tiles are too small to be staggered")
        step_x, step_y = (2 * half_x, half_y) if by_rows else (half_x, 2 * half_y)
        left, top, cols, rows = extent
        x, y = left * step_x + (half_x + slope_x) / 2, top * step_y + (half_y + slope_y) / 2
        is_first_shifted = is_shifted(index, top if by_rows else left)
        if is_hex:
            layout = f"{'even' if is_first_shifted else 'odd'}-{axis}"
            return TileFrame((rows, cols), (x, y), (step_x, 0), (0, step_y), layout, (left, top))
        x, y = (
            x + half_x * is_first_shifted * by_rows,
            y + half_y * is_first_shifted * (not by_rows),
        )
        steps = (half_x, half_y), (-half_x, half_y)
        return _fitted(
            TileFrame((0, 0), (x, y), *steps, None, (left, top), f"{index}-{axis}"), extent
        )


def _fitted(frame: TileFrame, extent: Extent) -> TileFrame:
    """The smallest turned grid that holds all the tiles. The outermost are near the corners."""
    xs, ys = (
        first + np.clip([0, 1, count - 2, count - 1], 0, count - 1)
        for first, count in ((extent.left, extent.cols), (extent.top, extent.rows))
    )
    rows, cols = cell_of_tile(frame, xs, ys[:, None])
    corner, shape = (
        (int(rows.min()), int(cols.min())),
        (int(np.ptp(rows)) + 1, int(np.ptp(cols)) + 1),
    )
    x, y = map(int, frame.to_tile(corner))
    return replace(frame, _shape=shape, origin=frame.to_xy(corner), first=(x, y))
