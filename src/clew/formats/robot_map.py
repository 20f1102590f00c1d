"""A grid in metres, on which every obstacle has a margin as wide as the robot's radius."""

from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from clew.formats.pictured import Pictured
from clew.grid import indexing
from clew.grid.ends import Position
from clew.grid.frame import MetricFrame
from clew.grid.grid import WALL, frozen
from clew.grid.ground import BAND_CELLS, INSIDE, Ground
from clew.native.records import Array

FREE, OCCUPIED, UNKNOWN = 0, 100, -1
OCCUPIED_GREY, UNKNOWN_GREY, FREE_GREY = 0, 205, 254  # As ROS saves them.
TOO_CLOSE = (190, 215, 240)  # The tint of floor on which the robot's centre cannot stand.


class RobotMap(Pictured):
    """`occupancy` has the values that a map server would send, and edits do not change it.

    `grid[...]` reads and edits the obstacles alone, while `walls` and `costs` have their margins
    too. Plain floor costs 1, as on any grid, and a route's cost is in metres.
    """

    frame: MetricFrame

    def __init__(
        self,
        occupancy: Array,
        pixels: Array,
        frame: MetricFrame,
        radius: float,
        lethal: float,
        allow_unknown: bool,
        **rule: bool,
    ) -> None:
        self.occupancy, self._pixels, self.frame = occupancy, pixels, frame
        self._radius, self._lethal, self._allow_unknown = radius, lethal, allow_unknown
        self._reach = min(radius / frame.resolution, sum(occupancy.shape)) + 1e-9  # In cells.
        blocked = self._blocked_in_file()
        self._bare = Ground(blocked, None)  # The map as a point would find it.
        costs = np.broadcast_to(frame.resolution, blocked.shape)
        super().__init__(_inflated(blocked, self._reach, not allow_unknown), costs, **rule)

    @property
    def costs(self) -> Array:
        return frozen(np.where(self.walls, WALL, self[:, :]))

    def __getitem__(self, key: Any) -> Any:
        return indexing.costs_at(self._bare, key)

    def __setitem__(self, key: Any, cost: ArrayLike) -> None:
        """A wall is an obstacle, whose margin comes and goes with it."""
        if not (edit := indexing.edit_of(self._bare, key, cost)):
            return
        margin = int(self._reach)
        changed = self._bare.write(*edit).grown(margin, margin, self.shape)
        seen = changed.grown(margin, margin, self.shape)
        walls = _inflated(~self._bare.free[seen.slices], self._reach, not self._allow_unknown)
        slices = changed.slices_from(1, 1)
        costs = self._bare.read(slices) * self.frame.resolution
        costs[walls[changed.slices_from(seen.top, seen.left)]] = WALL
        super().__setitem__(slices, costs)

    def _blocked_in_file(self) -> Array:
        unknown = (self.occupancy == UNKNOWN) & (not self._allow_unknown)
        blocked: Array = (self.occupancy >= self._lethal) | unknown
        return blocked

    def _backdrop(self) -> Array | None:
        """The file's picture, with the edits and the margins painted in."""
        if self._ground.costs is not None:
            return None
        pixels, free = self._pixels, self._bare.free[INSIDE]
        if self._bare.edits:
            greys = np.where(free, np.uint8(FREE_GREY), np.uint8(OCCUPIED_GREY))
            edited = free == self._blocked_in_file()
            pixels = np.where(edited[..., None], greys[..., None], pixels)
        if self._radius:
            margins = free & self.walls
            pixels = np.where(margins[..., None], np.array(TOO_CLOSE, np.uint8), pixels)
        return pixels

    def _obstacle(self, cell: Position) -> str:
        if self._bare.free[INSIDE][cell]:
            return (
                f"has no room for a robot of radius {self._radius:g} m; "
                "choose another point or a smaller --radius (radius=)"
            )
        if self.occupancy[cell] == UNKNOWN and not self._allow_unknown:
            return "is in unknown space; choose another point, or --allow-unknown (allow_unknown=)"
        return "is on an occupied cell; choose another point"

    def _no_end(self, role: str) -> str:
        return (
            f"a ROS map has no {role}; give --{role}-xy=X,Y in metres, or in Python "
            "frame.to_cell((x, y))"
        )


def _inflated(blocked: Array, radius: float, edge_blocks: bool) -> Array:
    """The cells whose centres are within a radius, in cells, of a blocked cell's centre."""
    if (reach := int(radius)) == 0:
        return blocked
    ringed = np.pad(blocked, 1, constant_values=edge_blocks)
    near = np.zeros_like(ringed)
    height = max(BAND_CELLS // ringed.shape[1], 4 * reach)
    for top in range(0, len(ringed), height):
        first = max(top - reach, 0)
        if (band := ringed[first : top + height + reach]).any():
            distances = scipy.ndimage.distance_transform_edt(~band)
            near[top : top + height] = distances[top - first :][:height] <= radius
    return near[1:-1, 1:-1]
