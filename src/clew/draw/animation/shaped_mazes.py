"""A search or a carving in a shaped maze, as the pictures of its frames."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw

from clew.core.errors import InputError
from clew.core.scene import Scene, Shape, content_of
from clew.core.tiling import Tiling
from clew.core.trace.trace import Trace, log_of
from clew.draw.backends import png
from clew.draw.compose import trace_frames
from clew.draw.compose.boxes import LayoutBox
from clew.draw.paint import palette
from clew.draw.paint.primitives import Bitmap, Page, Primitive
from clew.draw.paint.scene import ScenePainter

SMALLEST_CELL = 4  # Pixels.
MARGIN = 3


def pictures_of(
    trace: Trace,
    board: Scene,
    stops: list[int],
    cells: trace_frames.Cells | None,
    end: Scene | None,
    cell: float,
) -> list[LayoutBox]:
    """Each pixel is told once which cell and which wall it shows, so a frame only looks them up."""
    tiling, is_carving = content_of(board).tiling, trace_frames.is_carving(trace)
    assert tiling is not None
    if cell < SMALLEST_CELL:
        raise InputError(
            f"the walls of a maze of {tiling.size} are too fine for a GIF; choose a smaller "
            "size, or .html"
        )
    painter = ScenePainter(board, MARGIN, MARGIN, cell)
    size = round(board.cols * cell) + 2 * MARGIN, round(board.rows * cell) + 2 * MARGIN
    walls = png.paint(Page(*size, painter.background()))
    cell_at = _numbered(size, painter.placed(tiling.outlines().reshape(-1, 2)), len(tiling))
    falls_at = _falls_at(trace, tiling, painter, size) if is_carving else None

    def picture(colors: NDArray[np.uint8] | None, shapes: list[Shape], stop: int) -> LayoutBox:
        def primitives_at(x: float, y: float) -> Iterator[Primitive]:
            image = walls
            if colors is not None:
                pixels = np.vstack([colors, np.array(palette.rgb(palette.PAPER), np.uint8)])[
                    cell_at
                ]
                if falls_at is not None:
                    pixels[falls_at > stop] = palette.rgb(palette.INK)
                image = ImageChops.multiply(walls, Image.fromarray(pixels))
            yield Bitmap(x - MARGIN, y - MARGIN, *size, image)
            yield from ScenePainter(board, x, y, cell).foreground(shapes)

        return LayoutBox(board.cols * cell, board.rows * cell, primitives_at)

    moments = [*trace_frames.in_tiling(trace, tiling, stops, cells)]
    pictures = [
        picture(colors, path + content_of(board).shapes, stop)
        for (colors, path), stop in zip(moments, stops, strict=True)
    ]
    if end is not None or is_carving or not pictures:
        colors = None if is_carving or not moments else moments[-1][0]
        pictures.append(picture(colors, content_of(end or board).shapes, len(trace)))
    return pictures


def _numbered(size: tuple[int, int], corners: NDArray[np.float64], count: int) -> NDArray[np.int32]:
    """The polygon that each pixel is in, or -1."""
    pen = ImageDraw.Draw(image := Image.new("I", size, -1))
    for number, outline in enumerate(corners.reshape(count, -1).tolist()):
        pen.polygon(outline, number)
    return np.asarray(image)


def _falls_at(
    trace: Trace, tiling: Tiling, painter: ScenePainter, size: tuple[int, int]
) -> NDArray[np.int32]:
    """For each pixel, the event that removes the wall on it, or -1."""
    pen = ImageDraw.Draw(image := Image.new("I", size, -1))
    strokes, events = trace_frames.removed_walls(log_of(trace).events, tiling)
    lines = painter.placed(strokes.reshape(-1, 2)).reshape(-1, 4) - 0.5
    for line, event in zip(lines.round().tolist(), events.tolist(), strict=True):
        pen.line(line, event, max(round(painter.wall_width), 1))
    return np.asarray(image)
