"""The line to draw for a route: down the middle of the corridors whose corners the route hugs."""

import numpy as np
import scipy

from clew.formats.maze_image.masks import Box
from clew.grid.grid import Grid
from clew.grid.planners.polyline import turning_points
from clew.native.arrays import Bools, Floats, Int32s


def centerline(floor: Bools, walls: Bools, path: Int32s, corridor: float) -> Int32s | Floats:
    """The cheapest way between the path's ends, near the path, if nearness to a wall is dear."""
    (top, left), (bottom, right) = path.min(axis=0).tolist(), (path.max(axis=0) + 1).tolist()
    box = Box(top, left, bottom, right).grown(2 * corridor)
    path = path - box[:2]
    near = np.zeros(floor[box.slices].shape, np.bool_)
    near[*path.T] = True
    near = scipy.ndimage.binary_dilation(near, None, round(1.5 * corridor), floor[box.slices])

    room = scipy.ndimage.distance_transform_edt(~walls[box.slices]).astype(np.float32)
    # Room beyond that of a corridor counts for nothing, or the line would swerve at each junction.
    ridges = room[near & (room >= scipy.ndimage.maximum_filter(room, 3))]
    ample = float(np.quantile(ridges, 0.25)) if len(ridges) else corridor / 2
    costs = (ample / np.clip(room, 0.5, ample)) ** 3
    line = Grid(~near, costs, diagonal=True, cut_corners=True).shortest_path(path[0], path[-1]).path
    return _smoothed(line + box[:2], ample / 3)


def _smoothed(line: Int32s, spread: float) -> Int32s | Floats:
    """Without the steps of the pixels, and with few points."""
    if spread < 1 or len(line) < 3:
        return turning_points(line)
    smooth = scipy.ndimage.gaussian_filter1d(line.astype(float), spread, axis=0, mode="nearest")
    points = np.concatenate([line[:1], smooth[1 : -1 : round(spread)], line[-1:]])
    bends = np.abs(np.diff(points, 2, axis=0)).max(axis=1) > 1e-6
    kept: Floats = points[np.concatenate([[True], bends, [True]])]
    return kept
