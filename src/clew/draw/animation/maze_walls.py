"""A maze being carved: it begins with every wall standing, and its trace takes them down."""

from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

from clew.core.errors import InputError
from clew.core.scene import Scene, content_of, with_shapes
from clew.core.trace.events import ENTER, NOTHING
from clew.core.trace.trace import Trace, log_of
from clew.draw.backends import png
from clew.draw.paint import palette
from clew.draw.paint.primitives import Boxes, Page
from clew.draw.paint.scene import ScenePainter

SMALLEST_CELL = 3  # Pixels.


def walls_at(
    trace: Trace, board: Scene, stops: Sequence[int], cell: float, margin: int
) -> Iterator[Image.Image]:
    """The walls that still stand after each of these events."""
    if cell < SMALLEST_CELL:
        raise InputError(
            f"the walls of a {board.rows} x {board.cols} maze are too fine for a GIF of its "
            "carving; choose a smaller size, or .png, .svg or .pdf"
        )
    closed = ScenePainter(_closed(board), margin, margin, cell)
    size = board.cols * cell + 2 * margin, board.rows * cell + 2 * margin
    image, done = png.paint(Page(*size, closed.background())), 0
    reach = (cell - closed.wall_width) / 2  # From the middle of a cell to its walls.
    for stop in stops:
        new, done = log_of(trace).events[done : stop + 1], stop + 1
        new = new[(new["kind"] == ENTER) & (new["parent"] != NOTHING)]
        here, there = (
            closed.placed(np.stack(np.divmod(new[name], board.cols), axis=1) * 1.0)
            for name in ("node", "parent")
        )
        passages = np.hstack([np.minimum(here, there) - reach, np.maximum(here, there) + reach])
        png.fill(image, Boxes(passages, palette.PAPER))
        yield image.copy()


def _closed(board: Scene) -> Scene:
    scene, rows, cols = with_shapes(board, content_of(board).shapes), board.rows, board.cols
    for row in range(1, rows):
        scene.wall((row - 0.5, -0.5), (row - 0.5, cols - 0.5))
    for col in range(1, cols):
        scene.wall((-0.5, col - 0.5), (rows - 0.5, col - 0.5))
    return scene
