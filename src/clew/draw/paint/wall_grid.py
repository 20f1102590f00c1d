"""A scene's solid walls, found on the borders between its cells."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clew.core.scene import Scene, Shape, content_of

WALLS_AT_ONCE = 2**18  # This keeps temporaries small.


class WallGrid(NamedTuple):
    across: NDArray[np.bool_]  # (rows + 1, cols): the wall above each cell.
    down: NDArray[np.bool_]  # (rows, cols + 1): the wall to its left.
    loose: NDArray[np.float64]  # (n, 2, 2): walls that do not run from corner to corner.

    def bitmap(self, pitch: int) -> NDArray[np.bool_]:
        """`pitch` pixels a cell, of which the wall takes one."""
        rows, cols = len(self.down), self.across.shape[1]
        pixels = np.zeros((rows * pitch + 1, cols * pitch + 1), bool)
        for step in range(pitch + 1):
            pixels[::pitch, step::pitch][:, :cols] |= self.across
            pixels[step::pitch, ::pitch][:rows] |= self.down
        return pixels


def is_solid_wall(shape: Shape) -> bool:
    return shape.kind == "wall" and shape.role == "wall"


def solid_walls_in(scene: Scene) -> int:
    return sum(len(shape.points) for shape in content_of(scene).shapes if is_solid_wall(shape)) // 2


def wall_grid_of(scene: Scene) -> WallGrid:
    # A wall adds one where it begins and takes one off where it ends, so a running sum finds it.
    across, down = np.zeros((2, scene.rows + 1, scene.cols + 1), np.int16)
    loose = [np.empty((0, 2, 2))]
    for shape in filter(is_solid_wall, content_of(scene).shapes):
        for first in range(0, len(shape.points), 2 * WALLS_AT_ONCE):
            ends = shape.points[first : first + 2 * WALLS_AT_ONCE].reshape(-1, 2, 2)
            corners = np.clip(ends + 0.5, 0, (scene.rows, scene.cols)).astype(np.int64)
            is_whole = (corners == ends + 0.5).all(axis=(1, 2))
            low, high = np.minimum(*corners.swapaxes(0, 1)), np.maximum(*corners.swapaxes(0, 1))
            is_straight = (low == high) & is_whole[:, None]
            for axis, steps in enumerate((across, down)):
                np.add.at(steps, tuple(low[is_straight[:, axis]].T), np.int16(1))
                np.add.at(steps, tuple(high[is_straight[:, axis]].T), np.int16(-1))
            loose.append(ends[~is_straight.any(axis=1)])
    np.cumsum(across, axis=1, out=across)
    np.cumsum(down, axis=0, out=down)
    return WallGrid(across[:, :-1] != 0, down[:-1] != 0, np.concatenate(loose))
