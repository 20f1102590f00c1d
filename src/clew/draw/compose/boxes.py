"""Rectangles of text or pictures, and the ways to put them together."""

import math
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from clew.core.scene import Scene
from clew.draw.paint import font
from clew.draw.paint.palette import FAINT, INK
from clew.draw.paint.primitives import Mark, Page, Text
from clew.draw.paint.scene import ScenePainter

LEADING = 1.5  # The height of a line of text, as a share of its size.
TITLE_SIZES = range(32, 19, -2)


class LayoutBox(NamedTuple):
    width: float
    height: float
    marks_at: Callable[[float, float], Iterable[Mark]]


def space(height: float, width: float = 0) -> LayoutBox:
    return LayoutBox(width, height, lambda x, y: ())


def board(scene: Scene, cell: float) -> LayoutBox:
    size = scene.cols * cell, scene.rows * cell
    return LayoutBox(*size, lambda x, y: ScenePainter(scene, x, y, cell).marks())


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
    lines, letters = [text], len(text)
    while letters > 1 and max(font.width_of(line, True) for line in lines) * size > room:
        letters -= 1
        lines = textwrap.wrap(text, letters)
    return table([words(line, size, is_bold=True) for line in lines], 1, 0, align=0)


def _gathered(
    width: float, height: float, placed: list[tuple[float, float, LayoutBox]]
) -> LayoutBox:
    def marks_at(x: float, y: float) -> Iterator[Mark]:
        for right, down, block in placed:
            yield from block.marks_at(x + round(right), y + round(down))  # Pixels stay crisp.

    return LayoutBox(width, height, marks_at)


def table(blocks: Sequence[LayoutBox], columns: int, gap: float, align: float = 0.5) -> LayoutBox:
    """Rows of equal columns. In its column a block is to the left at 0, and to the right at 1."""
    width, top = max(block.width for block in blocks), 0.0
    placed = []
    for first in range(0, len(blocks), columns):
        row = blocks[first : first + columns]
        for column, block in enumerate(row):
            placed.append((column * (width + gap) + (width - block.width) * align, top, block))
        top += max(block.height for block in row) + gap
    return _gathered(min(columns, len(blocks)) * (width + gap) - gap, top - gap, placed)


def stack(*blocks: LayoutBox, align: float = 0) -> LayoutBox:
    return table(blocks, 1, 0, align)


def beside(*blocks: LayoutBox) -> LayoutBox:
    lefts = [sum(block.width for block in blocks[:index]) for index in range(len(blocks) + 1)]
    placed = [(left, 0.0, block) for left, block in zip(lefts, blocks, strict=False)]
    return _gathered(lefts[-1], max(block.height for block in blocks), placed)


def within(block: LayoutBox, width: float, height: float, down: float = 0.5) -> LayoutBox:
    """In the middle of a larger space, and `down` of the way from its top to its bottom."""
    place = (width - block.width) / 2, (height - block.height) * down
    return _gathered(width, height, [(*place, block)])


def page(block: LayoutBox, margin: int) -> Page:
    size = math.ceil(block.width) + 2 * margin, math.ceil(block.height) + 2 * margin
    return Page(*size, block.marks_at(margin, margin))
