"""Water, as Moving AI's maps have it: a unit on it stays on it, and one on land cannot enter it.

The format says that water is "traversable, but not passable from terrain". HOG2, its author's
library, allows a step only within one kind of terrain, so each is a wall to a unit on the other.
"""

import math

import numpy as np

from clew.grid.ground import INSIDE, Edit, Ground
from clew.native.records import Array
from clew.scene import WALL_SHADE, Scene

WATER_SHADE = WALL_SHADE * 3 // 4


class GroundWithWater(Ground):
    """Water reads as a wall, which it is from land, and costs 1 to cross.

    An edit makes it land or a true wall, but writing back an array that was read leaves it be.
    """

    water: Array

    def __init__(self, walls: Array, costs: Array | None, water: Array) -> None:
        super().__init__(walls & ~water, None if costs is None else np.where(water, 1.0, costs))
        self.water = np.pad(water, 1)

    def walls(self) -> Array:
        walls: Array = super().walls() | self.water[INSIDE]
        return walls

    def read(self, key: tuple[slice, slice]) -> Array:
        return np.where(self.water[INSIDE][key], math.inf, super().read(key))

    def holds(self, edit: Edit) -> bool:
        return not self._drained(edit).any() and super().holds(self._sparing_water(edit))

    def write(self, edit: Edit) -> None:
        drained = self._drained(edit)
        super().write(self._sparing_water(edit))
        self.water[INSIDE][edit.slices] &= ~drained

    def scene(self) -> Scene:
        scene = super().scene()
        assert scene._shades is not None
        scene._shades[self.water[INSIDE]] = WATER_SHADE
        return scene

    def _drained(self, edit: Edit) -> Array:
        changed = (edit.costs < math.inf) | (edit.chosen & edit.is_fill)
        drained: Array = self.water[INSIDE][edit.slices] & changed
        return drained

    def _sparing_water(self, edit: Edit) -> Edit:
        kept = self.water[INSIDE][edit.slices] & ~self._drained(edit)
        return edit._replace(costs=np.where(kept, super().read(edit.slices), edit.costs))
