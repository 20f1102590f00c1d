"""Figures as layout boxes: at the size that suits them, for a picture, or at the size that fits."""

import math
from collections.abc import Sequence

from clew.core.scene import Scene, content_of
from clew.draw.compose import boxes
from clew.draw.compose.boxes import LayoutBox
from clew.draw.compose.figures import Figure, Panel
from clew.draw.paint.primitives import Page
from clew.draw.paint.wall_grid import solid_walls_in

# In pixels.
MARGIN = 28
GAP = 20  # Between panels.
HEADING = 20
CAPTION = 14
HEADING_ROOM = 36
CAPTION_ROOM = 26
NARROWEST_TITLE = 480
BOARD_SIDE = 1000  # A board is about this large, unless its cells would be too large or too small.
SMALLEST_SIDE = 200
LARGEST_CELL = 72
LETTERED_CELL = 28
WALLED_CELL = 8

PREFERRED_PIXELS = 40_000_000  # Past this, cells shrink to the least that shows them.
MAX_PIXELS = 2**27  # Past this, several cells share a pixel.
MAX_SIDE = 65_000


def picture(figures: Sequence[Figure], title: str = "") -> Page:
    """One page, as large as the figures need."""
    panels = sum(len(figure.panels) for figure in figures)
    side = BOARD_SIDE if panels == 1 else max(1.3 * BOARD_SIDE / math.sqrt(panels), SMALLEST_SIDE)
    body = _balanced_table([_natural(figure, side, panels) for figure in figures], 2 * GAP)
    return boxes.page(titled(body, title), MARGIN)


def titled(body: LayoutBox, title: str) -> LayoutBox:
    if not title:
        return body
    heading = boxes.title(title, max(body.width, NARROWEST_TITLE))
    return boxes.stack(heading, boxes.space(GAP), body)


def _natural(figure: Figure, side: float, panels: int) -> LayoutBox:
    cell = min(_natural_cell(panel.scene, side, panels) for panel in figure.panels)
    return _headed(_balanced_table([_panel(panel, cell) for panel in figure.panels], GAP), figure)


def _natural_cell(scene: Scene, side: float, sharing: int) -> float:
    """A whole number of pixels, or one over a whole number. So many panels share the limits."""
    longest, area = max(scene.rows, scene.cols), scene.rows * scene.cols * sharing
    has_walls = solid_walls_in(scene) > 0
    is_lettered = any(
        shape.text and shape.role not in ("start", "goal") for shape in content_of(scene).shapes
    )
    least = LETTERED_CELL if is_lettered else WALLED_CELL if has_walls else 1
    wanted = min(max(round(side / longest), least), LARGEST_CELL)
    preferred = max(math.sqrt(PREFERRED_PIXELS / area), 2 if has_walls else 1)
    return whole(min(wanted, preferred, math.sqrt(MAX_PIXELS / area), MAX_SIDE / longest))


def whole(cell: float) -> float:
    """The largest size up to this at which all cells are alike in pixels."""
    return math.floor(cell) if cell >= 1 else 1 / math.ceil(1 / cell)


def _balanced_table(parts: list[LayoutBox], gap: float) -> LayoutBox:
    """A table that is a little wider than high, with few gaps in its last row."""
    width, height = max(part.width for part in parts), max(part.height for part in parts)

    def badness(columns: int) -> float:
        rows = math.ceil(len(parts) / columns)
        shape = columns * (width + gap) / (rows * (height + gap))
        return abs(math.log(shape / 1.3)) + 3 * (rows * columns / len(parts) - 1)

    return boxes.table(parts, min(range(1, len(parts) + 1), key=badness), gap)


def fitted(
    figure: Figure, width: float, height: float, largest: float, asides: Sequence[str] = ()
) -> LayoutBox:
    """As large as fits, with cells of at most `largest`.

    The first of `asides` that has room ends the line of its heading, or else the last.
    """
    if figure.name or figure.remark:
        height -= HEADING_ROOM
    rows, cols = figure.shape
    caption = CAPTION_ROOM if any(panel.caption for panel in figure.panels) else 0
    count = len(figure.panels)
    cell, columns = best_fit(count, (cols, rows), (width, height), GAP, caption)
    panels = [_panel(panel, min(cell, largest)) for panel in figure.panels]
    return _headed(boxes.table(panels, columns, GAP), figure, asides, width)


def best_fit(
    count: int, size: tuple[float, float], room: tuple[float, float], gap: float, extra: float
) -> tuple[float, int]:
    """The largest scale at which so many things of one size fit in a table, and its columns.

    Each needs `extra` height, which does not scale.
    """

    def scale(columns: int) -> float:
        width = (room[0] + gap) / columns - gap
        height = (room[1] + gap) / math.ceil(count / columns) - gap - extra
        return min(width / size[0], height / size[1])

    columns = max(range(1, count + 1), key=scale)
    return scale(columns), columns


def _panel(panel: Panel, cell: float) -> LayoutBox:
    board = boxes.board(panel.scene, cell)
    if not panel.caption:
        return board
    caption = boxes.words(panel.caption, CAPTION, max(board.width, 5 * CAPTION))
    return boxes.stack(board, boxes.space(CAPTION_ROOM - caption.height), caption)


def _headed(
    body: LayoutBox, figure: Figure, asides: Sequence[str] = (), room: float = 1e4
) -> LayoutBox:
    if not (figure.name or figure.remark):
        return body
    name = boxes.words(figure.name, HEADING, room, is_bold=True)
    gap = boxes.space(0, 0.6 * HEADING if figure.name else 0)
    size = CAPTION + 2 if asides and body.width < NARROWEST_TITLE else HEADING
    note, spare = boxes.space(0), body.width - name.width - gap.width
    for aside in asides:
        note = boxes.words(aside, CAPTION)
        if note.width + CAPTION + boxes.words(figure.remark, size).width <= spare:
            break
    left = room - name.width - gap.width - note.width - CAPTION * bool(asides)
    remark = boxes.words(figure.remark * (left > 2 * size), size, left)
    line = boxes.beside(name, gap, boxes.stack(boxes.space(HEADING - size), remark))
    if asides:
        between = boxes.space(0, max(body.width - line.width - note.width, CAPTION / 2))
        line = boxes.beside(line, between, boxes.stack(boxes.space(HEADING - CAPTION), note))
    return boxes.stack(line, boxes.space(HEADING_ROOM - line.height), body)
