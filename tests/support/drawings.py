"""Reading back what clew has drawn."""

from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageSequence
from pypdf import PdfReader

from clew.draw.compose.layout import MARGIN
from clew.draw.paint import palette

ROUTE = palette.ROLE_COLORS["path"].line
SVG = "{http://www.w3.org/2000/svg}"


def pixels_of(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"))


def frames_of(path):
    with Image.open(path) as image:
        return [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]


def where(pixels, color):
    return (pixels == palette.rgb(color)).all(axis=-1)


def sampled(pixels, shape, points=None):
    """The colours of an untitled picture of a board at `(row, col)` points, or in every cell."""
    cell = (pixels.shape[1] - 2 * MARGIN) / shape[1]
    points = np.moveaxis(np.indices(shape), 0, -1) if points is None else np.asarray(points)
    places = (MARGIN + (points + 0.5) * cell).astype(int)
    return pixels[places[..., 0], places[..., 1]]


def cells_in(mask):
    return {*map(tuple, np.argwhere(mask).tolist())}


def elements_of(path, tag):
    return [*ElementTree.parse(path).iter(SVG + tag)]


def words_of(path):
    return [element.text for element in elements_of(path, "text")]


def pages_of(path):
    """The pieces of text on each page, in the order in which they are drawn."""

    def pieces(page):
        found = []
        page.extract_text(visitor_text=lambda text, *_: found.append(text.strip()))
        return [piece for piece in found if piece]

    return [*map(pieces, PdfReader(path).pages)]
