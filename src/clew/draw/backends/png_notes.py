"""What a PNG file tells the reader of pictures, so that it is never read as another problem."""

from typing import TYPE_CHECKING, TypeGuard

import numpy as np
from PIL import Image

from clew.core.drawable import has_text
from clew.core.layout import SQUARES
from clew.core.result import Result
from clew.core.scene import PngNote, Scene, content_of
from clew.draw.compose.request import Entry, is_board
from clew.draw.paint.primitives import Page
from clew.draw.paint.wall_grid import solid_walls_in, wall_grid_of

if TYPE_CHECKING:
    from clew.grid.grid import Grid


def notes_on(entry: Entry, scene: Scene, page: Page) -> list[PngNote]:
    subject, result = entry
    is_squares = content_of(scene).layout == SQUARES and not content_of(scene).tiling
    if scene.rows > page.height or scene.cols > page.width or not is_squares:
        return [PngNote.INEXACT]
    notes = []
    if _is_grid(subject):
        if not _is_plain(subject, result, scene):
            return [PngNote.INEXACT]
        notes = [PngNote.DIAGONAL] * subject.diagonal + [PngNote.CUT_CORNERS] * subject.cut_corners
    elif has_text(subject):  # A Sudoku's boxes would pass for walls.
        return [PngNote.INEXACT]
    content = content_of(scene)
    if content.shades is None or content.backdrop is not None:
        return notes
    if any(Image.fromarray(content.shades).histogram()[1:-1]):  # It has costs, or water.
        return [PngNote.INEXACT]
    return notes if solid_walls_in(scene) else [PngNote.GRID, *notes]


def _is_grid(subject: object) -> TypeGuard["Grid"]:
    """Without importing `Grid`, and Numba with it."""
    return is_board(subject) and hasattr(subject, "shortest_path")


def _is_plain(grid: "Grid", result: Result | None, scene: Scene) -> bool:
    """Whether its walls and the marks on its ends say all that there is to it."""
    from clew.grid.grid import model_of  # Here, so that drawing a puzzle loads no Numba.
    from clew.grid.model.coordinates import unit_of

    start, goals = model_of(grid).endpoints_shown(result)
    if unit_of(grid.frame) or model_of(grid).cost_map.cheapest != 1 or start in goals:
        return False
    if not model_of(grid).is_plain:
        return False
    if model_of(grid).cost_map.passages is None:
        return True
    # A maze is judged as any picture is: by its outer wall, and by a pair of marks or of gaps.
    across, down, _ = wall_grid_of(scene)
    gaps = np.count_nonzero(~across[[0, -1]]) + np.count_nonzero(~down[:, [0, -1]])
    return bool(gaps <= 2) and min(grid.shape) > 1 and (start is None) == (not goals)
