"""A board of hexes: as polygons, or where they are too many for that, as pixels."""

import math
from collections.abc import Iterator

import numpy as np
from PIL import Image

from clew.core.scene import Scene, content_of, extent_of
from clew.draw.paint.palette import PAPER, SEAM, rgb
from clew.draw.paint.primitives import Bitmap, Floats, Polygons, Primitive

SMALLEST_POLYGON = 7  # Pixels across.
MOST_POLYGONS = 30_000
MOST_PIXELS = 2**22


def honeycomb(scene: Scene, cells: Bitmap, cell: float) -> Iterator[Primitive]:
    """From a bitmap that has a pixel for each hex."""
    count, layout = scene.rows * scene.cols, content_of(scene).layout
    if (scale := min(cell, math.sqrt(MOST_PIXELS / count))) < 2:  # No shift would show.
        yield cells
        return
    image = cells.resized(cells.image.size).convert("RGB")
    if cell < SMALLEST_POLYGON or count > MOST_POLYGONS:
        height, width = extent_of(scene)
        size = round(width * scale), round(height * scale)
        yield cells._replace(image=in_hexes(scene, image, size), colors=None)
        return
    places = np.argwhere(~layout.gaps() if layout.has_levels else np.ones(image.size[::-1]))
    centers = layout.centers(places.astype(float))[:, ::-1] * cell + (cells.x, cells.y)
    colors = ["#" + color.tobytes().hex() for color in np.asarray(image)[tuple(places.T)]]
    seam = min(cell / 16, 1.5)
    yield Polygons(outlines(scene, centers, cell + seam), [SEAM] * len(colors))
    yield Polygons(outlines(scene, centers, cell - seam), colors)


def outlines(scene: Scene, centers: Floats, cell: float) -> Floats:
    """The corners of a hex round each `(x, y)`."""
    return centers[:, None] + content_of(scene).layout.corners()[:, ::-1] * cell


def in_hexes(scene: Scene, cells: Image.Image, size: tuple[int, int]) -> Image.Image:
    """An image with a pixel for each hex, enlarged so that each has its shape and its place."""
    ys, xs = (
        (np.arange(pixels) + 0.5) * (side / pixels)
        for pixels, side in zip(size[::-1], extent_of(scene), strict=True)
    )
    rows, cols = content_of(scene).layout.hexes_at(ys[:, None], xs[None])
    colors = np.full((scene.rows + 2, scene.cols + 2, 3), rgb(PAPER), np.uint8)
    colors[1:-1, 1:-1] = np.asarray(cells.convert("RGB"))
    return Image.fromarray(colors[rows.clip(-1, scene.rows) + 1, cols.clip(-1, scene.cols) + 1])
