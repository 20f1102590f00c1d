"""Rectangles of text or pictures, and the ways to put them together."""

import math
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from clew.core.scene import Scene, extent_of
from clew.draw.paint import font
from clew.draw.paint.palette import FAINT, HAIRLINE, INK
from clew.draw.paint.primitives import Page, Primitive, Text, box
from clew.draw.paint.scene import ScenePainter

LEADING = 1.5  # The height of a line of text, as a share of its size.
TITLE_SIZES = range(32, 19, -2)


class LayoutBox(NamedTuple):
    width: float
    height: float
    primitives_at: Callable[[float, float], Iterable[Primitive]]


def space(height: float, width: float = 0) -> LayoutBox:
    return LayoutBox(width, height, lambda x, y: ())


def board(scene: Scene, cell: float) -> LayoutBox:
    height, width = extent_of(scene)
    size = width * cell, height * cell
    return LayoutBox(*size, lambda x, y: ScenePainter(scene, x, y, cell).primitives())


def words(text: str, size: float, room: float = 1e4, is_bold: bool = False) -> LayoutBox:
    """One line, cut short if it is wider than `room`. It is faint unless it is bold."""
    if not text:
        return space(0)
    text, color = font.shortened(text, room / size, is_bold), INK if is_bold else FAINT
    width = size * font.width_of(text, is_bold)
    return LayoutBox(
        width, LEADING * size, lambda x, y: [Text(x, y + size, text, size, color, is_bold)]
    )


def title(text: str, room: float) -> LayoutBox:
    """Never cut short: it shrinks, and then wraps."""
    wide = font.width_of(text, True)
    size = next((size for size in TITLE_SIZES if size * wide <= room), TITLE_SIZES[-1])
    return paragraph(text, size, room, is_bold=True, align=0)


def paragraph(
    text: str, size: float, room: float, is_bold: bool = False, align: float = 0.5
) -> LayoutBox:
    lines, letters = [text], len(text)
    while letters > 1 and _widest(lines, is_bold) * size > room:
        letters -= 1
        lines = textwrap.wrap(text, letters)
    for fewer in range(letters - 1, 0, -1) if align else ():  # Centred lines are of like length.
        even = textwrap.wrap(text, fewer, break_long_words=False)
        if len(even) == len(lines) and _widest(even, is_bold) < _widest(lines, is_bold):
            lines = even
    return table([words(line, size, 1e6, is_bold) for line in lines], 1, 0, align)


def _widest(lines: Sequence[str], is_bold: bool) -> float:
    return max(font.width_of(line, is_bold) for line in lines)


def rule(width: float, thickness: float = 1.5) -> LayoutBox:
    return LayoutBox(width, thickness, lambda x, y: [box(x, y, width, thickness, HAIRLINE)])


def _group(width: float, height: float, placed: list[tuple[float, float, LayoutBox]]) -> LayoutBox:
    def primitives_at(x: float, y: float) -> Iterator[Primitive]:
        for right, down, child in placed:
            yield from child.primitives_at(x + round(right), y + round(down))  # Pixels stay crisp.

    return LayoutBox(width, height, primitives_at)


def table(children: Sequence[LayoutBox], columns: int, gap: float, align: float = 0.5) -> LayoutBox:
    """Rows of equal columns. In its column a child is to the left at 0, and to the right at 1."""
    width, top = max(child.width for child in children), 0.0
    placed = []
    for first in range(0, len(children), columns):
        row = children[first : first + columns]
        for column, child in enumerate(row):
            placed.append((column * (width + gap) + (width - child.width) * align, top, child))
        top += max(child.height for child in row) + gap
    return _group(min(columns, len(children)) * (width + gap) - gap, top - gap, placed)


def stack(*children: LayoutBox, align: float = 0) -> LayoutBox:
    return table(children, 1, 0, align)


def beside(*children: LayoutBox) -> LayoutBox:
    lefts = [sum(child.width for child in children[:index]) for index in range(len(children) + 1)]
    placed = [(left, 0.0, child) for left, child in zip(lefts, children, strict=False)]
    return _group(lefts[-1], max(child.height for child in children), placed)


def within(
    child: LayoutBox, width: float, height: float, down: float = 0.5, across: float = 0.5
) -> LayoutBox:
    """In a larger space: `down` of the way from its top, and `across` of the way from its left."""
    place = (width - child.width) * across, (height - child.height) * down
    return _group(width, height, [(*place, child)])


def page(child: LayoutBox, margin: int) -> Page:
    size = math.ceil(child.width) + 2 * margin, math.ceil(child.height) + 2 * margin
    return Page(*size, child.primitives_at(margin, margin))
