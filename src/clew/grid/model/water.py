"""Water, as Moving AI's maps have it: a unit on it stays on it, and one on land cannot enter it.

The format says that water is "traversable, but not passable from terrain". HOG2, its author's
library, allows a step only within one kind of terrain, so each is a wall to a unit on the other.
"""

import math

import numpy as np

from clew.core.scene import WALL_SHADE, Scene, content_of
from clew.grid.model.cost_map import CostMap, Edit
from clew.grid.model.window import INSIDE
from clew.native.arrays import Bools, Floats

WATER_SHADE = WALL_SHADE * 3 // 4


class CostMapWithWater(CostMap):
    """Water reads as a wall, which it is from land, and costs 1 to cross.

    An edit makes it land or a true wall, but writing back an array that was read leaves it be.
    """

    water: Bools

    def __init__(self, walls: Bools, costs: Floats | None, water: Bools) -> None:
        super().__init__(walls & ~water, None if costs is None else np.where(water, 1.0, costs))
        self.water = np.pad(water, 1)

    def walls(self) -> Bools:
        return super().walls() | self.water[INSIDE]

    def read(self, key: tuple[slice, ...]) -> Floats:
        return np.where(self.water[INSIDE][key], math.inf, super().read(key))

    def holds(self, edit: Edit) -> bool:
        return not self._drained(edit).any() and super().holds(self._sparing_water(edit))

    def write(self, edit: Edit) -> None:
        drained = self._drained(edit)
        super().write(self._sparing_water(edit))
        self.water[INSIDE][edit.slices] &= ~drained

    def scene(self) -> Scene:
        scene = super().scene()
        shades = content_of(scene).shades
        assert shades is not None
        shades[self.water[INSIDE]] = WATER_SHADE
        return scene

    def _drained(self, edit: Edit) -> Bools:
        changed = (edit.costs < math.inf) | (edit.chosen & edit.is_fill)
        return self.water[INSIDE][edit.slices] & changed

    def _sparing_water(self, edit: Edit) -> Edit:
        kept = self.water[INSIDE][edit.slices] & ~self._drained(edit)
        return edit._replace(costs=np.where(kept, super().read(edit.slices), edit.costs))
