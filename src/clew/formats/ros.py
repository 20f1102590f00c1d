"""ROS map_server and Nav2 maps: a YAML file, and the picture that it names.

A cell's *occupancy* is from 0 for free to 100 for occupied, or else `UNKNOWN`.
"""

import math
import os
from pathlib import Path, PureWindowsPath

import numpy as np
import scipy

from clew.files import FilePath, path_of
from clew.formats import amounts, images
from clew.formats.pictured import Pictured
from clew.formats.ros_settings import Settings, read_settings
from clew.formats.source import Source
from clew.grid.ends import Position
from clew.grid.frame import MetricFrame
from clew.grid.ground import BAND_CELLS
from clew.native.records import Array

FREE, OCCUPIED, UNKNOWN = 0, 100, -1
UNKNOWN_GREY = 205  # As ROS saves it.
TOO_CLOSE = (190, 215, 240)  # The tint of floor on which the robot's centre cannot stand.


class RobotMap(Pictured):
    """A grid whose costs are in metres. `occupancy` has the values that a map server would send."""

    occupancy: Array
    _radius: float
    _lethal: float
    _allow_unknown: bool

    def _obstacle(self, cell: Position) -> str:
        if self.occupancy[cell] >= self._lethal:
            return "is on an occupied cell; choose another point"
        if self.occupancy[cell] == UNKNOWN and not self._allow_unknown:
            return "is in unknown space; choose another point, or --allow-unknown (allow_unknown=)"
        return (
            f"has no room for a robot of radius {self._radius:g} m; "
            "choose another point or a smaller --radius (radius=)"
        )

    def _no_end(self, role: str) -> str:
        return (
            f"a ROS map has no {role}; give --{role}-xy=X,Y in metres, or in Python "
            "frame.to_cell((x, y))"
        )


def recognizes(source: Source) -> bool:
    keys = ("image", "resolution", "origin", "negate", "free_thresh", "occupied_thresh")
    return sum(source.starts_like(rf"(?:^|[{{,])[ \t\"']*{key}[ \t\"']*:") for key in keys) >= 2


def read(
    source: Source,
    radius: float = 0.0,
    allow_unknown: bool = False,
    threshold: float | None = None,
    map: FilePath | None = None,
    diagonal: bool = True,
    cut_corners: bool = False,
) -> RobotMap:
    radius, settings = amounts.metres("radius", radius), read_settings(source)
    if threshold is not None and settings.mode == "trinary":
        raise source.fault("a threshold is for the modes scale and raw; this map is trinary")
    lethal = OCCUPIED if threshold is None else amounts.percentage("threshold", threshold)
    image = _find_image(source, settings.image) if map is None else path_of(map)
    pixels, opacity = images.decode(source.companion(image), upright=False, grey=True)
    occupancy = _occupancy_by_grey(settings)[pixels[..., 0]]
    if opacity is not None and settings.mode != "raw":
        occupancy[opacity < 255] = UNKNOWN
        pixels = np.where(opacity[..., None] < 255, np.uint8(UNKNOWN_GREY), pixels)
    occupancy.flags.writeable = False

    blocked = (occupancy >= lethal) | (occupancy == UNKNOWN) & (not allow_unknown)
    walls = _inflated(blocked, radius / settings.resolution, edge_blocks=not allow_unknown)
    costs = np.broadcast_to(settings.resolution, walls.shape)
    grid = RobotMap(walls, costs, diagonal=diagonal, cut_corners=cut_corners)
    yaw = 0.0 if math.isnan(settings.yaw) else settings.yaw
    grid.frame = MetricFrame(grid.shape, settings.resolution, settings.origin, yaw)
    grid.occupancy, grid._pixels = occupancy, pixels
    grid._radius, grid._lethal, grid._allow_unknown = radius, lethal, allow_unknown
    if radius:
        grid._pixels = np.where((walls ^ blocked)[..., None], np.array(TOO_CLOSE, np.uint8), pixels)
    grid.legend = _legend(grid, settings, image)
    return grid


def _find_image(source: Source, name: str) -> Path:
    """Its name may carry the folders that it was in on the robot."""
    for place in (name, PureWindowsPath(name).name) if source.path else ():
        if source.path and os.path.isfile(source.path.parent / place):  # noqa: PTH113 (never raises)
            return source.path.parent / place
    raise source.fault(
        f"its image {name!r:.200} is missing; put it beside the YAML file, or name it with --map "
        "(map=)"
    )


def _occupancy_by_grey(settings: Settings) -> Array:
    grey = np.arange(256)
    if settings.mode == "raw":
        return np.where(grey <= OCCUPIED, grey, UNKNOWN).astype(np.int8)
    free, occupied = settings.free_thresh, settings.occupied_thresh
    share = (grey if settings.negate else 255 - grey) / 255
    scaled = np.floor(np.interp(share, (free, occupied), (FREE, OCCUPIED)) + 0.5)
    between = scaled if settings.mode == "scale" else UNKNOWN
    return np.select([share <= free, share >= occupied], [FREE, OCCUPIED], between).astype(np.int8)


def _inflated(blocked: Array, radius: float, edge_blocks: bool) -> Array:
    """The cells whose centres are within a radius, in cells, of a blocked cell's centre."""
    radius = min(radius, sum(blocked.shape)) + 1e-9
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


def _legend(grid: RobotMap, settings: Settings, image: Path) -> str:
    occupancy = grid.occupancy
    free, unknown = (np.count_nonzero(occupancy == value) for value in (FREE, UNKNOWN))
    occupied = np.count_nonzero(occupancy >= grid._lethal)
    parts = [
        f"ROS map {image.name} at {settings.resolution:g} m a cell: {free:,} free cells",
        f"{occupied:,} occupied (walls)",
        f"{unknown:,} unknown ({'floor' if grid._allow_unknown else 'walls'})",
    ]
    if partly := occupancy.size - free - unknown - occupied:
        parts.append(f"{partly:,} under {grid._lethal:g}% occupied (floor; see --threshold)")
    parts.append(f"a robot of radius {grid._radius:g} m" if grid._radius else "a point robot")
    if settings.yaw:
        parts.append("yaw nan taken as 0" if math.isnan(settings.yaw) else f"yaw {settings.yaw:g}")
    return ", ".join(parts)
