"""Primitives as pixels."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from clew.core.scene import PNG_KEYWORD, PngNote
from clew.draw.backends.png_notes import notes_on
from clew.draw.compose import layout
from clew.draw.compose.figures import figures_of
from clew.draw.compose.request import SaveRequest
from clew.draw.paint import font
from clew.draw.paint.palette import PAPER, rgb
from clew.draw.paint.primitives import Bitmap, Boxes, Disc, Page, Polygons, Primitive, Strokes, Text

# Pillow's shapes have hard edges, so a curved one is drawn this much larger and then reduced.
SMOOTHING = 3
MOST_SMOOTHED_PIXELS = 2**22
BAND_PIXELS = 2**22
WALL_GREEN = 48
ANCHORS = {"start": "ls", "middle": "ms"}


def write(request: SaveRequest, file: BinaryIO) -> None:
    figures = figures_of(request)
    page = layout.picture(figures, request.title)
    scenes = [panel.scene for figure in figures for panel in figure.panels]
    notes = notes_on(request.entries[0], scenes[0], page) if len(scenes) == 1 else [PngNote.INEXACT]
    store(page, file, notes)


def store(page: Page, file: BinaryIO, notes: Iterable[PngNote] = ()) -> None:
    """A note tells clew's reader how to take the picture, or that it cannot be trusted."""
    primitives = [*page.primitives]
    background = [
        *takewhile(lambda primitive: not isinstance(primitive, Disc | Strokes), primitives)
    ]
    canvas, texts = paint(page._replace(primitives=background)), PngInfo()
    dark = _dark_pixels(canvas)
    _paint_on(canvas, primitives[len(background) :])
    for note in [PngNote.INEXACT] if _dark_pixels(canvas) < dark else notes:
        texts.add_text(PNG_KEYWORD, note)
    is_large = page.width * page.height > MOST_SMOOTHED_PIXELS
    canvas.save(file, "PNG", compress_level=3 if is_large else 6, pnginfo=texts)


def _dark_pixels(canvas: Image.Image) -> int:
    """Those with as little green as a wall."""
    return sum(canvas.histogram()[256 : 256 + WALL_GREEN])


def paint(page: Page) -> Image.Image:
    canvas = Image.new("RGB", (round(page.width), round(page.height)), PAPER)
    _paint_on(canvas, page.primitives)
    return canvas


def _paint_on(canvas: Image.Image, primitives: Iterable[Primitive]) -> None:
    pen = ImageDraw.Draw(canvas)
    for primitive in primitives:
        match primitive:
            case Boxes():
                fill(canvas, primitive)
            case Polygons():
                _polygons(canvas, primitive)
            case Strokes():
                _strokes(canvas, primitive)
            case Disc(x, y, radius, color):
                _strokes(canvas, Strokes(np.array([[[x, y]]]), color, 2 * radius))
            case Text(x, y, text, size, color, is_bold, anchor):
                face = _face(round(size, 1), is_bold)
                pen.text((x, y), font.drawable(text), color, face, ANCHORS[anchor])
            case Bitmap():
                _bitmap(canvas, primitive)


@lru_cache(64)
def _face(size: float, is_bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font.file_of(is_bold), size, layout_engine=ImageFont.Layout.BASIC)


def fill(canvas: Image.Image, boxes: Boxes) -> None:
    edges, color = np.floor(boxes.edges + 0.5).astype(int), rgb(boxes.color)
    edges[:, 2:] = np.maximum(edges[:, 2:], edges[:, :2] + 1)
    for each in edges.tolist():
        canvas.paste(color, each)


def _polygons(canvas: Image.Image, polygons: Polygons) -> None:
    points = polygons.corners.reshape(-1, 2)
    corner, end = np.floor(points.min(axis=0)).astype(int), np.ceil(points.max(axis=0)).astype(int)
    scale = SMOOTHING if (end - corner).prod() <= MOST_SMOOTHED_PIXELS else 1
    part = canvas.crop((*corner.tolist(), *end.tolist()))
    part = part.resize((part.width * scale, part.height * scale), Image.Resampling.NEAREST)
    pen, outlines = ImageDraw.Draw(part), (polygons.corners - corner) * scale
    for outline, color in zip(outlines, polygons.colors, strict=True):
        pen.polygon(outline.ravel().tolist(), color)
    canvas.paste(part.reduce(scale), corner.tolist())


def _strokes(canvas: Image.Image, strokes: Strokes) -> None:
    points = strokes.lines.reshape(-1, 2)
    corner = np.floor(points.min(axis=0) - strokes.width / 2 - 1).astype(int)
    size = np.ceil(points.max(axis=0) + strokes.width / 2 + 1).astype(int) - corner
    scale = SMOOTHING if size.prod() <= MOST_SMOOTHED_PIXELS else 1
    mask = Image.new("L", (size * scale).tolist())
    pen, cover = ImageDraw.Draw(mask), round(255 * strokes.opacity)
    reach = max(round((strokes.width * scale - 1) / 2), 0)  # From the middle pixel to the edge.
    for line in ((strokes.lines - corner) * scale).astype(np.int32):
        pen.line(line.ravel().tolist(), cover, 2 * reach + 1)
        for x, y in line.tolist() if reach else ():
            pen.ellipse((x - reach, y - reach, x + reach, y + reach), cover)
    canvas.paste(rgb(strokes.color), corner.tolist(), mask.reduce(scale) if scale > 1 else mask)


def _bitmap(canvas: Image.Image, bitmap: Bitmap) -> None:
    """In bands, so that no second copy of a large picture is held."""
    left, top = int(bitmap.x + 0.5), int(bitmap.y + 0.5)
    width, height = max(round(bitmap.width), 1), max(round(bitmap.height), 1)
    for first in range(0, height, band := BAND_PIXELS // width):
        last = min(first + band, height)
        part = bitmap.resized((width, last - first), first / height, last / height)
        canvas.paste(part, (left, top + first))
