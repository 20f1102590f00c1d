"""What mazes in pictures and robots' maps have in common: a cell is a pixel."""

from functools import cached_property

import numpy as np

from clew.core.errors import InputError
from clew.core.result import Result
from clew.core.scene import Scene, content_of
from clew.grid.grid import Grid
from clew.grid.model.coordinates import Frame, PixelFrame, describe
from clew.grid.model.positions import Position
from clew.grid.query.endpoints import OnWall
from clew.native.arrays import UInt8s


class ImageGrid(Grid):
    """A grid that is drawn as the picture from which it was read."""

    _pixels: UInt8s  # (rows, cols, 1 or 3)

    @cached_property
    def frame(self) -> Frame:
        return PixelFrame(self.shape)

    def __clew_sketch__(self, result: Result | None) -> Scene:
        scene = super().__clew_sketch__(result)
        if (pixels := self._backdrop()) is not None:
            content_of(scene).backdrop = np.broadcast_to(pixels, (*self.shape, 3))
        return scene

    def _backdrop(self) -> UInt8s | None:
        return None if self._model.cost_map.edits else self._pixels  # The picture would hide them.

    def _explained(self, role: str, fault: OnWall) -> InputError:
        place = describe(self.frame, fault.position)
        return InputError(f"the {role} {place} {self._obstacle(fault.position)}")

    def _obstacle(self, cell: Position) -> str:
        """Why a blocked cell can be no end, and the remedy."""
        raise NotImplementedError
