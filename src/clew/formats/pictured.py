"""What mazes in pictures and robots' maps have in common: a cell is a pixel."""

import numpy as np

from clew.grid.ends import Position
from clew.grid.grid import Grid
from clew.native.records import Array
from clew.scene import Scene
from clew.search.result import Result


class Pictured(Grid):
    """A grid that is drawn as the picture from which it was read."""

    _pixels: Array  # (rows, cols, 1 or 3)

    def scene(self, result: Result | None = None) -> Scene:
        return self._sketch(result)

    def _sketch(self, result: Result | None) -> Scene:
        """The scene without any finish that a terminal could not show."""
        scene = super().scene(result)
        if not self._ground.edits:  # The picture would hide them.
            scene.backdrop = np.broadcast_to(self._pixels, (*self.shape, 3))
        return scene

    def _obstacle(self, cell: Position) -> str:
        """Why a blocked cell can be no end, and the remedy."""
        raise NotImplementedError

    def _no_end(self, role: str) -> str:
        """Why the file gives no start or goal, and the remedy."""
        raise NotImplementedError
