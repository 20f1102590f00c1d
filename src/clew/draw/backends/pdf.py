"""Primitives as PDF."""

from functools import cache, partial
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from clew.core.process_setting import ProcessSetting
from clew.draw.compose import book
from clew.draw.compose.pagination import PIXELS_A_POINT, THINNEST_LINE
from clew.draw.compose.press import Press, is_recto
from clew.draw.compose.request import SaveRequest
from clew.draw.paint import font, ink
from clew.draw.paint.primitives import (
    Bitmap,
    Boxes,
    Disc,
    Floats,
    Polygons,
    Primitive,
    Strokes,
    Text,
    formatted,
)

if TYPE_CHECKING:
    from reportlab.pdfgen.canvas import Canvas

ROUND = 1  # PDF's number for round ends, and for round corners.
ANCHORS = {"start": 0, "middle": 0.5}


def write(request: SaveRequest, file: BinaryIO) -> None:
    with font.using(request.press.fonts), _binary_streams():
        _write(request, file)


@cache
def _binary_streams() -> ProcessSetting[int]:
    """ReportLab would spell them out in ASCII, which takes longer than all the drawing."""
    from reportlab import rl_config

    return ProcessSetting(
        lambda: rl_config.useA85, partial(setattr, rl_config, "useA85"), lambda _: 0
    )


def _write(request: SaveRequest, file: BinaryIO) -> None:
    from reportlab.pdfbase.pdfmetrics import registerFont
    from reportlab.pdfgen.canvas import Canvas

    for is_bold in (False, True):
        registerFont(font.typeface(is_bold))
    press, face = request.press, font.typeface(False).fontName
    size = press.trim[0] + press.bleed, press.trim[1] + 2 * press.bleed
    # `invariant` leaves out the time, so that the same drawing gives the same bytes.
    # The stubs take the name of the first font for a number.
    canvas = Canvas(file, size, pageCompression=1, invariant=1, initialFontName=face)  # type: ignore[arg-type]
    canvas.setTitle(request.title)
    canvas.setAuthor(request.book.author)
    canvas.setSubject(request.book.subtitle)
    canvas.setCreator("clew")
    for number, page in enumerate(book.pages(request), 1):
        left, top = 0 if is_recto(number) else press.bleed, size[1] - press.bleed
        canvas.setTrimBox((left, press.bleed, left + press.trim[0], top))
        canvas.setBleedBox((0, 0, *size))
        canvas.transform(1 / PIXELS_A_POINT, 0, 0, -1 / PIXELS_A_POINT, left, top)
        canvas.setLineCap(ROUND)
        canvas.setLineJoin(ROUND)
        marks = page.primitives
        for primitive in ink.printable(marks, THINNEST_LINE) if press.is_for_printer else marks:
            canvas.saveState()
            _draw(canvas, primitive, press)
            canvas.restoreState()
        canvas.showPage()
    canvas.save()


def _draw(canvas: "Canvas", primitive: Primitive, press: Press) -> None:
    """Long paths are written as PDF's own operators, which is many times faster."""
    from reportlab.lib.utils import ImageReader

    is_black = press.ink == "black"

    def fill_with(color: str) -> None:
        """In black ink a grey is one number, so that no printer mixes it from colours."""
        if is_black:
            canvas.setFillGray(ink.grey_of(color))
        else:
            canvas.setFillColor(color)

    match primitive:
        case Boxes(edges, color):
            fill_with(color)
            boxes = np.hstack([edges[:, :2], edges[:, 2:] - edges[:, :2]])
            canvas.addLiteral(formatted("%g %g %g %g re\n", boxes) + "f")
        case Polygons(corners):
            pattern = "%g %g m " + "%g %g l " * (corners.shape[1] - 1) + "h\n"
            for color, rows in primitive.by_color():
                fill_with(color)
                canvas.addLiteral(formatted(pattern, rows) + "f")
        case Strokes(lines, color, width, opacity):
            if is_black:
                canvas.setStrokeGray(ink.grey_of(color))
            else:
                canvas.setStrokeColor(color, opacity if opacity < 1 else None)
            canvas.setLineWidth(width)
            canvas.addLiteral(_path(lines) + "S")
        case Disc(x, y, radius, color):
            fill_with(color)
            canvas.circle(x, y, radius, stroke=0, fill=1)
        case Text(x, y, text, size, color, is_bold, anchor):
            text = font.drawable(text)
            fill_with(color)
            canvas.setFont(font.typeface(is_bold).fontName, size)
            canvas.transform(1, 0, 0, -1, x, y)
            canvas.drawString(-ANCHORS[anchor] * size * font.width_of(text, is_bold), 0, text)
        case Bitmap(x, y, width, height):
            canvas.transform(1, 0, 0, -1, x, y + height)
            image = primitive.embedded().convert("L" if is_black else "RGB")
            canvas.drawImage(ImageReader(image), 0, 0, width, height)


def _path(lines: Floats) -> str:
    """A line that begins where the last one ended goes on from it, as the pieces of an arc do."""
    is_kept, is_move = np.ones(lines.shape[:2], bool), np.zeros(lines.shape[:2], bool)
    is_kept[1:, 0], is_move[:, 0] = np.abs(lines[1:, 0] - lines[:-1, -1]).max(axis=1) > 1e-6, True
    pattern = "".join(np.where(is_move[is_kept], "%g %g m\n", "%g %g l\n").tolist())
    return formatted(pattern, lines[is_kept].reshape(1, -1))
