"""A grid in metres, on which every obstacle has a margin as wide as the robot's radius."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clew.formats.pictured import Pictured
from clew.formats.ros.inflation import has_margins, inflated, reach_of
from clew.grid.grid import WALL
from clew.grid.model import indexing
from clew.grid.model.coordinates import MetricFrame
from clew.grid.model.cost_array import CostArray
from clew.grid.model.cost_map import CostMap, Edit
from clew.grid.model.directions import MoveRule
from clew.grid.model.positions import Position
from clew.grid.model.window import INSIDE
from clew.native.arrays import frozen
from clew.native.records import Array

FREE, OCCUPIED, UNKNOWN = 0, 100, -1
OCCUPIED_GREY, UNKNOWN_GREY, FREE_GREY = 0, 205, 254  # As ROS saves them.
TOO_CLOSE = (190, 215, 240)  # The tint of floor on which the robot's centre cannot stand.


class RobotMap(Pictured):
    """`occupancy` has the values that a map server would send, and edits do not change it.

    `grid[...]` reads and edits the obstacles alone, while `walls` and `costs` have their margins
    too. Plain floor costs 1, as on any grid, and a route's cost is in metres. `unexplored` marks
    cells that count as unknown whatever their occupancy.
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
        unexplored: Array | None = None,
        **rule: bool,
    ) -> None:
        self.occupancy, self._pixels, self.frame = occupancy, pixels, frame
        self._radius, self._lethal, self._allow_unknown = radius, lethal, allow_unknown
        self._unexplored = unexplored
        blocked = self._blocked_in_file()
        self._bare = CostMap(blocked, None)  # The map as a point would find it.
        self._once_blocked = blocked
        costs = np.broadcast_to(frame.resolution, blocked.shape)
        super().__init__(self._inflated(blocked), costs, **rule)
        if radius:  # See `inflation.py`.
            self._model.rule = MoveRule(self.diagonal, cut_corners=False, keeps_clear=True)

    @property
    def costs(self) -> Array:
        with self._model.reading():
            return frozen(np.where(self.walls, WALL, self[:, :]))

    def __getitem__(self, key: Any) -> Any:
        with self._model.reading():
            return indexing.costs_at(self._bare, key)

    def _edit(self, key: Any, cost: ArrayLike) -> None:
        """A wall is an obstacle, whose margin comes and goes with it."""
        if not (edit := indexing.edit_of(self._bare, key, cost)):
            return
        if not (edit.is_fill or isinstance(cost, CostArray)):  # That came from `room[...]`.
            edit = self._without_margins(edit)
        if not self._bare.holds(edit):
            self._bare.write(edit)
            self._once_blocked[edit.slices] |= edit.costs == WALL
        # Even with nothing new, as Ctrl-C may have ended the same edit just here.
        margin = reach_of(self._radius_in_cells)
        changed = self._bare.window(edit.slices).grown(margin, margin, self.shape)
        seen = changed.grown(margin, margin, self.shape)
        walls = self._inflated(~self._bare.free[seen.slices])
        slices = changed.slices_from(1, 1)
        costs = self._bare.read(slices) * self.frame.resolution
        costs[walls[changed.slices_from(seen.top, seen.left)]] = WALL
        super()._edit(slices, costs)

    @property
    def _radius_in_cells(self) -> float:
        return min(self._radius / self.frame.resolution, sum(self.occupancy.shape))

    def _inflated(self, blocked: Array) -> Array:
        return inflated(blocked, self._radius_in_cells, not self._allow_unknown)

    def _without_margins(self, edit: Edit) -> Edit:
        """Costs that were read with their margins must not make obstacles of those."""
        given, chosen = edit.costs == WALL, np.broadcast_to(edit.chosen, edit.costs.shape)
        walls, free = (
            ~self._model.cost_map.free[INSIDE][edit.slices],
            self._bare.free[INSIDE][edit.slices],
        )
        cleared = self._once_blocked[edit.slices] & free
        if not has_margins(given[chosen], walls[chosen], ~free[chosen], cleared[chosen]):
            return edit
        costs = np.where(given & walls, self._bare.read(edit.slices), edit.costs)
        return edit._replace(costs=costs)

    def _unknown(self) -> Array:
        unknown: Array = self.occupancy == UNKNOWN
        return unknown if self._unexplored is None else unknown | self._unexplored

    def _blocked_in_file(self) -> Array:
        blocked: Array = self.occupancy >= self._lethal
        return blocked if self._allow_unknown else blocked | self._unknown()

    def _backdrop(self) -> Array | None:
        """The file's picture, with the edits and the margins painted in."""
        if self._model.cost_map.costs is not None:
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
        if self._unknown()[cell] and not self._allow_unknown:
            return "is in unknown space; choose another point, or --allow-unknown (allow_unknown=)"
        return "is on an occupied cell; choose another point"

    def _no_end(self, role: str) -> str:
        return (
            f"a ROS map has no {role}; give --{role}-xy=X,Y in metres, or in Python "
            "frame.to_cell((x, y))"
        )
