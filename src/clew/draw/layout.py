"""Figures as blocks: at the size that suits them, for a picture, or at the size that fits."""

import math
from collections.abc import Sequence

from clew.draw import blocks
from clew.draw.blocks import Block
from clew.draw.figures import Figure, Panel
from clew.draw.lattice import firm_walls_in
from clew.draw.marks import Page
from clew.scene import Scene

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

AMPLE_PIXELS = 40_000_000  # Past this, cells shrink to the least that shows them.
MAX_PIXELS = 2**27  # Past this, several cells share a pixel.
MAX_SIDE = 65_000


def picture(figures: Sequence[Figure], title: str = "") -> Page:
    """One page, as large as the figures need."""
    panels = sum(len(figure.panels) for figure in figures)
    side = BOARD_SIDE if panels == 1 else max(1.3 * BOARD_SIDE / math.sqrt(panels), SMALLEST_SIDE)
    body = _in_shape([_at_ease(figure, side, panels) for figure in figures], 2 * GAP)
    return blocks.page(titled(body, title), MARGIN)


def titled(body: Block, title: str) -> Block:
    if not title:
        return body
    heading = blocks.title(title, max(body.width, NARROWEST_TITLE))
    return blocks.stack(heading, blocks.space(GAP), body)


def _at_ease(figure: Figure, side: float, panels: int) -> Block:
    cell = min(_natural_cell(panel.scene, side, panels) for panel in figure.panels)
    return _headed(_in_shape([_panel(panel, cell) for panel in figure.panels], GAP), figure)


def _natural_cell(scene: Scene, side: float, sharing: int) -> float:
    """A whole number of pixels, or one over a whole number. So many panels share the limits."""
    longest, area = max(scene.rows, scene.cols), scene.rows * scene.cols * sharing
    has_walls = firm_walls_in(scene) > 0
    is_lettered = any(shape.text and shape.role not in ("start", "goal") for shape in scene._shapes)
    least = LETTERED_CELL if is_lettered else WALLED_CELL if has_walls else 1
    wanted = min(max(round(side / longest), least), LARGEST_CELL)
    ample = max(math.sqrt(AMPLE_PIXELS / area), 2 if has_walls else 1)
    return whole(min(wanted, ample, math.sqrt(MAX_PIXELS / area), MAX_SIDE / longest))


def whole(cell: float) -> float:
    """The largest size up to this at which all cells are alike in pixels."""
    return math.floor(cell) if cell >= 1 else 1 / math.ceil(1 / cell)


def _in_shape(parts: list[Block], gap: float) -> Block:
    """A table that is a little wider than high, with few gaps in its last row."""
    width, height = max(part.width for part in parts), max(part.height for part in parts)

    def awkwardness(columns: int) -> float:
        rows = math.ceil(len(parts) / columns)
        shape = columns * (width + gap) / (rows * (height + gap))
        return abs(math.log(shape / 1.3)) + 3 * (rows * columns / len(parts) - 1)

    return blocks.table(parts, min(range(1, len(parts) + 1), key=awkwardness), gap)


def fitted(figure: Figure, width: float, height: float, largest: float, aside: str = "") -> Block:
    """As large as fits, with cells of at most `largest`. `aside` ends the line of its heading."""
    if figure.name or figure.remark:
        height -= HEADING_ROOM
    rows, cols = figure.shape
    caption = CAPTION_ROOM if any(panel.caption for panel in figure.panels) else 0
    count = len(figure.panels)
    cell, columns = best_fit(count, (cols, rows), (width, height), GAP, caption)
    panels = [_panel(panel, min(cell, largest)) for panel in figure.panels]
    return _headed(blocks.table(panels, columns, GAP), figure, aside, width)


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


def _panel(panel: Panel, cell: float) -> Block:
    board = blocks.board(panel.scene, cell)
    if not panel.caption:
        return board
    caption = blocks.words(panel.caption, CAPTION, max(board.width, 5 * CAPTION))
    return blocks.stack(board, blocks.space(CAPTION_ROOM - caption.height), caption)


def _headed(body: Block, figure: Figure, aside: str = "", room: float = 1e4) -> Block:
    if not (figure.name or figure.remark):
        return body
    name = blocks.words(figure.name, HEADING, room, is_bold=True)
    gap = blocks.space(0, 0.6 * HEADING if figure.name else 0)
    remark = blocks.words(figure.remark, HEADING, room - name.width - gap.width)
    line = blocks.beside(name, gap, remark)
    note = blocks.stack(blocks.space(HEADING - CAPTION), blocks.words(aside, CAPTION))
    if (between := body.width - line.width - note.width) >= HEADING:
        line = blocks.beside(line, blocks.space(0, between), note)
    return blocks.stack(line, blocks.space(HEADING_ROOM - line.height), body)
