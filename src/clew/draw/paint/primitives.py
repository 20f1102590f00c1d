"""What a renderer draws. All lengths are in pixels, and y runs down the page."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from clew.draw.paint.palette import INK, rgb

Floats = NDArray[np.float64]

MAX_EMBEDDED_PIXELS = 4200**2
SHARP_SIDE = 1000  # Some viewers blur a small bitmap as they enlarge it.


class Boxes(NamedTuple):
    edges: Floats  # (n, 4): left, top, right and bottom.
    color: str


class Polygons(NamedTuple):
    corners: Floats  # (polygons, corners, 2). They do not overlap.
    colors: list[str]  # One for each.

    def by_color(self) -> Iterable[tuple[str, Floats]]:
        """The corners of those of each colour, a row for each polygon."""
        colors, rows = np.array(self.colors), self.corners.reshape(len(self.corners), -1)
        return ((color, rows[colors == color]) for color in dict.fromkeys(self.colors))


class Strokes(NamedTuple):
    lines: Floats  # (lines, points, 2), with round ends and corners.
    color: str
    width: float
    opacity: float = 1


class Disc(NamedTuple):
    x: float
    y: float
    radius: float
    color: str


class Text(NamedTuple):
    x: float
    y: float  # Of the baseline.
    text: str
    size: float
    color: str = INK
    is_bold: bool = False
    anchor: Literal["start", "middle"] = "start"


class Bitmap(NamedTuple):
    """An RGB image, or a grey one whose levels stand for `colors`, stretched over a rectangle."""

    x: float
    y: float
    width: float
    height: float
    image: Image.Image
    colors: list[str] | None = None

    def resized(self, size: tuple[int, int], top: float = 0, bottom: float = 1) -> Image.Image:
        """In colour, between two shares of its height. Pixels blend only if they must shrink."""
        width, height = self.image.size
        method = Image.Resampling.BOX if size[0] < width else Image.Resampling.NEAREST
        image = self.image.resize(size, method, (0, top * height, width, bottom * height))
        if self.colors:
            image.putpalette([level for color in self.colors for level in rgb(color)])
        return image

    def embedded(self) -> Image.Image:
        """At a size fit to be stored in a vector file."""
        width, height = self.image.size
        shrink = math.ceil(math.sqrt(width * height / MAX_EMBEDDED_PIXELS))
        scale = max(SHARP_SIDE // max(width, height), 1) / shrink
        return self.resized((math.ceil(width * scale), math.ceil(height * scale)))


Primitive = Boxes | Polygons | Strokes | Disc | Text | Bitmap


class Page(NamedTuple):
    width: float
    height: float
    primitives: Iterable[Primitive]


def box(x: float, y: float, width: float, height: float, color: str) -> Boxes:
    return Boxes(np.array([[x, y, x + width, y + height]]), color)


def formatted(pattern: str, rows: Floats) -> str:
    """A pattern of `%g` fields, filled in once for each row of numbers."""
    return (pattern.replace("%g", "%.9g") * len(rows)) % tuple(rows.round(2).ravel().tolist())
