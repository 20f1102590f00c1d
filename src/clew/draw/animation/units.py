"""The pictures of a crowd's plan, in which the units glide from cell to cell."""

from collections.abc import Iterator

import numpy as np

from clew.core.motion import HOME, UNDER_WAY, Motion, unit_discs, with_goals
from clew.core.scene import extent_of
from clew.draw.backends import png
from clew.draw.compose.boxes import LayoutBox
from clew.draw.paint.palette import ROLE_COLORS
from clew.draw.paint.primitives import Bitmap, Boxes, Page, Primitive
from clew.draw.paint.scene import ScenePainter

MOST_FRAMES, MOST_A_TICK = 240, 4
SMALLEST_DISC, SMALLEST_DOT = 6, 2  # In pixels. In a smaller cell a unit is a square dot.


def times_of(motion: Motion) -> list[float]:
    """In ticks, when each frame is."""
    if in_a_tick := min(MOST_FRAMES // max(motion.ticks, 1), MOST_A_TICK):
        return [frame / in_a_tick for frame in range(motion.ticks * in_a_tick + 1)]
    return [*range(0, motion.ticks, -(-motion.ticks // MOST_FRAMES)), motion.ticks]


def pictures_of(motion: Motion, times: list[float], cell: float, overhang: int) -> list[LayoutBox]:
    """The board is painted once."""
    board = with_goals(motion.board, motion.goals)
    height, width = (max(round(side * cell), 1) for side in extent_of(board))
    canvas = width + 2 * overhang, height + 2 * overhang
    painter = ScenePainter(board, overhang, overhang, cell)
    background = png.paint(Page(*canvas, painter.primitives()))

    def picture(time: float) -> LayoutBox:
        def primitives_at(x: float, y: float) -> Iterator[Primitive]:
            yield Bitmap(x - overhang, y - overhang, *canvas, background)
            painter, points = ScenePainter(motion.board, x, y, cell), motion.points_at(time)
            is_home = motion.is_home(int(time)) & motion.is_home(int(np.ceil(time)))
            if cell >= SMALLEST_DISC:
                yield from painter.foreground(
                    unit_discs(points, np.where(is_home, HOME, UNDER_WAY))
                )
                return
            half = max(cell, SMALLEST_DOT) / 2
            for role, chosen in ((HOME, is_home), (UNDER_WAY, ~is_home)):
                centers = painter.placed(points[chosen])
                yield Boxes(np.hstack([centers - half, centers + half]), ROLE_COLORS[role].disc)

        return LayoutBox(width, height, primitives_at)

    return [*map(picture, times)]
