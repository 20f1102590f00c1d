"""Primitives as a printer needs them: no line too thin to hold, and perhaps black ink alone."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from clew.draw.paint import palette
from clew.draw.paint.primitives import Boxes, Disc, Primitive, Strokes

BLACK = 0.0

# How light each is in black ink, where its own lightness would not do. Small type is solid, as a
# screen of dots frays it.
_ROLES = palette.ROLE_COLORS
_GREYS = {
    **dict.fromkeys([palette.INK, palette.FAINT, _ROLES["start"].disc, _ROLES["goal"].disc], BLACK),
    palette.HAIRLINE: 0.5,
    _ROLES["path"].line: BLACK,
    palette.FADED: 0.6,
    _ROLES["first"].line: 0.35,
}


@cache
def grey_of(color: str) -> float:
    """From 0 for black to 1 for the paper."""
    return _GREYS.get(color, round(float(np.dot(palette.rgb(color), (0.3, 0.59, 0.11))) / 255, 2))


def faded(primitives: Iterable[Primitive]) -> Iterator[Primitive]:
    """With grey walls, among which a black route stands out as a coloured one would."""
    for each in primitives:
        if isinstance(each, Boxes | Strokes) and each.color == palette.INK:
            yield each._replace(color=palette.FADED)
        else:
            yield each


def printable(primitives: Iterable[Primitive], thinnest: float) -> Iterator[Primitive]:
    """With no line thinner than this, and nothing translucent."""
    last: Primitive | None = None
    for primitive in primitives:
        match primitive, last:
            case Strokes(opacity=opacity), _ if opacity < 1:
                continue
            case Strokes(width=width) as strokes, _:
                primitive = strokes._replace(width=max(width, thinnest))
            case Boxes(edges, color), _:
                lack = np.maximum(thinnest - (edges[:, 2:] - edges[:, :2]), 0) / 2
                primitive = Boxes(edges + np.hstack([-lack, lack]), color)
            case Disc(x, y, radius, color), Disc() as ring if ring[:2] == (x, y):
                primitive = Disc(x, y, max(min(radius, ring.radius - thinnest), 0), color)
        yield (last := primitive)
