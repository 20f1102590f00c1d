"""A grid in metres, on which every obstacle has a margin as wide as the robot's radius."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from clew.formats.raster.image_grid import ImageGrid
from clew.formats.ros.inflation import has_margins, inflated, reach_of
from clew.grid.grid import WALL, Grid, model_of
from clew.grid.model import indexing
from clew.grid.model.coordinates import MetricFrame
from clew.grid.model.cost_array import CostArray
from clew.grid.model.cost_map import CostMap, Edit
from clew.grid.model.directions import MoveRule
from clew.grid.model.positions import Position
from clew.grid.model.window import INSIDE
from clew.native.arrays import Bools, Floats, Int8s, UInt8s, frozen

FREE, OCCUPIED, UNKNOWN = 0, 100, -1
OCCUPIED_GREY, UNKNOWN_GREY, FREE_GREY = 0, 205, 254  # As ROS saves them.
TOO_CLOSE = (190, 215, 240)  # The tint of floor on which the robot's centre cannot stand.


class Robot(NamedTuple):
    """What decides where a robot may stand."""

    radius: float  # In metres.
    lethal: float  # The least occupancy of an obstacle.
    allow_unknown: bool


class OccupancyModel:
    """The map as a point would find it. `unexplored` cells are unknown whatever their occupancy."""

    def __init__(self, occupancy: Int8s, unexplored: Bools | None, robot: Robot) -> None:
        self.occupancy, self.unexplored, self.robot = occupancy, unexplored, robot
        self.obstacles = CostMap(self.blocked_in_file(), None)  # With the edits, but no margins.

    def unknown(self) -> Bools:
        unknown: Bools = self.occupancy == UNKNOWN
        return unknown if self.unexplored is None else unknown | self.unexplored

    def blocked_in_file(self) -> Bools:
        blocked = self.occupancy >= self.robot.lethal
        return blocked if self.robot.allow_unknown else blocked | self.unknown()


class RobotMap(ImageGrid):
    """A ROS map, as `clew.load` gives it. Plain floor costs 1, and a route's cost is in metres.

    `grid[...]` reads and edits the obstacles alone, while `walls` and `costs` have their margins
    too. `occupancy` has the values that a map server would send, and edits do not change it.

    Example:
        >>> import clew
        >>> from pathlib import Path
        >>> _ = Path("room.pgm").write_text("P2 3 1 255  254 254 0 ")
        >>> _ = Path("room.yaml").write_text(
        ...     "{image: room.pgm, resolution: 0.5, origin: [0, 0, 0],"
        ...     " free_thresh: 0.2, occupied_thresh: 0.65}"
        ... )
        >>> room = clew.load("room.yaml")
        >>> room.occupancy.tolist(), room.shortest_path((0, 0), (0, 1)).cost
        ([[0, 0, 100]], 0.5)
    """

    frame: MetricFrame

    def __init__(
        self, model: OccupancyModel, pixels: UInt8s, frame: MetricFrame, **rule: bool
    ) -> None:
        self.occupancy, self._pixels, self.frame = model.occupancy, pixels, frame
        self._occupancy_model, self._obstacles, self._robot = model, model.obstacles, model.robot
        self._once_blocked = blocked = model.blocked_in_file()
        costs = np.broadcast_to(frame.resolution, blocked.shape)
        super().__init__(self._inflated(blocked), costs, hex=None, wrap=None, **rule)
        if model.robot.radius:  # See `inflation.py`.
            self._model.rule = MoveRule(self.diagonal, cut_corners=False, keeps_clear=True)

    @property
    def costs(self) -> Floats:
        with self._model.reading():
            return frozen(np.where(self.walls, WALL, self[:, :]))

    def __getitem__(self, key: object) -> Any:
        with self._model.reading():
            return indexing.costs_at(self._obstacles, key)

    def _edit(self, key: object, cost: ArrayLike) -> None:
        """A wall is an obstacle, whose margin comes and goes with it."""
        if not (edit := indexing.edit_of(self._obstacles, key, cost)):
            return
        if not (edit.is_fill or isinstance(cost, CostArray)):  # That came from `room[...]`.
            edit = self._without_margins(edit)
        if not self._obstacles.holds(edit):
            self._obstacles.write(edit)
            self._once_blocked[edit.slices] |= edit.costs == WALL
        # Even with nothing new, as Ctrl-C may have ended the same edit just here.
        margin = reach_of(self._radius_in_cells)
        changed = self._obstacles.window(edit.slices).grown(margin, margin, self.shape)
        seen = changed.grown(margin, margin, self.shape)
        walls = self._inflated(~self._obstacles.free[seen.slices])
        slices = changed.slices_from(1, 1)
        costs = self._obstacles.read(slices) * self.frame.resolution
        costs[walls[changed.slices_from(seen.top, seen.left)]] = WALL
        super()._edit(slices, costs)

    @property
    def _radius_in_cells(self) -> float:
        return min(self._robot.radius / self.frame.resolution, sum(self.occupancy.shape))

    def _inflated(self, blocked: Bools) -> Bools:
        return inflated(blocked, self._radius_in_cells, not self._robot.allow_unknown)

    def _without_margins(self, edit: Edit) -> Edit:
        """Costs that were read with their margins must not make obstacles of those."""
        given, chosen = edit.costs == WALL, np.broadcast_to(edit.chosen, edit.costs.shape)
        walls, free = (
            ~self._model.cost_map.free[INSIDE][edit.slices],
            self._obstacles.free[INSIDE][edit.slices],
        )
        cleared = self._once_blocked[edit.slices] & free
        if not has_margins(given[chosen], walls[chosen], ~free[chosen], cleared[chosen]):
            return edit
        costs = np.where(given & walls, self._obstacles.read(edit.slices), edit.costs)
        return edit._replace(costs=costs)

    def _backdrop(self) -> UInt8s | None:
        """The file's picture, with the edits and the margins painted in."""
        if self._model.cost_map.costs is not None:
            return None
        pixels, free = self._pixels, self._obstacles.free[INSIDE]
        if self._obstacles.edits:
            greys = np.where(free, np.uint8(FREE_GREY), np.uint8(OCCUPIED_GREY))
            edited = free == self._occupancy_model.blocked_in_file()
            pixels = np.where(edited[..., None], greys[..., None], pixels)
        if self._robot.radius:
            margins = free & self.walls
            pixels = np.where(margins[..., None], np.array(TOO_CLOSE, np.uint8), pixels)
        return pixels

    def _obstacle(self, cell: Position) -> str:
        if self._obstacles.free[INSIDE][cell]:
            return (
                f"has no room for a robot of radius {self._robot.radius:g} m; "
                "choose another point or a smaller --radius (radius=)"
            )
        if self._occupancy_model.unknown()[cell] and not self._robot.allow_unknown:
            return "is in unknown space; choose another point, or --allow-unknown (allow_unknown=)"
        return "is on an occupied cell; choose another point"

    def _no_end(self, role: str) -> str:
        return (
            f"a ROS map has no {role}; give --{role}-xy=X,Y in metres, or in Python "
            "frame.to_cell((x, y))"
        )


def occupancy_model_of(grid: RobotMap) -> OccupancyModel:
    return grid._occupancy_model  # noqa: SLF001


def editable_cost_map(grid: Grid) -> CostMap:
    """What `grid[...]` reads and edits. On a robot's map that has no margins, and no metres."""
    return (
        occupancy_model_of(grid).obstacles
        if isinstance(grid, RobotMap)
        else model_of(grid).cost_map
    )
