"""A map as a scene: walls are darkest, and higher-cost cells are darker than cheap ones."""

import numpy as np

from clew.core.scene import WALL_SHADE, Scene, content_of
from clew.grid.model.window import INSIDE, bands
from clew.native.arrays import Bools, Floats


def shaded(free: Bools, costs: Floats | None, cheapest: float) -> Scene:
    """Of padded arrays."""
    free = free[INSIDE]
    scene, shades = Scene(*free.shape), np.empty(free.shape, np.uint8)
    for band in bands(free.shape):
        shades[band] = ~free[band] * np.uint8(WALL_SHADE)
    if costs is not None:
        costs = costs[INSIDE]
        costliest = max(costs[band].max(where=free[band], initial=0) for band in bands(free.shape))
        for band in bands(free.shape):
            share = (costs[band][free[band]] - cheapest) / (costliest - cheapest or 1)
            shades[band][free[band]] = np.ceil(np.sqrt(share) * (WALL_SHADE - 1))
    content_of(scene).shades = shades
    return scene
