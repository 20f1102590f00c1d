"""Primitives as PDF."""

from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from clew.draw.compose import book
from clew.draw.compose.request import PAPERS, SaveRequest
from clew.draw.paint import font
from clew.draw.paint.primitives import (
    Bitmap,
    Boxes,
    Disc,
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
    from reportlab.pdfbase.pdfmetrics import registerFont
    from reportlab.pdfgen.canvas import Canvas

    for is_bold in (False, True):
        registerFont(font.typeface(is_bold))
    size, face = PAPERS[request.paper], font.typeface(False).fontName
    # `invariant` leaves out the time, so that the same drawing gives the same bytes.
    # The stubs take the name of the first font for a number.
    canvas = Canvas(file, size, pageCompression=1, invariant=1, initialFontName=face)  # type: ignore[arg-type]
    canvas.setTitle(request.title)
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setCreator("clew")
    for page in book.pages(request):
        canvas.transform(1 / book.PIXELS_A_POINT, 0, 0, -1 / book.PIXELS_A_POINT, 0, size[1])
        canvas.setLineCap(ROUND)
        canvas.setLineJoin(ROUND)
        for primitive in page.primitives:
            canvas.saveState()
            _draw(canvas, primitive)
            canvas.restoreState()
        canvas.showPage()
    canvas.save()


def _draw(canvas: "Canvas", primitive: Primitive) -> None:
    """Long paths are written as PDF's own operators, which is many times faster."""
    from reportlab.lib.utils import ImageReader

    match primitive:
        case Boxes(edges, color):
            canvas.setFillColor(color)
            boxes = np.hstack([edges[:, :2], edges[:, 2:] - edges[:, :2]])
            canvas.addLiteral(formatted("%g %g %g %g re\n", boxes) + "f")
        case Polygons(corners):
            pattern = "%g %g m " + "%g %g l " * (corners.shape[1] - 1) + "h\n"
            for color, rows in primitive.by_color():
                canvas.setFillColor(color)
                canvas.addLiteral(formatted(pattern, rows) + "f")
        case Strokes(lines, color, width, opacity):
            canvas.setStrokeColor(color, opacity)
            canvas.setLineWidth(width)
            pattern = "%g %g m\n" + "%g %g l\n" * (lines.shape[1] - 1)
            canvas.addLiteral(formatted(pattern, lines.reshape(len(lines), -1)) + "S")
        case Disc(x, y, radius, color):
            canvas.setFillColor(color)
            canvas.circle(x, y, radius, stroke=0, fill=1)
        case Text(x, y, text, size, color, is_bold, anchor):
            text = font.drawable(text)
            canvas.setFillColor(color)
            canvas.setFont(font.typeface(is_bold).fontName, size)
            canvas.transform(1, 0, 0, -1, x, y)
            canvas.drawString(-ANCHORS[anchor] * size * font.width_of(text, is_bold), 0, text)
        case Bitmap(x, y, width, height):
            canvas.transform(1, 0, 0, -1, x, y + height)
            canvas.drawImage(ImageReader(primitive.embedded().convert("RGB")), 0, 0, width, height)
