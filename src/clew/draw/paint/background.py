"""What lies beneath a scene's shapes: its shades or its backdrop, as boxes or as a bitmap."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops

from clew.core.scene import FLOOR_SHADE, WALL_SHADE, Scene, content_of, extent_of
from clew.draw.paint import hexes, palette
from clew.draw.paint.primitives import Bitmap, Boxes, Floats, Polygons, Primitive
from clew.draw.paint.wall_grid import WallGrid

MOST_BOXES = 60_000
MOST_VECTOR_CELLS = 2**21


def background_of(scene: Scene, x: float, y: float, cell: float) -> Iterator[Primitive]:
    shades = content_of(scene).shades
    if content_of(scene).layout.hex:
        if bitmap := bitmap_of(scene, x, y, cell):
            yield from hexes.honeycomb(scene, bitmap, cell)
    elif content_of(scene).backdrop is None and shades is not None and _is_simple(shades):
        runs, levels = _runs(shades)
        for level in np.unique(levels[levels != FLOOR_SHADE]).tolist():
            yield Boxes(runs[levels == level] * cell + (x, y, x, y), palette.SHADE_COLORS[level])
    elif bitmap := bitmap_of(scene, x, y, cell):
        yield bitmap


def cells_of(scene: Scene, placed: Callable[[Floats], Floats]) -> Iterator[Primitive]:
    """The tints of a shaped maze's cells, and its holes, which would else pass for corridors."""
    tiling, tints = content_of(scene).tiling, content_of(scene).tints
    assert tiling
    layers = [(tiling.holes, [palette.HOLE] * len(tiling.holes))]
    if tints is not None:
        layers.append((tiling.outlines(), ["#" + tint.tobytes().hex() for tint in tints]))
    for outlines, colors in layers:
        if colors:
            yield Polygons(placed(outlines.reshape(-1, 2)).reshape(outlines.shape), colors)


def bitmap_of(scene: Scene, x: float, y: float, cell: float) -> Bitmap | None:
    """With a pixel for each cell."""
    height, width = extent_of(scene)
    place = x, y, width * cell, height * cell
    content = content_of(scene)
    if content.backdrop is not None:
        return Bitmap(*place, Image.fromarray(content.backdrop))
    if content.shades is None:
        return None
    image = Image.fromarray(content.shades)
    has_costs = any(image.histogram()[FLOOR_SHADE + 1 : WALL_SHADE])
    return Bitmap(*place, image, palette.SHADE_COLORS if has_costs else palette.GREYS)


def wall_bitmap_of(scene: Scene, wall_grid: WallGrid, x: float, y: float, cell: float) -> Bitmap:
    """For thin walls that are too many, or too close, to draw one by one."""
    pitch = min(max(int(cell), 2), 8)
    levels = wall_grid.bitmap(pitch).view(np.uint8)
    levels *= WALL_SHADE
    image, pixel = Image.fromarray(levels), cell / pitch
    place = x - pixel / 2, y - pixel / 2, image.width * pixel, image.height * pixel
    walls = Bitmap(*place, image, palette.GREYS)
    if beneath := bitmap_of(scene, x, y, cell):
        layers = (layer.resized(image.size).convert("RGB") for layer in (walls, beneath))
        return Bitmap(*place, ImageChops.multiply(*layers))
    return walls


def _is_simple(shades: NDArray[np.uint8]) -> bool:
    if shades.size > MOST_VECTOR_CELLS:
        return False
    return bool(np.count_nonzero(np.diff(shades, prepend=0)) <= MOST_BOXES)


def _runs(shades: NDArray[np.uint8]) -> tuple[NDArray[np.float64], NDArray[np.uint8]]:
    """The edges, in cells, of each stretch of a row that has one shade, and those shades."""
    firsts = np.flatnonzero(np.diff(shades, prepend=-1))
    rows, cols = np.divmod(firsts, shades.shape[1])
    lengths = np.diff(firsts, append=shades.size)
    return np.stack([cols, rows, cols + lengths, rows + 1], axis=1) * 1.0, shades[rows, cols]
